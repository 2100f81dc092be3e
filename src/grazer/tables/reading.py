"""Reads any spreadsheet into a Table. The bytes decide the format, not the file's name."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from grazer.errors import GrazerError, NotFoundError, UsageError
from grazer.tables.delimited import read_delimited
from grazer.tables.json_lines import read_json_lines
from grazer.tables.table import MAX_BYTES, Row, Table, too_large
from grazer.text.decoding import decode

# The header is sought among the first rows that hold anything, and judged by those that follow.
TITLE_ROWS = 20
SAMPLE_ROWS = 200

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]')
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
        header = _header(path, read.rows)
        return Table(path, "workbook", read.rows, *header, read.name, from_excel=True, formulas=read.formulas)
    if sheet is not None:
        raise UsageError(f"{path.name} is not a workbook, so it has no sheets.\nLeave out --sheet.")
    text = decode(content, "text/plain").lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text or _OTHER_FORMAT.match(text):
        raise GrazerError(
            f"{path.name} is not a table, or is UTF-16 text without a byte order mark.\n"
            "Save it as CSV in UTF-8, or as XLSX."
        )
    if _JSON.match(text):
        rows = read_json_lines(path, text)
        return Table(path, "jsonl", rows, 0, _names(rows[0]))
    delimiter, rows = read_delimited(path, text)
    return Table(
        path,
        "csv",
        rows,
        *_header(path, rows),
        delimiter=delimiter,
        newline="\r\n" if "\r" in text else "\n",
        from_excel=not content.startswith(text.encode()),
    )


def read_rows(path: Path, sheet: str | None = None) -> list[Row]:
    """The trimmed cells of each row that holds anything, for files that have no header."""
    rows = ([cell.strip() for cell in row] for row in read_table(path, sheet).rows)
    return [row for row in rows if any(row)]


def _header(path: Path, rows: Sequence[Row]) -> tuple[int, list[str]]:
    """The header is the first row that names most of the columns in use; titles above it name few."""
    used = ((index, {at for at, cell in enumerate(row) if cell.strip()}) for index, row in enumerate(rows))
    sample = list(islice(((index, columns) for index, columns in used if columns), SAMPLE_ROWS))
    if not sample:
        raise GrazerError(f"{path.name} is empty.\nA table needs a header, then a row for each entity.")
    widest = max(len(columns) for _, columns in sample)
    for index, columns in sample[:TITLE_ROWS]:
        if 2 * len(columns) > widest and not rows[index][min(columns)].startswith("# "):
            break
    else:
        index = sample[0][0]
    return index, _names(rows[index])


def _names(header: Row) -> list[str]:
    seen = Counter[str]()
    names = []
    for cell in header:
        name = " ".join(cell.split())
        seen[name] += 1
        names.append(f"{name} #{seen[name]}" if name and seen[name] > 1 else name)
    return names
