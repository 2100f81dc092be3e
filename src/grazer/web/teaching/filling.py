"""Gives a worksheet its rows and cells, by the jobs behind `fill` and `extract`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from grazer.crawl.starts import start_url
from grazer.errors import UsageError
from grazer.extract.notation import dumps
from grazer.fill.plan import MIN_CONFIDENCE, Wishes, wishes_for
from grazer.jobs import extract as extracting
from grazer.jobs.crawl import Crawled, Supervision
from grazer.jobs.crawl.for_table import fetch_pages
from grazer.jobs.editions import note_extracted
from grazer.jobs.fill import fill, preview
from grazer.jobs.seeds import GivenTable, given_table
from grazer.options import FetchOptions
from grazer.store.captures import documents_by_site
from grazer.store.folder import reading
from grazer.store.tables import pin
from grazer.store.worksheets import Edit, WorkedCell, WorkedTable, Worksheet
from grazer.web.teaching.edits import edited, orders, taught_columns
from grazer.web.teaching.lessons import TaughtTable, pinned_by, still_good, taught_rows, taught_upload
from grazer.web.teaching.results import from_extracted, from_filled, with_pages


def check_start(path: Path, worksheet: Worksheet) -> None:
    """Raise for an address or a file that its job would fail on."""
    for url in worksheet.options.urls:
        if not start_url(url):
            raise UsageError(f"“{url}” is not a web address.\nCopy it from your browser's address bar.")
    if worksheet.file:
        taught = taught_upload(path, worksheet)
        given = _given(worksheet, taught)
        wishes_for(given.table, given.layout, _wishes(worksheet, taught))
    with reading(path) as folder:
        if not (worksheet.options.urls or worksheet.options.from_links or documents_by_site(folder)):
            raise UsageError(
                "There are no pages to fill it from yet.\n"
                "Give the address of a site, or tick “Fetch the addresses in the spreadsheet”."
            )


def fetch(
    path: Path, worksheet: Worksheet, crawling: FetchOptions, supervision: Supervision
) -> Crawled | None:
    """None if the worksheet is filled from the pages that are there."""
    options, settings = worksheet.options, crawling.copy()
    if options.max_pages:
        settings["max_pages"] = options.max_pages
    if options.contact:
        settings["contact"] = options.contact
    if not worksheet.file:
        return extracting.fetch_site(path, options.urls, supervision=supervision, refresh=True, **settings)
    if not (options.urls or options.from_links):
        return None
    taught = taught_upload(path, worksheet)
    given, wishes = _given(worksheet, taught), _wishes(worksheet, taught)
    return fetch_pages(
        path, given, wishes, options.urls, from_links=options.from_links, supervision=supervision, **settings
    )


def worked_table(path: Path, worksheet: Worksheet, *, learn: bool) -> WorkedTable:
    """With all of its edits. Without `learn`, nothing is written and no lock is taken."""
    if not worksheet.file:
        found = extracting.site_table(path, worksheet.options.urls, kind=worksheet.options.kind)
        if learn:
            note_extracted(path, found)
        return relearned(path, worksheet, with_pages(path, from_extracted(found)), worksheet.edits)
    taught = taught_upload(path, worksheet)
    wishes, pinned = _wishes(worksheet, taught), pinned_by(worksheet.edits, taught.columns)
    if learn:
        with reading(path) as folder:
            pin(
                folder,
                {worksheet.name: dumps([structs.replace(each, table=worksheet.name) for each in pinned])},
            )
        filled = fill(
            path,
            taught.table,
            table_name=worksheet.name,
            entity_columns=taught.entity_columns,
            matches=wishes.matches,
            min_confidence=wishes.min_confidence,
            new_columns=wishes.new_columns,
            new_entities=wishes.new_entities,
            unlike=wishes.unlike,
        )
    else:
        filled = preview(path, _given(worksheet, taught), wishes, pinned)
    return with_pages(path, from_filled(filled, taught, worksheet.edits))


def relearned(path: Path, worksheet: Worksheet, table: WorkedTable, new: Sequence[Edit]) -> WorkedTable:
    """The table after these edits, which are the worksheet's last. Nothing is written."""
    if worksheet.file:
        taught = taught_upload(path, worksheet)
        pinned = pinned_by(worksheet.edits, taught.columns)
        pinned += still_good(
            table.extractors, taught.columns, {*orders(worksheet.edits), *(e.column for e in new)}
        )
        filled = preview(path, _given(worksheet, taught), _wishes(worksheet, taught), pinned)
        return with_pages(path, from_filled(filled, taught, worksheet.edits))
    table = edited(table, new)
    for key in taught_columns(new, table):
        table = _with_column(path, worksheet, table, key)
    return table


def _with_column(path: Path, worksheet: Worksheet, table: WorkedTable, key: str) -> WorkedTable:
    """Fill one column of a table that the site gave. Rows are known by their names, or else their links."""
    for taught in taught_rows(table, key):
        filled = preview(
            path, _given(worksheet, taught), Wishes({}), pinned_by(worksheet.edits, taught.columns)
        )
        learned = from_filled(filled, taught, worksheet.edits)
        cells = {row.key: row.cells[key] for row in learned.rows}
        if any(cell.status == "filled" for cell in cells.values()):
            break
    else:
        # A value that teaches nothing, such as a mended misprint, changes only its own cell.
        if key not in orders(worksheet.edits) and any(each.key == key and each.by for each in table.columns):
            return table
    column = next(replace(each, at=None) for each in learned.columns if each.key == key)
    return replace(
        table,
        columns=[column if each.key == key else each for each in table.columns],
        rows=[replace(row, cells=row.cells | {key: cells.get(row.key, WorkedCell())}) for row in table.rows],
        telling=learned.telling,
    )


def _given(worksheet: Worksheet, taught: TaughtTable) -> GivenTable:
    return given_table(taught.table, worksheet.name, entity_columns=taught.entity_columns)


def _wishes(worksheet: Worksheet, taught: TaughtTable) -> Wishes:
    options, ordered = worksheet.options, orders(worksheet.edits)
    matches = {
        column.header: order.value or None
        for column in taught.columns.values()
        if (order := ordered.get(column.key)) and order.action != "pin"
    }
    return Wishes(
        matches,
        MIN_CONFIDENCE if options.min_confidence is None else options.min_confidence,
        options.new_columns,
        options.new_entities,
        [edit.row for edit in worksheet.edits if edit.action == "drop row"],
    )
