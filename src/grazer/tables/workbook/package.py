"""The parts of an XLSX file, for what calamine does not tell: formulas and number formats."""

import posixpath
import re
from collections.abc import Iterator
from io import BytesIO
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

Element: TypeAlias = etree._Element

# The built-in number formats that matter here, from ECMA-376, part 1, 18.8.30.
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"} | dict.fromkeys(("14", "15", "16", "17", "22"), "yyyy-mm-dd")
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_PARSER = etree.XMLParser(resolve_entities=False)


class Package:
    def __init__(self, content: bytes) -> None:
        self.zip = ZipFile(BytesIO(content))
        self.book_part = next(
            str(link.get("Target")).lstrip("/")
            for link in self.xml("_rels/.rels")
            if link.get("Type", "").endswith("/officeDocument")
        )
        folder, name = posixpath.split(self.book_part)
        self.links_part = posixpath.join(folder, "_rels", f"{name}.rels")
        self.book, self.links = self.xml(self.book_part), self.xml(self.links_part)

    def xml(self, part: str) -> Element:
        return etree.fromstring(self.zip.read(part), _PARSER)

    def sheet_part(self, name: str) -> str:
        sheet = next(each for each in self.book.iterfind("{*}sheets/*") if each.get("name") == name)
        link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
        return self._target(next(link for link in self.links if link.get("Id") == link_id))

    def number_formats(self) -> dict[str, str]:
        """The format of each cell style that has one, without its literal text, by the style's index."""
        link = next((link for link in self.links if link.get("Type", "").endswith("/styles")), None)
        if link is None:
            return {}
        styles = self.xml(self._target(link))
        custom = styles.iterfind("{*}numFmts/*")
        codes = _BUILT_IN_FORMATS | {each.get("numFmtId", ""): each.get("formatCode", "") for each in custom}
        used = (codes.get(style.get("numFmtId", "")) for style in styles.iterfind("{*}cellXfs/*"))
        return {str(index): _LITERALS.sub("", code) for index, code in enumerate(used) if code}

    def cells(self, part: str) -> Iterator[tuple[int, int, Element]]:
        """The row, column and element of each cell of a sheet, in constant memory."""
        index = -1
        with self.zip.open(part) as file:
            for _, row in etree.iterparse(file, tag="{*}row", resolve_entities=False):
                index = row_index(row, index)
                yield from ((index, column, cell) for column, cell in cells_of(row).items())
                row.clear()

    def _target(self, link: Element) -> str:
        target = posixpath.join(posixpath.dirname(self.book_part), link.get("Target", ""))
        return posixpath.normpath(target).lstrip("/")


def row_index(row: Element, previous: int) -> int:
    """Counted from 0. A row or cell that states no position follows the one before."""
    return int(row.get("r", previous + 2)) - 1


def cells_of(row: Element) -> dict[int, Element]:
    cells, column = {}, -1
    for cell in row.iterfind("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        column = _column_index(letters) if letters else column + 1
        cells[column] = cell
    return cells


def _column_index(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters))) - 1
