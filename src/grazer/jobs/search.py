"""Keywords in context, from an index that each search first brings up to date with the archive."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grazer.errors import UsageError
from grazer.pages.main_text import paragraphs
from grazer.records import Mark, Page
from grazer.store.folder import Folder, reading
from grazer.store.search_index import Document, Entry, SearchIndex, open_index
from grazer.text.normal import fold, tokens

# From this many new documents on, indexing takes long enough to be announced.
MANY_DOCUMENTS = 1000

# With its accents, even where they are characters of their own.
_WORD = re.compile(r"(?:[^\W_]+[\u0300-\u036f]*)+")
_LINE = re.compile(r"\S.*")

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Hit:
    """One place where the words stand: `match` is the page's text from `start` to `end`."""

    left: str
    match: str
    right: str
    url: str
    capture_id: str
    start: int
    end: int


def search(path: Path, words: str, *, limit: int | None = 50, context: int = 40) -> list[Hit]:
    terms = [
        word + ("*" if part.endswith("*") and place == len(tokens(part)) else "")
        for part in words.split()
        for place, word in enumerate(tokens(part), 1)
    ]
    if not terms:
        raise UsageError('Give a word or phrase to search for, such as "crude oil" or "export*".')
    if context < 0 or (limit is not None and limit < 1):
        raise UsageError("The limit counts from 1, and the context from 0.")
    with reading(path) as folder, current_index(folder) as index:
        hits = (
            _hit(document, *span, context)
            for document in index.with_phrase(terms)
            for span in _spans(document.text, terms)
        )
        return list(islice(hits, limit))


@contextmanager
def current_index(folder: Folder) -> Iterator[SearchIndex]:
    """The index of all that the archive holds now. An interrupted update goes on where it stopped."""
    with open_index(folder) as index:
        if index.is_behind(folder):
            from grazer.jobs.documents import map_pages

            missing, seq = index.missing(folder)
            if len(missing) >= MANY_DOCUMENTS:
                _log.info(f"Indexing {len(missing):,} new documents first.")
            for entries in map_pages(folder, _entry, missing):
                index.add(entries)
            index.reach(seq)
        yield index


def _entry(page: Page) -> Entry:
    parts, done = list[str](), 0
    for block in page.blocks:
        if block.marks & (Mark.FURNITURE | Mark.DATA):
            parts += (page.text[done : block.start], " " * (block.end - block.start))
            done = block.end
    text = "".join(parts) + page.text[done:]
    return Entry.of(Document(page.capture_id, page.url, page.title, text, list(paragraphs(page))))


def _spans(text: str, terms: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where the terms stand in a row, within one paragraph or cell."""
    longest = max((term.rstrip("*") for term in terms), key=len)
    for line in _LINE.finditer(text):
        if longest not in fold(line[0]):
            continue
        found = [(word, match) for match in _WORD.finditer(text, *line.span()) for word in tokens(match[0])]
        for place in range(len(found) - len(terms) + 1):
            if all(_fits(found[place + offset][0], term) for offset, term in enumerate(terms)):
                yield found[place][1].start(), found[place + len(terms) - 1][1].end()


def _fits(word: str, term: str) -> bool:
    return word.startswith(term[:-1]) if term.endswith("*") else word == term


def _hit(document: Document, start: int, end: int, context: int) -> Hit:
    text = document.text
    left, right = (
        re.sub(r"\s+", " ", side)
        for side in (text[max(0, start - context) : start], text[end : end + context])
    )
    return Hit(left.lstrip(), text[start:end], right.rstrip(), document.url, document.capture_id, start, end)
