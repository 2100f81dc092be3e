"""A workbook's sheet as the text that its user sees."""

import logging
import re
from dataclasses import dataclass
from datetime import date, datetime, time
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from grazer.errors import GrazerError, UsageError
from grazer.tables.table import MAX_CELLS, Row, cell_name, too_large
from grazer.tables.workbook.package import Package
from grazer.text.normal import fold
from grazer.values.value import plain

log = logging.getLogger(__name__)

# The largest table that the limits allow unpacks to less.
MAX_UNPACKED_BYTES = 2**30
NAMED_CELLS = 5

_FORMULA = re.compile(rb"[<:]f[ >/]")
_ZEROS = re.compile("00+")


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: list[Row]
    formulas: frozenset[tuple[int, int]]
    """The cells that look empty and hold a formula."""


def read_sheet(path: Path, content: bytes, name: str | None) -> Sheet:
    """The sheet of this name, or else the first visible one that holds a table."""
    try:
        parts = ZipFile(BytesIO(content)).infolist() if content.startswith(b"PK") else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise too_large(path)
        sheet = _chosen(path, CalamineWorkbook.from_filelike(BytesIO(content)), name)
        if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
            raise too_large(path)
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        formulas = _look_closer(path, Package(content), sheet.name, rows) if is_xlsx(content) else frozenset()
    except PasswordError:
        raise GrazerError(f"{path.name} is protected by a password.\nSave a copy without one.") from None
    except (CalamineError, BadZipFile, XMLSyntaxError) as error:
        if "Cell limit" in str(error):
            raise too_large(path) from None
        raise GrazerError(
            f"{path.name} is damaged, or is no workbook: {error}\nOpen it and save it again as XLSX or CSV."
        ) from None
    # A cell merged downwards holds for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return Sheet(sheet.name, rows, formulas)


def is_xlsx(content: bytes) -> bool:
    """As opposed to XLS, XLSB and ODS, which are read too."""
    return content.startswith(b"PK") and "xl/workbook.xml" in ZipFile(BytesIO(content)).namelist()


def _chosen(path: Path, book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    if name is not None:
        if found := [each for each in book.sheet_names if fold(each).strip() == fold(name).strip()]:
            return book.get_sheet_by_name(found[0])
        raise UsageError(f'{path.name} has no sheet "{name}".\nIt has: {", ".join(book.sheet_names)}.')
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    sheet = book.get_sheet_by_name((visible or book.sheet_names)[0])
    # A single column is a cover note, unless no sheet has more.
    for other in visible[1:]:
        if sheet.height > 1 and sheet.width > 1:
            break
        candidate = book.get_sheet_by_name(other)
        if candidate.height > 1 and (candidate.width > 1 or sheet.height <= 1):
            sheet = candidate
    if len(visible) > 1:
        log.info('Reading the sheet "%s" of %s. Choose another with --sheet.', sheet.name, path.name)
    return sheet


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return plain(cell)
    return cell.isoformat() if isinstance(cell, date | datetime | time) else str(cell)


def _look_closer(path: Path, package: Package, name: str, rows: list[Row]) -> frozenset[tuple[int, int]]:
    """Show percentages and leading zeros as their formats do, and find the formulas that look empty."""
    formats = package.number_formats()
    formats = {style: code for style, code in formats.items() if "%" in code or _ZEROS.fullmatch(code)}
    part = package.sheet_part(name)
    if not formats and not _FORMULA.search(package.zip.read(part)):
        return frozenset()
    formulas, unsaved = set(), []
    for row, column, cell in package.cells(part):
        text = rows[row][column] if row < len(rows) and column < len(rows[row]) else ""
        if not text and cell.find("{*}f") is not None:
            formulas.add((row, column))
            if cell.get("t") not in ("str", "e"):
                unsaved.append(cell_name(row, column))
        elif text and (code := formats.get(cell.get("s", ""))) and cell.get("t", "n") == "n":
            rows[row][column] = f"{plain(float(text) * 100)}%" if "%" in code else text.zfill(len(code))
    if unsaved:
        more = f" and {len(unsaved) - NAMED_CELLS} more" if len(unsaved) > NAMED_CELLS else ""
        log.warning(
            '%s, sheet "%s": the formulas in %s%s were saved without their results, and count as unknown. '
            "Open the workbook in a spreadsheet program and save it again.",
            *(path.name, name, ", ".join(unsaved[:NAMED_CELLS]), more),
        )
    return frozenset(formulas)
