import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grazer.cli.crawl_options import fetch_options, show_crawled
from grazer.cli.options import PATH, engine_options, kb_argument
from grazer.cli.output import note, show, show_table
from grazer.cli.seed_options import table_options
from grazer.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from grazer.fill.filled import Filled

SHOWN_LABELS = 3
SHOWN_LENGTH = 30
SHOWN_CELLS = 10


def _matches(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str | None]:
    if any("=" not in pair for pair in pairs):
        raise click.BadParameter('write it as "Size=Area / total", or as "Size=" to leave the column alone.')
    return {header: attribute or None for header, _, attribute in (pair.partition("=") for pair in pairs)}


@click.command()
@kb_argument
@click.argument("table", type=PATH)
@click.option("-o", "--out", required=True, type=PATH, help="The filled copy: .csv, .tsv or .xlsx.")
@click.option(
    "--from", "from_urls", multiple=True, metavar="URL", help="Fetch what the table needs from there."
)
@click.option("--from-links", is_flag=True, help="Fetch the addresses in the table.")
@table_options
@click.option(
    "--match",
    "matches",
    multiple=True,
    metavar="HEADER=ATTRIBUTE",
    callback=_matches,
    help="Fill a column from this attribute or offered field; with nothing after the =, leave it alone.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="Below this a cell stays empty.",
)
@click.option("--new-columns", type=click.IntRange(0), default=0, metavar="N", help="Add the N best covered.")
@click.option("--new-entities", is_flag=True, help="Add a row for each entity that the table lacks.")
@click.option(
    "--unlike", multiple=True, metavar="NAME", help="Add no row for this thing, nor for others like it."
)
@click.option("--no-learn", "learn", flag_value=False, default=True, help="Use only what is learned already.")
@fetch_options
@engine_options
def fill(kb: KnowledgeBase, table: Path, out: Path, **options: Any) -> None:
    """Fill a table's empty cells, with a source and a confidence for each.

    The table is also the seeds, so this learns first. Given cells never change.

    \b
    grazer fill kb countries.xlsx -o filled.xlsx
    grazer fill kb books.csv -o filled.csv --from https://shop.example/ --new-entities
    """
    show_filled(kb.fill(table, out, **options))


def show_filled(result: "Filled") -> None:
    if result.crawled:
        show_crawled(result.crawled)
        show()
    show_table(
        ("column", "given", "filled", "doubtful", "not found", "matched by", "labels", "new values"),
        (
            (each.header, each.given, each.filled, each.doubtful, each.empty, each.by or "no match",
             each.labels[:SHOWN_LABELS], " | ".join(map(_shortened, each.samples)))
            for each in result.columns
        ),
    )  # fmt: skip
    _show_cells(result, "contradicted", "The web contradicts {:,} of the given cells, which are unchanged:")
    _show_cells(result, "kept", "{:,} cells say that there is no value, and are unchanged:")
    where = "its last sheet" if result.sources == result.out else result.sources
    show(f"\nWrote {result.out}. Sources and reasons are in {where}.")
    if result.advice:
        note(result.advice)
        return
    for column in result.columns:
        if column.reason and column.empty:
            note(f'"{column.header}" stays empty: {column.reason}.')
        elif column.offers:
            note(f'"{column.header}" has gaps, where no field is surely meant.')
        for name, value in column.offers.items():
            what = f"{name} ({_shortened(value)})" if value else name
            note(f"  If it is {what}, add: --match {shlex.quote(f'{column.header}={name}')}")
    if result.ask:
        note(f'To teach most, fill in the row "{result.names[result.ask[0]]}" and run this again.')


def _shortened(text: str) -> str:
    return text if len(text) <= SHOWN_LENGTH else f"{text[: SHOWN_LENGTH - 1]}…"


def _show_cells(result: "Filled", status: str, heading: str) -> None:
    if cells := [cell for cell in result.cells if cell.status == status]:
        show(f"\n{heading.format(len(cells))}")
        shown = ((cell.entity, cell.header, cell.given, cell.value) for cell in cells[:SHOWN_CELLS])
        show_table(("entity", "column", "given", "the web says"), shown)
