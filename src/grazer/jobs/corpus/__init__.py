"""`export corpus`: the documents' main text, or their parses, for other tools."""

import gzip
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from grazer.errors import NotFoundError, UsageError
from grazer.jobs.corpus.cleaning import Document, clean_documents
from grazer.jobs.corpus.formats import as_conllu, as_json, as_lines, as_text
from grazer.store.folder import reading
from grazer.store.results import Stored, current
from grazer.store.visits import relevance_by_url
from grazer.tables.writing import replacing

FORMATS = ("jsonl", "text", "conllu", "sentences")
# The score of a document that no topic has judged. Not null, since `datasets` takes a column's type
# from its first rows, and not 0, since a threshold should not drop what the user added.
UNJUDGED = 1.0

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "text", ".conllu": "conllu", ".tsv": "sentences"}


@dataclass(frozen=True, slots=True)
class CorpusExport:
    path: Path
    documents: int
    skipped: dict[str, int]
    """The documents that were left out, by reason."""


def export_corpus(
    path: Path, out: Path, *, format: str | None = None, language: str | None = None, duplicates: bool = False
) -> CorpusExport:
    format = format or _SUFFIXES.get(Path(out.name.lower().removesuffix(".gz")).suffix)
    if format not in FORMATS:
        raise UsageError(
            f"Cannot tell how to write a corpus to {out.name}.\n"
            f"End the name in .jsonl, .txt or .conllu, or give --format: {', '.join(FORMATS)}."
        )
    skipped = Counter[str]()
    with reading(path) as folder:
        scores = {url: round(score, 4) for url, score in relevance_by_url(folder).items()}
        documents = clean_documents(folder, _code(language) if language else None, duplicates, skipped)
        if format in ("jsonl", "text"):
            write = as_json if format == "jsonl" else as_text
            texts: Iterable[str] = (
                write(document, scores.get(document.url, UNJUDGED)) for document in documents
            )
        elif parses := current(folder, "parses"):
            texts = _parsed(parses, documents, scores, format, skipped)
        else:
            raise NotFoundError(f"{path} holds no parsed sentences yet.\nRun `grazer relate` first.")
        count = _write(out, texts, skipped)
    return CorpusExport(out, count, dict(skipped.most_common()))


def _code(language: str) -> str:
    """The language of a tag such as de-AT."""
    code = language.lower().replace("_", "-").partition("-")[0]
    if not (code.isalpha() and len(code) in (2, 3)):
        raise UsageError(f"{language!r} is no language code.\nGive one such as en or de.")
    return code


def _parsed(
    parses: Iterable[Stored],
    documents: Iterable[Document],
    scores: Mapping[str, float],
    format: str,
    skipped: Counter[str],
) -> Iterator[str]:
    """The sentences that lie in the documents' paragraphs, so that every format holds the same corpus."""
    from grazer.relations.sentences import sentences_of

    # Each paragraph's start and then its end: an offset is inside if an odd number come up to it.
    edges = {
        document.capture_id: [edge for p in document.paragraphs for edge in (p.start, p.start + len(p.text))]
        for document in documents
    }
    rows = (
        ((capture_id, url), sentence)
        for table in map(Stored.read, parses)
        for capture_id, url, sentence in zip(
            table["capture_id"].to_pylist(), table["url"].to_pylist(), sentences_of(table), strict=True
        )
        if bisect_right(edges.get(capture_id, ()), sentence.start) % 2
    )
    unparsed = set(edges)
    for (capture_id, url), group in groupby(rows, itemgetter(0)):
        unparsed.discard(capture_id)
        sentences = [sentence for _, sentence in group]
        yield (
            as_conllu(capture_id, url, scores.get(url, UNJUDGED), sentences)
            if format == "conllu"
            else as_lines(url, sentences)
        )
    skipped += Counter({"not parsed": len(unparsed)})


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
                f"No document is left to export: {reasons}.\nAdd or crawl some, or check --language."
            )
    return count
