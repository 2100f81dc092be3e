"""The parts of a line that may be values on their own."""

import re
from collections.abc import Iterator

import regex

from grazer.extract.from_headers.kinds import kind_of
from grazer.values.units import unit_named

COUNT = "count"
"""A number before the word for what it counts."""

# Between two numbers, a dash makes a range.
SEPARATOR = re.compile(r"(?<!\d)\s[/–—-]\s|\s[/–—-]\s(?!\d)|[|•·;()\[\]，（）]")

_COLON = regex.compile(r"(\p{L}[^:：#]{0,50}?)\s*(?:[:：]\s*#?|#)(?!//)\s*(?=\S)")
_WORDS_FIRST = regex.compile(r"((?:[\p{L}\p{M}º°№.-]++ ?){1,4}?)(?<=[ .])(?=\S*\d|\p{Sc})")
_MONEY = regex.compile(
    r"(?:(?:\b[A-Z]{1,2}(?=\$))?\p{Sc} ?\d++(?:[.,]\d++)*+|\d+(?:[.,]\d+| \d{3})* ?\p{Sc})"
)
_COUNT = regex.compile(r"(?<![\w.,/:-]|\d ?[–-]? ?)\d{1,4}(?= \p{L}{3})")
_BY = regex.compile(r"\b[Bb]y (\p{Lu}.*)")
_MEASURE = regex.compile(r"(?<![.,]|\d ?[–-]? ?)\d++(?:[.,]\d++)*+ ?(?!in \p{L})(\p{L}[\p{L}²³/\d]*+)")
_YEAR = regex.compile(r"(?<![\p{LC}\d.,/-])(?:1[5-9]|20)\d\d(?![\p{LC}\d/-]|[.,]\d)")
_DATE = regex.compile(
    r"\b(?:(?:\p{L}{3,}+\.? \d\d?\p{L}{0,2},|\d\d?\.? \p{L}{3,}+\.?,?) \d{4}|\d{1,4}[./-]\d\d?[./-]\d{2,4})\b"
)


def parts_of(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """The span of each, with a word for the way in which it was found."""
    dates = [each.span() for each in _DATE.finditer(text, start, end) if kind_of(each[0]) == "date"]
    edges = [start, *(at for each in SEPARATOR.finditer(text, start, end) for at in each.span()), end]
    if whole := _COLON.match(text, start, end):
        yield whole.end(), end, "rest of the line"
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        first, last = last - len(text[first:last].lstrip()), first + len(text[first:last].rstrip())
        if labelled := _COLON.match(text, first, last):
            yield labelled.end(), last, "after a colon"
            continue
        yield first, last, "between separators"
        if (worded := _WORDS_FIRST.match(text, first, last)) and not dates:
            yield worded.end(), last, "after words"
    yield from ((*span, "date") for span in dates)
    yield from ((*each.span(), "money") for each in _MONEY.finditer(text, start, end))
    yield from ((*each.span(), COUNT) for each in _COUNT.finditer(text, start, end) if not dates)
    yield from ((*each.span(1), "by") for each in _BY.finditer(text, start, end))
    yield from ((*each.span(), "year") for each in _YEAR.finditer(text, start, end))
    for measure in _MEASURE.finditer(text, start, end):
        if unit := unit_named(measure[1]):
            yield *measure.span(), unit.dimension
