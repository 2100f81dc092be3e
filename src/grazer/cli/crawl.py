from typing import Any

import click

from grazer.cli.crawl_options import crawl_options, show_crawled
from grazer.cli.options import kb_argument
from grazer.cli.seed_options import seeds_option
from grazer.knowledge_base import KnowledgeBase


@click.command()
@kb_argument
@seeds_option
@crawl_options
def crawl(kb: KnowledgeBase, urls: tuple[str, ...], **options: Any) -> None:
    """Crawl the web for pages like the reference texts, or about the seed table's entities.

    The same command resumes a crawl that was interrupted, and continues one that has spent its budget.

    \b
    grazer crawl kb https://example.org/ --reference texts/ --max-pages 500
    grazer crawl kb --seeds table.csv --url-pattern 'https://en.wikipedia.org/wiki/{name}'
    """
    show_crawled(kb.crawl(urls, **options))
