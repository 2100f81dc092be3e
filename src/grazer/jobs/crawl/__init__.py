"""Crawls the web into the archive."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Unpack

from grazer.crawl.crawler import ON_REQUEST, PAGE_BUDGET, round_end
from grazer.crawl.logbook import Crawled
from grazer.crawl.settings import CrawlSettings
from grazer.crawl.starts import NO_START, Outset, Starts
from grazer.errors import UsageError
from grazer.jobs.crawl.rounds import (
    Supervision,
    apart_from_any_loop,
    crawl_round,
    open_ledger,
    set_out,
)
from grazer.jobs.crawl.steering import ranking_for, remind
from grazer.options import CrawlOptions, StrPath
from grazer.store import crawls
from grazer.store.catalog import transaction
from grazer.store.folder import Folder, reading, writing
from grazer.store.frontier import Frontier
from grazer.store.seeds import load_seeds, seed_tables, seed_urls
from grazer.store.visits import replace_reference_texts

__all__ = ["Crawled", "Supervision", "crawl"]


def crawl(
    path: Path,
    urls: Iterable[str] = (),
    *,
    seeds: StrPath | None = None,
    after_round: Callable[[bool], None] | None = None,
    supervision: Supervision | None = None,
    **options: Unpack[CrawlOptions],
) -> Crawled:
    """Crawl, or resume the crawl that was interrupted.

    `after_round` is called with the folder unlocked, and told whether the round was the last. The crawl
    is finished only when that last call has returned.
    """
    settings, supervision = CrawlSettings.of(options), supervision or Supervision()
    starts = Starts(urls, settings)
    if not (starts.urls or seeds or (path / "catalog.sqlite").exists()):
        raise UsageError(NO_START)
    with writing(path) as folder:
        _set_topic(folder, settings.reference, seeds)
        if seed_tables(folder):
            starts.add_table(
                seed_urls(folder), load_seeds(folder)["name"].to_pylist() if settings.url_pattern else ()
            )
        elif settings.url_pattern:
            raise UsageError("--url-pattern has no names to be filled with.\nGive a table with --seeds.")
        outset = set_out(folder, starts, supervision)
        if Frontier(folder.db).is_new():
            raise UsageError(NO_START)
    is_first, is_last = True, False
    while not is_last:
        result = apart_from_any_loop(
            partial(_round, path, settings, outset, supervision, is_first, bool(after_round))
        )
        if result.stopped == ON_REQUEST:
            return result
        is_first, is_last = False, result.stopped != PAGE_BUDGET or result.stored >= settings.max_pages
        if after_round:
            after_round(is_last)
    with reading(path) as folder:
        crawls.finish_crawls(folder)
    return result


def _set_topic(folder: Folder, reference: StrPath | None, seeds: StrPath | None) -> None:
    if reference:
        from grazer.jobs.reference import read_reference

        texts = read_reference(Path(reference))
        with transaction(folder.db):
            replace_reference_texts(folder, texts)
    if seeds:
        from grazer.jobs.seeds import import_seeds

        import_seeds(folder, Path(seeds))


def _round(
    path: Path,
    settings: CrawlSettings,
    outset: Outset,
    supervision: Supervision,
    is_first: bool,
    in_rounds: bool,
) -> Crawled:
    with writing(path) as folder:
        ranking = ranking_for(folder, settings.strategy, outset.hosts, quiet=not is_first)
        ledger = open_ledger(folder, settings, quiet=not is_first)
        pages = min(settings.max_pages, round_end(ledger.spent.stored)) if in_rounds else settings.max_pages
        if ledger.spent.stored < pages:
            remind(folder, ledger, ranking)
        return crawl_round(folder, ledger, settings, outset, ranking, pages, supervision)
