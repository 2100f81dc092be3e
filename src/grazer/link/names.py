"""Names as they are compared: their keys, their qualifiers, and how near two different ones are."""

import re
from collections.abc import Set
from enum import Enum, auto
from functools import lru_cache

import regex
from rapidfuzz.fuzz import ratio

from grazer.text.normal import fold
from grazer.values.copies import address_key, is_address

# "Turkey" and "Türkiye" reach it, in percent of their letters.
MIN_SPELLING = 75
# A task of linking goes through all names of its records several times, so they must all fit.
REMEMBERED_NAMES = 2**18
# A number this long, such as an ISBN, is the same however its digits are grouped.
MIN_CODE_DIGITS = 9

# Signs that tell names apart, as in C#, B- and operator!=, count as words. So does each Chinese character.
_WORD = regex.compile(
    r"(?<=\w)-$|(?<!\S)-(?=\d)|\p{Han}|\d+(?:[.,]\d+)*|(?:(?!\p{Han})[\p{L}\p{M}])+|[+#=<>*%$@^~]|!(?==)"
)
_QUALIFIER = re.compile(r"\s*[(\[]|[)\]]\s*|,\s+")


class Nearness(Enum):
    SAME = auto()
    ALIAS = auto()
    """The record has the name, but not as its main one."""
    CLOSE = auto()
    """The record's name only adds common words or a qualifier, or abbreviates."""
    RELATED = auto()
    """They share a telling word or most letters, as two names of one thing do, but also two of a series."""
    NONE = auto()


@lru_cache(maxsize=REMEMBERED_NAMES)
def words_of(name: str) -> tuple[str, ...]:
    """Without their case, accents and apostrophes."""
    return tuple(_WORD.findall(fold(name).replace("&", " and ").replace("'", "").replace("’", "")))


def spelled(name: str) -> str:
    """Equal for the spellings of one address, and for names with the same words in the same order."""
    return address_key(name) if is_address(name) else " ".join(words_of(name)) or name


def turned(name: str) -> str:
    """Gives "North Korea" for "Korea (North)" and "Korea, North". Any other name stays."""
    stem, *qualifiers = _parts(name) or [name]
    return f"{qualifiers[0]} {stem}" if len(qualifiers) == 1 else name


@lru_cache(maxsize=REMEMBERED_NAMES)
def name_key(name: str) -> str:
    """Equal for the spellings of one name, and for "Korea, North" and "North Korea". "1/2" is not "12"."""
    key = spelled(turned(name))
    return key.replace(" ", "") if sum(map(str.isdigit, key)) >= MIN_CODE_DIGITS else key


@lru_cache(maxsize=REMEMBERED_NAMES)
def name_keys(name: str) -> tuple[str, ...]:
    """The keys of the whole name. "Korea (North)" has two: as it is written, and that of "North Korea"."""
    return tuple(filter(None, dict.fromkeys([spelled(name), name_key(name)])))


@lru_cache(maxsize=REMEMBERED_NAMES)
def parts_of(name: str) -> tuple[str, ...]:
    """The key of the stem, then that of each qualifier in brackets or after a comma."""
    return tuple(filter(None, map(spelled, _parts(name)))) or ("",)


def nearness(key: str, known: str, common: Set[str]) -> Nearness:
    """Classify a record's name against a different, known one. The `common` words tell no names apart."""
    words, others = key.split(), known.split()
    added, lacking = set(words) - set(others), set(others) - set(words)
    if any(map(str.isdigit, added)) and any(map(str.isdigit, lacking)):
        return Nearness.NONE
    if not set(words) & set(others) - common:
        return Nearness.RELATED if ratio(key, known) >= MIN_SPELLING else Nearness.NONE
    is_abbreviated = len(words) == len(others) and all(map(_abbreviates, words, others))
    return Nearness.CLOSE if is_abbreviated or (not lacking and added <= common) else Nearness.RELATED


def is_shouted(name: str) -> bool:
    """Whether it is all in one case, as a heading or an address may have it."""
    return name.isupper() or name == fold(name)


def _parts(name: str) -> list[str]:
    return [name] if is_address(name) else [part for part in _QUALIFIER.split(name) if part]


def _abbreviates(word: str, other: str) -> bool:
    """As "univ" does "university", and "st" does "saint"."""
    short, long = sorted((word, other), key=len)
    if short == long or len(short) < 2 or len(long) < len(short) + 3:
        return short == long
    return long.startswith(short) or (len(short) < 4 and re.fullmatch(".*".join(short), long) is not None)
