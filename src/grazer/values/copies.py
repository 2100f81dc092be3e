"""Whether a cell is a copy of a page's text. People who copy change its spacing and its list separators."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from grazer.text.normal import Characters

SEPARATORS = ";,|/·、，；•&"
# No page cuts a text shorter than this.
MIN_SHORTENED = 20

_LOOK_ALIKES = {"'": "’‘`´", '"': "“”„", "-": "‐‑–—−", " ": SEPARATORS}
_AND = re.compile(r"\band\b")
_DIGITS = re.compile(r"\d+")
_FILE_ENDING = re.compile(r"(?:/index\.(?:html?|php)|\.html?|/+)(?=$|#)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)


def _plain(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character).lower()
    return " " if plain.isspace() else plain if len(plain) == 1 else character


_PLAIN = Characters(_plain)
_PLAIN.update({ord(sign): plain for plain, signs in _LOOK_ALIKES.items() for sign in signs})


def blanked(text: str) -> str:
    """The text at its own length, in lower case, with a space wherever a copy may differ."""
    return _AND.sub("   ", text.translate(_PLAIN))


@lru_cache(maxsize=2**16)
def copy_key(text: str) -> str:
    """What is left of a text without its case, spacing, list separators and closing full stop."""
    if is_address(text):
        return address_key(text)
    return blanked(text).replace(" ", "").rstrip(".") or text


@lru_cache(maxsize=2**16)
def exact_key(text: str) -> tuple[str, ...]:
    """Equal for copies. A separator between digits is part of a number, so there it counts."""
    return copy_key(text), *(() if is_address(text) else _DIGITS.findall(blanked(text)))


def is_copy(cell: str, text: str) -> bool:
    return copy_key(cell) == copy_key(text) and exact_key(cell) == exact_key(text)


def is_shortened(text: str, whole: str) -> bool:
    """Whether it is what a list or a breadcrumb leaves of the whole, for lack of room."""
    start = text.rstrip(". …")
    return MIN_SHORTENED <= len(start) < len(whole.rstrip(". …")) and whole.startswith(start)


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def address_key(address: str) -> str:
    """The same with http and https, and with or without www., index.html, .html or a closing slash."""
    host, _, path = address.split("://", 1)[-1].partition("/")
    return _FILE_ENDING.sub("", f"{host.lower().removeprefix('www.')}/{unquote(path)}")
