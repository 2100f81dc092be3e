"""How many frequent pairs and paths of Reuters have neighbours, and how many neighbours are right.

The verdicts in relation_neighbours.tsv are model-labelled. A neighbour without one is printed in that
file's form, and counts as wrong until it has one.
"""

import csv
from pathlib import Path

from common import arguments, grazer, scratch

from grazer import KnowledgeBase
from grazer.relations.notation import wording
from grazer.store.folder import reading
from grazer.store.query import query
from grazer.store.results import current

ITEMS = {"pairs": "least(x, y) || '::' || greatest(x, y)", "paths": "path"}
# Of each kind: how often an item must have been seen, and how many are drawn.
COVERAGE = (5, 50)
PRECISION = (20, 25)
TOP = 5


def drawn(kb: KnowledgeBase, kind: str, seen: int, size: int) -> list[str]:
    """By a hash of the item, so that the draw hardly changes when the corpus or the method does."""
    sql = f"""
        SELECT {ITEMS[kind]} AS item FROM triples GROUP BY 1 HAVING sum(count) >= ? ORDER BY md5(item) LIMIT ?
    """
    with reading(kb.path) as folder, query(triples=current(folder, "triples")) as db:
        return [item for (item,) in db.execute(sql, [seen, size]).fetchall()]


def report(kb: KnowledgeBase, *, judged: bool) -> None:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        verdicts = {(item, other): same == "1" for same, item, other in csv.reader(file, delimiter="\t")}
    for kind in ITEMS:
        covered = [bool(kb.similar(item, limit=1)) for item in drawn(kb, kind, *COVERAGE)]
        print(f"{kind}: {sum(covered)} of {len(covered)} have neighbours")
        if judged:
            found = [
                (wording(item) if kind == "paths" else item, neighbour.item)
                for item in drawn(kb, kind, *PRECISION)
                for neighbour in kb.similar(item, limit=TOP)
            ]
            for each in found:
                if each not in verdicts:
                    print("?", *each, sep="\t")
            right = sum(verdicts.get(each, False) for each in found)
            print(f"{kind}: {right} of {len(found)} are the same relation ({TOP * PRECISION[1]} places)")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--kb", type=Path, help="a knowledge base of Reuters, to spare the parsing")
    parser.add_argument("--method", choices=("full", "paper"), default="full")
    options = parser.parse_args()
    with scratch() as work:
        kb = KnowledgeBase(options.kb or work / "kb")
        if not options.kb:
            grazer("add", kb.path, options.data / "relations/reuters.jsonl")
        grazer("relate", kb.path, "--method", options.method, "--workers", 1)
        report(kb, judged=options.method == "full")


if __name__ == "__main__":
    main()
