"""Learns extractors from all known values. The learner heeds a few examples, so its errors become those."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest

from msgspec.structs import replace

from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.language import Extractor
from grazer.extract.learning import extractors_for
from grazer.fill.history.memory import KnownThing
from grazer.fill.history.trial import Trial
from grazer.fill.history.wording import says_the_same
from grazer.link.names import name_key

MAX_ATTEMPTS = 4

Expected = Mapping[str, Mapping[str, str]]
"""By a thing's name, then by column."""


def relearned(
    lesson: Lesson, pinned: Sequence[Extractor], expected: Expected, trial: Trial
) -> list[Extractor]:
    """Each column has the rules of the attempt that read it best."""
    best: dict[str, tuple[float, Sequence[Extractor]]] = {}
    misses: dict[str, list[str]] = {}
    for _ in range(MAX_ATTEMPTS):
        extractors = extractors_for(lesson, pinned, trial.sample)
        things = trial.things(extractors)
        marks = {column: _marks(column, expected, things) for column in lesson.columns}
        bettered = [e for e in lesson.columns if e not in best or sum(marks[e].values()) > best[e][0]]
        for column in bettered:
            best[column] = sum(marks[column].values()), extractors
            misses[column] = [name for name, mark in marks[column].items() if mark < 1]
        missed = dict.fromkeys(filter(None, chain(*zip_longest(*misses.values()))))
        if not (bettered and missed):
            break
        lesson = _with_first(lesson, list(missed))
    found = [*pinned, *_merged({column: own for column, (_, own) in best.items()}, pinned)]
    # Among so many examples, a few also stand in some list by chance.
    for extractor in reversed(found[len(pinned) + 1 :]):
        others = [each for each in found if each is not extractor]
        if hits(expected, trial.things(others)) >= hits(expected, trial.things(found)):
            found = others
    return found


def hits(expected: Expected, things: Mapping[str, KnownThing]) -> Counter[str]:
    """How many of each column's expected values were read."""
    columns = {column for cells in expected.values() for column in cells}
    return Counter(each for each in columns for mark in _marks(each, expected, things).values() if mark > 0)


def _marks(column: str, expected: Expected, things: Mapping[str, KnownThing]) -> dict[str, float]:
    """For each thing: 1 for the very text, a half for another spelling, 0 for none, -1 for another value."""
    marks = {}
    for name, cells in expected.items():
        if known := cells.get(column):
            text = thing.cells.get(column) if (thing := things.get(name_key(name))) else None
            marks[name] = 0 if not text else 1 if text == known else 0.5 if says_the_same(known, text) else -1
    return marks


def _with_first(lesson: Lesson, names: Sequence[str]) -> Lesson:
    """The examples of these names take turns with the others."""
    rest = {name_key(each.names[0]): each for each in lesson.examples}
    firsts = [rest.pop(name_key(name), None) for name in names]
    return replace(lesson, examples=tuple(filter(None, chain(*zip_longest(firsts, rest.values())))))


def _merged(by_column: Mapping[str, Sequence[Extractor]], pinned: Sequence[Extractor]) -> list[Extractor]:
    """Columns that are read from the same records, under the same names, share an extractor."""
    merged: dict[object, Extractor] = {}
    for column, extractors in by_column.items():
        for each in (each for each in extractors if column in each.fields and each not in pinned):
            key, names = next(iter(each.fields.items()))
            shared = merged.setdefault(
                (each.pages, each.records, names[0].rule), replace(each, fields={key: names})
            )
            shared.fields.setdefault(column, each.fields[column])
    return sorted(merged.values(), key=lambda each: each.records is not None)
