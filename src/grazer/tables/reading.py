"""Reads any spreadsheet into a Table. The bytes decide the format, not the file's name."""

import re
from collections.abc import Sequence
from pathlib import Path

from grazer.errors import GrazerError, NotFoundError, UsageError
from grazer.tables.delimited import read_delimited
from grazer.tables.framing import Frame, distinct_names, frame_of
from grazer.tables.json_lines import is_json, read_json_lines
from grazer.tables.table import MAX_BYTES, Row, Table, too_large
from grazer.text.decoding import decode

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMAT = re.compile(r"\s*(%PDF|PAR1|<!doctype|<html|<\?xml|\x1f)", re.IGNORECASE)


def read_table(path: Path, sheet: str | None = None) -> Table:
    """The table in a CSV, TSV, JSON Lines or workbook file; by default on the first sheet that has one."""
    path = Path(path)
    if not path.exists() or path.is_dir():
        raise NotFoundError(f"{path} is not a file.\nName a table: CSV, TSV, XLSX or JSON Lines.")
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(path)
    if content.startswith(_WORKBOOK_SIGNATURES):
        from grazer.tables.workbook.reading import read_sheet

        read = read_sheet(path, content, sheet)
        frame = _frame(path, read.rows)
        return Table(path, "workbook", read.rows, *frame, read.name, from_excel=True, formulas=read.formulas)
    if sheet is not None:
        raise UsageError(f"{path.name} is not a workbook, so it has no sheets.\nLeave out --sheet.")
    text = decode(content, "text/plain").lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text or _OTHER_FORMAT.match(text):
        raise GrazerError(
            f"{path.name} is not a table in plain text: it has null bytes, or another format.\n"
            "Save it as CSV in UTF-8, or as XLSX."
        )
    if is_json(text):
        rows = read_json_lines(path, text)
        return Table(path, "jsonl", rows, 0, distinct_names(rows[0]), range(1, len(rows)))
    delimiter, rows = read_delimited(path, text)
    return Table(
        path,
        "csv",
        rows,
        *_frame(path, rows),
        delimiter=delimiter,
        newline="\r\n" if "\r" in text else "\n",
        from_excel=not content.startswith(text.encode()),
    )


def read_rows(path: Path, sheet: str | None = None) -> list[Row]:
    """The trimmed cells of each row that holds anything, for files that have no header."""
    rows = ([cell.strip() for cell in row] for row in read_table(path, sheet).rows)
    return [row for row in rows if any(row)]


def _frame(path: Path, rows: Sequence[Row]) -> Frame:
    frame = frame_of(rows)
    if frame is None:
        raise GrazerError(f"{path.name} is empty.\nA table needs a header, then a row for each entity.")
    return frame
