"""An edition is what the pages said of a table's rows in one run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
from msgspec import Struct

from grazer.extract.from_templates.rows import SourcedCell
from grazer.extract.language import Extractor
from grazer.extract.records import PageRecord
from grazer.fill.columns import SAMPLE_ROWS, Column
from grazer.fill.from_records import ReadColumn
from grazer.fill.history.memory import SiteMemory
from grazer.fill.history.shown import Shown
from grazer.fill.plan import MIN_CONFIDENCE
from grazer.fill.report import Cell
from grazer.link.kinds import others_of_the_kind
from grazer.link.names import name_key
from grazer.link.rows import RowLink, TableRow, link_rows
from grazer.values import style_of


class SeenCell(NamedTuple):
    value: str
    """As it would stand in the table."""
    text: str
    """As the page has it."""
    rule: str
    is_sure: bool
    capture_id: str
    record: str
    """The name that the page gives the row."""


class SeenRow(NamedTuple):
    name: str
    capture_id: str
    """Of its own page, or else of one that lists it."""
    cells: dict[str, SeenCell]


class Circumstances(Struct, frozen=True, omit_defaults=True):
    """How an edition was read."""

    extractors: dict[str, list[Extractor]] = {}
    """By site."""
    asked: list[str] | None = None
    """The names of the table's rows. None if it takes every record of its kind."""
    unlike: list[str] = []
    """The names of things that are not of its kind."""
    memory: dict[str, SiteMemory] = {}
    """By site."""
    notes: list[str] = []
    """What was learned again in this run, and why."""


def table_rows_in(seeds: pa.Table) -> list[TableRow]:
    """`seeds` is of `schemas.SEEDS`."""
    return [
        TableRow([row["name"], *row["aliases"]], {fact["attribute"]: fact["value"] for fact in row["facts"]})
        for row in seeds.to_pylist()
    ]


def rows_read(
    rows: Sequence[TableRow],
    columns: Sequence[str],
    records: Sequence[PageRecord],
    shown: Mapping[str, Shown],
    filled: Iterable[Cell] = (),
    *,
    new_entities: bool,
    unlike: Sequence[str] = (),
) -> list[SeenRow]:
    """The rows that pages speak of, the given ones too. `filled` adds cells that no extractor reads."""
    links = _links(rows, records)
    readers = list(_readers(rows, links, columns, records, shown))
    named = [(row.names[0], link) for row, link in zip(rows, links, strict=True)]
    if new_entities:
        linked = [record for link in links for record, _ in link.records]
        for own in others_of_the_kind(records, linked, (name for row in rows for name in row.names), unlike):
            name = min(own, key=lambda record: record.is_listed).name.text
            named.append((name, RowLink([(record, 1) for record in own])))
    others: dict[str, dict[str, SeenCell]] = defaultdict(dict)
    for cell in filled:
        if cell.capture_id and not cell.rule and cell.status == "filled":
            seen = SeenCell(cell.value, cell.quote or cell.value, "", True, cell.capture_id, cell.entity)
            others[cell.entity][cell.header] = seen
    found = []
    for name, link in named:
        cells = others.pop(name, {}) | dict(_cells(link, readers))
        pages = [record.capture_id for record, _ in sorted(link.records, key=lambda each: each[0].is_listed)]
        if pages := pages or [cell.capture_id for cell in cells.values()]:
            found.append(SeenRow(name, pages[0], cells))
    return found


def rows_extracted(rows: Iterable[Mapping[str, SourcedCell]], key: str) -> list[SeenRow]:
    """The rows of `extract`, whose column `key` has the names."""
    return [
        SeenRow(
            row[key].text,
            row[key].capture_id,
            {
                header: SeenCell(cell.text, cell.text, "", True, cell.capture_id, row[key].text)
                for header, cell in row.items()
                if header != key
            },
        )
        for row in rows
    ]


def sure_columns(rows: Iterable[SeenRow]) -> dict[str, set[str]]:
    """The columns in which each row has a sure cell, by the `name_key` of its record."""
    columns: dict[str, set[str]] = defaultdict(set)
    for header, cell in (each for row in rows for each in row.cells.items()):
        columns[name_key(cell.record)].update([header] if cell.is_sure else [])
    return columns


def _links(rows: Sequence[TableRow], records: Sequence[PageRecord]) -> list[RowLink]:
    """A given row whose values have all changed is still the one that has its name."""
    links = link_rows(rows, records)
    if not any(row.cells and not link.records for row, link in zip(rows, links, strict=True)):
        return links
    taken = {id(record) for link in links for record, _ in link.records}
    by_name = link_rows([TableRow(row.names, {}) for row in rows], records)
    return [
        link if link.records else RowLink([each for each in named.records if id(each[0]) not in taken])
        for link, named in zip(links, by_name, strict=True)
    ]


def _readers(
    rows: Sequence[TableRow],
    links: Sequence[RowLink],
    columns: Sequence[str],
    records: Sequence[PageRecord],
    shown: Mapping[str, Shown],
) -> Iterator[tuple[str, ReadColumn]]:
    for header in columns:
        if having := [record for record in records if header in record.values]:
            given = [
                (link, row.cells[header])
                for row, link in zip(rows, links, strict=True)
                if header in row.cells
            ]
            column = Column(header, 0, (), style_of(header, (cell for _, cell in given)))
            yield header, ReadColumn(column, given[:SAMPLE_ROWS], having, {}, shown)


def _cells(link: RowLink, readers: Sequence[tuple[str, ReadColumn]]) -> Iterator[tuple[str, SeenCell]]:
    for header, reader in readers:
        if (decision := reader.decide(link, (), MIN_CONFIDENCE)) and (source := decision.source):
            record = next(
                each
                for each, _ in link.records
                if each.capture_id == source.capture_id
                and (value := each.values.get(header))
                and (value.start, value.quote) == (source.start, source.quote)
            )
            text, is_sure = record.values[header].text, decision.status == "filled"
            yield (
                header,
                SeenCell(decision.value, text, decision.rule, is_sure, record.capture_id, record.name.text),
            )
