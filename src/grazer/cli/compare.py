from pathlib import Path
from typing import Any

import click

from grazer.cli.options import PATH, format_option, kb_argument
from grazer.cli.output import emit, note
from grazer.knowledge_base import KnowledgeBase


@click.command()
@kb_argument
@click.argument("others", metavar="[KB...]", nargs=-1, type=PATH)
@click.option(
    "--held-out", required=True, type=PATH, metavar="DIR", help="Texts on the topic that no crawl saw."
)
@click.option(
    "--size", "sizes", multiple=True, type=int, metavar="N",
    help="Measure at this many documents. Repeatable.  [default: 25, 50, 100, ...]",
)  # fmt: skip
@click.option("--plot", type=PATH, metavar="FILE.svg", help="Plot this, and each document's perplexity.")
@format_option
def compare(kb: KnowledgeBase, others: tuple[Path, ...], format: str, **options: Any) -> None:
    """Compare crawls by how well a language model of each predicts held-out text. Lower is better.

    \b
    grazer compare focused-kb plain-kb --held-out test-texts/ --plot crawls.svg
    """
    emit(kb.compare(others, **options), format, empty="There is nothing to compare.")
    if not options["plot"]:
        note("Add --plot FILE.svg for the curves, and each document's perplexity in crawl order.")
