"""Which records each row of a table is about. A row is linked on evidence: its whole name, and its cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from grazer.extract.records import PageRecord
from grazer.link.names import MIN_CODE_DIGITS, name_key, parts_of, spelled, words_of
from grazer.values.comparing import bears_out
from grazer.values.copies import is_address, is_copy

# How likely a record is the row's if its name only has more words, and is the only such.
LONGER_NAME = 0.8
# And if the one cell that can be compared has another word, which is a slip or else a namesake.
DENIED = 0.45
# A page's name may have so many words more than the row's, beyond twice as many.
MAX_MORE_WORDS = 4
MAX_CANDIDATES = 3

_FOR = frozenset(words_of("for für pour para per voor för dla для"))
_GAP = re.compile(r"(?<!\d) | (?!\d)")


class TableRow(NamedTuple):
    names: Sequence[str]
    """Its name or address, then its other names."""
    cells: Mapping[str, str]
    """The given ones."""


@dataclass(frozen=True, slots=True)
class RowLink:
    records: Sequence[tuple[PageRecord, float]] = ()
    """Each with the probability that it is about the row."""
    candidates: Sequence[str] = ()
    """The names of records that are near the row's, and were not taken."""


def link_rows(rows: Sequence[TableRow], records: Sequence[PageRecord]) -> list[RowLink]:
    """A link for each row. The records of each site are weighed apart from the other sites'."""
    by_site = defaultdict(list)
    for record in records:
        by_site[record.site].append(record)
    found: list[list[RowLink]] = [[] for _ in rows]
    for own in by_site.values():
        for at, link in _Site(own).links(rows):
            found[at].append(link)
    return [
        RowLink(
            [each for link in links for each in link.records],
            list(dict.fromkeys(name for link in links for name in link.candidates))[:MAX_CANDIDATES],
        )
        for links in found
    ]


def are_namesakes(one: PageRecord, other: PageRecord) -> bool:
    """Whether one extractor reads different values for two records, so that they are two things."""
    return (one.site, one.extractor) == (other.site, other.extractor) and not all(
        is_copy(value.text, other.values.get(column, value).text) for column, value in one.values.items()
    )


def _unspaced(name: str) -> str:
    """Equal for "Mc Donald" and "McDonald"."""
    return _GAP.sub("", name_key(name))


# From the strictest, so that "OR" and "or" stay apart where a site has both.
_KEYS: tuple[Callable[[str], str], ...] = (str, str.casefold, spelled, _unspaced)


class _Site:
    def __init__(self, records: Sequence[PageRecord]) -> None:
        self._named: dict[str, list[PageRecord]] = defaultdict(list)
        for record in records:
            self._named[record.name.text].append(record)
        self._keyed: dict[tuple[int, str], dict[str, None]] = defaultdict(dict)
        self._worded: dict[str, list[str]] = defaultdict(list)
        for name, own in self._named.items():
            for level, key in enumerate(_KEYS):
                self._keyed[level, key(name)][name] = None
            for word in set(words_of(name)):
                self._worded[word].append(name)
            # Where the rules for the name disagree, a row's name settles it.
            if rival := own[0].name.rival:
                self._keyed[len(_KEYS), spelled(rival)][name] = None

    def links(self, rows: Sequence[TableRow]) -> Iterator[tuple[int, RowLink]]:
        same = [self._same(row) for row in rows]
        taken = {name for names in same for name in names}
        longer = {at: self._longer(row.names[0]) for at, row in enumerate(rows) if not same[at]}
        # A record that two different rows would both take is neither's.
        claims = Counter(
            name for name, _ in {(n, rows[at].names[0]) for at, own in longer.items() for n in own}
        )
        are_exact = sum(map(bool, same)) > sum(map(bool, longer.values()))
        own = _shared_out(rows, [self._records(names) for names in same])
        for at, row in enumerate(rows):
            if records := own[at] if same[at] else self._qualified(row):
                yield at, RowLink([(each, _likelihood(_agreement(row, each))) for each in records])
            elif same[at]:
                yield at, RowLink(candidates=same[at])
            else:
                free = {spelled(name) for name in longer[at] if name not in taken and claims[name] == 1}
                fitting = _borne_out(row, self._records(longer[at]))
                names = {spelled(each.name.text) for each in fitting}
                # Where the name differs too, a wrong cell is no longer taken for a slip.
                is_denied = any(_agreement(row, each).is_denial for each in fitting)
                is_variant = (
                    are_exact
                    and not any(_agreement(row, each).right for each in fitting)
                    and any(self._marks_a_variant(name, row.names[0]) for name in longer[at])
                )
                is_accessory = any(_is_for(name, row.names[0]) for name in names)
                if len(names) == 1 and names <= free and not (is_denied or is_variant or is_accessory):
                    yield at, RowLink([(record, LONGER_NAME) for record in fitting])
                elif near := [*longer[at], *self._stem(row.names[0])]:
                    yield at, RowLink(candidates=near)

    def _records(self, names: Sequence[str]) -> list[PageRecord]:
        return [record for name in names for record in self._named[name]]

    def _same(self, row: TableRow) -> list[str]:
        """For each extractor, the names that are the row's by the strictest comparison that finds any."""
        found: dict[str, None] = {}
        served: set[int] = set()
        for name in row.names:
            for level, key in enumerate((*_KEYS, spelled)):
                new = {
                    each: extractors
                    for each in self._keyed.get((level, key(name)), ())
                    if (extractors := {record.extractor for record in self._named[each]} - served)
                }
                found |= dict.fromkeys(new)
                served.update(*new.values())
        return list(found)

    def _stem(self, name: str) -> list[str]:
        """The names that are this one without its qualifiers."""
        return list(self._keyed.get((2, parts_of(name)[0]), ()))

    def _qualified(self, row: TableRow) -> list[PageRecord]:
        """The records with the stem of the row's name, whose values have each of its other words."""
        wanted = set(words_of(row.names[0]))
        records = _borne_out(row, self._records(self._stem(row.names[0])))
        return [record for record in records if wanted <= _all_words(record)]

    def _longer(self, name: str) -> list[str]:
        """The names that have all of this one's words, in its order, and a few more."""
        if not (words := words_of(name)) or is_address(name):
            return []

        def fits(other: Sequence[str]) -> bool:
            rest = iter(other)
            return len(other) <= 2 * len(words) + MAX_MORE_WORDS and all(word in rest for word in words)

        return [each for each in self._having(set(words)) if fits(words_of(each))]

    def _marks_a_variant(self, longer: str, name: str) -> bool:
        """Whether the words that the longer name adds tell two other records apart, as "South" does."""
        if not (added := set(words_of(longer)) - set(words_of(name))):
            return False
        for other in self._having(added):
            rest = set(words_of(other)) - added
            if other != longer and any(
                not added <= set(words := words_of(each)) and len(words) <= len(words_of(other))
                for each in self._having(rest)
            ):
                return True
        return False

    def _having(self, words: Set[str]) -> list[str]:
        """The names that have all these words."""
        rarest = min((self._worded.get(word, []) for word in words), key=len, default=[])
        return [each for each in rarest if words <= set(words_of(each))]


def _is_for(longer: str, name: str) -> bool:
    """Whether the longer name is that of something for the thing, as "Case for Fone 15" is."""
    first = words_of(name)[0]
    return not _FOR.isdisjoint(takewhile(lambda word: word != first, words_of(longer)))


def _all_words(record: PageRecord) -> set[str]:
    texts = [record.name.text, record.title, *(each.text for each in record.values.values())]
    return {word for text in texts for word in words_of(text)}


class _Agreement(NamedTuple):
    """How many of a row's given cells a record bears out, and for how many it has another value."""

    right: int
    wrong: int
    wrong_words: int
    """The wrong cells that are words or long codes. Those are seldom just older or in another unit."""

    @property
    def is_denial(self) -> bool:
        return self.wrong_words > 0 or self.wrong > self.right


def _likelihood(agreement: _Agreement) -> float:
    return DENIED if agreement.wrong_words and not agreement.right else 1


def _agreement(row: TableRow, record: PageRecord) -> _Agreement:
    compared = [(cell, record.values[at].text) for at, cell in row.cells.items() if at in record.values]
    wrong = [cell for cell, text in compared if not bears_out(text, cell)]
    words = sum(not 0 < sum(map(str.isdigit, cell)) < MIN_CODE_DIGITS for cell in wrong)
    return _Agreement(len(compared) - len(wrong), len(wrong), words)


def _borne_out(row: TableRow, records: Sequence[PageRecord]) -> list[PageRecord]:
    """The records that the row's cells do not speak against.

    One wrong cell may be a slip, and counts against a record only beside another that has the value.
    """
    if not row.cells:
        return list(records)
    agreements = [_agreement(row, record) for record in records]
    allowed = min((each.wrong for each in agreements if each.right), default=1)
    return [
        record
        for record, each in zip(records, agreements, strict=True)
        if each.wrong <= allowed and each.wrong_words <= 1
    ]


def _shared_out(rows: Sequence[TableRow], named: Sequence[Sequence[PageRecord]]) -> list[list[PageRecord]]:
    """Of the records with each row's name, those that it bears out and that no other row fits better."""
    borne = [_borne_out(row, records) for row, records in zip(rows, named, strict=True)]
    claims = Counter(id(record) for records in borne for record in records)
    agreements = {
        (at, id(record)): _agreement(rows[at], record)
        for at, records in enumerate(borne)
        for record in records
        if claims[id(record)] > 1
    }
    fewest: dict[int, int] = {}
    for (_, record_id), each in agreements.items():
        if each.right:
            fewest[record_id] = min(each.wrong, fewest.get(record_id, each.wrong))
    return [
        [
            each
            for each in records
            if id(each) not in fewest or agreements[at, id(each)].wrong <= fewest[id(each)]
        ]
        for at, records in enumerate(borne)
    ]
