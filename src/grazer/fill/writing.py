"""From a page's text to a cell: a copy, changed only as the examples or the header show."""

import re
from collections.abc import Callable, Sequence
from itertools import product

from grazer.fill.columns import Column
from grazer.values import Notation, Style, agree, notation_of, parse, rewrite_of, write
from grazer.values.copies import is_copy

Writer = Callable[[str], str | None]
"""Gives None for a text that cannot be put as the column has it."""

# What follows a digit, or ends a word after an apostrophe, is no new word: "3rd", "King's".
_NO_NEW_WORD = re.compile(r"(?<=\d)[^\W\d]|(?<=\w['’])\w{1,2}\b")
_SEPARATORS = (", ", "; ", " / ", " | ", " · ", "、", ",", ";", "/", "|")
# Not the comma of "1,200", nor the slash of "1/2" or "N/A".
_TRUE_SEPARATORS = {",": r"(?<!\d),|,(?!\d{3}\b)", "/": r"(?<!\d(?=/\d))(?<!\b\w(?=/\w\b))/"}
# One example may differ in its case by a slip.
MIN_CASED = 2


def writer_for(
    column: Column,
    pairs: Sequence[tuple[str, str]],
    texts: Sequence[str],
    anywhere: Sequence[tuple[str, str]] = (),
) -> Writer:
    """`pairs` has the page's text and the cell of each example, and `texts` the field's other values.

    `anywhere` has the column's pairs from all sites.
    """
    copies = [(text, cell) for text, cell in pairs if is_copy(cell, text)]
    notation = notation_of(texts, fallback=notation_of(text for text, _ in pairs))
    if not pairs:
        is_stated = column.style.bare or column.style.kind in ("amount", "date")
        return _styler(column.style, notation, anywhere, rounded=False) if is_stated else str
    converted = [
        (text, cell)
        for text, cell in pairs
        if not is_copy(cell, text)
        and agree(parse(text, notation), parse(cell, column.style.notation), roughly=True)
    ]
    if not converted or column.style.kind not in ("amount", "date"):
        return _copier(copies)
    # Examples from another source agree only roughly, and then show no more than the column's style.
    if rewrite := rewrite_of(column.header, [*copies, *converted], texts):
        return rewrite
    styler = _styler(column.style, notation, converted, rounded=True)
    spoiled = sum(not is_copy(cell, styler(text) or "") for text, cell in copies)
    return _copier(copies) if spoiled > len(converted) else styler


def _styler(style: Style, notation: Notation, pairs: Sequence[tuple[str, str]], *, rounded: bool) -> Writer:
    """Writes in the column's style, but drops a unit or a qualifier only where an example does."""
    shown = [parse(text, notation) for text, _ in pairs]
    units = {"", *(member.unit for value in shown for member in value.members)}
    drops_qualifiers = any(value.qualifier for value in shown)

    def styled(text: str) -> str | None:
        value = parse(text, notation)
        if not style.unit and any(member.unit not in units for member in value.members):
            return text
        return None if value.qualifier and not drops_qualifiers else write(value, style, rounded=rounded)

    return styled


def _titled(text: str) -> str:
    """Words that are in mixed case already, as "McAllen" is, stay."""

    def title(word: str) -> str:
        if word[1:] not in (word[1:].lower(), word[1:].upper()):
            return word
        return _NO_NEW_WORD.sub(lambda match: match[0].lower(), word.title())

    return " ".join(map(title, text.split(" ")))


_CASES: tuple[Callable[[str], str], ...] = (str, _titled, str.title, str.lower, str.upper, str.capitalize)


def _separated(text: str, old: str, new: str) -> str:
    return re.sub(_TRUE_SEPARATORS.get(old) or re.escape(old), new, text)


def _copier(pairs: Sequence[tuple[str, str]]) -> Writer:
    """With the case and the list separator that the examples have in place of the page's."""
    if all(text == cell for text, cell in pairs):
        return str
    cases = _CASES if sum(text != cell for text, cell in pairs) >= MIN_CASED else _CASES[:1]
    for case, (old, new) in product(cases, [("", ""), *product(_SEPARATORS, repeat=2)]):
        if all(_separated(case(text), old, new) == cell for text, cell in pairs):
            return lambda text: _separated(case(text), old, new)
    return str
