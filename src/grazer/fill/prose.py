"""Whether running text may fill a column that markup leaves largely empty."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set

from grazer.fill.columns import columns_of, subjects_of
from grazer.link.names import name_key
from grazer.tables.cells import state_of
from grazer.tables.layout import Layout
from grazer.tables.table import Table
from grazer.values import parse

# Parsing is slow. It is worth it for a column of which markup fills less than this share,
MIN_FILLED_SHARE = 0.25
# if running text gives this many of its examples, for those are what teaches the wordings.
MIN_STATED = 2
SAMPLE_EXAMPLES = 30
SAMPLE_FILES = 100


def column_in_prose(
    table: Table,
    layout: Layout,
    settled: Container[str],
    read: Mapping[str, Set[str]],
    paragraphs: Callable[[], Iterable[str]],
) -> str | None:
    """The header of the first such column that the user has not `settled`.

    `read` has for each header the names of the records that markup gives a value for.
    """
    subjects = subjects_of(table, layout)
    for column in columns_of(table, layout, subjects):
        rows = (subjects[row] for row in column.rows if subjects[row].name)
        states = [(state_of(row.cells[column.index]) == "given", name_key(row.name)) for row in rows]
        given = [name for is_given, name in states if is_given]
        new = set(map(name_key, read.get(column.header, ()))).difference(given)
        is_largely_empty = len(new) < MIN_FILLED_SHARE * (len(states) - len(given))
        if is_largely_empty and len(given) >= MIN_STATED and column.header not in settled:
            examples = [(subjects[row].name, cell) for row, cell in column.examples(subjects)]
            if _is_stated(examples, paragraphs()):
                return column.header
    return None


def _is_stated(examples: Sequence[tuple[str, str]], paragraphs: Iterable[str]) -> bool:
    """Whether paragraphs have the names of some examples together with their values."""
    sought = {name: _pattern(cell) for name, cell in examples[:SAMPLE_EXAMPLES]}
    stated: set[str] = set()
    for paragraph in paragraphs:
        stated |= {name for name, value in sought.items() if name in paragraph and value.search(paragraph)}
        if len(stated) >= MIN_STATED:
            return True
    return False


def _pattern(cell: str) -> re.Pattern[str]:
    """A number with any grouping, a date by its year."""
    value = parse(cell)
    text = value.members[0].date[:4] or value.members[0].shown
    digits = re.sub(r"\D", "", text) if value.number is not None else ""
    return re.compile(rf"(?<!\w){'[,. ]?'.join(digits) or re.escape(text)}(?!\w)", re.IGNORECASE)
