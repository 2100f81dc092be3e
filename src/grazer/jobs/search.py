"""Keywords in context, from an index that each search first brings up to date with the archive."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from grazer.corpus.concordance import Hit, hits_in, searchable_text, terms_of
from grazer.errors import UsageError
from grazer.records import Page
from grazer.store.departures import gone_pages
from grazer.store.folder import Folder, reading
from grazer.store.search_index import Document, IndexEntry, SearchIndex, open_index

__all__ = ["Hit", "current_index", "search"]


def search(path: Path, words: str, *, limit: int | None = 50, context: int = 40) -> list[Hit]:
    terms = terms_of(words)
    if context < 0 or (limit is not None and limit < 1):
        raise UsageError("The limit counts from 1, and the context from 0.")
    with reading(path) as folder, current_index(folder) as index:
        hits = (
            hit
            for document in index.with_phrase(terms)
            for hit in hits_in(document.text, terms, context, document.url, document.capture_id)
        )
        return list(islice(hits, limit))


@contextmanager
def current_index(folder: Folder) -> Iterator[SearchIndex]:
    """The index of all that the archive holds now. An interrupted update goes on where it stopped."""
    with open_index(folder) as index:
        if index.is_behind(folder):
            from grazer.jobs.documents import map_batches

            missing, seq = index.missing(folder)
            # A new page can show what in the others of its batch is template, so they are indexed again.
            for entries in map_batches(folder, _entries, missing):
                index.add(entries)
            index.reach(seq)
        index.forget(gone_pages(folder))
        yield index


def _entries(batch: Iterable[Page]) -> list[IndexEntry]:
    from grazer.pages.body import bodies

    pages = list(batch)
    return [
        IndexEntry.of(
            Document(p.capture_id, p.url, p.title, searchable_text(p, body.boilerplate), [*body.prose])
        )
        for p, body in zip(pages, bodies(pages), strict=True)
    ]
