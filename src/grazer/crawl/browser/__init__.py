"""Pages that scripts build, as a browser shows them. Playwright is imported only when one is met."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from grazer.crawl.browser.chromium import Chromium, NoBrowserError
from grazer.crawl.browser.loaded import LoadedData, as_script
from grazer.crawl.browser.need import RenderingNeeds, hides_content, shown_in
from grazer.crawl.fetching import TOO_LARGE, FetchFailure
from grazer.crawl.logbook import RENDERED_HEADER
from grazer.crawl.ranking import Doubt
from grazer.crawl.scanning import ScannedPage, scan
from grazer.crawl.settings import CrawlSettings
from grazer.crawl.subrequests import Subrequests
from grazer.crawl.urls import screen_url
from grazer.errors import GrazerError, UnreadableError
from grazer.pages.reading import MAX_MARKUP_BYTES
from grazer.records import Response

if TYPE_CHECKING:
    from grazer.crawl.browser.tab import Tab

log = logging.getLogger(__name__)

# Each takes some 150 MB and a core.
TABS_AT_ONCE = 4

NEEDS_A_BROWSER = "needs a browser"
NOT_RENDERED = "not rendered"
IN_PART = "rendered in part"


@dataclass(frozen=True, slots=True)
class Rendering:
    screens: Sequence[Response] = ()
    """Empty if the response is as good."""
    data: Sequence[Response] = ()
    leads_to: str = ""
    """Where the page's scripts send the visitor."""
    shortfall: FetchFailure | None = None
    """Why a visitor may see more. It is `passing` if another try may mend that."""
    is_untried: bool = False
    """Whether there was no browser to try a page that may well do without one."""


class Renderer:
    def __init__(self, settings: CrawlSettings, subrequests: Subrequests) -> None:
        self._settings = settings
        self._subrequests = subrequests
        self._chromium = Chromium()
        self._needs = RenderingNeeds()
        self._loaded = LoadedData()
        self._tabs = asyncio.Semaphore(TABS_AT_ONCE)
        self._remedy = ""
        self._has_warned = False

    async def close(self) -> None:
        await self._chromium.close()

    def wants(self, page: ScannedPage, doubt: Doubt, *, was_rendered: bool) -> bool:
        if not page.signs or self._settings.render != "auto":
            return bool(page.signs) and self._settings.render == "always"
        return was_rendered or self._needs.is_worth_rendering(page, doubt)

    async def render(self, page: ScannedPage, cookies: Sequence[str] = (), route: str = "") -> Rendering:
        """The page as a visitor would see it; with a `route`, the view that it shows at that address."""
        async with self._tabs:
            try:
                return (
                    self._without_browser(page) if self._remedy else await self._render(page, cookies, route)
                )
            except NoBrowserError as error:
                if self._settings.render == "always":
                    raise GrazerError(f"--render always needs a browser.\nInstall it with: {error}") from None
                self._remedy = str(error)
                return self._without_browser(page)

    def _without_browser(self, page: ScannedPage) -> Rendering:
        if not page.is_thin:
            return Rendering(is_untried=True)
        if not self._has_warned:
            self._has_warned = True
            log.warning(
                "%s is built by scripts, which need a browser.\nInstall it with: %s", page.url, self._remedy
            )
        return Rendering(shortfall=FetchFailure(NEEDS_A_BROWSER, self._remedy))

    async def _render(self, page: ScannedPage, cookies: Sequence[str], route: str) -> Rendering:
        browser = await self._chromium.get()
        from playwright.async_api import Error

        from grazer.crawl.browser.tab import opened

        response, tab, fault = page.screens[0], None, None
        url, before = route or page.url, shown_in(response)
        try:
            async with opened(browser, response, cookies, self._settings, self._subrequests) as tab:
                if route:
                    before = shown_in(_screen(response, url, await tab.markup(page.url)))
                    await tab.go(route)
                first = await tab.markup(url)
                if len(first) > MAX_MARKUP_BYTES:
                    raise UnreadableError(TOO_LARGE, f"over {MAX_MARKUP_BYTES >> 20} MB")
                if route or not hides_content(before, shown_in(_screen(response, url, first))):
                    tab.screens.append(first)
                    if not await tab.page_through(url):
                        fault = FetchFailure(IN_PART, "its list goes on beyond the limits for one page")
        except TimeoutError:
            fault = FetchFailure(NOT_RENDERED, f"it hung for {self._settings.timeout:g} seconds")
        except UnreadableError as error:
            fault = FetchFailure(NOT_RENDERED, str(error))
        except Error as error:
            fault = FetchFailure(
                NOT_RENDERED, error.message.partition("\n")[0][:200], not browser.is_connected()
            )
        rendering, added = _outcome(page, url, before, tab, fault, self._loaded)
        if not route and not (rendering.shortfall and rendering.shortfall.passing):
            self._needs.learn(page, added)
        return rendering


def _outcome(
    page: ScannedPage,
    url: str,
    before: set[str],
    tab: "Tab | None",
    fault: FetchFailure | None,
    loaded: LoadedData,
) -> tuple[Rendering, set[str]]:
    """What came of a tab, and the words, links and data that it added to the page."""
    if tab is None:
        return Rendering(shortfall=fault), set()
    traffic = tab.traffic
    screens = [
        _screen(page.screens[0], screen_url(url, number) if number > 1 else url, markup)
        for number, markup in enumerate(tab.screens, 1)
    ]
    try:
        added = set[str]().union(*map(shown_in, screens)) - before
    except UnreadableError as error:
        return Rendering(shortfall=FetchFailure(NOT_RENDERED, str(error))), set()
    if screens and (data := loaded.kept_by(url, traffic.data, added)):
        body = b"".join([screens[0].body, *(as_script(each, url) for each in data)])
        screens[0] = replace(screens[0], body=body) if len(body) <= MAX_MARKUP_BYTES else screens[0]
        added |= {each.url for each in data}
    # Most pages do well without some of what they ask for, so a lack counts only if it shows or may pass.
    is_empty = (scan(screens[0]) if screens else page).is_thin
    lack = next((lack for lack in traffic.lacks if lack.passing), None)
    fault = fault or lack or next(iter(traffic.lacks if is_empty else ()), None)
    fault = fault and replace(fault, reason=IN_PART if added else NOT_RENDERED)
    return Rendering(screens if added else (), traffic.data if added else (), traffic.leads_to, fault), added


def _screen(response: Response, url: str, markup: bytes) -> Response:
    return Response(url, response.fetched, "text/html; charset=utf-8", markup, (RENDERED_HEADER,))
