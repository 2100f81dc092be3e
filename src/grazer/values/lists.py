"""Where a text divides into the members of a list."""

import re

from grazer.values.value import Notation

# A piece with more words than this is a clause, so the text is prose.
MAX_ITEM_WORDS = 8

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_STRONG = re.compile(r"[;\n•·|](?<!\w·)|\s/\s")
# Not the comma of "1,234", "Smith, Jr.", "Washington, D.C." or "June 4, 1975".
_COMMA = (
    r",(?<![0-9],(?=[0-9]))"
    r"(?!\s*(?:Inc|Ltd|LLC|Jr|Sr|[A-Z]\. ?[A-Z])\b)"
    r"(?!(?<=[0-9],)(?<![0-9]{3},) [0-9]{4}\b)"
)
_SIGN = re.compile("[;\n•·|/,]")
_ANY = re.compile(f"(?=[;\n•·|,]|\\s/)(?:{_STRONG.pattern}|{_COMMA})")
_MEMBER = re.compile(r"[^\s:](?:.*\S)?")
CONJUNCTION = re.compile(r"\s(?:and|und|&|sowie)\s")


def split_list(text: str, notation: Notation) -> list[tuple[int, int]]:
    """The spans of the members; none if the text is no list."""
    separator = _ANY if notation.commas else _STRONG
    if not (notation.conjunctions or _SIGN.search(text)):
        return []
    text = without_brackets(text)
    spans, start = [], 0
    for match in separator.finditer(text):
        if text.count(" ", start, match.start()) > MAX_ITEM_WORDS:
            return []
        spans.append((start, match.start()))
        start = match.end()
    if text.count(" ", start) > MAX_ITEM_WORDS:
        return []
    if spans and (oxford := CONJUNCTION.match(text, start)):
        start = oxford.end()
    elif notation.conjunctions and (last := CONJUNCTION.search(text, start)):
        spans.append((start, last.start()))
        start = last.end()
    members = (_MEMBER.search(text, *span) for span in (*spans, (start, len(text)))) if spans else ()
    return [member.span() for member in members if member]


def without_brackets(text: str) -> str:
    """Of the same length, with what stands in brackets, two deep at most, blotted out."""
    for _ in range(2):
        if "(" in text or "[" in text:
            text = _BRACKETS.sub(lambda match: "\0" * len(match[0]), text)
    return text
