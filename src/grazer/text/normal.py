"""Normal forms: what is left of a text without its case, accents and punctuation."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]+")


def fold(text: str) -> str:
    """Lower the case and drop the accents: "Côte" gives "cote"."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def tokens(text: str) -> list[str]:
    """The folded runs of letters and digits."""
    return _WORD.findall(fold(text))


def normal(text: str) -> str:
    """The tokens, joined by single spaces."""
    return " ".join(tokens(text))
