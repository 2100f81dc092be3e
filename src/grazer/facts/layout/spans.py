"""From a value's pieces to spans of the page's text: one for each line, or for each member of a list."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from unicodedata import category

from grazer.facts.layout.outline import Cue, Outline, Piece
from grazer.facts.layout.reader import Field

Span = tuple[int, int]

WORD = re.compile(r"[^\W_]")
_LEADING = re.compile(r"(?:[\s:：,;|•·▪]|[-–—*]\s)+")
_TRAILING = " ,;|•·"
_BETWEEN_FIELDS = re.compile(r"\s*[|•·;]\s+([^\W\d_][^:|•·;,.]{0,30}):\s+")


def labelled_spans(outline: Outline, field: Field) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """Each span of a field's value, with its labels. "Height: 6 | Weight: 9" in one text is two fields."""
    text, values, label, path = outline.text, field.values, field.piece, field.path
    lines = [values] if len(values) == 1 else [list(line) for _, line in groupby(values, lambda p: p.line)]
    for line in lines:
        for start, end in _members(line):
            if line[0] is label and start == label.start:
                start = label.rest
                if label.cue == Cue.INLINE:
                    for next_label in _BETWEEN_FIELDS.finditer(text, start, end):
                        if span := trimmed(text, start, next_label.start()):
                            yield path, *span
                        path, start = (*field.path[:-1], next_label[1].strip()), next_label.end()
            if span := trimmed(text, start, end):
                yield path, *span


def line_spans(text: str, pieces: Sequence[Piece]) -> Iterator[Span]:
    for _, line in groupby(pieces, lambda piece: piece.line):
        yield from filter(None, (trimmed(text, *member) for member in _members(list(line))))


def _members(line: Sequence[Piece]) -> list[Span]:
    """Elements of one kind in a row are a list. Anything else on a line is one value, split by markup."""
    if len(line) > 1:
        worded = [piece for piece in line if WORD.search(piece.text)]
        is_list = len(worded) > 1 and all(p.box >= 0 and p.slot == worded[0].slot for p in worded)
        if is_list and not all(piece.text.isdigit() for piece in worded):
            return [(piece.start, piece.end) for piece in worded]
    return [(line[0].start, line[-1].end)]


def trimmed(text: str, start: int, end: int) -> Span | None:
    """Without bullets and separators at its ends; None if nothing is left."""
    if start < end and not text[start].isalnum():
        if leading := _LEADING.match(text, start, end):
            start = leading.end()
        if not WORD.search(text, start, end) and not any(map(_is_symbol, text[start:end])):
            return None
    while start < end and text[end - 1] in _TRAILING:
        end -= 1
    return (start, end) if start < end else None


def _is_symbol(character: str) -> bool:
    """A currency sign or a tick is a value; a dash says that there is none."""
    return category(character) in ("Sc", "So")
