"""Whether two texts say the same, as copies or as values."""

import re

from grazer.text.normal import tokens
from grazer.values.agreement import agree
from grazer.values.copies import SEPARATORS, is_copy
from grazer.values.parsing import UNDECIDED, parse
from grazer.values.value import Notation

_BARE_DIGITS = re.compile(r"\d+")
_SIGN = re.compile(rf"[{SEPARATORS}:()\[\]]| [-–—] | and ")


def is_same_value(one: str, other: str, notation: Notation = UNDECIDED, *, roughly: bool = False) -> bool:
    """Two bare runs of digits are never just `roughly` the same, since they may be postcodes or ISBNs."""
    roughly = roughly and not (_BARE_DIGITS.fullmatch(one) and _BARE_DIGITS.fullmatch(other))
    return is_copy(one, other) or agree(parse(one, notation), parse(other, notation), roughly)


def bears_out(text: str, cell: str, notation: Notation = UNDECIDED) -> bool:
    """Whether a page's text has a cell's value: as a copy, in another notation, or as some of its parts."""
    if is_same_value(text, cell, notation, roughly=True):
        return True
    are_amounts = all(parse(each, notation).number is not None for each in (text, cell))
    own, shown = _parts(cell), _parts(text)
    return not are_amounts and bool(own) and (own <= shown or set(tokens(cell)) == set(tokens(text)))


def _parts(text: str) -> set[frozenset[str]]:
    """The words of each stretch between signs. "Virginia" is no part of "West Virginia"."""
    return {frozenset(tokens(part)) for part in _SIGN.split(text)} - {frozenset()}
