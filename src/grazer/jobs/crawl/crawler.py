"""The loop of a crawl. Requests run side by side; what they bring is taken in one at a time."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from grazer.crawl.documents import Document, read_document
from grazer.crawl.fetching import TOO_LARGE, Failure, Fetcher, Reply
from grazer.crawl.hosts import Host
from grazer.crawl.ranking import Ranking
from grazer.crawl.sitemaps import MAX_SITEMAP_BYTES, looks_like_sitemap, read_sitemap
from grazer.errors import UnreadableError
from grazer.jobs.crawl.agenda import Agenda
from grazer.jobs.crawl.gate import Gate
from grazer.jobs.crawl.intake import Intake
from grazer.jobs.crawl.ledger import COMMIT_SECONDS, Ledger
from grazer.jobs.crawl.options import Options
from grazer.pages.reading import MAX_MARKUP_BYTES, media_of
from grazer.records import Capture, Response
from grazer.store.captures import latest_capture
from grazer.store.catalog import transaction
from grazer.store.crawls import trusted_hosts
from grazer.store.folder import Folder
from grazer.store.frontier import Kind, Lead, State
from grazer.store.runs import timestamp
from grazer.store.warc import read_response

# With the caps below, this many requests hold under 2 GB at worst.
REQUESTS_AT_ONCE = 16
MAX_FETCHED_PDF_BYTES = 100 * 2**20
# Anything else that may take long to read is read in a thread, so that other requests do not time out.
MAX_INLINE_BYTES = 2**20
# Leads that need no request are cleared in batches, between which the loop draws breath.
LEADS_PER_TURN = 500

Outcome = Callable[[], None]
"""What is to be done about a finished request."""


class Crawler:
    def __init__(self, folder: Folder, options: Options, ranking: Ranking, ledger: Ledger) -> None:
        self.agenda = Agenda(folder, options, ranking, ledger)
        self._folder = folder
        self._options = options
        self._skims = ranking.skims and not options.language
        self._ledger = ledger
        self._intake = Intake(options, ranking, self.agenda, ledger)
        self._gate = Gate(options, self.agenda, ledger)
        self._requests: dict[asyncio.Task[Outcome], Host] = {}

    async def run(self, pages: int, show: Callable[[], None]) -> str:
        """Crawl until this many documents are stored, or another budget ends it. Says which."""
        options, trusted = self._options, trusted_hosts(self._folder)
        self._fetcher = Fetcher(
            lambda host: options.allow_private or host in trusted,
            timeout=options.timeout,
            proxy=options.proxy,
            contact=options.contact,
        )
        self._reading = asyncio.Lock()
        try:
            while not (stopped := self._spent_budget(pages)):
                with transaction(self._folder.db):
                    self._take_in()
                    is_idle = self._send(pages)
                if self._ledger.is_due():
                    self._ledger.commit()
                    show()
                wait = self.agenda.schedule.seconds_to_wait(time.monotonic()) if is_idle else 0.0
                if self._requests:
                    is_full = len(self._requests) >= self._room(pages)
                    limit = COMMIT_SECONDS if is_full or wait is None else min(wait, COMMIT_SECONDS)
                    await asyncio.wait(self._requests, timeout=limit, return_when=asyncio.FIRST_COMPLETED)
                elif wait is None:
                    return self._spent_budget(pages) or "no links left"
                else:
                    await asyncio.sleep(min(wait, COMMIT_SECONDS))
            return stopped
        finally:
            for request in self._requests:
                request.cancel()
            await asyncio.gather(*self._requests, return_exceptions=True)
            await self._fetcher.close()

    def _spent_budget(self, pages: int) -> str:
        options, ledger = self._options, self._ledger
        if ledger.spent.stored >= pages:
            return "page budget"
        if options.max_minutes and ledger.seconds >= 60 * options.max_minutes:
            return "time budget"
        if options.max_megabytes and ledger.megabytes >= options.max_megabytes:
            ledger.commit()
            return "disk budget" if ledger.megabytes >= options.max_megabytes else ""
        return ""

    def _room(self, pages: int) -> int:
        return min(REQUESTS_AT_ONCE, pages - self._ledger.spent.stored)

    def _take_in(self) -> None:
        for request in [request for request in self._requests if request.done()]:
            host = self._requests.pop(request)
            request.result()()
            self.agenda.schedule.end(host, time.monotonic(), host.wait(self._options.delay))
            self._gate.note_if_closed(host)
        self.agenda.revise()

    def _send(self, pages: int) -> bool:
        """Start what requests there is room for. False if more could be done at once."""
        schedule, now = self.agenda.schedule, time.monotonic()
        for _ in range(LEADS_PER_TURN):
            if len(self._requests) >= self._room(pages) or (host := schedule.choose(now)) is None:
                return True
            if host.not_before > time.time():
                schedule.rest(host, now + host.wait(0))
                self._gate.note_if_closed(host)
            elif (lead := self.agenda.take(host)) and (request := self._request(lead)):
                schedule.begin(host, now, max(self._options.delay, host.delay))
                self._requests[asyncio.create_task(request)] = host
        return False

    def _request(self, lead: Lead) -> Coroutine[Any, Any, Outcome] | None:
        allowed = self._gate.allows(lead.url)
        if allowed is None:
            self.agenda.frontier.put_back(lead)
            return self._gate.ask(self._fetcher, lead)
        if not allowed:
            self.agenda.drop(lead, "robots.txt", state=State.LATER)
            return None
        return self._fetch(lead, latest_capture(self._folder, lead.url))

    async def _fetch(self, lead: Lead, latest: Capture | None) -> Outcome:
        intake = self._intake
        asked = _validators(latest) if latest and self._options.refresh else None
        reply = await self._fetcher.get(lead.url, partial(_cap, lead), asked)
        if isinstance(reply, Failure):
            return partial(intake.failure, lead, reply)
        if reply.status < 500 and reply.status not in (408, 429):
            self.agenda.host(lead.host).in_a_row = 0
        if reply.location:
            return partial(intake.redirect, lead, reply.location)
        if reply.status == 304 and asked:
            return partial(intake.unchanged, lead)
        if reply.status != 200:
            return partial(intake.error, lead, reply)
        return await self._read(lead, reply, latest)

    async def _read(self, lead: Lead, reply: Reply, latest: Capture | None) -> Outcome:
        intake, content_type = self._intake, reply.header("content-type")
        media, cap = media_of(content_type, reply.body), _cap(lead, content_type, reply.body)
        if not reply.whole and cap:
            return partial(intake.failure, lead, Failure(TOO_LARGE, f"over {cap >> 20} MB"))
        may_be_sitemap = lead.kind == Kind.SITEMAP or (lead.hops == 0 and media != "pdf")
        if may_be_sitemap and (sitemap := read_sitemap(reply.body)):
            return partial(intake.sitemap, lead, sitemap)
        if lead.kind == Kind.SITEMAP:
            return partial(self.agenda.drop, lead, "not a sitemap")
        if media is None or not reply.whole:
            return partial(intake.failure, lead, Failure("not a document", content_type))
        if not reply.body.strip():
            return partial(intake.failure, lead, Failure("empty"))
        response = Response(lead.url, timestamp(), content_type, reply.body, reply.headers)
        read: Callable[[], Document] = partial(read_document, response, skim=self._skims)
        if media != "pdf" and len(reply.body) <= MAX_INLINE_BYTES:
            return partial(intake.document, lead, response, read(), latest)
        async with self._reading:
            return partial(intake.document, lead, response, await asyncio.to_thread(read), latest)


def _cap(lead: Lead, content_type: str, beginning: bytes) -> int:
    media = media_of(content_type, beginning)
    if lead.kind == Kind.SITEMAP or (media is None and lead.hops == 0 and looks_like_sitemap(beginning)):
        return MAX_SITEMAP_BYTES
    return MAX_FETCHED_PDF_BYTES if media == "pdf" else MAX_MARKUP_BYTES if media else 0


def _validators(capture: Capture) -> dict[str, str]:
    """The headers that ask for a page only if it differs from this capture."""
    try:
        headers = {name.lower(): value for name, value in read_response(capture).headers}
    except (UnreadableError, FileNotFoundError):
        return {}
    asked = {"If-None-Match": headers.get("etag"), "If-Modified-Since": headers.get("last-modified")}
    return {name: value for name, value in asked.items() if value}
