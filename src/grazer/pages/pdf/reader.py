"""The reader's process: a PDF comes in on stdin, and its `Content` goes out on stdout."""

import faulthandler
import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import attrgetter, itemgetter

import pypdfium2
import pypdfium2.raw as pdfium
from msgspec import msgpack

from grazer.pages.pdf.lines import SOFT_HYPHEN, Spelling, led_to, text_of, word_count
from grazer.pages.pdf.paragraphs import Paragraph, paragraphs_of
from grazer.pages.pdf.records import Content, Sheet
from grazer.pages.pdf.running_heads import without_running_heads
from grazer.pages.pdf.sheets import read_sheet
from grazer.records import Block, Link, Mark

# Longer than nearly every book and manual.
MAX_PAGES = 3000
# A heading is short, and this much larger than the body.
MIN_HEADING_SCALE = 1.15
MAX_HEADING_WORDS = 25

_URL = re.compile(r"https?://[^\s<>\"]*[\w/=]")
# What programs put in place of a title that the author never gave.
_NO_TITLE = re.compile(r"untitled|unbenannt|.*\.(docx?|odt|pdf|dvi|tex|indd|rtf|pptx?)|", re.IGNORECASE)


def read_content(body: bytes) -> Content:
    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            if len(document) > MAX_PAGES:
                return Content(problem=f"too many pages: over {MAX_PAGES:,}")
            sheets = list(_sheets(document))
            title = " ".join(document.get_metadata_value("Title").split())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            return Content(problem="encrypted: it needs a password")
        return Content(problem=f"damaged PDF: {error}")
    text, blocks = _lay_out(without_running_heads(sheets))
    if not text:
        return Content(problem="no text layer: a scan, which needs OCR first")
    if _NO_TITLE.fullmatch(title):
        title = text.partition("\n")[0] if blocks[0].marks & Mark.HEADING else ""
    return Content(title, text, blocks, list(_links(sheets, text, blocks)))


def _sheets(document: pypdfium2.PdfDocument) -> Iterator[Sheet]:
    for index in range(len(document)):
        with closing(document[index]) as page:
            yield read_sheet(page, index + 1)


def _lay_out(sheets: Sequence[Sheet]) -> tuple[str, list[Block]]:
    """A line for each paragraph or table row, and a block for each cell and for each page that it touches."""
    pieces = [piece for sheet in sheets for row in sheet.rows for piece in row]
    if not pieces:
        return "", []
    sizes = Counter[float]()
    for piece in pieces:
        sizes[piece.size] += len(piece.text)
    body_size = sizes.most_common(1)[0][0]
    # In a typewritten document, monospaced type does not mean code.
    has_code = sum(len(piece.text) for piece in pieces if piece.monospaced) < sizes.total() / 2
    spelling = Spelling(text_of(row) for sheet in sheets for row in sheet.rows)

    parts, blocks, length = [], [], 0
    for line, paragraph in enumerate(paragraphs_of(sheets, has_code)):
        marks = (
            Mark.FURNITURE if _is_contents(paragraph, len(sheets)) else _marks(paragraph, body_size, has_code)
        )
        for page, text in _runs(paragraph, spelling):
            if text.strip():
                blocks.append(Block(length, length + len(text.rstrip()), -1, line, marks, page))
                parts.append(text)
                length += len(text)
        if parts and not parts[-1].endswith("\n"):
            length -= len(parts[-1])
            parts[-1] = parts[-1].rstrip() + "\n"
            length += len(parts[-1])
    return "".join(parts).rstrip(), blocks


def _is_contents(paragraph: Paragraph, pages: int) -> bool:
    """Whether it is an entry of a table of contents: dots that lead to one of the document's pages."""
    return 0 < led_to(paragraph[-1].text) <= pages


def _marks(paragraph: Paragraph, body_size: float, has_code: bool) -> int:
    if has_code and all(cell.monospaced for line in paragraph for cell in line.cells):
        return Mark.CODE
    is_short = sum(word_count(line.text) for line in paragraph) <= MAX_HEADING_WORDS
    return Mark.HEADING if is_short and paragraph[0].main.size >= MIN_HEADING_SCALE * body_size else 0


def _runs(paragraph: Paragraph, spelling: Spelling) -> Iterator[tuple[int, str]]:
    """The page and text of each block, with the space that follows it."""
    starts = [cell.left - cell.size for cell in paragraph[0].cells]
    cells: list[list[tuple[int, str]]] = [[] for _ in starts]
    for line in paragraph:
        for cell in line.cells:
            cells[max(0, bisect_right(starts, cell.left) - 1)].append((line.page, cell.text))
    for lines in filter(None, cells):
        following = [text for _, text in lines[1:]]
        mended = [
            (page, spelling.mend(text, after)) for (page, text), after in zip(lines, following, strict=False)
        ]
        mended.append((lines[-1][0], f"{lines[-1][1]} "))
        for page, group in groupby(mended, itemgetter(0)):
            yield page, "".join(text for _, text in group).replace(SOFT_HYPHEN, "")


def _links(sheets: Sequence[Sheet], text: str, blocks: Sequence[Block]) -> Iterator[Link]:
    """The links that can be clicked, then the addresses that are only printed."""
    extents = {}
    for page, group in groupby(sorted(blocks, key=attrgetter("pdf_page")), attrgetter("pdf_page")):
        on_page = list(group)
        extents[page] = on_page[0].start, on_page[-1].end
    for sheet in sheets:
        first, last = extents.get(sheet.number, (0, 0))
        for address, anchor in dict.fromkeys(sheet.links):
            start = text.find(anchor, first, last)
            yield Link(address, start, start + len(anchor)) if start >= 0 else Link(address, first, first)
    clickable = {address for sheet in sheets for address, _ in sheet.links}
    yield from (Link(url[0], *url.span()) for url in _URL.finditer(text) if url[0] not in clickable)


if __name__ == "__main__":
    # Ends a hung reader whose parent was killed, and can no longer do so.
    faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)
    sys.stdout.buffer.write(msgpack.encode(read_content(sys.stdin.buffer.read())))
