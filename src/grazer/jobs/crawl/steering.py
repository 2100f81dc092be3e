"""Builds a crawl's strategy from what the knowledge base knows: references, seeds, facts and relations."""

import logging
from collections.abc import Collection
from typing import TYPE_CHECKING

from grazer.crawl.ranking import Ranking
from grazer.crawl.scanning import scan
from grazer.crawl.settings import Strategy
from grazer.errors import UsageError
from grazer.pages.reading import media_of
from grazer.store.folder import Folder
from grazer.store.ledger import Ledger
from grazer.store.results import current
from grazer.store.seeds import seed_tables
from grazer.store.steering import entity_names, seed_values, table_text, values_by_url
from grazer.store.visits import latest_visits, reference_texts

if TYPE_CHECKING:
    from grazer.crawl.focus import Interests

log = logging.getLogger(__name__)


def ranking_for(
    folder: Folder, strategy: Strategy, start_hosts: Collection[str], *, quiet: bool = False
) -> Ranking:
    """NumPy and the models are imported only by a strategy that needs them."""
    references, has_seeds = reference_texts(folder), bool(seed_tables(folder))
    if not references and not has_seeds and strategy == "perplexity":
        raise UsageError("--strategy perplexity has no topic.\nGive --reference texts or a --seeds table.")
    if not references and (strategy == "breadth-first" or not has_seeds):
        if strategy == "focused" and not quiet:
            log.info(
                "With no --reference texts and no --seeds, the crawl has no topic and goes breadth-first."
            )
        return Ranking()
    references = references or [table_text(folder)]
    if strategy == "focused":
        from grazer.crawl.focus import Focus
        from grazer.text.encoder import load_encoder

        return Focus(_interests(folder, references, start_hosts, has_seeds), load_encoder())
    from grazer.crawl.published import BreadthFirst, ByPerplexity

    return ByPerplexity(references) if strategy == "perplexity" else BreadthFirst(references)


def remind(folder: Folder, ledger: Ledger, ranking: Ranking) -> None:
    """A strategy's state is never stored. It is learned again from the archive, under today's topic."""
    for url in latest_visits(folder, ranking.memory):
        screens = ledger.screens_of(url)
        if screens and media_of(screens[0].content_type, screens[0].body) != "pdf":
            page = scan(*screens)
            page.links = ledger.frontier.waiting(page.links)
            ranking.read(page, 0)
    if ranking.memory:
        ranking.recall(ledger.frontier.leaders())


def _interests(
    folder: Folder, references: list[str], start_hosts: Collection[str], has_seeds: bool
) -> "Interests":
    from grazer.crawl.focus import Interests
    from grazer.crawl.focus.names import Names
    from grazer.crawl.focus.places import yields_by_shape

    names = Names(seed_values(folder) if has_seeds else {}, entity_names(folder))
    return Interests(references, names, start_hosts, yields_by_shape(values_by_url(folder)), _phrases(folder))


def _phrases(folder: Folder) -> str:
    if not current(folder, "relations"):
        return ""
    from grazer.jobs.relations import domain_phrases

    return "\n".join(phrase for phrase, _ in domain_phrases(folder))
