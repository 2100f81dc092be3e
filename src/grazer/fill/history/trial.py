"""Tries extractors on today's pages, and judges them by what the last run read."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, zip_longest
from typing import NamedTuple

from grazer.extract.language import Extractor
from grazer.extract.records import read_records
from grazer.fill.history.memory import KnownThing, SiteMemory, things_in
from grazer.fill.history.wording import (
    all_text,
    amounts_beside,
    record_texts,
    says_the_same,
    stands_in,
    tells_of,
)
from grazer.link.names import name_key
from grazer.records import LIKELY, Page
from grazer.values.copies import copy_key
from grazer.values.shapes import Looks


class Contradiction(NamedTuple):
    """A reading that differs from the last run's, though the pages do not show that the value changed."""

    name: str
    column: str
    text: str
    is_slip: bool
    """Whether both pages have both texts, so that surely the rule is at fault."""


class Trial:
    """`old_page` gives the page that a known thing was read from, by its capture id."""

    def __init__(self, memory: SiteMemory, sample: Sequence[Page], old_page: Callable[[str], Page]) -> None:
        self.memory, self.sample = memory, sample
        self.then = {name_key(each.name): each for each in memory.known}
        self.now = self.things(memory.extractors)
        """What the last run's extractors read today."""
        self._pages = {page.capture_id: page for page in sample}
        self._texts = {page.capture_id: all_text(page) for page in sample}
        self._old_records = cache(lambda id: record_texts(memory.extractors, old_page(id)))
        self._present = {
            key: each
            for key, each in self.then.items()
            if key in self.now or any(self._tells_of(page, each) for page in sample)
        }

    def things(self, extractors: Sequence[Extractor]) -> dict[str, KnownThing]:
        """What the extractors read from today's pages, by `name_key`."""
        return things_in(record for page in self.sample for record in read_records(extractors, page))

    def values_then(self, column: str) -> list[str]:
        return [each.cells[column] for each in self.memory.known if column in each.cells]

    def unfit(self, columns: Sequence[str]) -> list[str]:
        """The columns whose old rules find nothing, or the wrong field."""
        broken = [each for each in columns if self._is_broken(each)]
        return [each for each in columns if each in broken or self._has_slipped(each, bool(broken))]

    def expected(self, columns: Sequence[str], unfit: Sequence[str]) -> dict[str, dict[str, str]]:
        """What right extractors read today. Things that the old ones miss take turns with the others."""
        missed = [key for key in self._present if key not in self.now]
        read = [key for key in self._present if key in self.now]
        new = [] if unfit else [key for key in self.now if key not in self._present]
        found = {}
        for key in filter(None, chain(*zip_longest(read, missed), new)):
            then, now = self.then.get(key), self.now.get(key)
            kept = {
                column: text
                for column, text in (then.cells if then else {}).items()
                if column in unfit or not now or self._still_has(now, text)
            }
            fit = {column: text for column, text in (now.cells if now else {}).items() if column not in unfit}
            cells = fit | kept if unfit else kept | fit
            found[(now or self.then[key]).name] = {each: cells[each] for each in columns if each in cells}
        return found

    def contradictions(self, extractors: Sequence[Extractor]) -> Iterator[Contradiction]:
        """Where the record still has the known value, or had the text that is read now all along."""
        record_text = self._record_text(extractors)
        for then, now in self._read_again(extractors):
            for column, text in now.cells.items():
                if not says_the_same(known := then.cells.get(column, ""), text):
                    stays = stands_in(known, record_text(now))
                    if (was_there := self._was_there(then, text)) or stays:
                        is_slip = was_there and (stays or (bool(known) and known in text))
                        yield Contradiction(now.name, column, text, is_slip)

    def superseded(self, extractors: Sequence[Extractor], columns: Sequence[str]) -> set[str]:
        """The columns where most known amounts now have a new one beside them, as a former price has."""
        if not columns:
            return set()
        record_text, pairs = self._record_text(extractors), self._read_again(extractors)

        def has_new_amount(column: str, then: KnownThing, now: KnownThing) -> bool:
            others = amounts_beside(then.cells[column], record_text(now))
            return any(not self._was_there(then, other) for other in others)

        return {
            column
            for column in columns
            if _mostly([has_new_amount(column, then, now) for then, now in pairs if then.cells.get(column)])
        }

    def _read_again(self, extractors: Sequence[Extractor]) -> list[tuple[KnownThing, KnownThing]]:
        """Each known thing that the extractors find, as it was and as they read it."""
        return [(then, now) for key, now in self.things(extractors).items() if (then := self.then.get(key))]

    def _record_text(self, extractors: Sequence[Extractor]) -> Callable[[KnownThing], str]:
        """Gives the text of the record that the extractors read a thing from."""
        records = cache(lambda id: record_texts(extractors, self._pages[id]))
        return lambda thing: records(thing.capture_id)[copy_key(thing.name)]

    def _pairs(self, column: str) -> list[tuple[KnownThing, KnownThing]]:
        return [
            (then, now)
            for key, then in self._present.items()
            if column in then.cells and (now := self.now.get(key)) and column in now.cells
        ]

    def _is_broken(self, column: str) -> bool:
        """Whether the rule finds nothing for most things, or values that do not look like the column's."""
        having = {key: each.cells[column] for key, each in self._present.items() if column in each.cells}
        missed = [key for key, text in having.items() if self._is_missed(key, column, text)]
        pairs = self._pairs(column)
        # A field that few things have, such as a sale price, may come and go.
        is_usual = _mostly([column in each.cells for each in self._present.values()])
        is_read = any(column in each.cells for each in self.now.values())
        if len(missed) > len(pairs) or (is_usual and not is_read):
            return True
        if _mostly([says_the_same(then.cells[column], now.cells[column]) for then, now in pairs]):
            return False
        looks = Looks(self.values_then(column))
        odd = _mostly([looks.odd(e.cells[column]) > LIKELY for e in self.now.values() if column in e.cells])
        return odd and (not pairs or self._old_values_stay(column))

    def _is_missed(self, key: str, column: str, text: str) -> bool:
        """Whether a known value is still on a page, and is not read."""
        now = self.now.get(key)
        return not now or (column not in now.cells and self._still_has(now, text))

    def _has_slipped(self, column: str, is_redesigned: bool) -> bool:
        """Whether the known values are still on the pages, and the rule now reads another field."""
        if not self._old_values_stay(column):
            return False
        pairs = self._pairs(column)
        return is_redesigned or _mostly([self._was_there(then, now.cells[column]) for then, now in pairs])

    def _old_values_stay(self, column: str) -> bool:
        return _mostly(
            [
                not says_the_same(then.cells[column], now.cells[column])
                and self._still_has(now, then.cells[column])
                for then, now in self._pairs(column)
            ]
        )

    def _tells_of(self, page: Page, thing: KnownThing) -> bool:
        return tells_of(page.url, self._texts[page.capture_id], thing.name, thing.cells.values())

    def _still_has(self, now: KnownThing, value: str) -> bool:
        return stands_in(value, self._texts[now.capture_id])

    def _was_there(self, then: KnownThing, value: str) -> bool:
        record = self._old_records(then.capture_id)[copy_key(then.name)]
        return all(stands_in(member, record) for member in value.split("; "))


def _mostly(verdicts: Sequence[bool]) -> bool:
    return 2 * sum(verdicts) > len(verdicts)
