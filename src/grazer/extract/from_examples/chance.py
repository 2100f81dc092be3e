"""Whether chance explains that a field has a column's examples."""

import re
from collections import Counter
from collections.abc import Sequence
from math import comb, log, tanh
from operator import eq

# A match is refused if chance would give this many like it in a column of invented values. A label that
# is the header's very wording allows so many times as many.
TOLERATED_MATCHES = 0.08
HEADER_FACTOR = 100

# How often a field of the same kind holds a given value, and that of the row before.
_ANSWER, _DIGIT, _YEAR, _WORD, _REPEAT = 1 / 2, 1 / 6, 1 / 25, 1 / 500, 0.7
_YEARS = re.compile(r"(?:19|20)\d\d")
_ANSWERS = frozenset({"yes", "no", "y", "n", "true", "false", "ja", "nein", "oui", "non", "si", "sí", "x"})
# A longer word is as rare as two.
_LONG_WORD = 10


def commonness(value: str) -> float:
    """The probability that a field of the value's kind holds it by chance."""
    if value.lower() in _ANSWERS:
        return _ANSWER
    if _YEARS.fullmatch(value):
        return _YEAR
    digits = sum(map(str.isdigit, value))
    if digits or len(value) == 1:
        return _DIGIT * 0.1 ** min(max(digits, 1) - 1, 20) * (_DIGIT if len(value) > digits + 1 else 1)
    return _WORD ** min(1 + value.count(" ") + (len(value) > _LONG_WORD), 10)


def repetition(texts: Sequence[str]) -> float:
    """The probability that a field with these texts, in the records' order, has that of the record before."""
    return (sum(map(eq, texts, texts[1:])) + 2 * _REPEAT) / (len(texts[1:]) + 2)


def trust(
    agreeing: Sequence[str],
    examples: int,
    fields: float,
    header_likeness: float = 0,
    seen: Counter[str] | None = None,
    repeat: float = _REPEAT,
) -> float:
    """The probability that a field which has these of the examples is the column's.

    `fields` is how many fields of their kind were tried, and `seen` how often this one has each text. A value
    that comes again is as little evidence as the field is likely to `repeat` one, and row numbers are none.
    """
    counts = Counter(agreeing)
    if counts.keys() == set(map(str, range(1, len(counts) + 1))):
        counts = Counter({"1": 1 + len(agreeing) - len(counts)})
    expected = log(fields) + log(comb(examples, len(agreeing)))
    for value, count in counts.items():
        share = (seen[value] - 1) / seen.total() if seen else 0
        expected += log(max(commonness(value), share)) + (count - 1) * log(max(repeat, share))
    excess = expected - log(TOLERATED_MATCHES * HEADER_FACTOR**header_likeness)
    return (1 - tanh(excess)) / 2
