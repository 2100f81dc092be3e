"""The normal form: what is left of a text without its case, accents and punctuation.

It is defined character by character, so that `store.sql` can give the same in SQL.
"""

import re
from collections.abc import Callable
from unicodedata import category, normalize

_ASCII_WORD = re.compile("[a-z0-9]+")
# Marks that a writer may leave out: accents, the vowel points of Hebrew and Arabic, and the selectors of a
# glyph's variant. Other marks are parts of letters, as the vowel sign in दिल is.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]"
)


class Characters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __init__(self, replacement: Callable[[str], str]) -> None:
        self.replacement = replacement

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self.replacement(chr(code)))


def fold_character(character: str) -> str:
    """Empty for what cannot be seen, such as a soft hyphen. "™" stays a sign, and joins no word."""
    if category(character) == "Cf":
        return ""
    if character in "™℠":
        return character
    return normalize("NFC", _OPTIONAL.sub("", normalize("NFKD", character).casefold().lower()))


_FOLDED = Characters(fold_character)
_SPACED = Characters(lambda each: each if each.isalnum() or category(each) in ("Mn", "Mc") else " ")


def fold(text: str) -> str:
    """Lower the case, drop the accents and use the plain form of each character: "Côte²" gives "cote2"."""
    return text.lower() if text.isascii() else normalize("NFC", text.translate(_FOLDED))


def tokens(text: str) -> list[str]:
    """The folded runs of letters and digits."""
    folded = fold(text)
    return _ASCII_WORD.findall(folded) if folded.isascii() else folded.translate(_SPACED).split()


def normal(text: str) -> str:
    """The tokens, joined by single spaces."""
    return " ".join(tokens(text))
