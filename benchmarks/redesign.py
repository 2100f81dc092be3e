"""How much of a filled table comes back after its site is redesigned and the examples are gone.

Each job's table is filled. Then every page is rewritten: classes and ids get other names, blocks other tags
and more wrappers, and the given rows other names, so that only the known values can teach the new pages.
"""

import csv
import logging
from fnmatch import fnmatch
from html import escape
from pathlib import Path
from shutil import copyfile, copytree

from common import arguments, scratch
from ranking import truth_of
from selectolax.lexbor import LexborHTMLParser, LexborNode

from grazer import KnowledgeBase
from grazer.text.decoding import decode
from grazer.text.digests import digest
from grazer.values.copies import is_copy

TAGS = {"div": "section", "section": "div", "article": "div", "b": "strong", "strong": "b", "h1": "h2",
        "h2": "h3", "ul": "ol", "i": "em"}  # fmt: skip
WRAPPED = {"body", "div", "section", "article", "main", "li", "td", "dd"}
RAW = {"script", "style", "svg", "noscript", "template", "iframe", "textarea"}
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}


def redesigned(markup: str, names: list[str]) -> str:
    def renamed(text: str) -> str:
        for name in names:
            text = text.replace(name, name[::-1])
        return text

    def written(node: LexborNode) -> str:
        if node.tag == "-text":
            return escape(renamed(node.text_content or ""), quote=False)
        if node.tag in RAW or node.tag.startswith(("-", "_")):
            return renamed(node.html or "")
        attributes = "".join(
            f' {key}="{escape(_scrambled(value) if key in ("class", "id") else renamed(value))}"'
            for key, value in ((key, value or "") for key, value in node.attributes.items())
        )
        inner = "".join(map(written, node.iter(include_text=True)))
        if node.tag in WRAPPED and int(digest(node.tag, node.attributes.get("class") or "")[0], 16) % 2:
            inner = f'<div class="box">{inner}</div>'
        tag = TAGS.get(node.tag, node.tag)
        return f"<{tag}{attributes}>" + ("" if tag in VOID else f"{inner}</{tag}>")

    return "\ufeff<!doctype html>" + written(LexborHTMLParser(markup).root)


def _scrambled(names: str) -> str:
    return " ".join(f"x{digest(name)[:5]}" for name in names.split())


def measure(job: Path, work: Path) -> tuple[int, int, int, int]:
    """The cells filled at first, those that came back, those filled otherwise, and the changes reported.

    A cell is back if it has the very text. One that differs only in spacing or separators counts as neither.
    One that was empty at first is judged by the job's truth.
    """
    kb, table = KnowledgeBase(work / "kb"), job / "table.csv"
    for site in (job / "sites").read_text().split():
        copytree(job.parent / "sites" / site, work / "pages", dirs_exist_ok=True, copy_function=copyfile)
    with table.open(encoding="utf-8", newline="") as file:
        given = [row[0] for row in list(csv.reader(file))[1:] if any(row[1:])]

    def is_touched(*texts: str) -> bool:
        return any(name in text or name[::-1] in text for name in given for text in texts)

    def cells() -> dict[tuple[str, str], str]:
        kb.add(work / "pages", workers=1)
        filled = kb.fill(table, new_entities=job.name.startswith("rows-"), workers=1)
        return {
            (each.entity, each.header): each.value
            for each in filled.cells
            if each.status == "filled" and not is_touched(each.entity, each.value)
        }

    before = cells()
    for page in (each for each in (work / "pages").rglob("*") if each.is_file()):
        page.write_text(redesigned(decode(page.read_bytes(), "text/html"), given), "utf-8")
    after = cells()
    truth = truth_of(job)[1]
    accepted = {
        key: [before[key]] if key in before else truth.get(key[0], {}).get(key[1], []) for key in after
    }
    wrong = [
        (key, accepted[key], value)
        for key, value in after.items()
        if not any(is_copy(each, value) for each in accepted[key])
    ]
    changes = [each for each in kb.changes() if not is_touched(each.entity, each.old)]
    for each in (*wrong[:3], *changes[:3]):
        print("   ", str(each)[:250])
    return (
        len(before),
        sum(after.get(key) == value for key, value in before.items()),
        len(wrong),
        len(changes),
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("patterns", nargs="*", default=["names-*"], help="which jobs to run")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    totals = [0, 0, 0, 0]
    jobs = [each.parent for each in sorted((args.data / "jobs").glob("*/table.csv"))]
    for job in (job for pattern in args.patterns for job in jobs if fnmatch(job.name, pattern)):
        with scratch() as work:
            counts = measure(job, work)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        print("{:32} cells {:5}  back {:5}  different {}  changes {}".format(job.name, *counts), flush=True)
    print("{:32} cells {:5}  back {:5}  different {}  changes {}".format("all", *totals))


if __name__ == "__main__":
    main()
