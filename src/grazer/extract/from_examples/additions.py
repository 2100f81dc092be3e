"""Whether the cells that a table has gained tell a site's extractors anything new."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grazer.extract.from_examples.fields import MAX_TESTED, is_hit, is_named
from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_examples.sample import MAX_EXAMPLES, likeliest_pages
from grazer.extract.from_examples.sightings import Finder
from grazer.extract.interpreter import Cutting, is_for, run
from grazer.extract.language import Extractor
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.records import Page


class _Record(NamedTuple):
    name: str
    fields: dict[str, Cutting]
    page: Finder


class Additions(Struct, frozen=True):
    earlier: Lesson
    added: tuple[Example, ...]
    """With only their new cells."""

    def choose_pages(self, pages: Iterable[Page]) -> set[str]:
        """The capture ids of the site's pages that `are_news` needs."""
        return likeliest_pages(replace(self.earlier, examples=(*self.added, *self._tried)), pages)

    def are_news(self, extractors: Sequence[Extractor], pages: Sequence[Page]) -> bool:
        """Whether a row's page shows an added cell that the extractors do not read there beyond doubt.

        A column that many examples on this site did not teach is not taught by one more.
        """
        finders = [Finder(Tree(page)) for page in pages]
        try:
            records = list(_records(extractors, finders))
        except SelectorError:
            return True

        def homes_of(example: Example) -> list[Finder]:
            own = [each.page for each in _own(example, records)]
            return own or [each for each in finders if any(map(each.may_have, example.names))]

        read = {column for extractor in extractors for column in extractor.fields}
        tried = Counter(column for each in self._tried if homes_of(each) for column in each.cells)
        for example in self.added:
            own, homes = _own(example, records), homes_of(example)
            for column, cell in example.cells.items():
                readings = (each.fields[column] for each in own if column in each.fields)
                is_known = any(is_hit(cell, each.text) and not each.rival for each in readings)
                is_hopeless = column not in read and tried[column] >= MAX_TESTED
                if not (is_known or is_hopeless) and any(home.sightings(cell) for home in homes):
                    return True
        return False

    @property
    def _tried(self) -> tuple[Example, ...]:
        return self.earlier.examples[:MAX_EXAMPLES]


def additions(earlier: Lesson, lesson: Lesson) -> Additions | None:
    """None if anything else has changed, or if a column had so few examples that each one more counts."""
    old, new = ({each.names: each.cells for each in own.examples} for own in (earlier, lesson))
    if replace(earlier, examples=()) != replace(lesson, examples=()) or not all(
        cells.items() <= new.get(names, {}).items() for names, cells in old.items()
    ):
        return None
    added = {names: dict(cells.items() - old.get(names, {}).items()) for names, cells in new.items()}
    columns = {column for cells in added.values() for column in cells}
    if any(sum(column in cells for cells in old.values()) < MAX_TESTED for column in columns):
        return None
    examples = tuple(Example(names, cells) for names, cells in added.items() if cells)
    return Additions(earlier, examples) if len(examples) <= MAX_EXAMPLES else None


def _records(extractors: Sequence[Extractor], finders: Sequence[Finder]) -> Iterator[_Record]:
    for finder in finders:
        for extractor in (each for each in extractors if is_for(each, finder.tree.page.url)):
            for _, fields in run(extractor, finder.tree):
                yield _Record(next(iter(fields.values())).text, fields, finder)


def _own(example: Example, records: Sequence[_Record]) -> list[_Record]:
    return [each for each in records if any(is_named(name, each.name) for name in example.names)]
