import click

from grazer.cli.options import format_option, kb_argument
from grazer.cli.output import emit, show
from grazer.knowledge_base import KnowledgeBase

# A terminal shows this many paths and pairs of each relation; the other formats have all.
SHOWN = 6


@click.command()
@kb_argument
@click.argument("words", nargs=-1)
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="How many; 0 for all.")
@format_option
def relations(kb: KnowledgeBase, words: tuple[str, ...], limit: int, format: str) -> None:
    """List the relations that `relate` found, or those with WORDS in a name, path or pair.

    \b
    grazer relations kb
    grazer relations kb acquire
    """
    found = kb.relations(" ".join(words), limit=limit or None)
    if format != "table" or not found:
        empty = "There are no relations. They need wordings that recur, and `relate` without --method paper."
        emit(found, format, empty="No relation has those words. Try fewer." if words else empty)
        return
    for each in found:
        show(f"{each.name}   [{each.id}, {each.count:,} statements]")
        show("  paths  " + "; ".join(each.paths[:SHOWN]))
        show("  pairs  " + "; ".join(each.pairs[:SHOWN]))
        for quote in each.sentences[:2]:
            show(f"  > {quote}")
        show()
