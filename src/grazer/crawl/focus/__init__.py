"""The focused strategy: a link is scored by all that is known of it, and again as more is learned."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from grazer.crawl.focus.candidates import CAPACITY, Candidates, LinkSighting
from grazer.crawl.focus.link_model import PRIOR, PRIOR_WITH_MEANING, LinkModel, sigmoid
from grazer.crawl.focus.meanings import Meanings
from grazer.crawl.focus.names import Names
from grazer.crawl.focus.places import Places
from grazer.crawl.focus.word_stats import USUAL_RELEVANCE, WordStats
from grazer.crawl.ranking import LinkScores, Ranking
from grazer.crawl.scanning import ScannedPage
from grazer.crawl.topic import Topic, profile_of
from grazer.crawl.urls import host_of
from grazer.crawl.words import Floats, Ids
from grazer.text.encoder import Encoder

# Pages that confirm a seed join the references, a few from each host so that no one layout is the topic.
CONFIRMED_PER_HOST = 5
MAX_REFERENCES = 200
# What a known entity's name adds to a link's log odds, and the least relevance of a page about one.
NAME_BONUS = 4.0
ENTITY_RELEVANCE = 0.7

REMEMBERED_OUTCOMES = 200_000
# The frontier is told exactly of this many best links, and of the others when their priority has doubled or
# halved. All are scored again after each page at first, and then after a share of the pages so far.
LEADERS = 48
RESCORING_SHARE = 1 / 40
MAX_PAGES_BETWEEN_RESCORING = 30
# Encoding a name costs about as much as crawling a page, so only the best links are encoded.
FIRST_ENCODINGS = 60
ENCODING_PAGES = 50
MIN_ENCODINGS = 0.5
OPENING_WORDS = 20


@dataclass(frozen=True, slots=True)
class Interests:
    """What a crawl is looking for."""

    references: Sequence[str] = ()
    names: Names = field(default_factory=lambda: Names({}))
    start_hosts: Collection[str] = ()
    productive: Mapping[str, float] = field(default_factory=dict)
    """For each URL shape, how many values its pages have yielded on average."""
    phrases: str = ""
    """The terms and wordings of the domain's relations."""


class Focus(Ranking):
    patience = 0.5
    skims = False
    memory = 400

    def __init__(self, interests: Interests, encoder: Encoder | None = None) -> None:
        self._topic = Topic(interests.references)
        self._names = interests.names
        self._confirmed: list[str] = []
        self._stats = WordStats(self._topic.language)
        self._links = Candidates(self._stats)
        self._places = Places(interests.start_hosts, interests.productive)
        self._model = LinkModel(PRIOR)
        self._meanings = Meanings(encoder, self._topic.language, CAPACITY) if encoder else None
        self._meaning_model = LinkModel(PRIOR_WITH_MEANING)
        self._place = np.zeros((CAPACITY, 2), np.int64)
        self._bonus, self._told = np.zeros((2, CAPACITY))
        self._features = np.zeros((CAPACITY, len(PRIOR)))
        """What the model saw of each link when it last scored it."""
        self._outcomes: dict[str, float] = {}
        self._origins: dict[str, str] = {}
        self._usual = USUAL_RELEVANCE
        self._pages = self._unscored = 0
        self._encodings = 0.0
        for profile in [
            *self._topic.references,
            *([profile_of(interests.phrases)] if interests.phrases else []),
        ]:
            self._stats.note_text(profile, 1.0)
        if self._meanings:
            for text in interests.references[:MAX_REFERENCES]:
                self._meanings.learn(" ".join(text[:300].split()[:OPENING_WORDS]), 1.0, 0.5)

    def read(self, page: ScannedPage, hops: int, *, wanted: bool = True) -> LinkScores:
        profile = profile_of(f"{page.title}\n{page.prose}", self._topic.language)
        relevance = self._topic.relevance(profile)
        if wanted and self._names.is_about_one(page):
            relevance = ENTITY_RELEVANCE + (1 - ENTITY_RELEVANCE) * relevance
            if self._names.confirms_a_seed(page):
                relevance, host = 1.0, host_of(page.url)
                if len(self._confirmed) < MAX_REFERENCES and self._confirmed.count(host) < CONFIRMED_PER_HOST:
                    self._confirmed.append(host)
                    self._topic.add([profile])
        worth = relevance if wanted else 0.0
        self._learn(page.url, worth)
        if wanted:
            self._stats.note_text(profile, relevance)
            self._topic.contrast(profile, relevance)
        sightings = [LinkSighting(url, *anchor) for url, anchor in page.links.items()]
        return LinkScores(self._add(sightings, worth), relevance)

    def listed(self, urls: Sequence[str], hops: int) -> Sequence[float]:
        return self._add([LinkSighting(url) for url in urls], USUAL_RELEVANCE)

    def recall(self, urls: Sequence[str]) -> None:
        self.listed([url for url in urls if url not in self._links.slots], 0)
        self._told[:] = np.inf
        self._unscored = MAX_PAGES_BETWEEN_RESCORING

    def missed(self, url: str, *, blamed: bool = True) -> None:
        if (slot := self._links.slots.get(self._origins.pop(url, url))) is not None:
            if blamed:
                self._places.learn(self._place[slot], -1.0)
            self._remove(np.array([slot]))
        self._remember(url, 0.0)

    def redirected(self, url: str, target: str) -> None:
        origin = self._origins.pop(url, url)
        if target in self._outcomes:
            self.missed(origin, blamed=False)
        else:
            self._origins[target] = origin

    def revisions(self) -> Sequence[tuple[float, str]]:
        due = min(
            MAX_PAGES_BETWEEN_RESCORING, max(self._pages * RESCORING_SHARE, len(self._links.slots) / 5000)
        )
        if self._unscored < max(1, int(due)) or not self._links.slots:
            return ()
        self._unscored = 0
        slots = np.flatnonzero(self._links.is_used)
        priorities, told = self._priorities(slots, encoding=True), self._told[slots]
        bar = np.partition(priorities, -min(LEADERS, len(slots)))[-min(LEADERS, len(slots))]
        leads = (np.maximum(priorities, told) >= bar) & (priorities != told)
        changed = leads | (priorities > 2 * told) | (2 * priorities < told)
        self._told[slots[changed]] = priorities[changed]
        urls = self._links.urls
        return list(zip(priorities[changed].tolist(), [urls[slot] for slot in slots[changed]], strict=True))

    def remark(self) -> str:
        return f"relevance {self._usual:.2f}"

    def features(self) -> tuple[list[str], Floats]:
        """The links that the fullest model scores, and what it sees of them."""
        slots = np.flatnonzero(self._links.is_used)
        slots = slots[self._meanings.has(slots)] if self._meanings else slots
        parts = [self._links.features(slots), *([self._meanings.features(slots)] if self._meanings else [])]
        return [self._links.urls[slot] for slot in slots], np.hstack(parts)

    def _learn(self, url: str, relevance: float) -> None:
        self._pages += 1
        self._encodings += max(MIN_ENCODINGS, FIRST_ENCODINGS * np.exp(-self._pages / ENCODING_PAGES) / 2)
        origin = self._origins.pop(url, url)
        if origin != url:
            self.missed(url, blamed=False)
            self._remember(origin, relevance)
        self._remember(url, relevance)
        if (slot := self._links.slots.get(origin)) is not None:
            slots = np.array([slot])
            features = self._features[slots]
            offset = self._places.log_odds(self._place[slots]) + self._bonus[slots]
            chance = float(sigmoid(self._model.log_odds(features) + offset)[0])
            self._model.learn(features[0], chance, relevance)
            if self._meanings and self._meanings.has(slots)[0]:
                features = np.hstack([features, self._meanings.features(slots)])
                chance = float(sigmoid(self._meaning_model.log_odds(features) + offset)[0])
                self._meaning_model.learn(features[0], chance, relevance)
                self._meanings.learn(self._links.labels[slot], relevance, self._usual)
            self._places.learn(self._place[slot], relevance - chance)
            self._stats.note_link(self._links.names[slot], self._links.endings[slot], relevance, self._usual)
            self._links.note_outcome(slot, relevance)
            self._remove(slots)
        self._usual += (relevance - self._usual) / min(self._pages + 1, 200)

    def _remember(self, url: str, relevance: float) -> None:
        if len(self._outcomes) >= REMEMBERED_OUTCOMES:
            self._outcomes = dict(list(self._outcomes.items())[REMEMBERED_OUTCOMES // 2 :])
        self._outcomes[url] = relevance
        self._unscored += 1

    def _add(self, sightings: Sequence[LinkSighting], relevance: float) -> list[float]:
        found: dict[str, float] = {}
        for start in range(0, len(sightings), CAPACITY // 2):
            some = sightings[start : start + CAPACITY // 2]
            if self._links.room < len(some):
                used = np.flatnonzero(self._links.is_used)
                self._remove(used[np.argsort(-self._told[used], kind="stable")[CAPACITY // 2 :]])
            slots, new = self._links.add(some, relevance, self._outcomes)
            self._told[new] = 0
            for slot in new.tolist():
                self._place[slot] = self._places.numbers(*self._links.places[slot])
                self._bonus[slot] = NAME_BONUS * self._names.named_in(self._links.labels[slot])
            # The frontier keeps the higher of two priorities.
            self._told[slots] = np.maximum(self._told[slots], self._priorities(slots))
            found.update(
                zip([self._links.urls[slot] for slot in slots], self._told[slots].tolist(), strict=True)
            )
        self._unscored += 1
        return [found.get(sighting.url, 0.0) for sighting in sightings]

    def _remove(self, slots: Ids) -> None:
        self._links.remove(slots.tolist())
        if self._meanings:
            self._meanings.forget(slots)

    def _priorities(self, slots: Ids, *, encoding: bool = False) -> Floats:
        features, places = self._links.features(slots), self._place[slots]
        self._features[slots] = features
        offset = self._places.log_odds(places) + self._places.curiosity(places) + self._bonus[slots]
        odds = self._model.log_odds(features) + offset
        if self._meanings:
            if encoding:
                waiting = np.flatnonzero(~self._meanings.has(slots))
                best = waiting[np.argsort(-odds[waiting], kind="stable")[: int(self._encodings)]]
                self._encodings -= len(best)
                for slot in slots[best].tolist():
                    self._meanings.encode(slot, self._links.labels[slot])
            known = self._meanings.has(slots)
            fuller = np.hstack([features[known], self._meanings.features(slots[known])])
            odds[known] = self._meaning_model.log_odds(fuller) + offset[known]
        return sigmoid(odds)
