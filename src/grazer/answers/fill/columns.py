"""The table as columns of cells, in wide form and in long."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from grazer.tables.layout import Layout
from grazer.tables.seeds import attributes_of, is_known
from grazer.tables.table import Row, Table
from grazer.values import Notation, Style, Value, notation_of, parse, style_of

SAMPLE_ROWS = 200


class Subject(NamedTuple):
    """A row of data, and the entity that it names."""

    line: int
    """An index into all rows of the file."""
    cells: Row
    name: str
    entity_id: str
    """Empty if the knowledge base has no such entity."""


@dataclass(frozen=True, slots=True)
class Column:
    header: str
    index: int
    rows: Sequence[int]
    """Which subjects have a cell of it: all, in wide form."""
    style: Style

    def examples(self, subjects: Sequence[Subject]) -> list[tuple[Subject, Value]]:
        """The first given cells of known entities."""
        rows = (subjects[row] for row in self.rows)
        given = (each for each in rows if each.entity_id and is_known(each.cells[self.index]))
        return [
            (each, parse(each.cells[self.index], self.style.notation)) for each in islice(given, SAMPLE_ROWS)
        ]


def table_notation(table: Table) -> Notation:
    """What holds for a column whose own cells leave it open."""
    whole = notation_of(cell for _, cells in islice(table.records(), SAMPLE_ROWS) for cell in cells if cell)
    # A program writes a decimal comma only where a semicolon separates the cells.
    usual = "" if table.delimiter == ";" else "."
    return Notation(decimal=whole.decimal or usual, day_first=whole.day_first)


def columns_of(table: Table, layout: Layout, subjects: Sequence[Subject]) -> list[Column]:
    places: list[tuple[str, int, Sequence[int]]]
    if layout.pair:
        rows = defaultdict(list)
        for row, subject in enumerate(subjects):
            rows[subject.cells[layout.pair[0]]].append(row)
        places = [(header, layout.pair[1], rows[header]) for header in attributes_of(table, layout)]
    else:
        places = [(table.header[at], at, range(len(subjects))) for at in layout.attributes]
    fallback = table_notation(table)
    return [
        Column(
            header,
            at,
            rows,
            style_of(header, filter(is_known, (subjects[row].cells[at] for row in rows)), fallback),
        )
        for header, at, rows in places
    ]
