"""How the time and memory of `learn` and `relate` grow with the input, at one and at ten times the size."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

from common import arguments, grazer, scratch
from generated import TOWN_COLUMNS, Copies, town, town_page, write_table, write_warcs

Input = tuple[Iterable[tuple[str, str]], Iterable[str], Iterable[Iterable[str]]]


def copies(data: Path, times: int) -> Input:
    """Varied copies of the country sites."""
    made = Copies(data / "countries", times)
    return made.pages(), made.header, made.seeds()


def one_site(data: Path, times: int) -> Input:
    """One site of up to 100,000 pages."""
    return (town_page("towns.example", n) for n in range(10_000 * times)), *_seeds(100 * times)


def many_sites(data: Path, times: int) -> Input:
    """Up to 100,000 sites of one to three pages, on a tenth as many towns."""
    towns = 1000 * times
    pages = (
        town_page(f"site{site}.example", (site * 7 + n) % towns)
        for site in range(10 * towns)
        for n in range(1 + site % 3)
    )
    return pages, *_seeds(towns)


def many_seeds(data: Path, times: int) -> Input:
    """Up to a million seeds, with pages for one in a hundred."""
    return (town_page(f"site{n % 10}.example", n) for n in range(1000 * times)), *_seeds(100_000 * times)


def common_entity(data: Path, times: int) -> Input:
    """Half of up to 20,000 sites are about the same town."""
    pages = (town_page(f"site{n}.example", n * (n % 2)) for n in range(2000 * times))
    return pages, *_seeds(2000 * times)


def common_path(data: Path, times: int) -> Input:
    """For `relate`, since it has no seeds: up to 200,000 sentences, all with the same path."""

    def page(number: int) -> tuple[str, str]:
        names = [town(number * 11 + n)[0] for n in range(11)]
        # With fewer English words, the invented names would decide the page's language.
        text = " ".join(
            f"Although they knew that the weather would change, people from {one} have visited {other}."
            for one, other in pairwise(names)
        )
        return f"http://news.example/{number}.html", f"<p>{text}</p>"

    return map(page, range(2000 * times)), (), ()


def _seeds(count: int) -> tuple[Iterable[str], Iterable[Iterable[str]]]:
    return TOWN_COLUMNS[:2], (town(n)[:2] for n in range(count))


def measure(case: Callable[[Path, int], Input], data: Path, times: int, folder: Path) -> float:
    pages, header, rows = case(data, times)
    kb = folder / f"{case.__name__}-{times}"
    grazer("add", kb, write_warcs(kb.with_suffix(".warcs"), pages), "--in-place")
    seeds = write_table(kb.with_suffix(".csv"), header, rows)
    learned = grazer("learn", kb, "--seeds", seeds) if header else grazer("relate", kb)
    print(
        f"{kb.name:18} {learned.cpu:6.1f} CPU-s {learned.peak_mb:5.0f} MB  {learned.output.strip()}",
        flush=True,
    )
    return learned.cpu


if __name__ == "__main__":
    cases = {
        case.__name__: case for case in (copies, one_site, many_sites, many_seeds, common_entity, common_path)
    }
    parser = arguments(__doc__)
    parser.add_argument("--case", choices=cases, action="append", help="by default, all")
    parser.add_argument("--keep", type=Path, help="make the knowledge bases here, and keep them")
    given = parser.parse_args()
    with scratch() as temporary:
        for name in given.case or cases:
            small, large = (
                measure(cases[name], given.data, times, given.keep or temporary) for times in (1, 10)
            )
            print(f"{name}: {large / small:.1f} times the time", flush=True)
