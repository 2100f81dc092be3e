"""The normal form that corroboration compares (§5.1): words without case, accents or punctuation."""

import re
from array import array
from collections import defaultdict
from functools import lru_cache

from grazer.extract.paper.records import Words
from grazer.records import Span
from grazer.text.normal import fold

# A number is one word. Words match in any order, and 1.5 must not match 5.1.
_WORD = re.compile(r"\d+(?:[.,]\d{3})+(?!\d)|\d+[.,]\d\d?(?![.,]?\d)|(?:[^\W_]+[\u0300-\u036f]*)+")
_THOUSANDS = re.compile(r"[.,](?=\d{3})")


def words_of(text: str) -> Words:
    return tuple(map(_normal, _WORD.findall(text)))


class Wording:
    """The words of a text, and where each stands."""

    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        self.words = tuple([_normal(match[0]) for match in found])
        self._starts = array("i", [match.start() for match in found])
        self._ends = array("i", [match.end() for match in found])
        places = defaultdict(list)
        for place, word in enumerate(self.words):
            places[word].append(place)
        self.places: dict[str, list[int]] = dict(places)

    def find(self, phrase: Words) -> list[int]:
        """Each place at which these words follow in this order."""
        words, size = self.words, len(phrase)
        return [place for place in self.places.get(phrase[0], ()) if words[place : place + size] == phrase]

    def holds(self, place: int, sorted_words: Words) -> bool:
        """Whether these words, in any order, start at this place."""
        return (
            0 <= place <= len(self.words) - len(sorted_words)
            and self.words[place] in sorted_words
            and tuple(sorted(self.words[place : place + len(sorted_words)])) == sorted_words
        )

    def span(self, place: int, size: int) -> Span:
        return self._starts[place], self._ends[place + size - 1]


@lru_cache(maxsize=200_000)
def _normal(word: str) -> str:
    return fold(_THOUSANDS.sub("", word).replace(",", "."))
