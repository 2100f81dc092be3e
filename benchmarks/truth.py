"""How well fusion finds the truth on the countries set: wrong seeds, calibration, and copies.

Each measure stands beside a plain vote over the same evidence, in which every site and the seed count once.
"""

import csv
import shutil
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from common import arguments, scratch

from grazer import KnowledgeBase

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1.01)
# The columns on which the trust in the user's examples was chosen.
TUNED_COLUMNS = ("Size (km2)", "Part of the world")

COPIED, INDEPENDENT, COPIES = "atlas-c.example", ("atlas-a.example", "atlas-b.example", "atlas-e.example"), 5


def read(path: Path) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


def same(true: str, found: str) -> bool:
    """As score-table judges a cell."""
    try:
        slack = 0 if true.isdigit() and int(true) < 200 else 0.03 * abs(float(true))
        return abs(float(true) - float(found)) <= slack
    except ValueError:
        ours, theirs = (
            filter(str.isalnum, unicodedata.normalize("NFKD", t).casefold()) for t in (true, found)
        )
        return list(ours) == list(theirs)


def cells(kb: KnowledgeBase, attribute: str) -> dict[str, list]:
    """Each name's facts, with its votes. Of namesakes, the one that the most sites describe."""
    sites = defaultdict(set)
    for row in kb.evidence(attribute=attribute):
        sites[row.fact_id].add(row.site)
    by_entity = defaultdict(list)
    for fact in kb.facts(attribute=attribute):
        if fact.type != "missing":
            by_entity[fact.entity_id].append((fact, len(sites[fact.fact_id]) + fact.seed))
    ordered = sorted(
        by_entity.values(), key=lambda rivals: (any(f.seed for f, _ in rivals), sum(n for _, n in rivals))
    )
    return {rivals[0][0].entity: rivals for rivals in ordered}


def winners(rivals: Sequence[tuple]) -> tuple[str, str]:
    """By fusion, and by the plain vote, whose ties fall by the alphabet."""
    if not rivals:
        return "", ""
    return rivals[0][0].value, min(rivals, key=lambda rival: (-rival[1], rival[0].value))[0].value


def shares(title: str, verdicts: Sequence[Iterable[bool]]) -> None:
    fused, voted = (sum(column) / len(verdicts) for column in zip(*verdicts, strict=True))
    print(f"{title:58} {len(verdicts):4} rows   fusion {fused:.3f}   plain vote {voted:.3f}")


def noisy_seeds(kb: KnowledgeBase, data: Path) -> None:
    true, given = read(data / "seeds.csv"), read(data / "seeds-noisy.csv")
    kb.learn(data / "seeds-noisy.csv")
    found = cells(kb, "capital")
    right = {
        name: [same(true[name]["capital"], value) for value in winners(found.get(name, ()))] for name in given
    }
    wrong_rows = {name for name in given if given[name] != true[name]}
    shares("wrong seeds: the true capital is best", [right[name] for name in wrong_rows])
    shares("right seeds: overturned", [[not ok for ok in right[name]] for name in given.keys() - wrong_rows])


def calibration(kb: KnowledgeBase, data: Path) -> None:
    true, table = read(data / "truth.csv"), read(data / "table.csv")
    kb.learn(data / "table.csv")
    judged = [
        (
            column,
            fact.best,
            same(true[name][column], fact.value),
            fact.confidence,
            votes / sum(n for _, n in rivals),
        )
        for column in list(next(iter(table.values())))[1:]
        for name, rivals in cells(kb, column).items()
        if name in true and true[name][column] and not table[name][column]
        for fact, votes in rivals
    ]
    untuned = [row for row in judged if row[0] not in TUNED_COLUMNS]
    print("\nconfidence   facts   mean   accuracy   (the untuned columns, rivals included)")
    for low, high in pairwise(BANDS):
        if band := [row for row in untuned if low <= row[3] < high]:
            mean, accuracy = (sum(row[at] for row in band) / len(band) for at in (3, 2))
            print(f"{low:.2f}–{min(high, 1):.2f}   {len(band):6}   {mean:.3f}   {accuracy:.3f}")
    subsets = {"untuned columns": untuned, "untuned columns, best only": [row for row in untuned if row[1]]}
    subsets["all columns"] = judged
    subsets |= {
        column: [row for row in judged if row[0] == column] for column in Counter(r[0] for r in judged)
    }
    for title, rows in subsets.items():
        fused, voted = (calibration_error([(row[at], row[2]) for row in rows]) for at in (3, 4))
        print(f"calibration error, {title:39} {len(rows):4} facts  fusion {fused:.3f}   vote {voted:.3f}")
    print()


def calibration_error(rows: Sequence[tuple[float, bool]]) -> float:
    """The gap between confidence and accuracy in ten equal bands, weighted by their sizes."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in rows:
        gaps[min(int(confidence * 10), 9)] += confidence - right
    return sum(map(abs, gaps.values())) / len(rows)


def copies(folder: Path, data: Path) -> None:
    """Five copies of one site, in which every third unseeded country has the next one's capital."""
    true, seeded = read(data / "seeds.csv"), read(data / "seeds-20.csv")
    for site in INDEPENDENT:
        shutil.copytree(data / "pages" / site, folder / "pages" / site)
    names = [name for name in true if name not in seeded and true[name]["capital"] not in name][::3]
    swaps = {true[name]["capital"]: true[other]["capital"] for name, other in pairwise(names)}
    changed = set()
    for page in sorted((data / "pages" / COPIED).rglob("*.htm*")):
        text = page.read_text("utf-8")
        if capital := next((each for each in swaps if f">{each}<" in text), None):
            text = text.replace(f">{capital}<", f">{swaps[capital]}<")
            changed.add(capital)
        for number in range(COPIES):
            copy = folder / "pages" / f"copy-{number}.example" / page.relative_to(data / "pages" / COPIED)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text.replace("</title>", f" | Copy {number}</title>"), "utf-8")
    kb = KnowledgeBase(folder / "copies")
    kb.add([folder / "pages"])
    kb.learn(data / "seeds-20.csv")
    found = cells(kb, "capital")
    contested = [
        (true[name]["capital"], found[name])
        for name in names
        if true[name]["capital"] in changed
        and sorted(votes for _, votes in found.get(name, ())) == [len(INDEPENDENT), COPIES]
    ]
    verdicts = [[same(capital, value) for value in winners(rivals)] for capital, rivals in contested]
    shares("five wrong copies against three sites: the truth is best", verdicts)


def main() -> None:
    data = arguments(__doc__).parse_args().data / "countries"
    with scratch() as folder:
        KnowledgeBase(folder / "noisy").add([data / "pages"])
        shutil.copytree(folder / "noisy", folder / "table")
        noisy_seeds(KnowledgeBase(folder / "noisy"), data)
        calibration(KnowledgeBase(folder / "table"), data)
        copies(folder, data)


if __name__ == "__main__":
    main()
