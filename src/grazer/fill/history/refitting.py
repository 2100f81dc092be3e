"""Keeps a table's columns filled when the site changes under the examples.

The examples age: their values change, their pages go, the markup is redesigned. So the last run's extractors
are tried on today's pages. Where a column's rule still fits, what it reads now is right. Where it does not,
the values that it read last time are. Extractors are judged by those values, and learned from them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass

from msgspec.structs import replace

from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_examples.sightings import is_conversion
from grazer.extract.language import Extractor
from grazer.fill.history.memory import SiteMemory, given_in
from grazer.fill.history.relearning import Expected, hits, relearned
from grazer.fill.history.trial import Trial
from grazer.fill.history.wording import says_the_same
from grazer.link.names import name_key

# A rule that misreads more than this share of the known values would misread too many that nobody can check.
MAX_SLIPS = 0.05


@dataclass(frozen=True, slots=True)
class Refit:
    extractors: list[Extractor]
    relearned: Sequence[str] = ()
    """The columns whose rules stopped fitting, and have new ones."""
    lost: Sequence[str] = ()
    """Those for which no new rule was found."""


def refit(lesson: Lesson, pinned: Sequence[Extractor], fresh: Sequence[Extractor], trial: Trial) -> Refit:
    """`fresh` were learned from the user's examples alone, and stay unless others do better."""
    memory, edited = trial.memory, _edited(lesson, pinned, trial)
    columns = [each for each in lesson.columns if each not in edited and trial.values_then(each)]
    unfit = trial.unfit(columns)
    expected = trial.expected(columns, unfit)
    wanted = Counter(column for cells in expected.values() for column in cells)
    is_unedited = list(pinned) == memory.pinned and given_in(lesson) == memory.given
    held = _still_held(pinned, [*unfit, *(_set_aside(memory) - edited)])
    options: list[Callable[[], Sequence[Extractor]]] = [
        *([lambda: fresh] if held == list(pinned) else []),
        *([lambda: memory.extractors] if is_unedited and not unfit else []),
        lambda: relearned(_revised(lesson, memory, expected), held, expected, trial),
    ]
    tried = []
    for option in options:
        tried.append((hits(expected, trial.things(extractors := option())), extractors))
        if tried[-1][0] == wanted:
            break
    right, best = max(tried, key=lambda each: each[0].total())
    contradictions = [each for each in trial.contradictions(best) if each.column in columns] if unfit else []
    slips = Counter(each.column for each in contradictions if each.is_slip)
    # A rule that reads the wrong field must not outlive the redesign because nothing better was found.
    failed = {e for e in unfit if 2 * right[e] < wanted[e] or slips[e] > max(1, MAX_SLIPS * wanted[e])}
    failed |= trial.superseded(best, [each for each in unfit if each not in failed])
    lost = [each for each in unfit if each in failed]
    earlier = (each for extractor in memory.extractors for each in extractor.doubted if each[1] not in edited)
    doubted = {*earlier, *(each[:3] for each in contradictions)}
    kept = [each if each in held else _doubting(each, doubted) for each in _still_held(best, lost)]
    return Refit(kept, [each for each in unfit if each not in lost], lost)


def _doubting(extractor: Extractor, readings: Iterable[tuple[str, str, str]]) -> Extractor:
    return replace(extractor, doubted=tuple(sorted(each for each in readings if each[1] in extractor.fields)))


def _edited(lesson: Lesson, pinned: Sequence[Extractor], trial: Trial) -> Set[str]:
    """The columns of which the user has said something new, which goes before all that is remembered."""
    memory = trial.memory
    changed = [each for each in (*pinned, *memory.pinned) if (each in pinned) != (each in memory.pinned)]
    edited = {column for extractor in changed for column in extractor.fields}
    given = given_in(lesson)
    for name, column, cell in set(given) - set(memory.given):
        things = (each.get(name_key(name)) for each in (trial.now, trial.then))
        texts = [each.cells[column] for each in things if each and column in each.cells]
        if texts and not any(says_the_same(cell, text) or is_conversion(cell, text) for text in texts):
            edited.add(column)
    emptied = {column for _, column, _ in memory.given} - {column for _, column, _ in given}
    return edited | emptied


def _set_aside(memory: SiteMemory) -> set[str]:
    """The columns whose pinned rules had stopped fitting before."""
    used = [field for extractor in memory.extractors for field in extractor.fields.items()]
    return {
        field[0] for each in memory.pinned for field in list(each.fields.items())[1:] if field not in used
    }


def _still_held(extractors: Sequence[Extractor], unfit: Sequence[str]) -> list[Extractor]:
    """Without the rules of these columns. An extractor that has only its names left goes too."""
    kept = [
        replace(each, fields={name: rules for name, rules in each.fields.items() if name not in unfit})
        for each in extractors
    ]
    return [
        each for each, whole in zip(kept, extractors, strict=True) if len(each.fields) > 1 or each == whole
    ]


def _revised(lesson: Lesson, memory: SiteMemory, expected: Expected) -> Lesson:
    """The user's newest examples, then the expected values in place of the older ones."""
    covered = {column for cells in expected.values() for column in cells}
    aged = {each for each in memory.given if each[1] in covered}
    rest = {name_key(name): Example((name,), dict(cells)) for name, cells in expected.items() if cells}
    examples = []
    for each in lesson.examples:
        if cells := {c: text for c, text in each.cells.items() if (each.names[0], c, text) not in aged}:
            known = rest.pop(name_key(each.names[0]), None)
            examples.append(Example(each.names, (known.cells if known else {}) | cells))
    return replace(lesson, examples=(*examples, *rest.values()))
