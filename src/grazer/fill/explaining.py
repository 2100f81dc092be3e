"""Names the rule behind each cell of a row, or the reason that there is none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grazer.extract.interpreter import is_for
from grazer.extract.language import Extractor
from grazer.extract.notation import written
from grazer.extract.records import PageRecord
from grazer.fill.plan import Plan
from grazer.fill.report import Cell, ColumnMatch
from grazer.link.names import name_key
from grazer.link.rows import RowLink, TableRow
from grazer.tables.cells import SEPARATOR
from grazer.tables.layout import Layout
from grazer.tables.seeds import aliases_in
from grazer.tables.table import Table
from grazer.values.comparing import bears_out
from grazer.values.copies import is_copy

# A page that lists many records is explained by its first few.
MAX_RECORDS = 10


@dataclass(frozen=True, slots=True)
class CellExplanation:
    table: str
    entity: str
    column: str
    status: str
    """As in the sources of a filled table, or "given", or "read" for what an extractor read on a page."""
    value: str = ""
    rule: str = ""
    url: str = ""
    confidence: float | None = None
    rival: str = ""
    """What another rule or another page gives."""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class ExtractorExplanation:
    """What one extractor made of one page."""

    table: str
    pages: str
    """Its pattern for addresses."""
    records: int
    outcome: str


def table_of_rows(
    name: str, key: str, columns: Sequence[str], rows: Sequence[TableRow]
) -> tuple[Table, Layout]:
    """A stored table in wide form, with the other names of each row in its last column."""
    header = [key, *columns, " "]
    body = [
        [row.names[0], *(row.cells.get(column, "") for column in columns), SEPARATOR.join(row.names[1:])]
        for row in rows
    ]
    table = Table(Path(name), "frame", [header, *body], 0, header, range(1, len(body) + 1))
    return table, Layout((0,), len(header) - 1, None, tuple(range(1, len(header) - 1)), None)


def is_called(row: TableRow, name: str) -> bool:
    return name_key(name) in map(name_key, row.names)


def cells_of_rows(table: str, plan: Plan, name: str) -> Iterator[CellExplanation]:
    """Each cell of the rows that have this name or alias, or whose record has it."""
    for row, (subject, link) in enumerate(zip(plan.subjects, plan.links, strict=True)):
        records = [record.name.text for record, _ in link.records]
        if is_called(TableRow([subject.name, *aliases_in(subject.cells[-1]), *records], {}), name):
            decided = {cell.header: cell for cell in plan.cells if cell.row == row}
            for at, column in enumerate(plan.columns, 1):
                cell = decided.get(column.header)
                if cell and not subject.cells[at]:
                    yield _decided(table, cell, link)
                else:
                    yield _undecided(table, subject.name, column, subject.cells[at], cell, link)


def extractor_on_page(table: str, extractor: Extractor, url: str, records: int) -> ExtractorExplanation:
    key, rules = next(iter(extractor.fields.items()))
    if records:
        outcome = f"It read {records:,} {'record' if records == 1 else 'records'}."
    elif not is_for(extractor, url):
        outcome = "It did not run, since it is for other addresses."
    elif extractor.records:
        outcome = (
            f"It found no record at {written(extractor.records)} with a {key} at {written(rules[0].rule)}."
        )
    else:
        outcome = f"It found no {key} at {written(rules[0].rule)}, or the page says that it is missing."
    return ExtractorExplanation(table, extractor.pages, records, outcome)


def cells_of_records(
    table: str, extractor: Extractor, records: Sequence[PageRecord]
) -> Iterator[CellExplanation]:
    for record in records[:MAX_RECORDS]:
        for column, rules in list(extractor.fields.items())[1:]:
            where = table, record.name.text, column
            if value := record.values.get(column):
                yield CellExplanation(
                    *where, "read", value.text, value.rule, record.url, value.confidence, value.rival
                )
            else:
                rule = written(rules[0].rule)
                yield CellExplanation(
                    *where, "not found", "", rule, record.url, reason="the rule finds nothing here"
                )


def _decided(table: str, cell: Cell, link: RowLink) -> CellExplanation:
    values = [record.values[cell.header] for record, _ in link.records if cell.header in record.values]
    own = [each for each in values if (each.rule, each.quote) == (cell.rule, cell.quote)]
    others = (text for each in (*own, *values) for text in (each.rival, each.text) if text)
    rival = next((text for text in others if own and not is_copy(own[0].text, text)), "")
    reason = cell.reason or ("" if cell.rule else "no extractor reads it; it is a fact that `learn` found")
    return CellExplanation(
        table,
        cell.entity,
        cell.header,
        cell.status,
        cell.value,
        cell.rule,
        cell.url,
        cell.confidence,
        rival,
        reason,
    )


def _undecided(
    table: str, entity: str, column: ColumnMatch, given: str, contradicting: Cell | None, link: RowLink
) -> CellExplanation:
    """A given cell, or an empty one in a column that nothing fills."""
    where = table, entity, column.header
    if not given:
        return CellExplanation(*where, "no match", reason=column.reason)
    if said := contradicting:
        return CellExplanation(
            *where, said.status, given, said.rule, said.url, said.confidence, said.value, said.reason
        )
    for record, _ in link.records:
        if (value := record.values.get(column.header)) and bears_out(value.text, given):
            return CellExplanation(
                *where, "given", given, value.rule, record.url, value.confidence, value.rival
            )
    return CellExplanation(
        *where, "given", given, reason=column.reason or "no extractor reads it for this row"
    )
