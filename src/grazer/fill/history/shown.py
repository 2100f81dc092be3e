"""What the examples showed while the pages bore them out: a date format, a unit, a list separator."""

from collections.abc import Iterable, Mapping, Sequence

from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.from_examples.sightings import is_conversion
from grazer.extract.records import PageRecord
from grazer.fill.history.wording import says_the_same
from grazer.link.names import name_key
from grazer.values.copies import is_copy

Shown = dict[str, dict[str, list[str]]]
"""On one site: by column and given cell, the page's texts for that cell."""


def shown_by(lesson: Lesson, records: Iterable[PageRecord], earlier: Shown) -> Shown:
    """The records are of one site. A cell that they no longer bear out keeps its `earlier` texts."""
    examples = {name_key(name): each for each in lesson.examples for name in each.names}
    shown: Shown = {}
    for record in records:
        if example := examples.get(name_key(record.name.text)):
            for column, cell in example.cells.items():
                value, before = record.values.get(column), earlier.get(column, {}).get(cell)
                if value and (_is_among(value.text, before) if before else _bears_out(value.text, cell)):
                    shown.setdefault(column, {}).setdefault(cell, []).append(value.text)
    for example in lesson.examples:
        for column, cell in example.cells.items():
            if before := earlier.get(column, {}).get(cell):
                shown.setdefault(column, {}).setdefault(cell, before)
    return shown


def as_shown(
    pairs: Sequence[tuple[str, str]], cells: Iterable[str], shown: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    """Pairs of a page's text and a given cell, with the earlier text where today's is gone or another."""
    kept = [(text, cell) for text, cell in pairs if cell not in shown or _is_among(text, shown[cell])]
    paired = {cell for _, cell in kept}
    return kept + [(shown[cell][0], cell) for cell in cells if cell in shown and cell not in paired]


def _is_among(text: str, texts: Sequence[str]) -> bool:
    return any(says_the_same(text, each) for each in texts)


def _bears_out(text: str, cell: str) -> bool:
    return is_copy(cell, text) or is_conversion(cell, text)
