from pathlib import Path
from typing import Any

import click

from grazer.cli.options import PATH, engine_options, kb_argument
from grazer.cli.output import note, show, show_table
from grazer.cli.seed_options import table_options
from grazer.knowledge_base import KnowledgeBase

SHOWN_LABELS = 3
SHOWN_CONTRADICTIONS = 10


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
@table_options
@click.option(
    "--match",
    "matches",
    multiple=True,
    metavar="HEADER=ATTRIBUTE",
    callback=_matches,
    help="Fill a column from this attribute; with nothing after the =, leave it alone.",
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
@click.option("--no-learn", "learn", flag_value=False, default=True, help="Use only what is learned already.")
@engine_options
def fill(kb: KnowledgeBase, table: Path, out: Path, **options: Any) -> None:
    """Fill a table's empty cells, with a source and a confidence for each.

    The table is also the seeds, so this learns first. Given cells never change.

    \b
    grazer fill kb countries.xlsx -o filled.xlsx
    """
    result = kb.fill(table, out, **options)
    show_table(
        ("column", "given", "filled", "doubtful", "not found", "matched by", "the sites' labels"),
        (
            (each.header, each.given, each.filled, each.doubtful, each.empty, each.by or "no match",
             each.labels[:SHOWN_LABELS])
            for each in result.columns
        ),
    )  # fmt: skip
    contradicted = [cell for cell in result.cells if cell.status == "contradicted"]
    if contradicted:
        show(f"\nThe web contradicts {len(contradicted):,} of the given cells, which are unchanged:")
        show_table(
            ("entity", "column", "given", "the web says"),
            (
                (cell.entity, cell.header, cell.given, cell.value)
                for cell in contradicted[:SHOWN_CONTRADICTIONS]
            ),
        )
    where = "its last sheet" if result.sources == result.out else result.sources
    show(f"\nWrote {result.out}. Sources and reasons are in {where}.")
    if any(not column.by and column.empty for column in result.columns):
        note("For a column with no match, fill in a few cells, or name its attribute with --match.")
