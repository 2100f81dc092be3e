"""CSV and its relatives, with whichever delimiter they were saved."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path

from grazer.errors import GrazerError
from grazer.tables.table import Row, within_limits

# In order of preference: a comma is the likeliest to be part of a cell.
DELIMITERS = "\t;|,"
SAMPLE_LENGTH = 2**16
SAMPLE_ROWS = 200

# Excel reads this first line as the name of the delimiter.
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)


def read_delimited(path: Path, text: str) -> tuple[str, list[Row]]:
    """The delimiter and the rows."""
    if declared := _DECLARATION.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        sample = text[:SAMPLE_LENGTH]
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(sample, candidate))
        if not _fit(sample, delimiter):
            delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    return delimiter, within_limits(path, _rows(path, text, delimiter))


def _fit(sample: str, delimiter: str) -> int:
    """How many rows the delimiter splits as it does the first row that it splits.

    `csv.Sniffer` gives up on a title above the header, and takes a letter for the delimiter of one column.
    """
    widths = [len(row) for row in islice(csv.reader(StringIO(sample, ""), delimiter=delimiter), SAMPLE_ROWS)]
    widths = [width for width in widths if width]
    start = next((at for at, width in enumerate(widths) if width > 1), len(widths))
    return sum(width == max(widths) for width in widths[start:])


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(StringIO(text, ""), delimiter=delimiter)
    try:
        yield from reader
    except csv.Error as error:
        raise GrazerError(
            f"{path.name}, line {reader.line_num}: {error}.\nLook for a quotation mark that is never closed."
        ) from None
