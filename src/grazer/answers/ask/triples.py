"""Matches a question against the triples that `relate` found: two terms and the path between them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from grazer.answers.ask.mentions import Mention, asked_terms
from grazer.answers.ask.question import Question
from grazer.relations.graph import graph_of
from grazer.relations.notation import end_edges, inner_words
from grazer.relations.sentences import Sentence
from grazer.text.language import stopwords
from grazer.text.normal import fold, normal, tokens

# The chance that one parsed sentence gives a wrong triple: a guess, not a measurement.
SLIP = 0.3


@dataclass(frozen=True, slots=True)
class Triple:
    """Seen from the term that the question names."""

    known: str
    path: str
    other: str
    asserted: int
    capture_id: str
    start: int

    @property
    def confidence(self) -> float:
        return 1 - SLIP**self.asserted


def is_worded_as(
    question: Question, mention: Mention, triple: Triple, lemmas: Mapping[str, Set[str]]
) -> bool:
    """Whether the path has just the words that the question has beside the name, and ends as it should."""
    stops = stopwords(question.language)
    words = {word for each in inner_words(triple.path) for word in tokens(each)}
    markers = {word for edge in triple.path.split()[1::2] for word in tokens(edge)[1:]}
    asked = [{term.word, *lemmas.get(term.word, ())} for term in asked_terms(question, mention)]
    if not words - stops or not all(any(word in each for each in asked) for word in words):
        return False
    if not all(each & (words | markers) for each in asked):
        return False
    if question.expects != "anything" and not triple.other[0].isupper():
        return False
    label, _, marker = end_edges(triple.path)[1].strip("<>").partition("_")
    if question.expects == "place":
        return label == "prep" and marker in ("in", "at", "on", "near", "bei", "auf", "an")
    return label != "prep" or fold(marker) in {term.word for term in question.terms}


def edges_at(name: str, question: Sequence[Sentence]) -> set[str]:
    """The edges by which the parsed question holds the name. They tell who did it from to whom."""
    found = set()
    for sentence in question:
        own = {
            token for token, word in enumerate(sentence.words) if {*tokens(word)} & {*normal(name).split()}
        }
        for head, label, token in graph_of(sentence).edges:
            if (head in own) != (token in own):
                found.add(f"<{label}" if token in own else f"{label}>")
    return found
