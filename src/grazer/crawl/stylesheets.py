"""Fetches each site's own stylesheets once, so that its archived pages can be shown as they looked."""

import asyncio
import re
from collections import Counter

from grazer.crawl.fetching import Reply
from grazer.crawl.logbook import Logbook
from grazer.crawl.scanning import ScannedPage
from grazer.crawl.subrequests import Subrequests
from grazer.crawl.urls import canonical
from grazer.pages.links import resolve
from grazer.records import Response
from grazer.text.decoding import decode
from grazer.text.sites import site_of

# A site may link to dozens. It gets a few at once, the likeliest first, and more as its pages are fetched.
FIRST_PER_SITE = 3
PAGES_PER_FURTHER = 30
MAX_PER_SITE = 30

_MAIN = re.compile(r"/(?:style|main|theme|app|site|global|index|bundle|bootstrap)[^/]*$")
IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"'()\s;]+)["']?\s*\)?([^;]*);""", re.IGNORECASE)


def imported_url(sheet: str, href: str) -> str:
    return canonical(resolve(sheet, href) or "") or ""


class StylesheetCollector:
    def __init__(self, subrequests: Subrequests, logbook: Logbook, *, refresh: bool) -> None:
        self._subrequests = subrequests
        self._logbook = logbook
        self._refresh = refresh
        self._seen: set[str] = set()
        self._counts, self._pages = Counter[str](), Counter[str]()

    async def collect(self, page: ScannedPage) -> list[Response]:
        """The page's stylesheets that are new, and those that they import."""
        if not page.stylesheets:
            return []
        site, found = site_of(page.url), []
        self._pages[site] += 1
        allowed = min(MAX_PER_SITE, FIRST_PER_SITE + self._pages[site] // PAGES_PER_FURTHER)
        linked = sorted((url for url in page.stylesheets if url not in self._seen), key=_is_minor)
        waiting = [(url, allowed) for url in linked]
        for url, limit in waiting:
            if url in self._seen or site_of(url) != site or self._counts[site] >= limit:
                continue
            self._seen.add(url)
            if self._logbook.has_resource(url) and not self._refresh:
                continue
            self._counts[site] += 1
            await asyncio.sleep(self._subrequests.pause_for(url))
            reply = await self._subrequests.fetch(url, page.url, {"Accept": "text/css,*/*;q=0.1"})
            if (
                isinstance(reply, Reply)
                and reply.status == 200
                and "html" not in reply.header("content-type")
            ):
                found.append(sheet := reply.response(url))
                imports = IMPORT.findall(decode(sheet.body, sheet.content_type))
                waiting += [(each, MAX_PER_SITE) for href, _ in imports if (each := imported_url(url, href))]
        return found


def _is_minor(url: str) -> bool:
    return not _MAIN.search(url)
