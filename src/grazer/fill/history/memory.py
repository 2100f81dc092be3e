"""What is remembered of a site from one run to the next, so that its extractors can be checked and mended."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from ahocorasick_rs import AhoCorasick
from msgspec import Struct
from msgspec.structs import replace

from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.language import Extractor
from grazer.extract.records import PageRecord
from grazer.fill.history.shown import Shown, shown_by
from grazer.fill.plan import MIN_CONFIDENCE
from grazer.link.names import name_key
from grazer.records import Page
from grazer.text.digests import digest

# Of each site. Enough that a dozen are left when nine in ten have gone, and few enough to read at every run.
MAX_PAGES = 200
MAX_KNOWN = 2000


class KnownThing(Struct, frozen=True, array_like=True):
    name: str
    capture_id: str
    cells: dict[str, str]
    """The sure values, as the page has them."""


class SiteMemory(Struct, frozen=True):
    known: list[KnownThing]
    extractors: list[Extractor]
    pinned: list[Extractor]
    """The user's, whether they were used or set aside."""
    given: list[tuple[str, str, str]]
    """The name, column and text of each of the user's examples."""
    shown: Shown = {}


def memory_of(
    lesson: Lesson,
    pinned: Sequence[Extractor],
    extractors: Sequence[Extractor],
    records: Sequence[PageRecord],
    filled: Mapping[str, Container[str]],
    earlier: SiteMemory | None,
) -> SiteMemory:
    """The records are of one site. The examples' things come first, then the table's rows, then the others.

    `filled` is from `sure_columns`. A row's doubtful cells are not remembered.
    """
    things = things_in(records)
    firsts = {key: things.pop(key) for each in lesson.examples if (key := name_key(each.names[0])) in things}
    rows = [
        replace(thing, cells={column: text for column, text in thing.cells.items() if column in filled[key]})
        for key, thing in things.items()
        if key in filled
    ]
    others = [thing for key, thing in things.items() if key not in filled]
    ordered = [*firsts.values(), *_mixed(rows), *_mixed(others)]
    pages = set(list(dict.fromkeys(each.capture_id for each in ordered))[:MAX_PAGES])
    known = [each for each in ordered if each.cells and each.capture_id in pages][:MAX_KNOWN]
    shown = shown_by(lesson, records, earlier.shown if earlier else {})
    return SiteMemory(known, list(extractors), list(pinned), given_in(lesson), shown)


def _mixed(things: Iterable[KnownThing]) -> list[KnownThing]:
    """In an order in which the first few are a fair sample."""
    return sorted(things, key=lambda each: digest(each.name))


def with_known(lesson: Lesson, memory: SiteMemory) -> Lesson:
    """The lesson, with the known things as further examples."""
    return replace(lesson, examples=(*lesson.examples, *(Example((e.name,), e.cells) for e in memory.known)))


def pages_of(known: Sequence[KnownThing], urls: Container[str], pages: Iterable[Page]) -> set[str]:
    """The capture id of each page at one of the things' `urls`, and of the likeliest page of each thing."""
    search = AhoCorasick([each.name.lower() for each in known])
    best: dict[int, tuple[int, bool, str]] = {}
    ids = set()
    for page in pages:
        ids |= {page.capture_id} if page.url in urls else set()
        title = page.title.lower()
        text = "\n".join([title, page.text, *(source for _, source in page.scripts)]).lower()
        for at in {at for at, *_ in search.find_matches_as_indexes(text, overlapping=True)}:
            values = sum(value.lower() in text for value in known[at].cells.values())
            score = values, known[at].name.lower() in title, page.capture_id
            best[at] = max(best.get(at, score), score)
    return ids | {id for *_, id in best.values()}


def given_in(lesson: Lesson) -> list[tuple[str, str, str]]:
    return [(each.names[0], column, cell) for each in lesson.examples for column, cell in each.cells.items()]


def things_in(records: Iterable[PageRecord]) -> dict[str, KnownThing]:
    """By `name_key`. A thing's own page counts before a list, and namesakes that differ are left out."""
    named = defaultdict(list)
    for record in records:
        named[name_key(record.name.text)].append(record)
    things = {}
    for key, own in named.items():
        own.sort(key=lambda record: record.is_listed)
        said = {(each.extractor, column, value.text) for each in own for column, value in each.values.items()}
        if len(own) > 1 and max(Counter(each[:2] for each in said).values(), default=0) > 1:
            continue
        cells = {
            column: value.text
            for record in reversed(own)
            for column, value in record.values.items()
            if min(value.confidence, record.name.confidence) >= MIN_CONFIDENCE
        }
        if cells:
            things[key] = KnownThing(own[0].name.text, own[0].capture_id, cells)
    return things
