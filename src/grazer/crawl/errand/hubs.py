"""Which link is likeliest to lead to a list of the table's records.

A logistic model over a link's place, shape, words and hints. Only the hints have weights at first.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from grazer.crawl.errand.wanted import Wanted
from grazer.crawl.urls import name_of, origin_of, shape_of
from grazer.text.normal import normal

HINTS = {
    "sitemap": 5.0,
    "says a cell": 4.0,
    "word of a cell": 1.5,
    "word of a header": 1.5,
    "word for an index": 2.0,
    "wanted initial": 4.0,
    "other initial": -3.0,
    "folder of a record": 4.0,
    "under the start": 1.0,
    "turns the page": 1.0,
    "looks like a record": -4.0,
}
USUAL_LOG_ODDS = -3.5
# For a link on a start page, and for each doubling of the links that are known to lie under its address.
START_WEIGHT = 1.5
SECTION_WEIGHT = 0.6
# How far one outcome moves a link's place and its shape, and all its words together. A hint moves less.
STEP = 1.2
HINT_STEP = 0.3
# Words agree if they begin alike, so that "events" answers to the header "Event".
STEM = 4
# A link with more words is a title, not the name of a section.
MAX_SECTION_WORDS = 4
# Further links are overlooked.
MAX_LINKS = 50_000

_INDEX_WORDS = {"all", "index", "list", "archive", "browse", "catalog", "directory", "sitemap"}
_FOLDER_END = re.compile(r"(?:/page/1|[?&]page=1)?(?:/index)?(?:\.[a-z]{3,4})?/?$")


@dataclass(slots=True)
class _Hub:
    place: str
    folder: str
    hops: int
    features: dict[str, float]
    initial: str = ""


def _stems(texts: Iterable[str]) -> set[str]:
    return {word[:STEM] for text in texts for word in normal(text).split() if len(word) > 2}


def _plainly(url: str) -> str:
    """The address without an ending that names the same page, such as `/index.html` or `/page/1/`."""
    return origin_of(url) + _FOLDER_END.sub("", url[len(origin_of(url)) :], 1)


def _folders_above(url: str) -> list[str]:
    path = url.partition("?")[0].rstrip("/")
    return [path[:at] for at in range(len(origin_of(url)) + 1, len(path)) if path[at] == "/"]


class Hubs:
    def __init__(self, wanted: Wanted, starts: Collection[str]) -> None:
        self._weights = defaultdict(float, HINTS)
        self._hubs: dict[str, _Hub] = {}
        self._asked: set[str] = set()
        self._under = Counter[str]()
        self._trial: tuple[str, float] | None = None
        self._tried: dict[str, dict[str, float]] = {}
        """The features of each link that was taken."""
        self._start_folders = tuple({url[: url.rindex("/") + 1] for url in starts if url.count("/") > 3})
        self._cells = {normal(cell) for row in wanted.rows for cell in (*row.cells, *row.clues)} - {""}
        # A word counts if rows share it, as they do a year or a category.
        shared = Counter(
            word for row in wanted.rows for word in set(normal(" ".join([*row.cells, *row.clues])).split())
        )
        self._cell_words = {word for word, rows in shared.items() if rows > 1 and len(word) > 3}
        self._header_words = _stems(wanted.headers)
        self._index_words = _stems(_INDEX_WORDS)

    def add(self, url: str, hops: int, place: str, text: str, *hints: str) -> None:
        said, name = normal(text), normal(name_of(url))
        words = set(f"{said} {name}".split())
        if (hub := self._hubs.get(url)) is None:
            if len(self._hubs) >= MAX_LINKS:
                return
            features = {f"word {word}": len(words) ** -0.5 for word in words}
            features |= {f"place {place}": 1.0, f"shape {shape_of(url)}": 1.0}
            hub = self._hubs[url] = _Hub(place, _plainly(url), hops, features)
            self._under.update(_folders_above(url))
        short = words if len(words) <= MAX_SECTION_WORDS else set()
        found = {
            "says a cell": not said.isdigit() and not self._cells.isdisjoint([said, name]),
            "word of a cell": not words.isdisjoint(self._cell_words),
            "word of a header": not _stems(short).isdisjoint(self._header_words),
            "word for an index": not _stems(short).isdisjoint(self._index_words) or name.endswith("a z"),
            "under the start": url.startswith(self._start_folders),
        }
        hub.features |= dict.fromkeys([*hints, *(hint for hint, holds in found.items() if holds)], 1.0)
        hub.initial = said if len(said) == 1 and said.isalpha() else hub.initial

    def forget(self, url: str) -> None:
        """The page has been asked for, under this address and so under its other spellings."""
        self._hubs.pop(url, None)
        self._asked.add(_plainly(url))

    def take(
        self, initials: Collection[str] | None, records: Iterable[str], is_record: Callable[[str, str], bool]
    ) -> str | None:
        """The best link. `initials` are those of the missing rows, and `records` the pages of the others."""
        folders, weights = {folder for url in records for folder in _folders_above(url)}, self._weights

        def judged(url: str) -> tuple[float, str, dict[str, float]]:
            hub, more = self._hubs[url], []
            if hub.initial:
                more.append(
                    "wanted initial" if initials is None or hub.initial in initials else "other initial"
                )
            if hub.folder in folders:
                more.append("folder of a record")
            elif is_record(url, hub.place):
                more.append("looks like a record")
            features = hub.features | dict.fromkeys(more, 1.0) if more else hub.features
            odds = (START_WEIGHT if hub.hops <= 1 else 0) + SECTION_WEIGHT * math.log2(
                1 + self._under.get(hub.folder, 0)
            )
            return (
                odds + sum([weights.get(name, 0) * value for name, value in features.items()]),
                url,
                features,
            )

        self._hubs = {url: hub for url, hub in self._hubs.items() if hub.folder not in self._asked}
        if not self._hubs:
            return None
        odds, url, features = max(map(judged, self._hubs), key=lambda each: each[0])
        self._tried[url] = features
        self._trial = (url, 1 / (1 + math.exp(-max(-30, USUAL_LOG_ODDS + odds))))
        self.forget(url)
        return url

    def learn(self, reward: float) -> bool:
        """Hear what the last link was worth, from 0 to 1. False if none is waiting for that."""
        if self._trial is None:
            return False
        (url, chance), self._trial = self._trial, None
        # Even an expected failure must count, or a hopeless place would be tried to its end.
        self.credit(url, reward - max(chance, 0.2))
        return True

    def credit(self, url: str, surprise: float) -> None:
        """Hear that a link was worth this much more than it seemed."""
        for name, value in self._tried.get(url, {}).items():
            self._weights[name] += surprise * value * (HINT_STEP if name in HINTS else STEP)
