"""A saved extractor from WARC to rows, beside parsel with the same selectors. Needs parsel.

python benchmarks/saved_extractor.py PAGES.warc.gz EXTRACTOR.toml

The extractor reads whole pages, and has one CSS rule for each field.
"""

import argparse
import csv
import sys
import tomllib
from pathlib import Path

from common import grazer, scratch, timed


def with_parsel(warc: Path, fields: dict[str, dict[str, str]], out: Path) -> None:
    from parsel import Selector
    from w3lib.encoding import html_to_unicode
    from warcio import ArchiveIterator

    def cell(page: Selector, rule: dict[str, str]) -> str:
        read = f"@{rule['read']}" if "read" in rule else "normalize-space()"
        found = page.css(rule["css"])[: None if rule.get("all") else 1]
        return rule.get("join", "; ").join(found.xpath(read).getall())

    with warc.open("rb") as source, out.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(fields)
        for record in ArchiveIterator(source):
            if record.rec_type == "response":
                text = html_to_unicode(record.http_headers["Content-Type"], record.content_stream().read())[1]
                page = Selector(text=text)
                rows.writerow(cell(page, rule) for rule in fields.values())


def rows_in(path: Path) -> set[tuple[str, ...]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return set(map(tuple, csv.reader(file)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("warc", type=Path)
    parser.add_argument("extractor", type=Path)
    parser.add_argument("--parsel", type=Path, metavar="OUT", help="only run parsel")
    given = parser.parse_args()
    fields = tomllib.loads(given.extractor.read_text("utf-8"))["fields"]
    if given.parsel:
        return with_parsel(given.warc, fields, given.parsel)
    with scratch() as folder:
        kb, table, ours, theirs = (folder / name for name in ("kb", "table.csv", "ours.csv", "theirs.csv"))
        table.write_text(",".join(fields) + "\n", "utf-8")
        runs = {
            "add": grazer("add", kb, given.warc, "--in-place", "--workers", 1),
            "extractors": grazer("extractors", kb, "--load", given.extractor, "--table", table.name),
            "fill": grazer("fill", kb, table, "-o", ours, "--new-entities", "--no-learn"),
            "parsel": timed(sys.executable, __file__, given.warc, given.extractor, "--parsel", theirs),
        }
        for name, run in runs.items():
            print(f"{name:12} {run.cpu:6.1f} CPU-s {run.peak_mb:5.0f} MB")
        found, wanted = rows_in(ours), rows_in(theirs)
        print(f"{len(found) - 1} rows against {len(wanted) - 1}; {len(found & wanted) - 1} are the same")
    return None


if __name__ == "__main__":
    main()
