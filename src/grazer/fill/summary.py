"""Sums up how each column fared, and which row the user should give next."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence

from grazer.extract.from_examples import chance
from grazer.fill.columns import Subject
from grazer.fill.facts import Attribute
from grazer.fill.matching import offers_for
from grazer.fill.report import Cell, ColumnMatch
from grazer.fill.sources import ColumnSources
from grazer.link.rows import RowLink
from grazer.records import LIKELY
from grazer.tables.cells import state_of

SAMPLES = 3
# A filled cell below this confidence is one that its rules disagree on.
SURE = 0.9
# An empty cell of a record that was found may be a layout without an example, or just a missing value.
WORTH_OF_A_GAP = 0.3
USUAL_FIELDS = 50


def tally(
    sources: Sequence[ColumnSources],
    subjects: Sequence[Subject],
    links: Sequence[RowLink],
    cells: Sequence[Cell],
    offered: Mapping[str, Mapping[str, str]],
    attributes: Sequence[Attribute],
) -> list[ColumnMatch]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    samples: dict[str, dict[str, None]] = defaultdict(dict)
    for cell in cells:
        counts[cell.header][cell.status] += 1
        if cell.status == "filled" and len(samples[cell.header]) < SAMPLES:
            samples[cell.header][cell.value] = None
    tallies = []
    for each in sources:
        column, count = each.column, counts[each.column.header]
        attribute = each.matched.match.attribute if each.matched and each.by else None
        given = sum(state_of(subjects[row].cells[column.index]) != "blank" for row in column.rows)
        empty = len(column.rows) - given - count["filled"] - count["doubtful"]
        tallies.append(
            ColumnMatch(
                column.header,
                attribute=attribute.name if attribute else None,
                by=each.by,
                labels=attribute.labels if attribute else (),
                given=given,
                filled=count["filled"],
                doubtful=count["doubtful"],
                contradicted=count["contradicted"],
                empty=empty,
                reason="" if each.by else _no_match(each, subjects, links),
                samples=tuple(samples[column.header]),
                offers=offers_for(each, offered.get(column.header, {}), attributes) if empty else {},
            )
        )
    return tallies


def best_to_give(cells: Sequence[Cell], links: Sequence[RowLink], pinned: Container[str]) -> list[int]:
    """A row teaches most if its cells are in doubt in ways that many others are."""

    def doubt(cell: Cell) -> float:
        if cell.header in pinned:
            return 0
        if cell.status == "not found":
            return WORTH_OF_A_GAP * bool(links[cell.row].records)
        is_open = cell.status in ("filled", "doubtful") and cell.rule and (cell.confidence or 0) < SURE
        return 1 - (cell.confidence or 0) if is_open else 0

    alike = Counter((cell.header, cell.status, cell.rule) for cell in cells if doubt(cell))
    worth: dict[int, float] = defaultdict(float)
    for cell in filter(doubt, cells):
        worth[cell.row] += doubt(cell) * alike[cell.header, cell.status, cell.rule]
    return sorted(worth, key=lambda row: -worth[row])


def _no_match(source: ColumnSources, subjects: Sequence[Subject], links: Sequence[RowLink]) -> str:
    if source.is_left_alone:
        return "you asked to leave it alone"
    if not (examples := source.column.examples(subjects)):
        return "it has no given cell, and no field surely means what its header says"
    cells = [cell for _, cell in examples]
    if chance.trust(cells, len(cells), USUAL_FIELDS, 0) < LIKELY:
        return "its given cells are so few or so common that chance would explain any match"
    if any(link.records for link in links) and not any(links[row].records for row, _ in examples):
        return "none of the rows that give it was found on a page"
    return "no field of the pages has its given cells"
