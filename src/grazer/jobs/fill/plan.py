"""Works out what goes into each cell of a table, from what has been learned. It changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from grazer.answers.fill.cells import Decision, Rules, check, decide
from grazer.answers.fill.columns import Column, Subject, columns_of, table_notation
from grazer.answers.fill.records import Attribute, Cell, ColumnMatch, Match
from grazer.jobs.fill import lookup
from grazer.jobs.fill.matches import rules_for
from grazer.tables.layout import Layout
from grazer.tables.seeds import is_known
from grazer.tables.table import Table
from grazer.text.normal import normal
from grazer.values import Value, style_of
from grazer.values.labels import with_unit
from grazer.values.units import unit_named


@dataclass(frozen=True, slots=True)
class Wishes:
    matches: Mapping[str, str | None]
    min_confidence: float
    new_columns: int
    new_entities: bool


@dataclass(frozen=True, slots=True)
class Plan:
    header: list[str]
    subjects: list[Subject]
    columns: list[ColumnMatch]
    cells: list[Cell]
    changes: dict[tuple[int, int], str]
    """The new text by the file's row and column."""
    examples: dict[str, list[tuple[str, Value]]]
    """Some names and given values of each column that the user wants filled."""


def plan_fill(db: DuckDBPyConnection, table: Table, layout: Layout, wishes: Wishes) -> Plan:
    subjects = lookup.find_subjects(db, table, layout)
    columns = columns_of(table, layout, subjects)
    rules = rules_for(db, columns, subjects, wishes.matches, wishes.min_confidence)
    left_alone = {normal(header) for header, attribute in wishes.matches.items() if not attribute}
    examples = {
        column.header: [(subject.name, value) for subject, value in column.examples(subjects)]
        for column in columns
        if normal(column.header) not in left_alone
    }
    header, changes = list(table.header), {}
    width = max([*map(len, table.rows), *(column + 1 for _, column in table.formulas)])
    for index, attribute in enumerate(_new_attributes(db, subjects, rules, table, wishes), width):
        name = _header_for(attribute)
        style = style_of(name, (), table_notation(table))
        columns.append(Column(name, index, range(len(subjects)), style))
        rules[name] = Rules(Match(attribute, "added"), style, wishes.min_confidence, several=True)
        header += [""] * (index - len(header)) + [name]
        changes[table.header_row, index] = name
    if wishes.new_entities:
        wanted = {each.match.attribute.name for each in rules.values()}
        found = lookup.discovered(db, [subject.entity_id for subject in subjects], wanted)
        for line, (entity_id, name) in enumerate(found, _first_free_line(table)):
            subjects.append(Subject(line, [], name, entity_id))
            changes[line, layout.names[0]] = name
        columns = [replace(column, rows=range(len(subjects))) for column in columns]
    for subject in subjects:
        subject.cells.extend([""] * (len(header) - len(subject.cells)))
    cells = list(_cells(db, table, subjects, columns, rules))
    changes |= {
        (subjects[cell.row].line, cell.column): cell.value for cell in cells if cell.status == "filled"
    }
    return Plan(header, subjects, _tallies(columns, subjects, rules, cells), cells, changes, examples)


def _new_attributes(
    db: DuckDBPyConnection,
    subjects: Sequence[Subject],
    rules: Mapping[str, Rules],
    table: Table,
    wishes: Wishes,
) -> list[Attribute]:
    if not wishes.new_columns:
        return []
    used = {each.match.attribute for each in rules.values()}
    attributes = (each for each in lookup.load_attributes(db)[0] if each.labels and each not in used)
    free = {each.name: each for each in attributes if _header_for(each) not in table.header}
    ranked = lookup.best_covered(db, [subject.entity_id for subject in subjects], wishes.min_confidence)
    return [free[name] for name in ranked if name in free][: wishes.new_columns]


def _header_for(attribute: Attribute) -> str:
    """With the unit, so that the cells can be bare numbers. What is counted stays in the cells."""
    return with_unit(attribute.name, attribute.unit if unit_named(attribute.unit) else "")


def _first_free_line(table: Table) -> int:
    used = (index for index in reversed(range(len(table.rows))) if any(table.rows[index]))
    return max([next(used), *(row for row, _ in table.formulas)]) + 1


def _cells(
    db: DuckDBPyConnection,
    table: Table,
    subjects: Sequence[Subject],
    columns: Sequence[Column],
    rules: Mapping[str, Rules],
) -> Iterator[Cell]:
    matched = [column for column in columns if column.header in rules]
    wide = [column for column in matched if len(column.rows) == len(subjects)]
    long = {row: [column] for column in matched if len(column.rows) < len(subjects) for row in column.rows}
    wanted = {each.match.attribute.name for each in rules.values()}
    facts = lookup.load_facts(db, [subject.entity_id for subject in subjects], wanted, cited=True)
    position, known = next(facts, (-1, {}))
    for row, subject in enumerate(subjects):
        for column in long.get(row, wide) if subject.name else ():
            rule, given = rules[column.header], subject.cells[column.index]
            candidates = known.get(rule.match.attribute.name, []) if position == row else []
            if given or (subject.line, column.index) in table.formulas:
                decision = check(given, candidates, rule) if is_known(given) else None
            elif subject.entity_id:
                decision = decide(candidates, rule)
            else:
                decision = Decision("not found", reason="no entity, or more than one, has this name")
            if decision:
                yield _cell(row, subject, column, decision)
        if position == row:
            position, known = next(facts, (-1, {}))


def _cell(row: int, subject: Subject, column: Column, decision: Decision) -> Cell:
    place = (row, column.index, subject.name, subject.entity_id, column.header)
    verdict = (decision.status, decision.value, subject.cells[column.index], decision.reason)
    if not decision.facts:
        return Cell(*place, *verdict)
    first, confidence = decision.facts[0], min(fact.confidence for fact in decision.facts)
    source = first.source or ()
    return Cell(*place, *verdict, confidence, first.sources, first.fact_id, *source)


def _tallies(
    columns: Sequence[Column], subjects: Sequence[Subject], rules: Mapping[str, Rules], cells: Sequence[Cell]
) -> list[ColumnMatch]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in cells:
        counts[cell.header][cell.status] += 1
    tallies = []
    for column in columns:
        match = rules[column.header].match if column.header in rules else None
        count = counts[column.header]
        given = sum(bool(subjects[row].cells[column.index]) for row in column.rows)
        tallies.append(
            ColumnMatch(
                column.header,
                attribute=match.attribute.name if match else None,
                by=match.by if match else "",
                labels=match.attribute.labels if match else (),
                given=given,
                filled=count["filled"],
                doubtful=count["doubtful"],
                contradicted=count["contradicted"],
                empty=len(column.rows) - given - count["filled"] - count["doubtful"],
            )
        )
    return tallies
