"""How the crawls of a knowledge base have gone. It can be read while one runs."""

import time
from dataclasses import dataclass

from grazer.store import crawls, visits
from grazer.store.folder import Folder
from grazer.store.frontier import Frontier

MAX_POINTS = 200
MAX_HOSTS = 200
EXAMPLES = 5
# A running crawl commits several times a second, unless it is reading one very large page.
SILENCE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class HostReport:
    host: str
    stored: int
    failed: int
    queued: int
    relevance: float | None


@dataclass(frozen=True, slots=True)
class CrawlReport:
    """Totals over all crawls; `strategy`, `finished` and `running` are the last one's."""

    strategy: str
    stored: int
    queued: int
    failed: int
    seconds: float
    finished: bool
    running: bool
    relevance: list[tuple[int, float]]
    """For each stretch of the crawl, the documents so far and their mean relevance. Empty without a topic."""
    hosts: list[HostReport]
    """The largest ones."""
    host_count: int
    """How many gave a document."""
    skipped: dict[str, int]
    examples: dict[str, list[tuple[str, str]]]
    """For each reason in `skipped`, a few (url, detail)."""


def crawl_report(folder: Folder) -> CrawlReport | None:
    """None if the knowledge base was never crawled."""
    last = crawls.last_crawl(folder)
    if last is None:
        return None
    hosts = sorted(crawls.load_hosts(folder), key=lambda host: (-host.stored, -host.failed, host.name))
    queued, relevance = Frontier(folder.db).queued_by_host(), visits.relevance_by_host(folder)
    skipped = crawls.crawl_skips(folder)
    return CrawlReport(
        strategy=last.strategy,
        stored=sum(host.stored for host in hosts),
        queued=sum(queued.values()),
        failed=sum(host.failed for host in hosts),
        seconds=crawls.crawl_seconds(folder),
        finished=bool(last.finished),
        running=time.time() - last.heartbeat < SILENCE_SECONDS,
        relevance=visits.relevance_over_time(folder, MAX_POINTS),
        hosts=[
            HostReport(
                host.name, host.stored, host.failed, queued.get(host.name, 0), relevance.get(host.name)
            )
            for host in hosts[:MAX_HOSTS]
        ],
        host_count=sum(host.stored > 0 for host in hosts),
        skipped=skipped,
        examples={reason: crawls.skip_examples(folder, reason, EXAMPLES) for reason in skipped},
    )
