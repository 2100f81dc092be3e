"""Builds a crawl's strategy from what the knowledge base knows: references, seeds, facts and relations."""

import logging
from collections import Counter
from typing import TYPE_CHECKING

from grazer.crawl.ranking import Ranking
from grazer.crawl.urls import canonical, shape_of
from grazer.errors import UsageError
from grazer.jobs.crawl.options import Strategy
from grazer.store.crawls import trusted_hosts
from grazer.store.folder import Folder
from grazer.store.results import current
from grazer.store.seeds import load_seeds, seed_tables
from grazer.store.visits import reference_texts

if TYPE_CHECKING:
    from grazer.crawl.focus import Interests

log = logging.getLogger(__name__)

# Enough of a table to show its topic, and enough of a row's values to tell it from a namesake.
TOPIC_ROWS = 1000
VALUES_PER_ENTITY = 8
# A shape's yield is drawn towards zero by this many empty pages.
DOUBTING_PAGES = 2


def ranking_for(folder: Folder, strategy: Strategy, *, quiet: bool = False) -> Ranking:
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
    references = references or [_table_text(folder)]
    if strategy == "focused":
        from grazer.crawl.focus import Focus
        from grazer.text.encoder import load_encoder

        return Focus(_interests(folder, references, has_seeds), load_encoder())
    from grazer.crawl.published import BreadthFirst, ByPerplexity

    return ByPerplexity(references) if strategy == "perplexity" else BreadthFirst(references)


def _table_text(folder: Folder) -> str:
    return "\n".join(
        ", ".join([row["name"], *(f"{fact['attribute']} {fact['value']}" for fact in row["facts"])])
        for row in load_seeds(folder).slice(0, TOPIC_ROWS).to_pylist()
    )


def _interests(folder: Folder, references: list[str], has_seeds: bool) -> "Interests":
    from grazer.crawl.focus import Interests
    from grazer.crawl.names import Names

    seeded = {
        name: tuple(fact["value"] for fact in row["facts"][:VALUES_PER_ENTITY])
        for batch in (load_seeds(folder).to_batches(10_000) if has_seeds else ())
        for row in batch.to_pylist()
        for name in (row["name"], *row["aliases"])
    }
    found = (name for file in current(folder, "entities") for name in file.read(["name"])["name"].to_pylist())
    return Interests(
        references, Names(seeded, found), trusted_hosts(folder), _productive(folder), _phrases(folder)
    )


def _productive(folder: Folder) -> dict[str, float]:
    pages, evidence = current(folder, "pages"), current(folder, "evidence")
    if not pages or not evidence:
        return {}
    from grazer.store.query import query

    read, fruitful = Counter[str](), Counter[str]()
    with query(pages=pages, evidence=evidence) as db:
        rows = db.execute(
            """SELECT url, coalesce(n, 0) FROM pages
            LEFT JOIN (SELECT url, count(*) AS n FROM evidence GROUP BY url) USING (url)"""
        )
        while batch := rows.fetchmany(10_000):
            for url, values in batch:
                if url.count("/") > 2 and canonical(url):
                    read[shape_of(url)] += 1
                    fruitful[shape_of(url)] += values
    return {shape: count / (read[shape] + DOUBTING_PAGES) for shape, count in fruitful.items() if count}


def _phrases(folder: Folder) -> str:
    if not current(folder, "relations"):
        return ""
    from grazer.jobs.relations import domain_phrases

    return "\n".join(phrase for phrase, _ in domain_phrases(folder))
