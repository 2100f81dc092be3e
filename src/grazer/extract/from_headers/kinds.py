"""What sort of thing a text is, by its form alone."""

import re
from functools import lru_cache

from grazer.values import parse
from grazer.values.units import unit_named

# A text of more words than this is a sentence or more.
MAX_PHRASE_WORDS = 14

_FORMS = {
    "image": r"https?://\S+\.(?:jpe?g|png|gif|webp|avif|svg)\b\S*",
    "url": r"(?:https?://|www\.)\S+",
    "email": r"(?:mailto:)?[\w.+-]+@[\w-]+\.[\w.-]+",
    "phone": r"(?:tel:\S+|(?:\+\d{1,3}[ .-]?)?\(?\d{1,5}\)?(?:[ ./-]{1,2}\d{2,4}){1,3}[ .-]\d{3,4}"
    r"|\+[\d ()-]{8,})(?:[;,] .*)?",
    "clock": r"[012]?\d(?::[0-5]\d| ?[AaPp][Mm])(?: ?[AaPp][Mm])?(?: ?[-–] ?[012]?\d:\d\d(?: ?[AaPp][Mm])?)?",
    "year": r"1[5-9]\d\d|20\d\d",
    "code": r"(?=(?:\D*\d){3})(?:\d{5,}|\d+(?:\.\d+){2,}|[\w/-]*[A-Za-z_][\w/.-]*|\d+(?:-\d+)+)",
}
_PATTERNS = {kind: re.compile(form, re.ASCII) for kind, form in _FORMS.items()}
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=2**16)
def kind_of(text: str) -> str:
    """One of image, url, email, phone, clock, year, code, money, date, percent and number; the dimension of a
    quantity, such as "m" or "kg"; or else words, mixed (words and digits) or prose."""
    if text.count(" ") >= MAX_PHRASE_WORDS:
        return "prose"
    form = next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(text)), "")
    if form not in ("", "phone", "code") or not _DIGIT.search(text):
        return form or "words"
    value = parse(text)
    if value.type in ("date", "money", "percent"):
        return value.type
    if value.type == "quantity":
        return unit.dimension if (unit := unit_named(value.unit)) else form or "counted"
    return form or ("number" if value.type == "number" else "mixed")
