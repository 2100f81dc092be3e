"""Sentences with two nominals marked as in SemEval: `<e1>rain</e1>` and `<e2>seawater</e2>`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grazer.errors import UsageError
from grazer.records import Span
from grazer.relations.graph import graph_of
from grazer.relations.paths import path_between
from grazer.relations.sentences import Sentence

MAX_SENTENCE_LENGTH = 5000

_MARK = re.compile(r"(</?e[12]>)", re.IGNORECASE)
_ORDERS = (["<e1>", "</e1>", "<e2>", "</e2>"], ["<e2>", "</e2>", "<e1>", "</e1>"])


@dataclass(frozen=True, slots=True)
class Marked:
    """A sentence without its marks, and the characters that they enclosed."""

    text: str
    e1: Span
    e2: Span


@dataclass(frozen=True, slots=True)
class Instance:
    """A parsed sentence and its nominals. Numbers are positions of tokens."""

    sentence: Sentence
    e1: range
    e2: range
    heads: tuple[int, int]
    between: range
    on_path: list[int]
    """The tokens between the heads in the parser's tree."""
    path: str
    """Collapsed, from e1 to e2."""


def unmark(sentence: object, where: str) -> Marked:
    """`where` names the sentence in an error."""
    parts = _MARK.split(sentence) if isinstance(sentence, str) else []
    marks = [mark.lower() for mark in parts[1::2]]
    if marks not in _ORDERS or not (parts[2].strip() and parts[6].strip()):
        raise UsageError(
            f"{where} does not mark two nominals: {str(sentence)[:200]!r}\n"
            "Mark each once, as in 'The <e1>rain</e1> comes from <e2>seawater</e2>.'"
        )
    text, places = parts[0], {}
    for mark, part in zip(marks, parts[2::2], strict=True):
        # A mark inside a word must still end a token.
        if text[-1:].isalnum() and part[:1].isalnum():
            text += " "
        places[mark] = len(text)
        text += part
    if len(text) > MAX_SENTENCE_LENGTH:
        raise UsageError(
            f"{where} has over {MAX_SENTENCE_LENGTH:,} characters.\nGive one sentence at a time."
        )
    return Marked(text, (places["<e1>"], places["</e1>"]), (places["<e2>"], places["</e2>"]))


def instance_of(marked: Marked, sentences: Sequence[Sentence]) -> Instance:
    sentence = _joined(marked.text, sentences)
    e1, e2 = _tokens(sentence, marked.e1), _tokens(sentence, marked.e2)
    # Of tokens equally near the root, the last is the head, as in a compound.
    x, y = (min(reversed(span), key=lambda token: len(ancestors(sentence, token))) for span in (e1, e2))
    above_x, above_y = [x, *ancestors(sentence, x)], [y, *ancestors(sentence, y)]
    top = [token for token in above_x if token in above_y][:1]
    on_path = sorted((set(above_x) ^ set(above_y) | set(top)) - {x, y})
    between = range(min(e1.stop, e2.stop), max(e1.start, e2.start))
    return Instance(sentence, e1, e2, (x, y), between, on_path, path_between(graph_of(sentence), x, y) or "")


def ancestors(sentence: Sentence, token: int) -> list[int]:
    found = []
    while (head := sentence.heads[token]) != token:
        found.append(token := head)
    return found


def _tokens(sentence: Sentence, span: Span) -> range:
    """Those that overlap the span, or else the one before it, since footnote marks are not parsed."""
    last = max(1, sum(start < span[1] for start in sentence.starts))
    return range(min(last - 1, sum(end <= span[0] for end in sentence.ends)), last)


def _joined(text: str, sentences: Sequence[Sentence]) -> Sentence:
    """Where the parser saw several sentences, the later roots hang on the first."""
    whole = Sentence(sentences[0].language, 0, text, [], [], [], [], [], [], [], [])
    root = next(token for token, head in enumerate(sentences[0].heads) if token == head)
    for part in sentences:
        offset = len(whole.heads)
        whole.starts.extend(part.start + start for start in part.starts)
        whole.ends.extend(part.start + end for end in part.ends)
        whole.heads.extend(root if token == head else offset + head for token, head in enumerate(part.heads))
        for name in ("lemmas", "pos", "tags", "morphs", "labels"):
            getattr(whole, name).extend(getattr(part, name))
    return whole
