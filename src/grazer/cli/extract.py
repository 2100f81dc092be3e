from pathlib import Path
from typing import Any

import click

from grazer.cli.crawl_options import fetch_options, show_crawled
from grazer.cli.options import PATH, kb_argument
from grazer.cli.output import note, show, show_table
from grazer.knowledge_base import KnowledgeBase

SHOWN_COLUMNS = 20
SHOWN_KINDS = 6
SHOWN_NAMES = 3
MAX_EXAMPLE = 60


@click.command()
@kb_argument
@click.argument("urls", metavar="[URL...]", nargs=-1)
@click.option("-o", "--out", required=True, type=PATH, help="The table: .csv, .tsv or .xlsx.")
@click.option(
    "--kind", default=1, show_default=True, metavar="N", help="Another of the site's kinds of record."
)
@click.option("--site", metavar="HOST", help="The site to read.  [default: the first URL's, or the largest]")
@click.option("--url-file", type=PATH, metavar="FILE", help="Start URLs, one a line.")
@click.option("--language", metavar="CODE", help="Keep only documents in this language, such as de.")
@fetch_options
def extract(kb: KnowledgeBase, urls: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write a site's main records as a table, with no example given.

    With URLs it fetches the lists there first. Without, it reads the pages that the knowledge base has.

    \b
    grazer extract kb https://shop.example/ -o products.xlsx --max-pages 200
    grazer extract kb -o reviews.csv --kind 2
    """
    result = kb.extract(urls, out, **options)
    if result.crawled:
        show_crawled(result.crawled)
    filled = [
        [row[name].text for row in result.cells if name in row] for name in result.header[:SHOWN_COLUMNS]
    ]
    show_table(
        ("column", "filled", "for example"),
        (
            (name, len(texts), texts[0][:MAX_EXAMPLE])
            for name, texts in zip(result.header, filled, strict=False)
        ),
    )
    where = "its last sheet" if result.sources == result.out else result.sources
    show(
        f"\nWrote {len(result.cells):,} rows and {len(result.header):,} columns from {result.site} "
        f"to {result.out}. Sources are in {where}."
    )
    others = [(number, kind) for number, kind in enumerate(result.kinds, 1) if number != result.kind]
    if others:
        show("\nThe site has other kinds of record, which --kind chooses:")
        show_table(
            ("kind", "columns", "for example"),
            (
                (number, [field.name for field in kind.fields], kind.fields[0].examples[:SHOWN_NAMES])
                for number, kind in others[:SHOWN_KINDS]
            ),
        )
    if sites := [site for site in result.sites if site != result.site]:
        note(f"There are other sites, which --site chooses: {', '.join(sites[:SHOWN_KINDS])}.")
