"""Precision and recall of `learn`, by the full method and the paper's, as Markdown.

python benchmarks/facts.py DATA --tools SCORERS
"""

import csv
import json
import re
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

from common import arguments, grazer, scratch, timed

RUNS = (
    ("countries", "seeds.csv"),
    ("countries", "seeds-20.csv"),
    ("countries", "seeds-noisy.csv"),
    ("countries", "names only"),
    ("books", "seeds.csv"),
)
OFF_TOPIC = ("encyclopedia", "german")

_SCORES = re.compile(r"precision (\S+) recall (\S+)")


def seed_table(data: Path, name: str, folder: Path) -> Path:
    """A copy under one file name, so that each table replaces the last in the knowledge base."""
    with (data / ("seeds.csv" if name == "names only" else name)).open(encoding="utf-8", newline="") as file:
        rows = [row[:1] if name == "names only" else row for row in csv.reader(file)]
    with (folder / "seeds.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "seeds.csv"


def score(kb: Path, data: Path, seeds: Path, method: str, tools: Path) -> tuple[list[str], str]:
    """The mean precision and recall and the lowest site's recall, and the evidence."""
    grazer("learn", kb, "--seeds", seeds, "--method", method)
    evidence = grazer("evidence", kb, "--format", "jsonl").output
    (file := kb.parent / "evidence.jsonl").write_text(evidence, encoding="utf-8")
    report = timed(sys.executable, tools / "score-facts", data / "gold.jsonl", file, "--seeds", seeds).output
    *sites, mean = _SCORES.findall(report)
    return [*mean, min(recall for _, recall in sites)], evidence


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--methods", nargs="+", choices=("full", "paper"), default=("full", "paper"))
    options = parser.parse_args()
    if options.tools is None:
        parser.error("name the folder with score-facts by --tools")
    print("| Set and seeds | Method | Precision | Recall | Lowest site's recall |\n|---|---|---|---|---|")
    with scratch() as folder:
        for name, table in RUNS:
            data, kb = options.data / name, folder / name
            if not kb.exists():
                grazer("add", kb, data / "pages")
            for method in options.methods:
                figures, _ = score(kb, data, seed_table(data, table, folder), method, options.tools)
                print(f"| {name}, {table} | {method} | {' | '.join(figures)} |", flush=True)

        data, kb = options.data / "countries", folder / "countries"
        others = [options.data / name / "pages" for name in OFF_TOPIC]
        grazer("add", kb, *others)
        figures, evidence = score(kb, data, seed_table(data, "seeds.csv", folder), "full", options.tools)
        print(f"| countries with {' and '.join(OFF_TOPIC)}, seeds.csv | full | {' | '.join(figures)} |")
        hosts = {host.name for pages in others for host in pages.iterdir()}
        rows = map(json.loads, evidence.split("\n")[:-1])
        kinds = Counter(row["kind"] for row in rows if urlsplit(row["url"]).hostname in hosts)
        print(f"\nThe added sites give {kinds['markup']} values from markup and {kinds['prose']} from prose.")


if __name__ == "__main__":
    main()
