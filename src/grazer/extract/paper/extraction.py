"""Reads the other instances of a pattern as the example shows (§6.2)."""

import re
from collections.abc import Iterator

from grazer.extract.paper.patterns import TagLayout
from grazer.extract.paper.records import ExtractedPair, FactMention
from grazer.records import Span

# Text longer than this is a sentence that happens to stand where a label would.
MAX_LABEL_LENGTH = 80

# A dash needs spaces around it, or it would split "Sub-region".
_DELIMITER = re.compile(r"[:：=|→]| [-–—] ")
_PADDING = " :："
_LETTER = re.compile(r"[^\W\d_]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class PairExtractor:
    """Extracts from one page."""

    def __init__(self, text: str, layout: TagLayout) -> None:
        self._text = text
        self._layout = layout
        self._tried: set[tuple[object, ...]] = set()

    def pairs(self, example: FactMention) -> Iterator[ExtractedPair]:
        """The pairs in the pattern around an example, unless an earlier example has given them."""
        layout = self._layout
        if example.attribute is None:
            return
        label, value = layout.textblock_of(example.attribute), layout.textblock_of(example.value)
        if label is None or value is None or (pattern := layout.pattern_around(label)) is None:
            return
        model = next(instance for instance in pattern if label in instance)
        delimiter = self._delimiter(example.attribute, example.value) if label == value else ""
        label_first = example.attribute < example.value
        way = (pattern[0], len(model), label - model.start, value - model.start, delimiter, label_first)
        if value not in model or delimiter is None or way in self._tried:
            return
        self._tried.add(way)
        # An instance with another number of textblocks may hold anything, and is left out for precision.
        for shift in (instance.start - model.start for instance in pattern if len(instance) == len(model)):
            one, other = layout.textblocks[label + shift], layout.textblocks[value + shift]
            if delimiter:
                if (cut := self._text.find(delimiter, *one)) < 0:
                    continue
                halves = (one[0], cut), (cut + len(delimiter), one[1])
                one, other = halves if label_first else halves[::-1]
            if pair := self._pair(one, other):
                yield pair

    def field(self, mention: FactMention) -> ExtractedPair | None:
        """The mention as a pair, if it is a field of its own and not part of a longer text."""
        if mention.attribute is None:
            return None
        layout, (first, second) = self._layout, sorted((mention.attribute, mention.value))
        one, other = layout.textblock_of(first), layout.textblock_of(second)
        if one is None or other is None or first != mention.attribute:
            return None
        start, end = layout.textblocks[one][0], layout.textblocks[other][1]
        around = (start, first[0]), (first[1], second[0]), (second[1], end)
        if any(_LETTER_OR_DIGIT.search(self._text, *span) for span in around):
            return None
        if one != other:
            return self._pair(layout.textblocks[one], layout.textblocks[other])
        found = _DELIMITER.search(self._text, first[1], second[0])
        return self._pair((start, found.start()), (found.end(), end)) if found else None

    def _delimiter(self, attribute: Span, value: Span) -> str | None:
        first, second = sorted((attribute, value))
        found = _DELIMITER.search(self._text, first[1], second[0])
        return found[0] if found else None

    def _pair(self, label: Span, value: Span) -> ExtractedPair | None:
        label, value = self._trimmed(label), self._trimmed(value)
        is_label = label[1] - label[0] <= MAX_LABEL_LENGTH and _LETTER.search(self._text, *label)
        return (
            ExtractedPair(label, value) if is_label and _LETTER_OR_DIGIT.search(self._text, *value) else None
        )

    def _trimmed(self, span: Span) -> Span:
        text = self._text[span[0] : span[1]].lstrip(_PADDING)
        start = span[1] - len(text)
        return start, start + len(text.rstrip(_PADDING))
