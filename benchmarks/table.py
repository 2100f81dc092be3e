"""How well `fill` completes the table of countries, by score-table.

python benchmarks/table.py DATA --tools TOOLS

given       the set's own table: 20 rows filled in, under headers that no site uses
converted   the same under German headers, with the area in square miles, which the header does not say
headers     no row filled in, under plain headers
"""

import csv
import sys

from common import arguments, grazer, scratch, timed

Rows = list[list[str]]

KM2_IN_A_SQUARE_MILE = 2.589988


def converted(rows: Rows) -> Rows:
    def miles(km2: str) -> str:
        return km2 and f"{float(km2) / KM2_IN_A_SQUARE_MILE:.1f}"

    header = ["Land", "Regierungssitz", "Größe", "Endung", "Weltgegend"]
    return [header, *([*row[:2], miles(row[2]), *row[3:]] for row in rows[1:])]


def cases(table: Rows, truth: Rows) -> dict[str, tuple[Rows, Rows]]:
    plain = ["Country", "Capital", "Area (km2)", "Top-level domain", "Subregion"]
    return {
        "given": (table, truth),
        "converted": (converted(table), converted(truth)),
        "headers": ([plain, *([row[0], "", "", "", ""] for row in table[1:])], [plain, *truth[1:]]),
    }


def main() -> None:
    options = arguments(__doc__).parse_args()
    countries, names = options.data / "countries", ("table.csv", "truth.csv")
    originals = (list(csv.reader((countries / name).read_text("utf-8").splitlines())) for name in names)
    with scratch() as folder:
        grazer("add", folder / "kb", countries / "pages")
        # Each table has the name of the one before, and so replaces it among the seeds.
        for case, tables in cases(*originals).items():
            for name, rows in zip(names, tables, strict=True):
                with (folder / name).open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(rows)
            grazer("fill", folder / "kb", folder / "table.csv", "-o", folder / "filled.csv")
            score = timed(sys.executable, options.tools / "score-table", folder, folder / "filled.csv")
            print(f"{case}\n{score.output}", flush=True)


if __name__ == "__main__":
    main()
