"""A copy of a workbook with some cells filled and a sheet added.

Only those cells change in the XML. Loading and saving the workbook with a library would drop what the
library does not model, such as shapes, slicers and the stored results of formulas.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from datetime import date
from itertools import count
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from grazer.tables.table import Table, cell_name
from grazer.tables.workbook.package import Element, Package, cells_of, row_index
from grazer.tables.writing import Scalar, native, sheet_text

_WORKSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_TYPES_PART = "[Content_Types].xml"
# The elements that calcPr must follow.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Excel counts a 29 February 1900, and shows no earlier day at all.
_FIRST_DAY, _EPOCH, _MAC_EPOCH = date(1900, 3, 1), date(1899, 12, 30), date(1904, 1, 1)


def copy_workbook(
    table: Table,
    out: BinaryIO,
    changes: Mapping[tuple[int, int], str],
    added_name: str,
    added_rows: Iterable[Sequence[Scalar]],
) -> None:
    """`changes` has the new text by row and column. It takes the format of its column's given cells."""
    package = Package(table.path.read_bytes())
    part = package.sheet_part(table.sheet)
    sheet, types = package.xml(part), package.xml(_TYPES_PART)
    _Filler(package, sheet, table).fill(changes)
    added_part = _register_sheet(package, types, part, added_name)
    _recalculate_on_load(package.book)
    parts = {
        part: sheet,
        added_part: _new_sheet(sheet, added_rows),
        package.book_part: package.book,
        package.links_part: package.links,
        _TYPES_PART: types,
    }
    with ZipFile(out, "w", ZIP_DEFLATED) as copy:
        for name in dict.fromkeys([*package.zip.namelist(), added_part]):
            if name in parts:
                copy.writestr(name, etree.tostring(parts[name], encoding="UTF-8", standalone=True))
            else:
                copy.writestr(name, package.zip.read(name))


class _Filler:
    def __init__(self, package: Package, sheet: Element, table: Table) -> None:
        self._sheet = sheet
        self._data = next(sheet.iterfind("{*}sheetData"))
        self._formats = package.number_formats()
        self._header_row = table.header_row
        is_mac = any(each.get("date1904") in ("1", "true") for each in package.book.iterfind("{*}workbookPr"))
        self._epoch = _MAC_EPOCH if is_mac else _EPOCH
        self._rows: dict[int, Element] = {}
        index = -1
        for row in self._data:
            index = row_index(row, index)
            row.set("r", str(index + 1))
            self._rows[index] = row
        # The first given cell of each column is the model for those that are filled.
        self._models: dict[int, Element] = {}
        for index, cells in table.records():
            columns = [at for at, cell in enumerate(cells) if cell and at not in self._models]
            elements = cells_of(self._rows[index]) if columns and index in self._rows else {}
            self._models.update({at: elements[at] for at in columns if at in elements})

    def fill(self, changes: Mapping[tuple[int, int], str]) -> None:
        by_row: dict[int, dict[int, str]] = defaultdict(dict)
        for (index, column), text in changes.items():
            by_row[index][column] = text
        for index, texts in by_row.items():
            if index not in self._rows:
                self._rows[index] = _child(self._data, "row", r=str(index + 1))
            self._fill_row(index, self._rows[index], texts)
        self._data[:] = [self._rows[index] for index in sorted(self._rows)]
        for extent in self._sheet.iterfind("{*}dimension"):
            width = max(max(cells_of(row), default=0) for row in self._rows.values())
            extent.set("ref", f"A1:{cell_name(max(self._rows), width)}")

    def _fill_row(self, index: int, row: Element, texts: Mapping[int, str]) -> None:
        cells = cells_of(row)
        heading = next((cell for cell in cells.values() if len(cell)), None)
        for column, text in texts.items():
            model = heading if index == self._header_row else self._models.get(column)
            if column not in cells:
                cells[column] = _child(row, "c")
            self._fill_cell(cells[column], text, model)
        for column, cell in cells.items():
            cell.set("r", cell_name(index, column))
        row.attrib.pop("spans", "")
        row[:] = [cells[column] for column in sorted(cells)]

    def _fill_cell(self, cell: Element, text: str, model: Element | None) -> None:
        if model is not None and (style := model.get("s")):
            own = cell.get("s")
            if own is None or self._formats.get(own) != self._formats.get(style):
                cell.set("s", style)
        code = self._formats.get(cell.get("s", ""), "").lower()
        value: Scalar = text
        if "y" in code or "d" in code:
            if _WHOLE_DATE.fullmatch(text) and (day := date.fromisoformat(text)) >= max(
                _FIRST_DAY, self._epoch
            ):
                value = (day - self._epoch).days
        elif "%" in code:
            value = text if isinstance(number := native(text.removesuffix("%")), str) else number / 100
        elif model is None or model.get("t", "n") == "n":
            value = native(text)
        _store(cell, value)


def _store(cell: Element, value: Scalar) -> None:
    cell[:] = []
    if isinstance(value, str):
        cell.set("t", "inlineStr")
        _child(_child(cell, "is"), "t").text = sheet_text(value)
    elif value is not None:
        cell.set("t", "n")
        _child(cell, "v").text = f"{value:.15g}"


def _child(parent: Element, name: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name).text, attributes)


def _new_sheet(like: Element, rows: Iterable[Sequence[Scalar]]) -> Element:
    sheet = etree.Element(like.tag, nsmap={None: etree.QName(like).namespace or ""})
    data = _child(sheet, "sheetData")
    for index, values in enumerate(rows):
        row = _child(data, "row", r=str(index + 1))
        for column, value in enumerate(values):
            if value not in (None, ""):
                _store(_child(row, "c", r=cell_name(index, column)), value)
    return sheet


def _register_sheet(package: Package, types: Element, beside: str, name: str) -> str:
    """Enter a new sheet in the workbook's lists, under a name that is free, and return its part."""
    sheets = next(package.book.iterfind("{*}sheets"))
    taken = {sheet.get("name", "").lower() for sheet in sheets}
    name = next(each for n in count(1) if (each := f"{name} {n}" if n > 1 else name).lower() not in taken)
    number = max(int(sheet.get("sheetId", 0)) for sheet in sheets) + 1
    part, link_id = f"{beside.rpartition('/')[0]}/grazer{number}.xml", f"grazer{number}"
    entry = deepcopy(sheets[0])
    link_key = next(key for key in map(str, entry.keys()) if key.endswith("}id"))
    entry.attrib.clear()
    entry.attrib.update({"name": name, "sheetId": str(number), link_key: link_id})
    sheets.append(entry)
    link_type = f"{etree.QName(link_key).namespace}/worksheet"
    _child(package.links, "Relationship", Id=link_id, Type=link_type, Target=f"/{part}")
    _child(types, "Override", PartName=f"/{part}", ContentType=_WORKSHEET_TYPE)
    return part


def _recalculate_on_load(book: Element) -> None:
    """Formulas that refer to a filled cell have a stored result that is out of date."""
    settings = book.find("{*}calcPr")
    if settings is None:
        settings = _child(book, "calcPr")
        [each for each in book if etree.QName(each).localname in _BEFORE_CALCULATION][-1].addnext(settings)
    settings.set("fullCalcOnLoad", "1")
