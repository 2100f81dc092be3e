"""Crawls the web into the archive."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from grazer.crawl.urls import host_of
from grazer.errors import GrazerError, UsageError
from grazer.jobs.crawl import starts
from grazer.jobs.crawl.options import Options, Strategy
from grazer.jobs.crawl.rounds import crawl_round
from grazer.jobs.crawl.steering import ranking_for
from grazer.options import StrPath
from grazer.store import crawls
from grazer.store.captures import documents_by_site
from grazer.store.catalog import transaction
from grazer.store.folder import Folder, reading, writing
from grazer.store.frontier import Frontier, Kind, Lead, State
from grazer.store.runs import Run
from grazer.store.seeds import load_seeds, seed_tables, seed_urls
from grazer.store.visits import replace_reference_texts
from grazer.text.language import language_code

log = logging.getLogger(__name__)

# With `after_round`, the first round is this long, and each further one as long as all before it.
FIRST_ROUND_PAGES = 200


@dataclass(frozen=True, slots=True)
class Crawled:
    """What a crawl has done, with the runs that it resumed."""

    stored: int
    unchanged: int
    """Documents that the archive already had."""
    queued: int
    hosts: int
    skipped: dict[str, int]
    """How many URLs were left out, by reason."""
    stopped: str
    """One of "page budget", "time budget", "disk budget" and "no links left"."""


def crawl(
    path: Path,
    urls: Iterable[str] = (),
    *,
    url_file: StrPath | None = None,
    url_pattern: str | None = None,
    reference: StrPath | None = None,
    seeds: StrPath | None = None,
    strategy: Strategy = "focused",
    max_pages: int = 1000,
    max_minutes: float | None = None,
    max_megabytes: float | None = None,
    max_hops: int = 20,
    scope: Sequence[str] = (),
    language: str | None = None,
    delay: float = 1.0,
    timeout: float = 60.0,
    per_host: int = 1,
    proxy: str | None = None,
    contact: str | None = None,
    allow_private: bool = False,
    refresh: bool = False,
    after_round: Callable[[bool], None] | None = None,
) -> Crawled:
    """Crawl, or resume the crawl that was interrupted.

    `after_round` is called with the folder unlocked, and told whether the round was the last. The crawl
    is finished only when that last call has returned.
    """
    options = Options(
        strategy=strategy,
        max_pages=max_pages,
        max_minutes=max_minutes,
        max_megabytes=max_megabytes,
        max_hops=max_hops,
        scope=scope,
        language=language_code(language) if language else None,
        delay=delay,
        timeout=timeout,
        per_host=per_host,
        proxy=proxy,
        contact=contact,
        allow_private=allow_private,
        refresh=refresh,
    )
    given = starts.given_urls(urls)
    given += starts.urls_in_file(Path(url_file)) if url_file else []
    if url_pattern:
        starts.check_pattern(url_pattern)
    if not (given or seeds or (path / "catalog.sqlite").exists()):
        raise UsageError(starts.NO_START)
    with writing(path) as folder:
        _set_topic(folder, reference, seeds)
        _add_starts(folder, given, url_pattern)
    is_first, is_last = True, False
    while not is_last:
        result = _apart_from_any_loop(partial(_round, path, options, is_first, in_rounds=bool(after_round)))
        is_first, is_last = False, result.stopped != "page budget" or result.stored >= max_pages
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


def _add_starts(folder: Folder, urls: list[str], pattern: str | None) -> None:
    if seed_tables(folder):
        urls += [url for written in seed_urls(folder) if (url := starts.start_url(written))]
        urls += starts.patterned_urls(pattern, load_seeds(folder)["name"].to_pylist()) if pattern else ()
    elif pattern:
        raise UsageError("--url-pattern has no names to be filled with.\nGive a table with --seeds.")
    frontier = Frontier(folder.db)
    with transaction(folder.db):
        frontier.add(Lead(url, host_of(url), Kind.LISTED, 0, 1.0) for url in urls)
        crawls.trust_hosts(folder, set(map(host_of, urls)))
    if frontier.is_new():
        raise UsageError(starts.NO_START)


def _round(path: Path, options: Options, is_first: bool, *, in_rounds: bool) -> Crawled:
    with writing(path) as folder:
        ranking = ranking_for(folder, options.strategy, quiet=not is_first)
        # A proxy's address may hold a password.
        run = Run(folder, "crawl", asdict(options) | {"proxy": bool(options.proxy)})
        spent, frontier = crawls.last_crawl(folder), Frontier(folder.db)
        if spent is None or spent.finished:
            with transaction(folder.db):
                spent = crawls.begin_crawl(folder, options.strategy, run.id)
                frontier.requeue(State.LATER)
                if options.refresh:
                    frontier.requeue_for_refresh()
        elif is_first:
            log.info("Resuming the crawl that was interrupted after %d documents.", spent.stored)
        spent.strategy = options.strategy
        pages = max(FIRST_ROUND_PAGES, 2 * spent.stored) if in_rounds else options.max_pages
        stopped = crawl_round(folder, run, spent, options, ranking, min(pages, options.max_pages))
        run.tick(finished=True)
        skipped = crawls.crawl_skips(folder, spent.first_run)
        if not spent.stored and not documents_by_site(folder):
            crawls.finish_crawls(folder)
            raise GrazerError(_nothing_stored(folder, skipped))
        hosts = sum(host.stored > 0 for host in crawls.load_hosts(folder))
        return Crawled(
            spent.stored, spent.unchanged, sum(frontier.queued_by_host().values()), hosts, skipped, stopped
        )


def _nothing_stored(folder: Folder, skipped: Iterable[str]) -> str:
    causes = (
        f"- {url}: {reason}{f' ({detail})' if detail else ''}\n"
        for reason in skipped
        for url, detail in crawls.skip_examples(folder, reason, 3)
    )
    return f"The crawl stored no document.\n{''.join(causes)}Check the start URLs and the options."


def _apart_from_any_loop(work: Callable[[], Crawled]) -> Crawled:
    """A notebook has an event loop running, and a thread can have only one."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(work).result()
    return work()
