"""Works out what goes into each cell of a table. It changes nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grazer.errors import UsageError
from grazer.extract.records import PageRecord
from grazer.fill.columns import Column, Subject, columns_of, rows_of, subjects_of, table_notation
from grazer.fill.decisions import Decision
from grazer.fill.facts import Attribute, Citation, Facts, Match
from grazer.fill.from_facts import MatchedColumn
from grazer.fill.history.shown import Shown
from grazer.fill.matching import match_columns
from grazer.fill.offers import sift_offers
from grazer.fill.report import Cell, ColumnMatch
from grazer.fill.sources import ColumnSources
from grazer.fill.summary import best_to_give, tally
from grazer.link.kinds import others_of_the_kind
from grazer.link.names import name_key
from grazer.link.rows import RowLink, TableRow, link_rows
from grazer.records import LIKELY
from grazer.tables.layout import Layout
from grazer.tables.seeds import attributes_of, seed_id
from grazer.tables.table import Table
from grazer.text.normal import normal
from grazer.values import style_of
from grazer.values.labels import with_unit
from grazer.values.units import unit_named

MIN_CONFIDENCE = LIKELY


@dataclass(frozen=True, slots=True)
class Wishes:
    matches: Mapping[str, str | None]
    """By header, the attribute or offered field to fill a column from, or None to leave it alone."""
    min_confidence: float = MIN_CONFIDENCE
    new_columns: int = 0
    new_entities: bool = False
    unlike: Sequence[str] = ()
    """The names of things that are not of the table's kind."""
    shown: Mapping[str, Shown] = field(default_factory=dict)
    """By site, how the given cells were written from pages that have changed since."""
    lost: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By site, the columns that a redesign has left without a rule."""


@dataclass(frozen=True, slots=True)
class Plan:
    header: list[str]
    subjects: list[Subject]
    links: list[RowLink]
    columns: list[ColumnMatch]
    cells: list[Cell]
    changes: dict[tuple[int, int], str]
    """The new text by the file's row and column."""
    ask: list[int]
    """The rows whose cells would teach most if they were given, best first."""


def wishes_for(table: Table, layout: Layout, wishes: Wishes) -> Wishes:
    """With the headers as the table has them. Raises `UsageError` for what this table does not allow."""
    if layout.pair and (wishes.new_columns or wishes.new_entities):
        raise UsageError(
            f"{table.place()} is in long form, to which no columns or entities are added.\n"
            "`grazer export KB facts` lists all facts in that form."
        )
    headers = attributes_of(table, layout)
    matches = {}
    for asked, name in wishes.matches.items():
        header = asked if asked in headers else next((h for h in headers if normal(h) == normal(asked)), None)
        if header is None:
            raise UsageError(f'No column to fill is headed "{asked}".\nThere are: {", ".join(headers)}.')
        matches[header] = name
    return replace(wishes, matches=matches)


def plan_fill(
    table: Table, layout: Layout, wishes: Wishes, records: Sequence[PageRecord], facts: Facts | None
) -> Plan:
    """`records` are what the table's extractors read. There are no `facts` before the first `learn`."""
    records = (sifted := sift_offers(records, wishes.matches)).records
    subjects = subjects_of(table, layout)
    columns = columns_of(table, layout, subjects)
    rows = rows_of(subjects, columns, layout)
    links = link_rows(rows, records)
    if facts:
        ids = facts.entity_ids([(each.entity_id, each.name) for each in subjects])
        subjects = [each._replace(entity_id=id) for each, id in zip(subjects, ids, strict=True)]
    sources = match_columns(columns, subjects, links, sifted, facts, wishes.matches, wishes.shown)
    sources = [
        replace(each, lost_on=[site for site, own in wishes.lost.items() if each.column.header in own])
        for each in sources
    ]
    header, changes = list(table.header), {}
    for index, attribute in enumerate(
        _new_attributes(table, subjects, sources, facts, wishes), table.free_column
    ):
        name = _header_for(attribute)
        column = Column(name, index, range(len(subjects)), style_of(name, (), table_notation(table)))
        sources.append(ColumnSources(column, None, MatchedColumn(Match(attribute, "added"), column.style)))
        header += [""] * (index - len(header)) + [name]
        changes[table.header_row, index] = name
    if wishes.new_entities:
        found = _new_entities(subjects, rows, links, records, sources, facts, wishes)
        for line, (name, id, link) in enumerate(found, table.free_row):
            subjects.append(Subject(line, [], name, id))
            links.append(link)
            changes[line, layout.names[0]] = name
        sources = [replace(each, column=replace(each.column, rows=range(len(subjects)))) for each in sources]
    for subject in subjects:
        subject.cells.extend([""] * (len(header) - len(subject.cells)))
    cells = list(_cells(table, subjects, links, sources, facts, wishes.min_confidence))
    changes |= {
        (subjects[cell.row].line, cell.column): cell.value for cell in cells if cell.status == "filled"
    }
    tallies = tally(sources, subjects, links, cells, sifted.offers, facts.attributes if facts else ())
    pinned = {each.column.header for each in sources if each.read and each.read.by == "user"}
    return Plan(header, subjects, links, tallies, cells, changes, best_to_give(cells, links, pinned))


def _new_attributes(
    table: Table,
    subjects: Sequence[Subject],
    sources: Sequence[ColumnSources],
    facts: Facts | None,
    wishes: Wishes,
) -> list[Attribute]:
    if not wishes.new_columns or not facts:
        return []
    used = {each.matched.match.attribute for each in sources if each.matched}
    attributes = (each for each in facts.attributes if each.labels and each not in used)
    free = {each.name: each for each in attributes if _header_for(each) not in table.header}
    ranked = facts.best_covered([subject.entity_id for subject in subjects], wishes.min_confidence)
    return [free[name] for name in ranked if name in free][: wishes.new_columns]


def _header_for(attribute: Attribute) -> str:
    """With the unit, so that the cells can be bare numbers. What is counted stays in the cells."""
    return with_unit(attribute.name, attribute.unit if unit_named(attribute.unit) else "")


def _new_entities(
    subjects: Sequence[Subject],
    rows: Sequence[TableRow],
    links: Sequence[RowLink],
    records: Sequence[PageRecord],
    sources: Sequence[ColumnSources],
    facts: Facts | None,
    wishes: Wishes,
) -> list[tuple[str, str, RowLink]]:
    """The name, the entity and the records of each. Several sites name a thing in several ways, and there
    the entities of the facts say which names are one."""
    if facts and len({record.site for record in records}) != 1:
        wanted = {
            each.matched.match.attribute.name for each in sources if each.matched and each.matched.match.by
        }
        others = facts.others([subject.entity_id for subject in subjects], wanted)
        others = [each for each in others if name_key(each[1]) not in map(name_key, wishes.unlike)]
        found = link_rows([*rows, *(TableRow([name], {}) for _, name in others)], records)[len(rows) :]
        return [(name, id, link) for (id, name), link in zip(others, found, strict=True)]
    linked = [record for link in links for record, _ in link.records]
    things = others_of_the_kind(records, linked, (name for row in rows for name in row.names), wishes.unlike)
    names = [min(own, key=lambda record: record.is_listed).name.text for own in things]
    ids = facts.entity_ids([(seed_id(name), name) for name in names]) if facts else [""] * len(names)
    return [
        (name, id, RowLink([(each, 1) for each in own]))
        for name, id, own in zip(names, ids, things, strict=True)
    ]


def _cells(
    table: Table,
    subjects: Sequence[Subject],
    links: Sequence[RowLink],
    sources: Sequence[ColumnSources],
    facts: Facts | None,
    min_confidence: float,
) -> Iterator[Cell]:
    wide = [each for each in sources if len(each.column.rows) == len(subjects)]
    long = {
        row: [each] for each in sources if len(each.column.rows) < len(subjects) for row in each.column.rows
    }
    wanted = {each.matched.match.attribute.name for each in sources if each.matched}
    found = facts.of([subject.entity_id for subject in subjects], wanted) if facts else iter(())
    position, known = next(found, (-1, {}))
    for row, subject in enumerate(subjects):
        for each in long.get(row, wide) if subject.name else ():
            index = each.column.index
            state, given = table.state(subject.line, index), subject.cells[index]
            if said := each.decide(
                state, given, links[row], known if position == row else {}, min_confidence
            ):
                yield _cell(row, subject, each.column, said)
        if position == row:
            position, known = next(found, (-1, {}))


def _cell(row: int, subject: Subject, column: Column, said: Decision) -> Cell:
    source = said.source or Citation("", "", "", "", 0, 0)
    return Cell(
        row, column.index, subject.name, subject.entity_id, column.header, said.status, said.value,
        subject.cells[column.index], said.reason, said.confidence, said.sources, said.fact_id, *source,
        said.rule,
    )  # fmt: skip
