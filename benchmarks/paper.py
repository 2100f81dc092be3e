"""The GRAZER paper's method: its Table 2 on the countries set, and its importer on the wikipedia set."""

import json
import sys
from collections import defaultdict
from pathlib import Path

from common import arguments, grazer, scratch, timed

CATEGORIES = ("seed facts", "corroborated new facts", "uncorroborated new facts")


def rows(*command: object) -> list[dict]:
    return [json.loads(line) for line in grazer(*command, "--format", "jsonl").output.splitlines()]


def by_category(kb: Path) -> dict[str, list[dict]]:
    """The scorer judges a label on a page as a whole, so a list goes where its best member does."""
    rank = {
        fact["fact_id"]: 0 if fact["seed"] else 1 if fact["sources"] > 1 else 2 for fact in rows("facts", kb)
    }
    fields = defaultdict(list)
    for row in rows("evidence", kb):
        fields[row["url"], row["label"]].append(row)
    evidence = {category: [] for category in (*CATEGORIES, "all")}
    for field in fields.values():
        evidence[CATEGORIES[min(rank[row["fact_id"]] for row in field)]] += field
        evidence["all"] += field
    return evidence


def countries(data: Path, tools: Path, folder: Path) -> None:
    kb, seeds, file = folder / "countries", data / "seeds.csv", folder / "evidence.jsonl"
    grazer("add", kb, data / "pages")
    grazer("learn", kb, "--seeds", seeds, "--method", "paper")
    print(grazer("status", kb).output)
    for category, evidence in by_category(kb).items():
        file.write_text("".join(json.dumps(row) + "\n" for row in evidence), "utf-8")
        scores = timed(
            sys.executable, tools / "score-facts", data / "gold.jsonl", file, "--seeds", seeds
        ).output
        *sites, mean = scores.splitlines()
        judged = sum(int(site.split()[-3]) for site in sites)
        print(f"{category:26} {judged:6,} judged  {mean}")
    print(*sites, sep="\n")


def wikipedia(data: Path, folder: Path) -> None:
    kb = folder / "wikipedia"
    grazer("add", kb, data / "pages")
    grazer("learn", kb, "--infoboxes", "en.wikipedia.example", "--method", "paper")
    last = json.loads(grazer("status", kb, "--format", "json").output)["learning"]["rounds"][-1]
    print(f"\ninfoboxes: {last['entities']:,} entities, {last['seed_facts']:,} facts")


def main() -> None:
    parser = arguments(__doc__)
    options = parser.parse_args()
    if options.tools is None:
        parser.error("--tools is needed, for score-facts")
    with scratch() as folder:
        countries(options.data / "countries", options.tools, folder)
        wikipedia(options.data / "wikipedia", folder)


if __name__ == "__main__":
    main()
