"""Writes the user's table back with some cells filled, and the sources of those beside it."""

import csv
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from grazer.errors import UsageError
from grazer.tables.table import Row, Table
from grazer.tables.writing import (
    Scalar,
    check_writable,
    native,
    replacing,
    within_a_sheet,
    write_csv,
    write_xlsx,
)
from grazer.text.inert import csv_cell
from grazer.values import parse

log = logging.getLogger(__name__)

SOURCES_SHEET = "Sources"
_WORKBOOKS = (".xlsx", ".xlsm")

Changes = Mapping[tuple[int, int], str]
"""The new text by row and column."""


def sources_file(out: Path) -> Path:
    """A workbook holds its sources itself."""
    return out if out.suffix.lower() in _WORKBOOKS else out.with_suffix(f".sources{out.suffix}")


def check_copy(source: Path, out: Path) -> None:
    """Refuse before any work is done."""
    if out.suffix.lower() not in (".csv", ".tsv", *_WORKBOOKS):
        raise UsageError(f"{out} has no known ending.\nName a .csv, .tsv or .xlsx file with -o.")
    for written in (out, sources_file(out)):
        check_writable(written)
        if written.exists() and source.exists() and written.samefile(source):
            raise UsageError(
                f"{written} is the table itself, which is never overwritten.\nName another with -o."
            )
    if out.suffix.lower() in _WORKBOOKS and (source.suffix.lower() == ".xlsm") != (
        out.suffix.lower() == ".xlsm"
    ):
        raise UsageError(
            "A workbook with macros, and no other, ends in .xlsm.\nChange the ending given to -o."
        )


def write_copy(table: Table, out: Path, changes: Changes, sources: Iterable[Sequence[Scalar]]) -> None:
    with replacing(out) as draft:
        if out.suffix.lower() in _WORKBOOKS:
            _write_workbook(table, draft, changes, within_a_sheet(sources))
            return
        delimiter = "\t" if out.suffix.lower() == ".tsv" else table.delimiter
        if delimiter == "\t" and ".csv" == out.suffix.lower() != table.path.suffix.lower():
            delimiter = ","
        # Excel reads a CSV file as UTF-8 only if it has a byte order mark.
        encoding = "utf-8-sig" if table.from_excel else "utf-8"
        with draft.open("w", encoding=encoding, newline="") as file:
            rows = _changed_rows(table, {place: _inert(text) for place, text in changes.items()})
            csv.writer(file, delimiter=delimiter, lineterminator=table.newline).writerows(rows)
        with replacing(sources_file(out)) as beside:
            write_csv(beside, sources, delimiter, encoding)


def _inert(text: str) -> str:
    """The minus of an amount such as -5 °C starts no formula."""
    escaped = csv_cell(text)
    if escaped == text or text[0] != "-":
        return escaped
    value = parse(text)
    return text if value.type in ("quantity", "money") and value.text == text else escaped


def _changed_rows(table: Table, changes: Changes) -> Iterator[Row]:
    """Every row of the file. Those that hold anything are as wide as the header."""
    changed = {row for row, _ in changes}
    width = max(len(table.header), max((column + 1 for _, column in changes), default=0))
    for index in range(max(max(changed, default=0) + 1, len(table.rows))):
        row = table.rows[index] if index < len(table.rows) else []
        if index in changed or (index >= table.header_row and row):
            row = [changes.get((index, at), cell) for at, cell in enumerate(row + [""] * (width - len(row)))]
        yield row


def _write_workbook(table: Table, out: Path, changes: Changes, sources: Iterable[Sequence[Scalar]]) -> None:
    from grazer.tables.workbook.copying import copy_workbook
    from grazer.tables.workbook.reading import is_xlsx

    if table.format == "workbook" and is_xlsx(table.path.read_bytes()):
        with out.open("wb") as file:
            copy_workbook(table, file, changes, SOURCES_SHEET, sources)
        return
    if table.format == "workbook":
        log.warning("Only the values of %s are copied. Save it as XLSX to keep the rest.", table.place())
    # A column with one cell that a spreadsheet would show differently as a number, such as 01234, is text.
    texts = {
        at for _, cells in table.records() for at, cell in enumerate(cells) if cell and not _is_number(cell)
    }
    rows = (
        [cell if at in texts or index <= table.header_row else native(cell) for at, cell in enumerate(row)]
        for index, row in enumerate(_changed_rows(table, changes))
    )
    write_xlsx(out, {"Table": rows, SOURCES_SHEET: sources})


def _is_number(cell: str) -> bool:
    """Excel writes more than eleven digits with an exponent."""
    number = native(cell)
    return not isinstance(number, str) and f"{number:.11g}" == cell
