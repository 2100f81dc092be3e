"""A crawl that fetches what a table needs, and stops.

It finds the examples first. They show where the site's lists have their records, and whether the lists say
all or each record's own page is needed. Then it follows only such pages, next pages and promising lists.
"""

from collections.abc import Collection, Iterable, Sequence

from grazer.crawl.errand.catalogue import Catalogue
from grazer.crawl.errand.hubs import Hubs
from grazer.crawl.errand.outline import Outline, outline_of
from grazer.crawl.errand.rows import Quest, RowSearch
from grazer.crawl.errand.traits import RecordTraits
from grazer.crawl.errand.wanted import Wanted
from grazer.crawl.ranking import Doubt, LinkScores, Ranking
from grazer.crawl.scanning import ScannedPage
from grazer.crawl.urls import host_of, is_action
from grazer.text.sites import site_of

# How many pages in a row may bring nothing new: before any row has been seen, and while some are missing.
PATIENCE_AT_FIRST = 60
PATIENCE = 25
# When only further records are sought, such pages may be this share of the useful ones.
WASTE_SHARE = 0.08
MIN_WASTE = 2
# The other rows wait for this many examples, but not through more pages that bring nothing.
ENOUGH_EXAMPLES = 3
PATIENCE_FOR_EXAMPLES = 5
# After this many, the lists so far are looked at again in a browser.
PATIENCE_WITHOUT_BROWSER = 4
# A page with this many links is explored before its scripts are.
MANY_LINKS = 30
# Any page may mention a few records, so fewer new ones do not make it a list.
FEW_RECORDS = 5
# What a list is worth that has new records, but none of the missing rows.
OTHER_RECORDS = 0.6

SURVEY_PAGES = 1000

# An errand has to reach the end of a long list, and ends by itself.
LIMITS = {"max_pages": 20_000, "max_hops": 20_000}

_SITEMAP = "sitemap"
"""The place of the links in a sitemap."""


class Errand(Ranking):
    """`earlier` are the pages that gave rows the last time. Those not met again are asked for last."""

    skims = False
    wanders = False

    def __init__(
        self, wanted: Wanted, starts: Collection[str], earlier: Iterable[str] = (), *, anywhere: bool = False
    ) -> None:
        self._wanted = wanted
        self._starts = set(starts)
        self._sites = None if anywhere else set(map(site_of, starts))
        self._earlier = list(earlier)
        self._traits = RecordTraits()
        self._search = RowSearch(wanted, self._traits)
        self._catalogue = Catalogue(self._traits)
        self._hubs = Hubs(wanted, starts)
        self.useful: set[str] = set()
        """The pages that hold or list records."""
        self._hops: dict[str, int] = dict.fromkeys(starts, 0)
        self._fetched = set(starts)
        self._next_pages: list[str] = []
        self._turned: set[str] = set()
        self._unjudged: list[tuple[str, Outline]] = []
        self._reward = 0.0
        self._in_vain = 0
        self._scripted: dict[frozenset[str], str] | None = {}
        """A list of each kind that has scripts; None once they have been looked at in a browser."""

    def admits(self, url: str) -> bool:
        return (self._sites is None or site_of(url) in self._sites) and not is_action(url)

    def doubt(self, page: ScannedPage) -> Doubt:
        if self._search.is_sent_for(page.url):
            return self._search.doubt(page)
        if self._scripted is None and not self._catalogue.is_sent_for(page.url):
            return Doubt.ANY
        is_static = len(page.links) >= MANY_LINKS or not self._turned.isdisjoint(self.useful)
        return Doubt.NONE if is_static and not self._catalogue.is_sent_for(page.url) else Doubt.THIN

    def read(self, page: ScannedPage, hops: int, *, wanted: bool = True) -> LinkScores:
        outline, search, url = outline_of(page), self._search, page.url
        self._note_fetched(url)
        if (
            not self._wanted.rows
            and url in self._starts
            and (outline.next_pages or not url.endswith(f"{host_of(url)}/"))
        ):
            self._traits.places |= outline.main_places()
        unseen = 0 if search.is_sent_for(url) else len(search.unseen())
        is_record = search.read(page, outline)
        if self._catalogue.is_sent_for(url) and self._traits.fits_page(outline):
            self._catalogue.hit(url)
            is_record = True
        links = list(outline.links())
        self._catalogue.note((item.url, item.place) for item in links if item.url not in outline.next_pages)
        for item in links:
            self._hops.setdefault(item.url, hops + 1)
            if item.url not in self._fetched:
                hints = ["turns the page"] if item.url in outline.next_pages and not is_record else []
                self._hubs.add(item.url, hops + 1, item.place, item.text, *hints)
        if is_record:
            self.useful.add(url)
        else:
            self._read_list(page, outline, has_rows=bool(unseen) and len(search.unseen()) < unseen)
        return LinkScores([0.0] * len(page.links))

    def _read_list(self, page: ScannedPage, outline: Outline, *, has_rows: bool) -> None:
        is_blind = not self._traits.places and not self._traits.has_template
        is_rich = self._judge(page.url, outline, has_rows=has_rows)
        if is_blind:
            self._unjudged.append((page.url, outline))
            if page.url in self._starts or page.url in self._turned:
                self._next_pages += outline.next_pages
        if self._scripted is not None and page.signs and (is_rich or page.url in self._starts or is_blind):
            self._scripted.setdefault(page.signs, page.url)

    def _judge(self, url: str, outline: Outline, *, has_rows: bool = False) -> bool:
        """Note what a list brought, and say whether that makes its next pages worth fetching."""
        news = self._catalogue.news_in(outline)
        self._reward = max(self._reward, float(has_rows), self._worth(news))
        if has_rows or news:
            self.useful.add(url)
        if is_rich := has_rows or news >= (1 if url in self._turned or url in self._starts else FEW_RECORDS):
            self._next_pages += outline.next_pages
        return is_rich

    def _worth(self, new_records: int) -> float:
        return new_records / (new_records + FEW_RECORDS) * (1 if self._wanted.new_rows else OTHER_RECORDS)

    def listed(self, urls: Sequence[str], hops: int) -> Sequence[float]:
        unseen = len(self._search.unseen())
        self._hops |= {url: hops + 1 for url in urls if url not in self._hops}
        self._search.note_addresses((url, "") for url in urls)
        self._catalogue.note((url, _SITEMAP) for url in urls)
        for url in urls:
            if url not in self._fetched:
                self._hubs.add(url, hops + 2, _SITEMAP, "")
        records = sum(self._traits.fits_link(url, _SITEMAP) for url in urls)
        self._reward = max(self._reward, float(len(self._search.unseen()) < unseen), self._worth(records))
        return [0.0] * len(urls)

    def sitemap(self, url: str, usual: float) -> float:
        self._hops.setdefault(url, 0)
        if url not in self._fetched:
            self._hubs.add(url, 0, "", "", "sitemap")
        return 0.0

    def missed(self, url: str, *, blamed: bool = True) -> None:
        self._note_fetched(url)

    def redirected(self, url: str, target: str) -> None:
        self._search.redirected(url, target)
        self._catalogue.redirected(url, target)
        if url in self._starts:
            self._starts.add(target)
            if self._sites is not None:
                self._sites.add(site_of(target))
        if url in self._turned:
            self._turned.add(target)

    def remark(self) -> str:
        rows = len(self._wanted.rows)
        return f"rows found {rows - len(self._search.missing()):,} of {rows:,}" if rows else ""

    def ending(self) -> str:
        return (
            "no more rows in sight" if self._search.missing() or self._wanted.new_rows else "all rows found"
        )

    def further_links(self) -> Sequence[tuple[str, int]]:
        self._settle_trial()
        choices = (
            self._survey,
            self._examples,
            self._record_pages,
            self._lists,
            self._second_looks,
            self._last_resorts,
        )
        urls = next(filter(None, (choose() for choose in choices)), [])
        for url in urls:
            self._note_fetched(url)
        return [(url, self._hops.get(url, 1)) for url in urls]

    def _survey(self) -> list[str]:
        """With no table, and no list to start from, nothing tells which of the site's pages matter."""
        if self._wanted.rows or self._traits.places:
            return []
        self._scripted = None
        return self._new(self._hops)[: max(0, SURVEY_PAGES - len(self._fetched))]

    def _examples(self) -> list[str]:
        """The way to the first examples, without which no cell of the other rows can be read."""
        search = self._search
        missing = [quest for quest in search.missing() if quest.row.is_example]
        if urls := self._pages_of(missing):
            return urls
        found = sum(quest.row.is_example for quest in search.quests) - len(missing)
        is_pressing = missing and found < ENOUGH_EXAMPLES and self._in_vain < PATIENCE_FOR_EXAMPLES
        return self._lists() if is_pressing else []

    def _record_pages(self) -> list[str]:
        if self._search.lists_suffice is not False:
            return []
        urls = self._pages_of(self._search.missing())
        return urls or (self._catalogue.links(self._fetched) if self._wanted.new_rows else [])

    def _pages_of(self, quests: Sequence[Quest]) -> list[str]:
        while urls := self._search.links(quests) or self._search.guesses(quests):
            if urls := self._new(urls):
                return urls
        return []

    def _lists(self) -> list[str]:
        search, unseen = self._search, self._search.unseen()
        if not unseen and not self._wanted.new_rows:
            return []
        if urls := self._new(self._next_pages)[:1]:
            self._turned.update(urls)
            return urls
        self._next_pages.clear()
        if unseen:
            patience = PATIENCE if self.useful else PATIENCE_AT_FIRST
        else:
            patience = min(PATIENCE, max(MIN_WASTE, round(WASTE_SHARE * len(self.useful))))
        if self._in_vain >= PATIENCE_WITHOUT_BROWSER and not self.useful and (urls := self._second_looks()):
            return urls
        if self._in_vain >= patience:
            return []
        initials = None if self._wanted.new_rows else search.initials()
        url = self._hubs.take(initials, search.pages(), self._traits.fits_link)
        return [url] if url else []

    def _second_looks(self) -> list[str]:
        """Lists that scripts may lengthen or fill. One that has its further pages as links needs none."""
        is_wanting = self._search.missing() or self._wanted.new_rows
        if self._scripted is None or not is_wanting or self._turned & self.useful:
            return []
        urls, self._scripted = list(self._scripted.values()), None
        return [url for url in urls if url in self.useful or url in self._starts or not self.useful]

    def _last_resorts(self) -> list[str]:
        while urls := self._search.links(self._search.missing(), any_share=True):
            if urls := self._new(urls):
                return urls
        return self._new(filter(self.admits, self._earlier))

    def _settle_trial(self) -> None:
        if self._traits.places or self._traits.has_template:
            # The lists that were read before the examples showed where records are.
            for url, outline in self._unjudged:
                self._hubs.credit(url, self._judge(url, outline))
            self._unjudged.clear()
        self._in_vain += self._hubs.learn(self._reward)
        if self._reward >= self._worth(FEW_RECORDS):
            self._in_vain = 0
        self._reward = 0.0

    def _new(self, urls: Iterable[str]) -> list[str]:
        return [url for url in dict.fromkeys(urls) if url not in self._fetched]

    def _note_fetched(self, url: str) -> None:
        self._fetched.add(url)
        self._hubs.forget(url)
