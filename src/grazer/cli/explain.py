import click

from grazer.cli.options import format_option, kb_argument
from grazer.cli.output import emit, note, show
from grazer.knowledge_base import KnowledgeBase


@click.command()
@kb_argument
@click.argument("subject", metavar="URL_OR_ENTITY")
@format_option
def explain(kb: KnowledgeBase, subject: str, format: str) -> None:
    """Say how a page or an entity was read, or why it yielded nothing.

    \b
    grazer explain kb https://atlas.example/kenya.html
    grazer explain kb Kenya
    """
    explanation = kb.explain(subject)
    if format != "table":
        note(explanation.summary)
        emit(explanation.pages, format, empty="")
        return
    show(explanation.summary)
    for page in explanation.pages:
        show(f"\n{page.url}")
        lines = {
            "entity": "; ".join(page.entities) or "none",
            "template": page.template,
            "values": f"{page.values:,}",
            "seeds": "; ".join(page.seeds) or "none matched",
            "why": page.reason,
        }
        for heading, text in lines.items():
            if text:
                show(f"  {heading:9}{text}")
