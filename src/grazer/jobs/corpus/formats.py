"""How a corpus is written: a document, or a document's parsed sentences, as text."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grazer.jobs.corpus.cleaning import Document
from grazer.text.inert import printable

if TYPE_CHECKING:
    from grazer.relations.sentences import Sentence


def as_json(document: Document, score: float) -> str:
    """`id` and `text` are the fields that datatrove and `datasets` expect."""
    record = {
        "id": document.capture_id,
        "url": document.url,
        "title": document.title,
        "fetched": document.fetched,
        "language": document.language,
        "score": score,
        "text": document.text,
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def as_text(document: Document, score: float) -> str:
    return f"{_source(document.url, score)}{document.text}\n\n"


def as_lines(url: str, sentences: Sequence["Sentence"]) -> str:
    return "".join(f"{_field(sentence.text)}\t{_field(url)}\n" for sentence in sentences)


def as_conllu(capture_id: str, url: str, score: float, sentences: Sequence["Sentence"]) -> str:
    """A sentence's id ends in its offset in the page's text."""
    parts = [f"# newdoc id = {capture_id}\n", _source(url, score)]
    for sentence in sentences:
        parts.append(f"# sent_id = {capture_id}-{sentence.start}\n# text = {_field(sentence.text)}\n")
        parts += (*_tokens(sentence), "\n")
    return "".join(parts)


def _tokens(sentence: "Sentence") -> Iterator[str]:
    following = [*sentence.starts[1:], None]
    for place, word in enumerate(sentence.words):
        is_root = sentence.heads[place] == place
        fields = (
            str(place + 1),
            word,
            sentence.lemmas[place],
            sentence.pos[place],
            sentence.tags[place],
            sentence.morphs[place],
            "0" if is_root else str(sentence.heads[place] + 1),
            "root" if is_root else sentence.labels[place],
            "",
            "SpaceAfter=No" if following[place] == sentence.ends[place] else "",
        )
        yield "\t".join(_field(field) or "_" for field in fields) + "\n"


def _source(url: str, score: float) -> str:
    return f"# url = {_field(url)}\n# score = {score}\n"


def _field(text: str) -> str:
    """Without the tabs and line breaks that would end it."""
    return " ".join(printable(text).split())
