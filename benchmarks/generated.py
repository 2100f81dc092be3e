"""Large inputs for the growth benchmark: varied copies of real sites, and invented ones."""

import csv
import random
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

from grazer.records import Response
from grazer.store.warc import pack

RECORDS_PER_FILE = 2000
_VARIED = re.compile(r"([A-Z][a-z]{2,}|(?<![#\d])\d{3,})")


def write_warcs(folder: Path, pages: Iterable[tuple[str, str]]) -> Path:
    folder.mkdir(parents=True)
    records = (pack(Response(url, "2026-01-01T00:00:00Z", "text/html", html.encode())) for url, html in pages)
    for number, chunk in enumerate(iter(lambda: b"".join(islice(records, RECORDS_PER_FILE)), b"")):
        (folder / f"{number:04}.warc.gz").write_bytes(chunk)
    return folder


def write_table(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


class Copies:
    """Each copy of a data set has its own hosts, and its own rotation of the seeds' words and of numbers."""

    def __init__(self, folder: Path, count: int) -> None:
        self._pages = folder / "pages"
        with (folder / "seeds.csv").open(encoding="utf-8") as file:
            self.header, *self._rows = csv.reader(file)
        self._words = {word for row in self._rows for word in _VARIED.findall(" ".join(row))}
        alphabets = (ascii_lowercase, ascii_uppercase, digits)
        self._rotations = [
            str.maketrans("".join(alphabets), "".join(each[turn:] + each[:turn] for each in alphabets))
            for turn in range(count)
        ]

    def seeds(self) -> Iterator[tuple[str, ...]]:
        for row in self._rows:
            yield from zip(*map(self._varied, row), strict=True)

    def pages(self) -> Iterator[tuple[str, str]]:
        for file in sorted(self._pages.rglob("*.html")):
            host, _, path = file.relative_to(self._pages).as_posix().partition("/")
            copies = zip(self._varied(path), self._varied(file.read_text("utf-8", "replace")), strict=True)
            for turn, (varied_path, html) in enumerate(copies):
                yield f"http://copy{turn}-{host}/{varied_path.replace(' ', '%20')}", html

    def _varied(self, text: str) -> Iterator[str]:
        parts = _VARIED.split(text)
        places = [
            (i, parts[i]) for i in range(1, len(parts), 2) if parts[i] in self._words or parts[i].isdigit()
        ]
        for rotation in self._rotations:
            for place, part in places:
                parts[place] = part.translate(rotation)
            yield "".join(parts)


TOWN_COLUMNS = ("name", "Mayor", "Population", "Founded", "Area", "River")


def town(number: int) -> tuple[str, ...]:
    """An invented town, the same for the same number."""
    draw = random.Random(number)

    def word() -> str:
        return "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(5)).title()

    population, area = f"{draw.randrange(500, 900_000):,}", f"{draw.randrange(20, 9000) / 10} km²"
    return word(), f"{word()} {word()}", population, str(draw.randrange(900, 1900)), area, word()


def town_page(host: str, number: int) -> tuple[str, str]:
    name, *values = town(number)
    pairs = zip(TOWN_COLUMNS[1:], values, strict=True)
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in pairs)
    return (
        f"http://{host}/{name.lower()}.html",
        f"<title>{name}</title><nav><a href='/'>Home</a></nav><h1>{name}</h1><table>{rows}</table>",
    )
