"""One stretch of a crawl: from what the folder holds, through the loop, to a commit."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event
from typing import get_args

from grazer.crawl.crawler import MENDABLE, ON_REQUEST, Crawler, CrawlProgress
from grazer.crawl.intake import NOINDEX
from grazer.crawl.leads import LeadState
from grazer.crawl.logbook import Crawled
from grazer.crawl.ranking import Ranking
from grazer.crawl.settings import CrawlSettings, Strategy
from grazer.crawl.starts import Outset, Starts
from grazer.errors import GrazerError
from grazer.jobs.crawl.display import live_display
from grazer.store import crawls
from grazer.store.captures import documents_by_site
from grazer.store.catalog import transaction
from grazer.store.departures import count_departures, gone_pages
from grazer.store.folder import Folder
from grazer.store.frontier import Frontier
from grazer.store.ledger import Ledger
from grazer.store.runs import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Supervision:
    """How a program that runs a crawl for someone else, as the server does, keeps hold of it."""

    watch: Callable[[CrawlProgress], None] | None = None
    """Called several times a second, in place of the terminal's display."""
    stop: Event = field(default_factory=Event)
    """Once set, the crawl commits and returns. The same call resumes it."""
    public_only: bool = False
    """Whether start URLs too need `allow_private` to have a private address."""


def set_out(folder: Folder, starts: Starts, supervision: Supervision) -> Outset:
    """Queue the start URLs, and note that the user chose their hosts."""
    earlier, frontier = crawls.trusted_hosts(folder), Frontier(folder.db)
    outset = starts.outset(earlier, frontier.starts(), public_only=supervision.public_only)
    with transaction(folder.db):
        frontier.add(starts.leads())
        crawls.trust_hosts(folder, set(outset.trusted) - earlier)
    return outset


def open_ledger(
    folder: Folder, settings: CrawlSettings, *, table: str | None = None, quiet: bool = False
) -> Ledger:
    """Resume the crawl that was interrupted, or begin a new one. One for a `table` resumes only its own."""
    run, frontier = Run(folder, "crawl", settings.for_the_log()), Frontier(folder.db)
    spent = crawls.last_crawl(folder)
    strategy = settings.strategy if table is None else f"for the table {table}"
    with transaction(folder.db):
        if spent is None or spent.finished or not _resumes(strategy, spent.strategy):
            spent = crawls.begin_crawl(folder, strategy, run.id)
            frontier.requeue(LeadState.LATER)
            if settings.refresh and table is None:
                frontier.requeue_for_refresh()
        elif not quiet:
            log.info("Resuming the crawl that was interrupted after %d documents.", spent.stored)
        if settings.ignore_noindex:
            frontier.requeue_skipped(NOINDEX)
    spent.strategy = strategy
    return Ledger(folder, run, spent)


def _resumes(strategy: str, earlier: str) -> bool:
    """A crawl by topic may go on under another strategy."""
    return strategy == earlier or {strategy, earlier} <= set(get_args(Strategy))


def crawl_round(
    folder: Folder,
    ledger: Ledger,
    settings: CrawlSettings,
    outset: Outset,
    ranking: Ranking,
    pages: int,
    supervision: Supervision,
) -> Crawled:
    """Crawl until `pages` documents are stored in all, or something else ends it."""
    crawler, spent = Crawler(settings, outset, ranking, ledger), ledger.spent
    with live_display(settings.max_pages, supervision.watch) as watch:
        stopped = asyncio.run(crawler.run(pages, watch, supervision.stop.is_set))
    ledger.close()
    skipped = crawls.crawl_skips(folder, spent.first_run)
    if (
        not spent.stored
        and stopped != ON_REQUEST
        and not documents_by_site(folder)
        and not gone_pages(folder)
    ):
        crawls.finish_crawls(folder)
        raise GrazerError(_nothing_stored(folder, skipped))
    return Crawled(
        spent.stored,
        spent.unchanged,
        sum(ledger.frontier.queued_by_host().values()),
        sum(host.stored > 0 for host in ledger.known_hosts()),
        skipped,
        stopped,
        count_departures(folder, spent.first_run),
        {
            reason: f"{url}: {detail}"
            for reason in MENDABLE
            if reason in skipped
            for url, detail in crawls.skip_examples(folder, reason, 1)
        },
    )


def _nothing_stored(folder: Folder, skipped: Iterable[str]) -> str:
    causes = (
        f"- {url}: {reason}{f' ({detail})' if detail else ''}\n"
        for reason in skipped
        for url, detail in crawls.skip_examples(folder, reason)
    )
    return f"The crawl stored no document.\n{''.join(causes)}Check the start URLs and the options."


def apart_from_any_loop(work: Callable[[], Crawled]) -> Crawled:
    """A notebook has an event loop running, and a thread can have only one."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(work).result()
    return work()
