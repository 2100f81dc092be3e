"""The best unfetched links, each with what all its parents have said of it, in arrays of a fixed size."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from grazer.crawl.focus.word_stats import WordStats
from grazer.crawl.urls import host_of, name_of, shape_of
from grazer.crawl.words import Floats, Ids, first_words

# Beyond this the worse half is forgotten here, and waits in the frontier with its last priority.
CAPACITY = 60_000
NAME_WORDS = 6
CONTEXT_WORDS = 6
# A link is judged by how the other links of this many of its parents turn out, and most by the nearest.
PARENTS = 4
NEIGHBOURS = {-3: 0.4, -2: 0.6, -1: 1.0, 1: 1.0, 2: 0.6, 3: 0.4}

_MARGIN = np.full(max(NEIGHBOURS), -1.0)
_STEPS, _NEARNESS = np.array(list(NEIGHBOURS)) + len(_MARGIN), np.array(list(NEIGHBOURS.values()))


class LinkSighting(NamedTuple):
    """A link as one parent shows it."""

    url: str
    anchor: str = ""
    before: str = ""
    after: str = ""


class Candidates:
    def __init__(self, stats: WordStats) -> None:
        self._stats = stats
        self.slots: dict[str, int] = {}
        self.urls = [""] * CAPACITY
        self.labels = [""] * CAPACITY
        """The words that name the link, as written."""
        self.places: list[tuple[str, str]] = [("", "")] * CAPACITY
        """Its host and shape."""
        self.is_used = np.zeros(CAPACITY, bool)
        self._free = list(reversed(range(CAPACITY)))
        self._among: list[list[tuple[Sequence[str], int]]] = [[]] * CAPACITY
        self._parents = np.zeros((CAPACITY, PARENTS), np.int64)
        # For each parent: how many of its links were followed, and the relevance that they had.
        self._followed, self._gained = np.ones(CAPACITY), np.zeros(CAPACITY)
        self._parents_seen = 0
        self.names = np.zeros((CAPACITY, NAME_WORDS), np.int64)
        self._weights = np.zeros((CAPACITY, NAME_WORDS))
        self.endings = np.zeros(CAPACITY, np.int64)
        """The last letters of its name."""
        self._sums = np.zeros((7, CAPACITY))
        (
            self._count,
            self._relevance,
            self._siblings,
            self._company,
            self._near,
            self._near_gain,
            self._lower,
        ) = self._sums

    @property
    def room(self) -> int:
        return len(self._free)

    def add(
        self, sightings: Sequence[LinkSighting], relevance: float, outcomes: dict[str, float]
    ) -> tuple[Ids, Ids]:
        """Note one parent's links, but for those in `outcomes`. Gives their slots, and those that are new."""
        urls = [sighting.url for sighting in sightings]
        known = np.array([outcomes.get(url, -1.0) for url in urls])
        parent = self._parents_seen % (CAPACITY - 1) + 1
        self._parents_seen += 1
        # Until its links have been tried, a parent promises half its own relevance.
        self._followed[parent] = 2 + (known >= 0).sum()
        self._gained[parent] = relevance + np.maximum(known, 0).sum()
        positions = np.flatnonzero(known < 0)
        slots, new = [], []
        for position in positions.tolist():
            sighting = sightings[position]
            if (slot := self.slots.get(sighting.url)) is None:
                new.append(slot := self._open(sighting))
            slots.append(slot)
            if len(self._among[slot]) < PARENTS:
                self._among[slot].append((urls, position))
        at, opened = np.array(slots, np.int64), np.array(new, np.int64)
        if new:
            self._name(opened)
        fresh = [sightings[position] for position in positions.tolist()]
        sides = [text for sighting in fresh for text in (sighting.before, sighting.after)]
        contexts = first_words(sides, CONTEXT_WORDS, backwards=np.arange(len(sides)) % 2 == 0)
        contexts = contexts.reshape(len(fresh), 2 * CONTEXT_WORDS)
        self._parents[at, self._count[at].astype(int) % PARENTS] = parent
        self._count[at] += 1
        self._lower[at] += [sighting.anchor[:1].islower() for sighting in fresh]
        self._relevance[at] += relevance
        self._siblings[at] += np.log(max(1, len(sightings)))
        self._company[at] += self._stats.company(contexts).mean(axis=1)
        padded = np.concatenate([_MARGIN, known, _MARGIN])
        near = padded[positions[:, None] + _STEPS]
        self._near[at] += (near >= 0) @ _NEARNESS
        self._near_gain[at] += np.maximum(near, 0) @ _NEARNESS
        return at, opened

    def _open(self, sighting: LinkSighting) -> int:
        slot = self.slots[sighting.url] = self._free.pop()
        name, anchor = name_of(sighting.url), " ".join(sighting.anchor.split()[:NAME_WORDS])
        says_more = anchor.casefold()[:4] not in name.casefold()
        self.urls[slot] = sighting.url
        self.labels[slot] = f"{anchor}: {name}"[:200] if says_more else name[:200]
        self.places[slot] = (host_of(sighting.url), shape_of(sighting.url))
        self._among[slot] = []
        return slot

    def _name(self, slots: Ids) -> None:
        labels = [self.labels[slot] for slot in slots.tolist()]
        names = [" ".join(dict.fromkeys(label.casefold().replace(":", "").split())) for label in labels]
        self.is_used[slots] = True
        self._sums[:, slots] = self._parents[slots] = 0
        words = first_words([*names, *(f"ending{name[-3:]}" for name in names)], NAME_WORDS)
        self.names[slots], self.endings[slots] = words[: len(names)], words[len(names) :, 0]
        self._weights[slots] = self._stats.weights(words[: len(names)])

    def note_outcome(self, slot: int, relevance: float) -> None:
        """Tell the link's siblings how it turned out."""
        parents = self._parents[slot][self._parents[slot] > 0]
        self._followed[parents] += 1
        self._gained[parents] += relevance
        for urls, position in self._among[slot]:
            for distance, weight in NEIGHBOURS.items():
                is_there = 0 <= position + distance < len(urls)
                if is_there and (other := self.slots.get(urls[position + distance])) is not None:
                    self._near[other] += weight
                    self._near_gain[other] += weight * relevance

    def remove(self, slots: Iterable[int]) -> None:
        for slot in slots:
            del self.slots[self.urls[slot]]
            self.is_used[slot] = False
            self._among[slot] = []
            self._free.append(slot)

    def features(self, slots: Ids) -> Floats:
        """A row for each link, with the columns of `link_model.PRIOR`."""
        stats, names, weights = self._stats, self.names[slots], self._weights[slots]
        count, relevance, siblings, company, near, near_gain, lower = self._sums[:, slots]
        parents = self._parents[slots]
        promise = (self._gained[parents] / self._followed[parents]).sum(axis=1)
        return np.column_stack(
            [
                np.log(count),
                (relevance + 0.1) / (count + 0.5),
                siblings / count,
                (near_gain + promise / np.minimum(count, PARENTS)) / (near + 1),
                company / count,
                lower / count,
                (stats.specificity(names) * weights).sum(axis=1),
                (stats.spread(names) * weights).sum(axis=1),
                (stats.named(names) * weights).sum(axis=1),
                np.log1p((names > 0).sum(axis=1)),
                stats.ending(self.endings[slots]),
            ]
        )
