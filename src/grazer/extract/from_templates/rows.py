"""Runs a kind's extractors over a site, and makes one row of all that the site says of each thing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grazer.extract.from_templates.columns import NAME
from grazer.extract.from_templates.grouping import best_fit, parts_of
from grazer.extract.from_templates.kinds import LINK, RecordKind
from grazer.extract.records import PageRecord, read_records
from grazer.records import Page
from grazer.values.copies import address_key, copy_key

# A field that this share of a kind's records has is typical of it. What has few of those is something else,
# such as an advert or a page about the site.
TYPICAL, MIN_TYPICAL = 0.8, 0.4


class SourcedCell(NamedTuple):
    text: str
    capture_id: str
    url: str
    start: int
    end: int
    """Where it stands in the page's text. An attribute's value has the span of its element."""


def records_on(page: Page, kind: RecordKind) -> Iterator[PageRecord]:
    """A page is read by the extractors of its template, and by those made for it alone.

    One that fits none is tried with all.
    """
    cores = [*kind.cores, *kind.others]
    fit = best_fit(parts_of(page), cores)
    extractors = [
        each
        if fit is None or not each.pages.endswith("*")
        else replace(each, pages="*" if core == cores[fit] else "")
        for each, core in zip(kind.extractors, kind.cores, strict=True)
    ]
    typical = {field.name for field in kind.fields[1:] if field.filled >= TYPICAL and field.role != "address"}
    for record in read_records(extractors, page):
        needed = typical.intersection(extractors[record.extractor].fields)
        share = len(needed.intersection(record.values)) / len(needed) if needed else 1
        if record.values and share >= MIN_TYPICAL:
            yield record


def _cells_of(record: PageRecord) -> dict[str, SourcedCell]:
    values = {NAME: record.name} | record.values
    return {
        name: SourcedCell(v.text, record.capture_id, record.url, v.start, v.end) for name, v in values.items()
    }


class _Row(NamedTuple):
    extractor: int
    cells: dict[str, SourcedCell]


def merged(records: Iterable[PageRecord]) -> list[dict[str, SourcedCell]]:
    """A row for each thing. Where a list and a thing's own page differ, the page counts.

    Records are of one thing if they link to one page, or have one name and nothing speaks against it.
    """
    rows: list[_Row] = []
    by_link: dict[str, _Row] = {}
    by_name: dict[str, list[_Row]] = {}
    for found in sorted(records, key=lambda record: record.extractor):
        record = _Row(found.extractor, cells := _cells_of(found))
        link = address_key(cells[LINK].text) if LINK in cells else ""
        namesakes = by_name.setdefault(copy_key(cells[NAME].text), [])
        row = by_link.get(link)
        if row is None or (row.extractor == record.extractor and not _mostly_agree(row, record)):
            row = next((each for each in namesakes if _may_be_one(each, record, namesakes)), None)
        if row is None:
            rows.append(row := record)
            namesakes.append(row)
        for name, cell in cells.items():
            row.cells.setdefault(name, cell)
        if link:
            by_link.setdefault(link, row)
    return [row.cells for row in rows]


def _mostly_agree(row: _Row, record: _Row) -> bool:
    agreeing = [row.cells[name].text == cell.text for name, cell in record.cells.items() if name in row.cells]
    return row.cells[NAME].text == record.cells[NAME].text and 2 * sum(agreeing) > len(agreeing)


def _may_be_one(row: _Row, record: _Row, namesakes: Sequence[_Row]) -> bool:
    if row.extractor != record.extractor:
        return len(namesakes) == 1
    return all(
        row.cells.get(name, cell).text == cell.text
        for name, cell in record.cells.items()
        if not name.startswith("Group")
    )
