"""A workbook's sheet as the text that its user sees."""

import logging
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from grazer.errors import GrazerError, UsageError
from grazer.tables.cells import Share, as_text, native, share, state_of
from grazer.tables.framing import Spans
from grazer.tables.table import MAX_CELLS, Row, Table, cell_name, too_large
from grazer.tables.workbook.older import Formats, ods_details, xls_formats
from grazer.tables.workbook.package import Package
from grazer.tables.workbook.sheets import Area
from grazer.tables.workbook.styles import Styles
from grazer.text.normal import fold

log = logging.getLogger(__name__)

# The largest table that the limits allow unpacks to less.
MAX_UNPACKED_BYTES = 2**30
MAX_RANGE_CELLS = 10_000
NAMED_CELLS = 5

_FORMULA_OR_ERROR = re.compile(rb"""[<:]f[ >/]|t=["']e["']""")
_DAMAGE = (
    CalamineError, BadZipFile, zlib.error, EOFError, XMLSyntaxError, LookupError, ValueError, StopIteration
)  # fmt: skip
_ZEROS = re.compile("00+")


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: list[Row]
    locked: frozenset[tuple[int, int]]
    spans: Spans


def read_sheet(path: Path, content: bytes, name: str | None) -> Sheet:
    """The sheet of this name, or else the first visible one that holds a table."""
    try:
        parts = ZipFile(BytesIO(content)).infolist() if content.startswith(b"PK") else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise too_large(path)
        is_ods = any(part.filename == "content.xml" for part in parts)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheet = _chosen(path, book, name, partial(book.get_sheet_by_name, load_merged_cells=not is_ods))
        if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
            raise too_large(path)
        rows = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        merged = [Area(*first, *last) for first, last in (not is_ods and sheet.merged_cell_ranges) or ()]
        formats: Formats = {}
        taken: set[tuple[int, int]] = set()
        if is_xlsx(content):
            formats, taken = _xlsx_details(path, Package(content), sheet.name, rows)
        elif not parts:
            formats = xls_formats(content, sheet.name)
        elif is_ods:
            formats, merged = ods_details(content, sheet.name, rows)
    except PasswordError:
        raise GrazerError(f"{path.name} is protected by a password.\nSave a copy without one.") from None
    except _DAMAGE as error:
        if "Cell limit" in str(error):
            raise too_large(path) from None
        raise GrazerError(
            f"{path.name} is damaged, or is no workbook: {error}\nOpen it and save it again as XLSX or CSV."
        ) from None
    for (row, column), code in formats.items():
        if not isinstance(number := native(_at(rows, row, column)), str):
            if "%" in code:
                rows[row][column] = as_text(Share(number))
            elif _ZEROS.fullmatch(code):
                rows[row][column] = rows[row][column].zfill(len(code))
    spans: dict[tuple[int, int], str] = {}
    for area in (_within(each, rows) for each in merged):
        text = _at(rows, area.top, area.left)
        taken.update(area.places())
        spans |= {(area.top, column): text for column in range(area.left + 1, area.right + 1)}
        # A cell merged downwards holds for each of its rows.
        for cells in rows[area.top + 1 : area.bottom + 1] if text else ():
            cells[area.left] = text
    locked = frozenset(place for place in taken if state_of(_at(rows, *place)) == "blank")
    return Sheet(sheet.name, rows, locked, spans)


def read_values(content: bytes, table: Table) -> list[list[Any]]:
    """The table's cells as numbers, days and texts. A code with leading zeros is text."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    sheet = book.get_sheet_by_name(table.sheet, load_merged_cells=False)
    return [
        [value if as_text(value) == text else share(text) for value, text in zip(values, texts, strict=True)]
        for values, texts in zip(sheet.to_python(skip_empty_area=False), table.rows, strict=True)
    ]


def is_xlsx(content: bytes) -> bool:
    """As opposed to XLS, XLSB and ODS, which are read too."""
    return content.startswith(b"PK") and "xl/workbook.xml" in ZipFile(BytesIO(content)).namelist()


def _chosen(
    path: Path, book: CalamineWorkbook, name: str | None, load: Callable[[str], CalamineSheet]
) -> CalamineSheet:
    if name is not None:
        if found := [each for each in book.sheet_names if fold(each).strip() == fold(name).strip()]:
            return load(found[0])
        raise UsageError(f'{path.name} has no sheet "{name}".\nIt has: {", ".join(book.sheet_names)}.')
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    sheet = load((visible or book.sheet_names)[0])
    # A single column is a cover note, unless no sheet has more.
    for other in visible[1:]:
        if sheet.height > 1 and sheet.width > 1:
            break
        candidate = load(other)
        if candidate.height > 1 and (candidate.width > 1 or sheet.height <= 1):
            sheet = candidate
    if len(visible) > 1:
        log.info('Reading the sheet "%s" of %s. Choose another with --sheet.', sheet.name, path.name)
    return sheet


def _at(rows: list[Row], row: int, column: int) -> str:
    return rows[row][column] if row < len(rows) and column < len(rows[row]) else ""


def _within(area: Area, rows: list[Row]) -> Area:
    """A range may run to the end of the sheet. Then only its part among the rows counts."""
    if (area.bottom - area.top + 1) * (area.right - area.left + 1) <= MAX_RANGE_CELLS:
        return area
    width = len(rows[0]) if rows else 0
    return area._replace(bottom=min(area.bottom, len(rows) - 1), right=min(area.right, width - 1))


def _xlsx_details(
    path: Path, package: Package, name: str, rows: list[Row]
) -> tuple[Formats, set[tuple[int, int]]]:
    """The formats of percentages and leading zeros, and the cells that formulas and errors take up."""
    styles = {
        style: code
        for style, code in Styles(package).formats.items()
        if "%" in code or _ZEROS.fullmatch(code)
    }
    part = package.sheet_part(name)
    taken: set[tuple[int, int]] = set()
    package.verify()
    formats: Formats = {}
    if not styles and not _FORMULA_OR_ERROR.search(package.zip.read(part)):
        return formats, taken
    unsaved = []
    for row, column, cell in package.cells(part):
        text, formula, kind = _at(rows, row, column), cell.find("{*}f"), cell.get("t", "n")
        # A picture or a linked record in a cell is stored as an error.
        if formula is not None or kind == "e":
            taken.add((row, column))
        if formula is not None and formula.get("t") in ("array", "dataTable") and formula.get("ref"):
            taken.update(_within(Area.named(formula.get("ref")), rows).places())
        if not text and formula is not None and kind not in ("str", "e"):
            unsaved.append(cell_name(row, column))
        elif kind == "n" and (code := styles.get(cell.get("s", ""))):
            formats[row, column] = code
    if unsaved:
        more = f" and {len(unsaved) - NAMED_CELLS} more" if len(unsaved) > NAMED_CELLS else ""
        log.warning(
            '%s, sheet "%s": the formulas in %s%s were saved without their results, and count as unknown. '
            "Open the workbook in a spreadsheet program and save it again.",
            *(path.name, name, ", ".join(unsaved[:NAMED_CELLS]), more),
        )
    return formats, taken
