"""Which pages are worth rendering. It is learned for each kind of page, by trying."""

import re
from collections import Counter
from dataclasses import dataclass, field

from grazer.crawl.ranking import Doubt
from grazer.crawl.scanning import Markup, ScannedPage
from grazer.crawl.urls import host_of, shape_of
from grazer.records import Response

# A kind is rendered while this share of its tries add something, and a thin one at least this often.
MIN_GAINS = 0.25
THIN_TRIES = 3
# The pages of a host that are rendered on trial and in vain: a few, and a share of the rest.
VAIN_TRIES = 6
VAIN_SHARE = 0.01
REMEMBERED_HOSTS = 10_000
# Scripts have hidden what the markup holds if so many more words are lost than gained.
MAX_LOST_WORDS = 40

WORD = re.compile(r"\w+")


def shown_in(response: Response) -> set[str]:
    """The words that a page shows, and the addresses that it links to."""
    markup = Markup(response)
    markup.tree.strip_tags(["script", "style", "noscript"])
    text = markup.tree.body.text(separator=" ") if markup.tree.body else ""
    return {*WORD.findall(text), *(markup.target(href) or "" for _, href in markup.anchors())} - {""}


def hides_content(before: set[str], after: set[str]) -> bool:
    """Whether the scripts took away far more than they added, as those do that cut a table into pages."""
    return len(before - after) > MAX_LOST_WORDS + 2 * len(after - before)


@dataclass(slots=True)
class _HostRecord:
    pages: int = 0
    vain: int = 0
    tries: Counter[frozenset[str]] = field(default_factory=Counter)
    gains: Counter[frozenset[str]] = field(default_factory=Counter)
    harmless: set[str] = field(default_factory=set)
    """The signs that were on pages to which rendering added nothing."""
    telling: set[str] = field(default_factory=set)
    """The other signs that were on pages to which it added something."""
    usual: set[str] | None = None
    """What it has added to every page, such as a menu or a notice about cookies."""


def _all_signs(page: ScannedPage) -> frozenset[str]:
    return page.signs | {shape_of(page.url)}


class RenderingNeeds:
    """Pages are of one kind if they have the same signs: scripts, empty places and buttons."""

    def __init__(self) -> None:
        self._hosts: dict[str, _HostRecord] = {}

    def is_worth_rendering(self, page: ScannedPage, doubt: Doubt) -> bool:
        host, kind = self._record(page), page.signs
        host.pages += 1
        unexplained = _all_signs(page) - host.harmless
        if unexplained & host.telling or 0 < host.gains[kind] >= MIN_GAINS * host.tries[kind]:
            return True
        if page.is_thin and doubt >= Doubt.THIN and host.tries[kind] < THIN_TRIES:
            return host.vain < THIN_TRIES * VAIN_TRIES
        return doubt == Doubt.ANY and bool(unexplained) and host.vain < VAIN_TRIES + VAIN_SHARE * host.pages

    def learn(self, page: ScannedPage, added: set[str]) -> None:
        """Note the words and links that rendering added to a page."""
        host, kind = self._record(page), page.signs
        host.tries[kind] += 1
        if added - (host.usual or set()):
            host.gains[kind] += 1
            host.telling |= _all_signs(page)
        else:
            host.vain += 1
            host.harmless |= _all_signs(page)
        if added:
            host.usual = added if host.usual is None else host.usual & added

    def _record(self, page: ScannedPage) -> _HostRecord:
        if (name := host_of(page.url)) not in self._hosts and len(self._hosts) >= REMEMBERED_HOSTS:
            del self._hosts[next(iter(self._hosts))]
        return self._hosts.get(name) or self._hosts.setdefault(name, _HostRecord())
