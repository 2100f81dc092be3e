"""One side of a pair, with its sentences joined into one run of words and one graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grazer.answers.words import stem
from grazer.relations.graph import Edge, graph_of
from grazer.relations.sentences import Sentence
from grazer.text.language import stopwords
from grazer.text.normal import fold

Mask = NDArray[np.bool_]

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})


@dataclass(frozen=True, slots=True)
class Reading:
    words: list[str]
    lemmas: list[str]
    stems: list[str]
    """Of the lemmas."""
    written: list[str]
    """The stems of the words as written, for where the parser took a wrong lemma."""
    pos: NDArray[np.str_]
    spoken: Mask
    """All but punctuation."""
    content: Mask
    doubtful: Mask
    negated: bool
    edges: list[Edge]


def reading_of(sentences: Sequence[Sentence], language: str) -> Reading:
    words: list[str] = []
    edges: list[Edge] = []
    doubtful: list[bool] = []
    negated = False
    for sentence in sentences:
        graph, offset = graph_of(sentence), len(words)
        words += sentence.words
        edges += [(head + offset, label, token + offset) for head, label, token in graph.edges]
        doubtful += [token in graph.doubtful for token in range(len(sentence.lemmas))]
        negated |= not graph.tree.grammar.negations.isdisjoint(map(str.lower, sentence.lemmas))
    lemmas = [lemma for sentence in sentences for lemma in sentence.lemmas]
    pos = [tag for sentence in sentences for tag in sentence.pos]
    spoken = np.array([any(map(str.isalnum, word)) for word in words], bool)
    stops = stopwords(language)
    content = spoken & np.array(
        [tag in _CONTENT or fold(lemma) not in stops for tag, lemma in zip(pos, lemmas, strict=True)], bool
    )
    return Reading(
        words=words,
        lemmas=lemmas,
        stems=[stem(fold(lemma), language) for lemma in lemmas],
        written=[stem(fold(word), language) for word in words],
        pos=np.array(pos),
        spoken=spoken,
        content=content if content.any() else spoken,
        doubtful=np.array(doubtful, bool),
        negated=negated,
        edges=edges,
    )
