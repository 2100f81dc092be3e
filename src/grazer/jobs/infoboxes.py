"""`learn --infoboxes HOST`: the infoboxes of a wiki in the archive become a seed table."""

import logging
from collections.abc import Sequence

import pyarrow as pa

from grazer.errors import NotFoundError
from grazer.extract.paper.infobox import is_on_host, read_article, wiki_host
from grazer.jobs.pages import Shard, page_files
from grazer.jobs.stages import Job, Step
from grazer.schemas import SEEDS
from grazer.store.page_files import load_pages
from grazer.store.paper import distinct_articles
from grazer.store.results import Stored
from grazer.store.seeds import INFOBOXES, save_seeds
from grazer.tables.seeds import seed_id
from grazer.text.sites import site_of

_log = logging.getLogger(__name__)


def import_infoboxes(job: Job, shards: Sequence[Shard], host: str) -> None:
    host = wiki_host(host)
    site = site_of(f"//{host}")
    files = page_files(shard for shard in shards if site in shard.sites)
    if not files:
        raise NotFoundError(
            f"The archive has no pages from {host}.\n"
            "Give --infoboxes the host of a wiki that you have added or crawled, such as en.wikipedia.org."
        )
    rows = distinct_articles(job.map(_ARTICLES, ((file, host) for file in files)))
    if not rows:
        raise NotFoundError(
            f"No page from {host} has an infobox with facts.\nCheck the host, or give the seeds with --seeds."
        )
    table = save_seeds(job.folder, INFOBOXES + host, rows.cast(SEEDS))
    _log.info(f"The infoboxes of {host} give {table.entities:,} entities and {table.facts:,} facts.")


def _articles(file: Stored, host: str) -> pa.Table:
    pages = (page for page in load_pages(file, ("blocks", "nodes")) if is_on_host(page.url, host))
    rows = [
        {
            "entity_id": seed_id(article.name),
            "name": article.name,
            "aliases": article.aliases,
            "type": article.type,
            "facts": article.facts,
        }
        for page in pages
        if (article := read_article(page))
    ]
    return pa.Table.from_pylist(rows, SEEDS)


_ARTICLES = Step("infoboxes", 2, _articles)
