"""Tables that list things: a record for each row under a header, or for each column of a comparison."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grazer.extract.from_templates.findings import Finding, RecordLayout
from grazer.extract.language import Rule
from grazer.extract.pairs import NESTING
from grazer.extract.pairs.grids import filled_children
from grazer.extract.pairs.labels import LETTER, MAX_LABEL
from grazer.extract.selectors.columns import place_in_grid
from grazer.extract.tree import Tree
from grazer.records import Mark

MIN_ROWS = 3
NAME_COLUMNS = 3

_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class HeadedTable:
    records: Rule
    """Selects the rows of every table that has the same last header."""
    headers: dict[int, str]
    """By column. A header under another is "Depth / North"."""
    rows: Sequence[Sequence[str]]
    """The text in each column."""
    across: Rule
    """Selects the header cells after the first."""


def headed_tables(tree: Tree) -> Iterator[HeadedTable]:
    tables = tree.tagged("table")
    for table, following in zip(tables, [*tables[1:], None], strict=False):
        element = tree.nodes[table]
        # One that holds other tables only lays the page out.
        if element.last - element.first <= 2 * MIN_ROWS or (following or element.stop) < element.stop:
            continue
        lines = [row for group in tree.elements_in(table) for row in tree.elements_in(group)]
        lines = [row for row in lines if tree.tag(row) == "tr" and len(filled_children(tree, row)) > 1]
        if len(lines) <= MIN_ROWS or not (size := _header_size(tree, lines)):
            continue
        last = filled_children(tree, lines[size - 1])[-1]
        if not (place := place_in_grid(tree, last)) or not (anchor := quoted(tree.string(last))):
            continue
        above: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for row in lines[:size]:
            for column, cell in enumerate(place[0][row]):
                above[column] |= {cell: text.rstrip(":")} if cell and (text := tree.string(cell)) else {}
        header = f"//{tree.tag(last)}[.={anchor}]"
        yield HeadedTable(
            Rule("xpath", f"{header}/ancestor::table[1]/tbody/tr[td][*[2]][not(*={anchor})]"),
            {column: NESTING.join(each.values()) for column, each in above.items() if each},
            [[tree.string(cell) if cell else "" for cell in place[0][row]] for row in lines[size:]],
            Rule("xpath", f"{header}/../th[position()>1]"),
        )


def by_rows(table: HeadedTable) -> RecordLayout:
    findings: dict[str, Finding] = {}
    names = []
    for column in range(max(map(len, table.rows))):
        header = table.headers.get(column, "")
        # The first header often names the group, as "Eastern Conference" does, and differs from table to
        # table.
        is_own = column and NESTING not in header and list(table.headers.values()).count(header) == 1
        rule = Rule("column", header) if is_own else Rule("xpath", f"*[{column + 1}]")
        finding = Finding(rule, "label", header) if header else Finding(rule, "place")
        findings.setdefault(finding.key, finding)
        texts = {row[column] for row in table.rows if column < len(row) and LETTER.search(row[column])}
        names += [finding.key] * (2 * len(texts) > len(table.rows))
    return RecordLayout(table.records, None, findings, tuple(names[:NAME_COLUMNS]))


def by_columns(table: HeadedTable) -> RecordLayout:
    """For a comparison, whose headers are the names and whose first cells are the labels."""
    name = Finding(Rule(), "place")
    labels = [Finding(Rule("column", row[0]), "label", row[0].rstrip(":")) for row in table.rows if row[0]]
    return RecordLayout(table.across, None, {each.key: each for each in (name, *labels)}, (name.key,))


def quoted(text: str) -> str:
    """As an XPath string; empty if it cannot be one."""
    return next((f"{mark}{text}{mark}" for mark in "'\"" if mark not in text and len(text) <= MAX_LABEL), "")


def _header_size(tree: Tree, rows: Sequence[int]) -> int:
    """How many rows are headers: by their markup, or as one row of words over a column of numbers."""

    def stands_out(row: int) -> bool:
        cells = filled_children(tree, row)
        is_bold = all(tree.blocks[tree.nodes[cell].first].marks & Mark.BOLD for cell in cells)
        return is_bold or tree.tag(tree.parent(row)) == "thead"

    if size := next((at for at, row in enumerate(rows) if not stands_out(row)), 0):
        return size
    if len(tree.elements_in(rows[0])) <= 2:
        return 0
    first, *others = ([_DIGIT.search(tree.string(cell)) for cell in tree.elements_in(row)] for row in rows)
    return not any(first) and any(map(all, zip(*others, strict=False)))
