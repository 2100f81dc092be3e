"""Fills the countries table from encyclopedia prose alone, and scores each column."""

import subprocess
import sys

from common import arguments, grazer, scratch


def main() -> None:
    options = arguments(__doc__).parse_args()
    countries = options.data / "countries"
    with scratch() as work:
        grazer("add", work / "kb", countries / "prose")
        grazer("relate", work / "kb")
        grazer("fill", work / "kb", countries / "table.csv", "-o", work / "filled.csv")
        subprocess.run(
            [sys.executable, options.tools / "score-table", countries, work / "filled.csv"], check=True
        )


if __name__ == "__main__":
    main()
