from typing import TYPE_CHECKING, Any

import click

from grazer.cli.crawl_options import crawl_options, show_crawled
from grazer.cli.learn import learn_options, show_learned
from grazer.cli.options import engine_options, kb_argument
from grazer.cli.relate import relate_options, show_related
from grazer.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from grazer.jobs.run import Ran


@click.command()
@kb_argument
@crawl_options
@learn_options
@relate_options
@engine_options
def run(kb: KnowledgeBase, **options: Any) -> None:
    """Crawl, learn facts and find relations.

    It crawls in rounds and learns between them, so that what is known steers the crawl.

    \b
    grazer run kb https://example.org/ --seeds table.csv --reference texts/
    """
    show_ran(kb.run(**options))


def show_ran(ran: "Ran") -> None:
    show_crawled(ran.crawled)
    if ran.learned:
        show_learned(ran.learned)
    if ran.related:
        show_related(ran.related)
