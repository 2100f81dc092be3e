"""How well `fill` completes a table, by score-table.

python benchmarks/table.py DATA --tools TOOLS [--only NAME]

countries   the set's own table, from its 11 sites
converted   the same with the area in square miles, which no site uses, under German headers
headers     the same with no example at all, under plain headers
prose       the capitals, from encyclopedia articles without fact boxes
"""

import csv
import sys
from collections.abc import Callable
from pathlib import Path

from common import arguments, grazer, scratch, timed

Rows = list[list[str]]

KM2_IN_A_SQUARE_MILE = 2.589988


def converted(rows: Rows, given: bool) -> Rows:
    def miles(km2: str) -> str:
        return km2 and f"{float(km2) / KM2_IN_A_SQUARE_MILE:.1f}"

    header = ["Land", "Regierungssitz", "Größe (sq mi)", "Endung", "Weltgegend"]
    return [header, *([*row[:2], miles(row[2]), *row[3:]] for row in rows[1:])]


def headers(rows: Rows, given: bool) -> Rows:
    header = ["Country", "Capital", "Area (km2)", "Top-level domain", "Subregion"]
    return [header, *([row[0], "", "", "", ""] if given else row for row in rows[1:])]


# Each case's pages, and how it changes the given table and the true one.
CASES: dict[str, tuple[str, Callable[[Rows, bool], Rows]]] = {
    "countries": ("pages", lambda rows, given: rows),
    "converted": ("pages", converted),
    "headers": ("pages", headers),
    "prose": ("prose", lambda rows, given: rows),
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=CASES)
    options = parser.parse_args()
    countries: Path = options.data / "countries"
    for name, (pages, change) in CASES.items():
        if options.only not in (None, name):
            continue
        with scratch() as folder:
            for file in ("table.csv", "truth.csv"):
                rows = list(csv.reader((countries / file).read_text("utf-8").splitlines()))
                with (folder / file).open("w", encoding="utf-8", newline="") as out:
                    csv.writer(out).writerows(change(rows, file == "table.csv"))
            grazer("add", folder / "kb", countries / pages)
            grazer("fill", folder / "kb", folder / "table.csv", "-o", folder / "filled.csv")
            score = timed(sys.executable, options.tools / "score-table", folder, folder / "filled.csv")
        print(f"{name}\n{score.output}")


if __name__ == "__main__":
    main()
