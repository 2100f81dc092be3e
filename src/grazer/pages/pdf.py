"""PDF to `Page`."""

from dataclasses import replace

import pypdfium2

from grazer.pages.plain import read_plain
from grazer.records import Page


def read_pdf(blank: Page, body: bytes) -> Page:
    document = pypdfium2.PdfDocument(body)
    page = read_plain(blank, "\n\n".join(sheet.get_textpage().get_text_range() for sheet in document))
    return replace(page, problem="" if page.text else "no text layer")
