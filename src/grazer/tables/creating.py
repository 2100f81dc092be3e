"""Writes a table that no file of the user's lies behind, with the sources of its cells beside it."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from grazer.errors import UsageError
from grazer.tables.cells import Scalar, are_numbers, native
from grazer.tables.copying import SOURCES_SHEET, check_sources_file, sources_file
from grazer.tables.writing import replacing, write_csv, write_xlsx

SOURCE_HEADER = ("row", "entity", "column", "url", "start", "end")

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def check_new_table(out: Path) -> Path:
    """Refuse a name that no format goes by. Returns the file that will hold the sources."""
    if out.suffix.lower() not in (*_DELIMITERS, ".xlsx"):
        raise UsageError(f"{out.name} has no ending for a table.\nUse .csv, .tsv or .xlsx.")
    check_sources_file(out)
    return sources_file(out)


def write_new_table(
    out: Path, header: Sequence[str], rows: Sequence[Sequence[str]], sources: Iterable[Sequence[Scalar]]
) -> Path:
    """Returns the file that holds the sources, which for a workbook is `out` itself."""
    beside, sources = sources_file(out), chain([SOURCE_HEADER], sources)
    with replacing(out) as draft:
        if delimiter := _DELIMITERS.get(out.suffix.lower()):
            # Without a byte order mark, Excel takes UTF-8 for Windows text.
            encoding = (
                "utf-8" if all(cell.isascii() for row in (header, *rows) for cell in row) else "utf-8-sig"
            )
            write_csv(draft, [header, *rows], delimiter, encoding)
            with replacing(beside) as other:
                write_csv(other, sources, delimiter, encoding)
        else:
            numeric = [are_numbers(column) for column in zip(*rows, strict=True)]
            typed = (
                [native(c) if is_number else c for c, is_number in zip(row, numeric, strict=True)]
                for row in rows
            )
            write_xlsx(draft, {"Records": [header, *typed], SOURCES_SHEET: sources})
    return beside
