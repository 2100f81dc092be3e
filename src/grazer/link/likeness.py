"""Whether a page's text says what a seed's cell says. Seeds are as untidy as pages are."""

import re
from collections.abc import Iterable
from functools import lru_cache

from grazer.text.normal import tokens
from grazer.values import agree, parse
from grazer.values.labels import label_notation

SAME, WITHIN, DIFFERENT = 1.0, 0.6, 0.0
# One text may hold the other among a few more words ("Publisher: Gallup Press"), but not in a sentence.
MAX_OTHER_WORDS = 5

_DIGIT = re.compile(r"\d")


def likeness(cell: str, texts: Iterable[str], header: str) -> float:
    """How well the best of a field's texts matches a cell. The header may give the cell's unit."""
    best = DIFFERENT
    words, digits = _words(cell)
    for text in texts:
        others, other_digits = _words(text)
        if not words or not others:
            continue
        if words == others or (len(digits) > 6 and digits == other_digits):
            return SAME
        if digits and other_digits and _agree_as_values(cell, text, header):
            return SAME
        if words < others or others < words:
            fewer, more = sorted((words, others), key=len)
            if any(len(word) > 2 for word in fewer) and len(more) - len(fewer) <= MAX_OTHER_WORDS:
                best = WITHIN
    return best


@lru_cache(maxsize=2**16)
def _words(text: str) -> tuple[frozenset[str], str]:
    return frozenset(tokens(text)), "".join(_DIGIT.findall(text))


@lru_cache(maxsize=2**16)
def _agree_as_values(cell: str, text: str, header: str) -> bool:
    value, other = parse(cell), parse(text)
    if other.unit and not value.unit and (notation := label_notation(header)).unit:
        value = parse(cell, notation)
    # Without units, roughly the same would make neighbours of codes, and of years.
    return agree(value, other, roughly=bool(value.unit and other.unit))
