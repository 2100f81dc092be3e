"""From the archive's pages to the documents of a corpus, with a reason for each that is left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from grazer.jobs.corpus.seen import Seen
from grazer.jobs.documents import map_pages
from grazer.pages.main_text import paragraphs
from grazer.records import Page
from grazer.store.folder import Folder
from grazer.text.inert import printable
from grazer.text.language import language_of
from grazer.text.minhash import sketch

# A shorter paragraph is too often taken for a neighbouring language to be dropped on its own evidence.
MIN_SURE_LENGTH = 100


class Paragraph(NamedTuple):
    start: int
    """In the page's text."""
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    capture_id: str
    url: str
    title: str
    fetched: str
    language: str
    paragraphs: Sequence[Paragraph]
    sketch: bytes

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.paragraphs)


def clean_documents(
    folder: Folder, language: str | None, duplicates: bool, skipped: Counter[str]
) -> Iterator[Document]:
    """Site by site, in the order of arrival. The others are counted in `skipped`."""
    with closing(Seen()) as seen:
        for batch in map_pages(folder, partial(_clean, language=language)):
            for cleaned in batch:
                outcome = cleaned if duplicates or isinstance(cleaned, str) else _unseen(cleaned, seen)
                if isinstance(outcome, str):
                    skipped[outcome] += 1
                else:
                    yield outcome


def _clean(page: Page, language: str | None) -> Document | str:
    kept = [Paragraph(start, printable(page.text[start:end])) for start, end in paragraphs(page)]
    if not kept:
        return page.problem.partition(":")[0] or "no running text"
    if language and not (kept := _in_language(kept, language)):
        return "another language"
    text = "\n".join(paragraph.text for paragraph in kept)
    title = printable(page.title)
    return Document(
        page.capture_id, page.url, title, page.fetched, language or language_of(text), kept, sketch(text)
    )


def _in_language(kept: Sequence[Paragraph], language: str) -> list[Paragraph]:
    """A half-translated page keeps its translated paragraphs, if they are most of it."""
    found = [language_of(paragraph.text) for paragraph in kept]
    lengths = Counter[str]()
    for each, paragraph in zip(found, kept, strict=True):
        lengths[each] += len(paragraph.text)
    if lengths[language] < max(lengths.values()):
        return []
    # English turns up in pages of every language, in headings, quotations and untranslated remains.
    foreign = {"en", *(each for each, p in zip(found, kept, strict=True) if len(p.text) >= MIN_SURE_LENGTH)}
    return [p for each, p in zip(found, kept, strict=True) if each == language or each not in foreign]


def _unseen(document: Document, seen: Seen) -> Document | str:
    if not seen.is_new_document(document.sketch):
        return "duplicate"
    new = [paragraph for paragraph in document.paragraphs if seen.is_new_paragraph(paragraph.text)]
    return replace(document, paragraphs=new) if new else "duplicate"
