"""Which of the records that no row is about are other things of the table's kind."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from grazer.extract.records import PageRecord
from grazer.link.names import name_key
from grazer.link.rows import are_namesakes
from grazer.records import LIKELY
from grazer.values.copies import is_copy, is_shortened
from grazer.values.shapes import Looks

MIN_FIT = 0.5
CLOSE_FIT = 0.9
# Things of one kind lack different fields. One with this share of the usual ones is as good as whole.
WHOLE_SHARE = 0.4
MAX_KNOWN = 200


def others_of_the_kind(
    records: Sequence[PageRecord],
    linked: Sequence[PageRecord],
    names: Iterable[str],
    unlike: Iterable[str] = (),
) -> list[list[PageRecord]]:
    """The records of each such thing, in the order of the pages.

    `linked` are the rows' own records, and `names` the rows' names. `unlike` names things that are not of
    the kind; a record that is more like theirs than like the rows' is left out too.
    """
    refused = set(map(name_key, unlike))
    taken = {*map(name_key, names), *refused}
    named: dict[str, list[PageRecord]] = defaultdict(list)
    for record in linked:
        named[name_key(record.name.text)].append(record)
    is_linked = set(map(id, linked))
    free: dict[str, list[PageRecord]] = defaultdict(list)
    columns: dict[int, set[str]] = defaultdict(set)
    for record in records:
        columns[record.extractor].update(record.values)
        if not record.values or id(record) in is_linked:
            continue
        rows = named.get(key := name_key(record.name.text), ())
        if any(are_namesakes(record, each) for each in rows) if rows else key not in taken:
            free[key].append(record)
    whole = sorted((each for each in records if not each.is_listed), key=_name)
    things = [thing for own in free.values() for thing in _told_apart(own) if not _is_teaser(thing, whole)]
    if not things:
        return []
    # A list that shows few of the columns is an index, or a row of related items.
    most = max(map(len, columns.values()))
    telling = {extractor for extractor, own in columns.items() if 2 * len(own) >= most}
    kind = _Kind(linked or records)
    against = [each for each in records if name_key(each.name.text) in refused]
    other = _Kind(against) if against else None
    return [
        own
        for own in things
        if (told := [record for record in own if record.extractor in telling])
        and (fit := kind.fit(own)) >= MIN_FIT
        and any(_is_surely_named(record, fit) for record in told)
        and not (other and other.fit(own) > fit)
    ]


def _name(record: PageRecord) -> str:
    return record.name.text


def _is_surely_named(record: PageRecord, fit: float) -> bool:
    """A record that is just like the rows' has a name, so rules that find none for it have no say."""
    return record.name.confidence >= LIKELY or (fit >= CLOSE_FIT and not record.name.rival)


def _is_teaser(records: Sequence[PageRecord], pages: Sequence[PageRecord]) -> bool:
    """Whether these only list a page, with its values and its name cut short. `pages` are sorted by name."""
    name, values = _name(records[0]), records[0].values

    def has_its_values(page: PageRecord) -> bool:
        shared = values.keys() & page.values.keys()
        return 2 * sum(is_copy(values[each].text, page.values[each].text) for each in shared) > len(values)

    later = map(pages.__getitem__, range(bisect_right(pages, name.rstrip(". …"), key=_name), len(pages)))
    longer = takewhile(lambda page: is_shortened(name, _name(page)), later)
    return all(each.is_listed for each in records) and any(map(has_its_values, longer))


def _told_apart(records: Sequence[PageRecord]) -> list[list[PageRecord]]:
    """The records of one name, by thing. Where there are several things, only one extractor's tell which."""
    first = min(records, key=lambda record: record.is_listed)
    things: list[list[PageRecord]] = []
    for record in (each for each in records if each.extractor == first.extractor):
        same = next((own for own in things if not are_namesakes(own[0], record)), None)
        if same is None:
            things.append(same := [])
        same.append(record)
    return things if len(things) > 1 else [list(records)]


class _Kind:
    """What some things' records have: how often each column, values of which look, and which labels."""

    def __init__(self, records: Sequence[PageRecord]) -> None:
        known = records[:: 1 + len(records) // MAX_KNOWN]
        having = Counter(c for c, _ in {(c, name_key(r.name.text)) for r in known for c in r.values})
        self._shares = {column: count / having.total() for column, count in having.items()}
        self._looks = {c: Looks([r.values[c].text for r in known if c in r.values]) for c in having}
        pages = [set(record.labels) for record in known if not record.is_listed]
        counts = Counter(label for own in pages for label in own)
        self._any_label = set(counts)
        usual = {each for each, count in counts.items() if 2 * count > len(pages)}
        # Where the known pages share few of their labels, those are content and say nothing of the kind.
        self._usual_labels = usual if 2 * sum(counts[each] for each in usual) > counts.total() else set()

    def fit(self, records: Sequence[PageRecord]) -> float:
        """From 0 to 1, for the records of one thing."""
        fits = {
            column: 1 - min(odd)
            for column, looks in self._looks.items()
            if (odd := [looks.odd_shape(r.values[column].text) for r in records if column in r.values])
        }
        if not fits or all(map(self._is_labelled_otherwise, records)):
            return 0
        share = sum(map(self._shares.__getitem__, fits))
        return sum(self._shares[column] * fit for column, fit in fits.items()) / max(share, WHOLE_SHARE)

    def _is_labelled_otherwise(self, record: PageRecord) -> bool:
        """Whether its page lacks most of the usual labels, and mostly has new ones in their markup."""
        lacking = self._usual_labels - set(record.labels)
        tags = {_tag(each) for each in lacking}
        own = {each for each in record.labels if _tag(each) in tags}
        return 2 * len(lacking) > len(self._usual_labels) and 2 * len(own - self._any_label) > len(own)


def _tag(label: str) -> str:
    return label.partition(" ")[0]
