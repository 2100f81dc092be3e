"""Writes the user's table back with some cells filled, and the sources of those beside it."""

import csv
import logging
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from grazer.errors import UsageError
from grazer.tables.cells import Scalar, are_numbers, like, native
from grazer.tables.table import Changes, Table, by_column
from grazer.tables.writing import check_writable, replacing, write_csv
from grazer.text.inert import csv_cell
from grazer.values import parse

log = logging.getLogger(__name__)

SOURCES_SHEET = "Sources"
# What the sources that `fill` and `extract` write are known by.
_SOURCE_HEADERS = ((b"status", b"confidence", b"quote"), (b"row", b"entity", b"column", b"url", b"start"))
_WITH_MACROS = (".xlsm", ".xltm")
_WORKBOOKS = (".xlsx", ".xltx", *_WITH_MACROS)


def sources_file(out: Path) -> Path:
    """A workbook holds its sources itself."""
    return out if out.suffix.lower() in _WORKBOOKS else out.with_suffix(f".sources{out.suffix}")


def check_copy(source: Path | None, out: Path) -> None:
    """Refuse before any work is done. A table from memory has no `source`."""
    ending, beside = out.suffix.lower(), sources_file(out)
    if ending not in (".csv", ".tsv", *_WORKBOOKS):
        raise UsageError(f"{out} has no known ending.\nName a .csv, .tsv or .xlsx file with -o.")
    for written in (out, beside):
        check_writable(written, [source] if source else [])
    check_sources_file(out)
    has_macros = source is not None and source.suffix.lower() in _WITH_MACROS
    if ending in _WORKBOOKS and has_macros != (ending in _WITH_MACROS):
        raise UsageError(
            "A workbook with macros, and no other, ends in .xlsm.\nChange the ending given to -o."
        )


def check_sources_file(out: Path) -> None:
    """Refuse to overwrite a file of the user's that has the name of this table's sources."""
    if (beside := sources_file(out)) == out or not beside.is_file():
        return
    with beside.open("rb") as file:
        header = file.readline(1000)
    if header and not any(all(name in header for name in names) for names in _SOURCE_HEADERS):
        raise UsageError(
            f"{beside} is not a list of sources, and is never overwritten.\nMove it, or name another with -o."
        )


def write_copy(table: Table, out: Path, changes: Changes, sources: Iterable[Sequence[Scalar]]) -> None:
    ending = out.suffix.lower()
    with replacing(out) as draft:
        if ending in _WORKBOOKS:
            _write_workbook(table, draft, ending, changes, sources)
            return
        delimiter = "\t" if ending == ".tsv" else table.delimiter
        if delimiter == "\t" and ".csv" == ending != table.path.suffix.lower():
            delimiter = ","
        text = StringIO(newline="")
        text.write(table.declaration if delimiter == table.delimiter else "")
        rows = table.changed({place: _inert(new) for place, new in changes.items()})
        if table.format != "csv":  # What was text in a workbook would be a formula here.
            rows = ([f"'{cell}" if cell.startswith("=") else cell for cell in row] for row in rows)
        csv.writer(text, delimiter=delimiter, lineterminator=table.newline).writerows(rows)
        draft.write_bytes(_encoded(text.getvalue(), table, out))
        is_plain = table.encoding == "utf-8" and not table.has_bom
        with replacing(sources_file(out)) as beside:
            write_csv(beside, sources, delimiter, "utf-8" if is_plain else "utf-8-sig")


def _encoded(text: str, table: Table, out: Path) -> bytes:
    """In the table's own encoding, so that its given cells are the same bytes even if that was misjudged."""
    try:
        content = ("\ufeff" * table.has_bom + text).encode(table.encoding)
    except UnicodeEncodeError as error:
        log.warning(
            '%s is written in UTF-8, since %s lacks "%s". %s was taken to be in %s: if its accents and signs '
            "look wrong in the copy, name its encoding with --encoding.",
            *(out.name, table.encoding, error.object[error.start], table.path.name, table.encoding),
        )
        return text.encode("utf-8-sig")
    if not table.encoding.startswith("utf"):
        log.info("%s is written in %s, as %s was read.", out.name, table.encoding, table.path.name)
    return content


def _inert(text: str) -> str:
    """The minus of an amount such as -5 °C starts no formula."""
    escaped = csv_cell(text)
    if escaped == text or text[0] != "-":
        return escaped
    value = parse(text)
    return text if value.type in ("quantity", "money") and value.text == text else escaped


def _write_workbook(
    table: Table, out: Path, ending: str, changes: Changes, sources: Iterable[Sequence[Scalar]]
) -> None:
    from grazer.tables.workbook.copying import filled_package
    from grazer.tables.workbook.package import Package
    from grazer.tables.workbook.reading import is_xlsx, read_values

    content = table.original if isinstance(table.original, bytes) else None
    if content and is_xlsx(content):
        package = filled_package(table, content, changes)
    else:
        if content:
            log.warning("Only the values of %s are copied. Save it as XLSX to keep the rest.", table.place())
        values = read_values(content, table) if content else _values(table)
        package = Package.blank()
        package.add_sheet("Table", _filled_values(table, values, changes))
    package.add_sheet(SOURCES_SHEET, sources)
    package.save(out, ending)


def _values(table: Table) -> list[list[Scalar]]:
    """A column of text is numeric if no cell would look different for it, as 01234 would."""
    columns = zip(*(cells for _, cells in table.records()), strict=True)
    numeric = {at for at, cells in enumerate(columns) if are_numbers(cells)}
    return [
        [native(cell) if at in numeric and index >= table.body.start else cell for at, cell in enumerate(row)]
        for index, row in enumerate(table.rows)
    ]


def _filled_values(table: Table, values: list[list[Scalar]], changes: Changes) -> Iterator[list[Any]]:
    placed: dict[tuple[int, int], object] = dict(changes)
    for at, texts in by_column(table, changes).items():
        column = (values[row][at] for row in table.body if at < len(values[row]))
        placed.update(zip(((row, at) for row in texts), like(column, list(texts.values())), strict=True))
    for index, row in enumerate(table.changed(changes)):
        old = values[index] if index < len(values) else []
        yield [placed.get((index, at), old[at] if at < len(old) else None) for at in range(len(row))]
