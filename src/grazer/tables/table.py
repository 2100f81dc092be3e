"""A spreadsheet as text: all of its rows, and which of them is the header."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Literal

from grazer.errors import GrazerError, UsageError
from grazer.text.normal import fold, normal

# A table is held in memory. These allow twice the rows that Excel does, in about 2 GB at most.
MAX_BYTES = 256 * 2**20
MAX_ROWS = 2_000_000
MAX_CELLS = 12_000_000

Row = list[str]


@dataclass(frozen=True, slots=True)
class Table:
    path: Path
    format: Literal["csv", "jsonl", "workbook"]
    rows: list[Row]
    """Every row as it was saved, with titles, empty rows and the header. They may differ in length."""
    header_row: int
    header: list[str]
    """A name for each column, no two alike; empty for a column that has none."""
    body: range
    """The rows that may hold data."""
    sheet: str = ""
    delimiter: str = ","
    newline: str = "\r\n"
    from_excel: bool = False
    """Whether it is saved as Excel does: as a workbook, with a byte order mark, or not in UTF-8."""
    formulas: frozenset[tuple[int, int]] = frozenset()
    """The (row, column) of the cells that look empty and hold a formula."""

    def records(self) -> Iterator[tuple[int, Row]]:
        """The index and the trimmed cells, one to a column, of each row that holds data."""
        width, header = len(self.header), self.rows[self.header_row]
        for index in self.body:
            row = self.rows[index]
            cells = list(map(str.strip, row))
            if len(cells) != width:
                cells = (cells + [""] * width)[:width]
            if any(cells) and row != header:
                yield index, cells

    def column(self, name: str) -> int:
        """The column with this header, in any case."""
        for simple in (str.strip, fold, normal):
            for index, header in enumerate(self.header):
                if header and simple(header) == simple(name):
                    return index
        raise UsageError(f'{self.place()}: no column is headed "{name}".\nIt has: {self.listing()}.')

    def column_among(self, names: Sequence[str]) -> int | None:
        """The column whose header has the earliest of these normal forms."""
        headers = [normal(header) for header in self.header]
        return next((headers.index(name) for name in names if name in headers), None)

    def listing(self) -> str:
        return ", ".join(filter(None, self.header))

    def place(self, row: int | None = None) -> str:
        """For messages: the file, and the sheet and row where there are any."""
        parts = [self.path.name, self.sheet and f'sheet "{self.sheet}"', row is not None and f"row {row + 1}"]
        return ", ".join(part for part in parts if part)


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet calls it: (4, 1) is B5."""
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{row + 1}"


def within_limits(path: Path, rows: Iterable[Row]) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        cells += len(row)
        if cells > MAX_CELLS or len(kept) > MAX_ROWS:
            raise too_large(path)
    return kept


def too_large(path: Path) -> GrazerError:
    return GrazerError(
        f"{path.name} is too large: a table may have {MAX_BYTES // 2**20} MB, {MAX_ROWS:,} rows "
        f"and {MAX_CELLS:,} cells.\nSplit it into several files, or remove what it does not need."
    )
