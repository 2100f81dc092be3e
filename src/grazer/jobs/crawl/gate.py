"""Asks each origin's robots.txt before anything else is asked of it (RFC 9309)."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from grazer.crawl.fetching import Failure, Fetcher, Reply
from grazer.crawl.hosts import Host
from grazer.crawl.robots import MAX_ROBOTS_BYTES, MAX_ROBOTS_REDIRECTS, ROBOTS_SECONDS, Robots
from grazer.crawl.urls import canonical, host_of, origin_of
from grazer.jobs.crawl.agenda import Agenda
from grazer.jobs.crawl.intake import MAX_TRIES
from grazer.jobs.crawl.ledger import Ledger
from grazer.jobs.crawl.options import Options
from grazer.pages.links import resolve
from grazer.store.frontier import Kind, Lead

REMEMBERED_ORIGINS = 10_000
# The sitemap of a site that was only linked to is worth this share of that link.
STRANGER_SHARE = 0.25


class Gate:
    def __init__(self, options: Options, agenda: Agenda, ledger: Ledger) -> None:
        self._options = options
        self._agenda = agenda
        self._ledger = ledger
        self._rules: dict[str, tuple[Robots, float]] = {}
        self._tries = Counter[str]()
        self._reported: set[Host] = set()

    def allows(self, url: str) -> bool | None:
        """None if robots.txt has to be asked first."""
        robots, expires = self._rules.get(origin_of(url), (None, 0.0))
        return robots.allows(url) if robots and time.monotonic() < expires else None

    async def ask(self, fetcher: Fetcher, lead: Lead) -> Callable[[], None]:
        """Fetch the robots.txt of a lead's origin, and give what is to be done about it."""
        url = f"{origin_of(lead.url)}/robots.txt"
        for _ in range(MAX_ROBOTS_REDIRECTS + 1):
            reply = await fetcher.get(url, lambda content_type, beginning: MAX_ROBOTS_BYTES)
            if isinstance(reply, Failure) or reply.status >= 500 or reply.status in (408, 429):
                return partial(self._unreachable, lead, reply)
            target = resolve(url, reply.location) if reply.location else None
            if target is None or canonical(target) is None:
                # A missing or forbidden file has no body here, which allows everything.
                return partial(self._enter, lead, Robots(reply.body))
            url = target
        return partial(self._enter, lead, Robots())

    def _enter(self, lead: Lead, robots: Robots) -> None:
        origin, host = origin_of(lead.url), self._agenda.host(lead.host)
        if len(self._rules) >= REMEMBERED_ORIGINS:
            del self._rules[next(iter(self._rules))]
        self._rules[origin] = (robots, time.monotonic() + ROBOTS_SECONDS)
        self._tries.pop(origin, None)
        host.delay, host.in_a_row = robots.delay, 0
        is_start = lead.hops == 0
        # Only a site that the user chose is asked for a sitemap that it has not announced.
        written = robots.sitemaps or (
            ["/sitemap.xml"] if is_start and robots.allows(f"{origin}/sitemap.xml") else []
        )
        urls = (canonical(resolve(origin, each) or "") for each in written)
        priority = 1.0 if is_start else lead.priority * STRANGER_SHARE
        if lead.hops < self._options.max_hops:
            self._agenda.add(
                Lead(url, host_of(url), Kind.SITEMAP, lead.hops, priority)
                for url in urls
                if url and self._agenda.admits(url)
            )

    def _unreachable(self, lead: Lead, reply: Reply | Failure) -> None:
        """Nothing may be fetched until the file can be read. The host's links wait for a later crawl."""
        origin, host = origin_of(lead.url), self._agenda.host(lead.host)
        failure = (
            reply if isinstance(reply, Failure) else Failure("error response", f"status {reply.status}", True)
        )
        self._tries[origin] += 1
        if failure.passing and self._tries[origin] < MAX_TRIES:
            host.back_off(self._options.delay, at_least=reply.retry_after if isinstance(reply, Reply) else 0)
        else:
            del self._tries[origin]
            host.fail()
            host.closed = "its robots.txt cannot be read"
            self._reported.add(host)
            reason = "robots.txt unreachable" if failure.passing else failure.reason
            self._ledger.skip(lead.url, reason, failure.detail)
        self._ledger.note(host)

    def note_if_closed(self, host: Host) -> None:
        if host.closed and host not in self._reported:
            self._reported.add(host)
            self._ledger.skip(f"//{host.name}/", "host given up", host.closed)
