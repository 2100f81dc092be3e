"""Reads any page of a site into records, by running the extractors of the template that it fits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from grazer.extract.from_templates.data import NAMING
from grazer.extract.from_templates.findings import OWN_ADDRESS, RecordLayout, extractor_of
from grazer.extract.from_templates.grouping import best_fit, parts_of
from grazer.extract.from_templates.names import DATA, MAX_NAME, outer_names
from grazer.extract.from_templates.records import FieldSpan, Record
from grazer.extract.from_templates.site import Template, learn_template
from grazer.extract.from_templates.tables import by_columns, by_rows, headed_tables
from grazer.extract.interpreter import Cutting, run
from grazer.extract.language import Extractor
from grazer.extract.pairs import NESTING
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.records import Mark, Page
from grazer.text.digests import digest
from grazer.text.normal import normal

DESCRIPTION = "Description"
"""The field of a record's first long text that has no label."""


class SiteReader:
    def __init__(self, templates: Sequence[Template]) -> None:
        self.needs_anchors = any(template.is_nameless for template in templates)
        self._templates = templates
        self._cores = [template.core for template in templates]
        self._readers = [[_LayoutReader(each) for each in (t.page, *t.lists)] for t in templates]

    def read(self, page: Page) -> list[Record]:
        """The page's own record, then those of the rows or cards that it lists."""
        with suppress(SelectorError):  # A page so tangled that a selector gives up costs only that page.
            if page.text:
                return self._read(page)
        return [Record(f"none: {page.url}", "lone", outer_names(page), [])]

    def _read(self, page: Page) -> list[Record]:
        tree = Tree(page)
        if (fit := best_fit(parts_of(page), self._cores) if self._cores else None) is None:
            template = learn_template([tree])
            body, *lists = (_LayoutReader(each) for each in (template.page, *template.lists))
            [(names, values)] = body.read(tree)
            record = Record(
                f"none: {page.url}", "lone", _first_lines(tree) | outer_names(page) | names, values
            )
        else:
            body, *lists = self._readers[fit]
            [(names, values)] = body.read(tree)
            names |= outer_names(page, self._templates[fit].title)
            record = Record(f"{fit + 1} of {page.site}", "page", names, values)
        listed = list(_table_records(tree, record))
        if not lists:
            return [record, *listed]
        tabled = {value.start for each in listed for value in each.values}
        known = {normal(name) for name in record.names.values()}
        for reader in lists:
            found = list(reader.records(tree))
            if own := next(
                (each for each in found if DATA in each.names and normal(each.names[DATA]) in known), None
            ):
                record.values.extend(own.values)  # The other items of its type are related ones.
                record.names[DATA] = own.names[DATA]
            else:
                listed += (each for each in found if tabled.isdisjoint(value.start for value in each.values))
        return [record, *listed]


class _LayoutReader:
    """Runs a layout's extractor, less the links and images, which are no facts."""

    def __init__(self, layout: RecordLayout) -> None:
        self._layout = layout
        self._findings = {key: each for key, each in layout.findings.items() if each.role != "address"}
        rules = {"": [OWN_ADDRESS]} | {key: [each.rule] for key, each in self._findings.items()}
        self._extractor: Extractor = extractor_of(layout, rules)
        self._description = next((key for key, each in self._findings.items() if each.is_prose), None)

    def records(self, tree: Tree, name: str = "") -> Iterator[Record]:
        assert self._layout.records
        name = name or f"list {digest(self._layout.records.selector)[:6]} of {tree.page.site}"
        return (Record(name, "listed", *each) for each in self.read(tree) if each[0] and len(each[1]) > 1)

    def read(self, tree: Tree) -> list[tuple[dict[str, str], list[FieldSpan]]]:
        """The possible names and the values of each record."""
        return [(self._names(found), self._values(found, tree)) for _, found in run(self._extractor, tree)]

    def _names(self, found: Mapping[str, Cutting]) -> dict[str, str]:
        names: dict[str, str] = {}
        for key in (*self._layout.names, *self._findings):
            finding = self._findings.get(key)
            is_data = finding is not None and finding.role == "data" and finding.name in NAMING
            if key in found and (is_data or key in self._layout.names):
                names.setdefault(DATA if is_data else key, found[key].members[0].text[:MAX_NAME])
        return names

    def _values(self, found: Mapping[str, Cutting], tree: Tree) -> list[FieldSpan]:
        values, doubts, text = [], self._layout.doubts, tree.page.text
        for key, cutting in found.items():
            spans = [(start, end) for said, start, end in cutting.members if text[start:end] == said]
            finding = self._findings.get(key)
            if finding is None or finding.role == "label":
                doubt = doubts.get(key.rpartition(NESTING)[2], "") if doubts else ""
                values += [FieldSpan(key, key, *span, doubt) for span in spans]
            elif finding.role == "data":
                values += [FieldSpan(finding.name, finding.name, *span, kind="data") for span in spans]
            elif key == self._description:
                values += [FieldSpan(DESCRIPTION, None, *span) for span in spans]
            elif not finding.is_prose:
                values += [FieldSpan(key, None, *span, key) for span in spans]
        return sorted(values, key=lambda value: value.start)


def _table_records(tree: Tree, own: Record) -> Iterator[Record]:
    """A table whose rows start with the labels of the page's `own` record is no list of rows.

    If its headers change from page to page it is a comparison, and its cells are taken from that record.
    """
    if not (tables := {table.records: table for table in headed_tables(tree)}):
        return
    labels = {value.field.partition(NESTING)[0] for value in own.values if own.form == "page"}
    changing = {tree.text[value.start : value.end] for value in own.values if not value.label}
    for table in tables.values():
        is_matrix = 2 * sum(row[0].rstrip(":") in labels for row in table.rows) > len(table.rows)
        headers = set(table.headers.values())
        if 0 not in table.headers or (is_matrix and headers & changing):
            yield from _LayoutReader(by_columns(table)).records(tree, f"columns of {tree.page.site}")
        if not is_matrix:
            yield from _LayoutReader(by_rows(table)).records(tree)
        elif headers & changing:
            cells = {text for row in table.rows for text in row}
            own.values[:] = [value for value in own.values if tree.text[value.start : value.end] not in cells]
            for source in [source for source, name in own.names.items() if name in headers]:
                del own.names[source]


def _first_lines(tree: Tree) -> dict[str, str]:
    """Where a page like no other may have its name."""
    blocks = [block for block in tree.blocks if not block.marks & (Mark.FURNITURE | Mark.LINK | Mark.DATA)]
    headings = [tree.text[block.start : block.end] for block in blocks if block.marks & Mark.HEADING]
    names = dict(zip(("heading", "second heading"), headings, strict=False))
    if blocks and not headings:
        names["first line"] = tree.text[blocks[0].start : blocks[0].end].rpartition(": ")[2]
    return {source: name for source, name in names.items() if len(name) <= MAX_NAME}
