"""`export corpus`: the documents' main text, or their parses, for other tools."""

import gzip
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grazer.corpus.cleaning import CleanDocument, clean
from grazer.corpus.duplicates import precedence, unseen_part
from grazer.corpus.formats import UNJUDGED, as_json, as_parsed, as_text, format_of
from grazer.errors import NotFoundError, UsageError
from grazer.jobs.documents import map_batches
from grazer.pages.body import bodies
from grazer.records import Page
from grazer.store.folder import reading
from grazer.store.results import Stored, current
from grazer.store.spool import Spool
from grazer.store.visits import relevance_by_url
from grazer.tables.writing import replacing
from grazer.text.language import language_code

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class CorpusExport:
    path: Path
    documents: int
    skipped: dict[str, int]
    """The documents that were left out, by reason."""


def export_corpus(
    path: Path,
    out: Path,
    *,
    format: str | None = None,
    language: str | None = None,
    duplicates: bool = False,
    min_score: float = 0.0,
) -> CorpusExport:
    format, skipped = format_of(out, format), Counter[str]()
    if not 0 <= min_score <= 1:
        raise UsageError("A topic score lies between 0 and 1.\nGive --min-score 0.5 for the topic's border.")
    read = partial(_documents, language=language_code(language) if language else None)
    with reading(path) as folder, closing(Spool(CleanDocument)) as spool:
        parses = current(folder, "parses")
        if format in ("conllu", "sentences") and not parses:
            raise NotFoundError(f"{path} holds no parsed sentences yet.\nRun `grazer relate` first.")
        scores = {url: round(score, 4) for url, score in relevance_by_url(folder).items()}
        for document in (each for batch in map_batches(folder, read) for each in batch):
            if isinstance(document, str):
                skipped[document] += 1
            elif scores.get(document.url, UNJUDGED) < min_score:
                skipped["off the topic"] += 1
            else:
                spool.add(document, precedence(document))
        if not duplicates:
            _drop_repeats(spool, skipped)
        count = _write(out, _texts(spool, parses, scores, format, skipped), skipped)
    return CorpusExport(out, count, dict(skipped.most_common()))


def _documents(batch: Iterable[Page], language: str | None) -> list[CleanDocument | str]:
    pages = list(batch)
    return [clean(page, body, language) for page, body in zip(pages, bodies(pages), strict=True)]


def _drop_repeats(spool: Spool[CleanDocument], skipped: Counter[str]) -> None:
    repeated = 0
    for id, document in spool.by_rank():
        part = unseen_part(document, spool.is_seen, spool.remember)
        spool.put(id, part)
        if part is None:
            skipped["duplicate"] += 1
        else:
            repeated += len(document.lines) - len(part.lines)
    if repeated:
        _log.info(f"Repeated paragraphs left out: {repeated:,}. To keep them, give --duplicates.")


def _texts(
    documents: Iterable[CleanDocument],
    parses: Sequence[Stored],
    scores: Mapping[str, float],
    format: str,
    skipped: Counter[str],
) -> Iterator[str]:
    if format in ("conllu", "sentences"):
        return as_parsed(documents, map(Stored.read, parses), scores, format, skipped)
    write = as_json if format == "jsonl" else as_text
    return (write(document, scores.get(document.url, UNJUDGED)) for document in documents)


def _write(out: Path, texts: Iterable[str], skipped: Counter[str]) -> int:
    """A failed or empty export leaves an older file as it was."""
    opener, count = gzip.open if out.suffix.lower() == ".gz" else open, 0
    with replacing(out) as draft, opener(draft, "wt", encoding="utf-8", newline="\n") as file:
        for text in texts:
            file.write(text)
            count += 1
        if not count:
            reasons = (
                ", ".join(f"{reason} ({n:,})" for reason, n in skipped.most_common()) or "there are none"
            )
            raise NotFoundError(
                f"No document is left to export: {reasons}.\nAdd or crawl some, or check the filters."
            )
    return count
