"""The fetching half of `fill --from`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from grazer.crawl.logbook import Crawled
from grazer.fill.plan import Wishes
from grazer.fill.wants import wanted_by
from grazer.jobs.crawl.errand import fetch_for
from grazer.jobs.crawl.rounds import Supervision
from grazer.jobs.seeds import GivenTable, stored_name
from grazer.options import FetchOptions
from grazer.store.folder import is_knowledge_base, reading
from grazer.tables.seeds import table_name


def fetch_pages(
    path: Path,
    given: GivenTable,
    wishes: Wishes,
    urls: Sequence[str] = (),
    from_links: bool = False,
    supervision: Supervision | None = None,
    **options: Unpack[FetchOptions],
) -> Crawled:
    """Fetch what the table needs from these URLs, and with `from_links` from the addresses in it."""
    wanted = wanted_by(given.seeds, given.key, given.columns, wishes, from_links=from_links)
    name = given.name or table_name(given.table)
    if is_knowledge_base(path):
        with reading(path) as folder:
            name = stored_name(folder, given)
    return fetch_for(path, name, wanted, urls, from_links=from_links, supervision=supervision, **options)
