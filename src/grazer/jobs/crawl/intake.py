"""What becomes of each answer: a stored document, new links, another try, or a recorded reason."""

from collections.abc import Iterable
from dataclasses import replace

from grazer.crawl.documents import Document
from grazer.crawl.fetching import PRIVATE, Failure, Reply
from grazer.crawl.hosts import Host
from grazer.crawl.languages import foreign_language, names_another_language
from grazer.crawl.ranking import Ranking, Verdict
from grazer.crawl.repeats import Repeats, fingerprint
from grazer.crawl.sitemaps import Sitemap
from grazer.crawl.urls import canonical, has_date, host_of
from grazer.jobs.crawl.agenda import Agenda
from grazer.jobs.crawl.ledger import Ledger
from grazer.jobs.crawl.options import Options
from grazer.pages.links import resolve
from grazer.pages.reading import capture_id
from grazer.records import Capture, Response
from grazer.store.frontier import Kind, Lead, State
from grazer.store.visits import Visit

MAX_TRIES = 3
# Being told to slow down is no fault of the URL, so it is asked for again more often.
MAX_TRIES_WHEN_BUSY = 6
BUSY_SECONDS = 1.0
MAX_REDIRECTS = 10
MAX_BAD_LINKS_RECORDED = 20

# What is left of a priority: for another try, for a link that names another language, and for the parts of
# a sitemap index, which are read when the pages of the part before have been fetched.
RETRY_DISCOUNT = 0.5
FOREIGN_DISCOUNT = 0.02
INDEX_DISCOUNT = 0.25


class Intake:
    def __init__(self, options: Options, ranking: Ranking, agenda: Agenda, ledger: Ledger) -> None:
        self._options = options
        self._ranking = ranking
        self._agenda = agenda
        self._ledger = ledger
        self._repeats = Repeats()

    def document(self, lead: Lead, response: Response, document: Document, latest: Capture | None) -> None:
        page, ledger = document.page, self._ledger
        mark, repeats = fingerprint(page, response.body), self._repeats.adds_little(page)
        is_unchanged = latest is not None and latest.id == capture_id(response)
        refusal = None if is_unchanged else self._refusal(document, mark, repeats and not latest)
        # Sites mark their lists noindex, and those are the way to the pages.
        is_useful = not refusal or (document.noindex and not repeats)
        verdict = self._follow(lead, document, wanted=is_useful and (not repeats or latest is not None))
        self._agenda.shapes.note(lead.url, useful=is_useful, repeats=repeats)
        if refusal:
            ledger.skip(lead.url, *refusal)
        elif is_unchanged:
            ledger.spent.unchanged += 1
        else:
            visit = Visit(lead.url, lead.host, mark, verdict.relevance, verdict.perplexity)
            ledger.store(response, visit, self._agenda.host(lead.host))
        for href in document.bad_links[:MAX_BAD_LINKS_RECORDED]:
            ledger.skip(href[:500], "bad link", f"on {lead.url}")
        ledger.settle(lead.url)

    def _refusal(self, document: Document, mark: str, repeats: bool) -> tuple[str, str] | None:
        page = document.page
        if document.noindex:
            return "noindex", ""
        if (original := self._ledger.original_of(mark)) not in (None, page.url):
            return "duplicate", f"of {original}"
        if repeats and has_date(page.url):
            return "calendar", "only its dates and numbers are new"
        if self._options.language and (language := foreign_language(page, self._options.language)):
            return "other language", language
        return None

    def _follow(self, lead: Lead, document: Document, *, wanted: bool) -> Verdict:
        admits = self._agenda.admits
        links = {url: link for url, link in document.links.items() if admits(url)}
        kept = replace(document, links=links if lead.hops < self._options.max_hops else {})
        verdict = self._ranking.read(kept, lead.hops, wanted=wanted)
        self._queue(lead, Kind.LINK, zip(kept.links, verdict.priorities, strict=True))
        return verdict

    def _queue(self, parent: Lead, kind: Kind, priorities: Iterable[tuple[str, float]]) -> None:
        language, hops = self._options.language, parent.hops + 1
        self._agenda.add(
            Lead(
                *(url, host_of(url), kind, hops, priority),
                FOREIGN_DISCOUNT if language and names_another_language(url, language) else 1.0,
            )
            for url, priority in priorities
        )

    def sitemap(self, lead: Lead, sitemap: Sitemap) -> None:
        resolved = (canonical(resolve(lead.url, written) or "") for written in sitemap.urls)
        urls = [url for url in dict.fromkeys(resolved) if url and self._agenda.admits(url)]
        if sitemap.is_index:
            priority = lead.priority * INDEX_DISCOUNT
            self._agenda.add(
                Lead(url, host_of(url), Kind.SITEMAP, lead.hops, priority, 1.0, lead.redirects + 1)
                for url in urls
                if lead.redirects < MAX_REDIRECTS
            )
        elif lead.hops < self._options.max_hops:
            self._queue(lead, Kind.LISTED, zip(urls, self._ranking.listed(urls, lead.hops), strict=True))
        self._ledger.settle(lead.url)

    def unchanged(self, lead: Lead) -> None:
        self._ledger.spent.unchanged += 1
        self._ledger.settle(lead.url)
        self._ranking.missed(lead.url, blamed=False)

    def redirect(self, lead: Lead, location: str) -> None:
        """The target joins the frontier as any link does, so scope, robots.txt and the delay hold for it."""
        resolved = resolve(lead.url, location)
        target = canonical(resolved) if resolved else None
        # Some sites serve nothing without the visitor id that they have just handed out.
        target = resolved if target == lead.url else target
        if target is None:
            self.failure(lead, Failure("bad redirect", f"to {location[:200]}"))
        elif target == lead.url or lead.redirects >= MAX_REDIRECTS:
            self.failure(lead, Failure("redirect loop"))
        elif not self._agenda.admits(target):
            self._agenda.drop(lead, "out of scope", f"redirects to {target}", State.LATER)
        else:
            self._ranking.redirected(lead.url, target)
            self._agenda.add(
                [
                    Lead(
                        target,
                        host_of(target),
                        lead.kind,
                        lead.hops,
                        lead.priority,
                        lead.discount,
                        lead.redirects + 1,
                    )
                ]
            )
            self._ledger.skip(lead.url, "redirect", f"to {target}")
            self._ledger.settle(lead.url)

    def error(self, lead: Lead, reply: Reply) -> None:
        host, status = self._agenda.host(lead.host), reply.status
        if status in (429, 503):
            self.slow_down(host, reply)
            if lead.tries + 1 < MAX_TRIES_WHEN_BUSY:
                self._agenda.frontier.put_back(lead._replace(tries=lead.tries + 1))
                return
        is_guess = lead.kind == Kind.SITEMAP and lead.url.endswith("/sitemap.xml") and status < 500
        if is_guess:
            self._ledger.settle(lead.url)
        else:
            self.failure(
                lead, Failure("error response", f"status {status}", status in (408, 429) or status >= 500)
            )

    def slow_down(self, host: Host, reply: Reply) -> None:
        host.back_off(max(self._options.delay, BUSY_SECONDS), at_least=reply.retry_after)
        self._ledger.note(host)

    def failure(self, lead: Lead, failure: Failure) -> None:
        host = self._agenda.host(lead.host)
        if failure.passing and not lead.tries:
            host.back_off(self._options.delay)
        if failure.passing and lead.tries + 1 < MAX_TRIES:
            again = lead._replace(tries=lead.tries + 1, discount=lead.discount * RETRY_DISCOUNT)
            self._agenda.frontier.put_back(again)
            return
        host.fail()
        self._ledger.note(host)
        self._agenda.shapes.note(lead.url, useful=False)
        self._ranking.missed(lead.url)
        may_mend = failure.passing or failure.reason == PRIVATE or lead.hops == 0
        self._agenda.drop(lead, failure.reason, failure.detail, State.LATER if may_mend else State.DONE)
