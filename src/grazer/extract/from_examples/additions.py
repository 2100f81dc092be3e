"""Whether the cells that a table has gained tell a site's extractors anything new."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grazer.extract.from_examples.fields import MAX_TESTED, is_hit, is_named
from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_examples.sightings import Finder
from grazer.extract.interpreter import Cutting, is_for, run
from grazer.extract.language import Extractor
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.records import Page


def additions(earlier: Lesson, lesson: Lesson) -> Lesson | None:
    """The lesson with only its new cells.

    None if anything else has changed, or if a column had so few examples that each one more counts.
    """
    old, new = ({each.names: each.cells for each in own.examples} for own in (earlier, lesson))
    if replace(earlier, examples=()) != replace(lesson, examples=()) or not all(
        cells.items() <= new.get(names, {}).items() for names, cells in old.items()
    ):
        return None
    added = {names: dict(cells.items() - old.get(names, {}).items()) for names, cells in new.items()}
    columns = {column for cells in added.values() for column in cells}
    if any(sum(column in cells for cells in old.values()) < MAX_TESTED for column in columns):
        return None
    return replace(lesson, examples=tuple(Example(*each) for each in added.items() if each[1]))


def is_news(added: Lesson, extractors: Sequence[Extractor], pages: Sequence[Page]) -> bool:
    """Whether the row's pages show an added cell that the extractors do not read from them beyond doubt."""
    finders = [Finder(Tree(page)) for page in pages]
    for example in added.examples:
        try:
            readings, homes = _readings(example, extractors, finders)
        except SelectorError:
            return True
        homes = homes or [each for each in finders if any(map(each.may_have, example.names))]
        for column, cell in example.cells.items():
            is_read = any(is_hit(cell, each.text) and not each.rival for each in readings[column])
            if not is_read and any(home.sightings(cell) for home in homes):
                return True
    return False


def _readings(
    example: Example, extractors: Sequence[Extractor], finders: Sequence[Finder]
) -> tuple[dict[str, list[Cutting]], list[Finder]]:
    """By column, what the extractors read for the example's row, and the pages that they read it from."""
    readings: dict[str, list[Cutting]] = defaultdict(list)
    homes = []
    for finder in finders:
        for extractor in (each for each in extractors if is_for(each, finder.tree.page.url)):
            for _, fields in run(extractor, finder.tree):
                if any(is_named(name, next(iter(fields.values())).text) for name in example.names):
                    homes.append(finder)
                    for column, cutting in fields.items():
                        readings[column].append(cutting)
    return readings, homes
