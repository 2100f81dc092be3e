"""Finds the repeated run of HTML tags around an example (§6.1).

The paper walks the whole tree from the top. Only the way down to an example can yield anything,
so only that is walked, with the same result.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from grazer.records import Mark, Page, Span

# Inexact, because one stray <br> or <b> in a row must not break a table.
MIN_TAG_SIMILARITY = 0.8
# A repeat with more textblocks is a layout, with the facts further down.
MAX_TEXTBLOCKS = 3
# The most siblings in one instance: its textblocks, and as many line breaks.
MAX_PERIOD = 2 * MAX_TEXTBLOCKS
# An element with more below it is like no instance, and comparing it would take long.
MAX_ELEMENTS = 60

Tags = tuple[str, ...]
"""Opening and closing tags. An attribute's name and its value each count as one more."""

Pattern = Sequence[range]
"""Its instances, each as a range of textblocks."""


class _Child(NamedTuple):
    tags: Tags | None
    first: int
    last: int


_BREAK = ("<br>",)


class TagLayout:
    """A page as the paper sees it: textblocks, which links do not split, under a tree without anchors."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._nodes = nodes = page.nodes
        self._shown: list[int] = []  # For each element, itself or the nearest above that is no anchor.
        self._children = defaultdict[int, list[int]](list)
        for index, node in enumerate(nodes):
            self._shown.append(self._shown[node.parent] if node.tag == "a" else index)
            if node.tag != "a" and node.parent >= 0:
                self._children[self._shown[node.parent]].append(index)

        self.textblocks: list[Span] = []
        self._holders: list[int] = []
        self._numbers: list[int] = []  # The textblock of each block, and then their count.
        shown_blocks = (block for block in page.blocks if not block.marks & Mark.DATA)
        for (holder, _), group in groupby(
            shown_blocks, lambda b: (self._shown[b.node] if nodes else -1, b.line)
        ):
            blocks = list(group)
            self._numbers += [len(self.textblocks)] * len(blocks)
            self.textblocks.append((blocks[0].start, blocks[-1].end))
            self._holders.append(holder)
        self._numbers.append(len(self.textblocks))
        self._starts = [start for start, _ in self.textblocks]
        self._patterns: dict[int, list[Pattern]] = {}

    def textblock_of(self, span: Span) -> int | None:
        """The textblock that holds all of the span."""
        number = bisect_right(self._starts, span[0]) - 1
        return number if number >= 0 and span[1] <= self.textblocks[number][1] else None

    def pattern_around(self, textblock: int) -> Pattern | None:
        """The topmost pattern that covers a textblock."""
        path = [self._holders[textblock]]
        while path[-1] > 0:
            path.append(self._shown[self._nodes[path[-1]].parent])
        for parent in reversed(path):
            if parent not in self._patterns:
                self._patterns[parent] = list(self._discover(parent) if self._nodes else self._line_runs())
            for pattern in self._patterns[parent]:
                if pattern[0].start <= textblock < pattern[-1].stop:
                    return pattern
        return None

    def _discover(self, parent: int) -> Iterator[Pattern]:
        """The patterns among an element's children. Of two that overlap, the longer is kept."""
        children = [self._child(index) for index in self._children[parent]]
        _, first, last = self._child(parent)
        if any(child.tags == _BREAK for child in children):
            children.append(_Child(_BREAK, last, last))  # The last line needs no <br> to end it.
        ends = [first, *(child.last for child in children)]
        starts = [*(child.first for child in children), last]
        covered: set[int] = set()
        for run in sorted(_repeats(children), key=lambda run: (run.start - run.stop, run.step)):
            # Loose text belongs to the line that a <br> ends, and otherwise to the element before it.
            edges = ends if children[run.start + run.step - 1].tags == _BREAK else starts
            pattern = [range(edges[place], edges[place + run.step]) for place in run]
            places = range(run.start, run.stop)
            if 0 < min(filter(None, map(len, pattern)), default=0) <= MAX_TEXTBLOCKS and covered.isdisjoint(
                places
            ):
                covered.update(places)
                yield pattern

    def _line_runs(self) -> Iterator[Pattern]:
        """PDF and plain text have no tags. What repeats there is a line with a colon."""
        text = self._page.text
        has_colon = [text.find(":", start, end - 1) >= 0 for start, end in self.textblocks]
        for is_field, group in groupby(range(len(has_colon)), has_colon.__getitem__):
            if is_field and len(lines := list(group)) > 1:
                yield [range(line, line + 1) for line in lines]

    def _child(self, index: int) -> _Child:
        node = self._nodes[index]
        return _Child(self._tags(index), self._numbers[node.first], self._numbers[node.last])

    def _tags(self, top: int) -> Tags | None:
        """The tags of an element and of all below it, with their classes."""
        nodes, tags, unclosed = self._nodes, [], list[int]()
        for index in range(top, len(nodes)):
            node = nodes[index]
            if index > top and node.parent < top:
                break
            if index - top > MAX_ELEMENTS:
                return None
            if node.tag != "a":
                while unclosed and unclosed[-1] > node.parent:
                    tags.append(f"</{nodes[unclosed.pop()].tag}>")
                tags.append(f"<{node.tag}>")
                if node.tag not in ("br", "hr"):
                    tags += ("class", node.classes) if node.classes else ()
                    unclosed.append(index)
        return (*tags, *(f"</{nodes[index].tag}>" for index in reversed(unclosed)))


def tag_similarity(one: Tags, other: Tags) -> float:
    return 1 - 2 * Levenshtein.distance(one, other) / (len(one) + len(other))


def _repeats(children: Sequence[_Child]) -> Iterator[range]:
    """Each longest run in which every child is like the one a period on, as the places of its instances."""
    for period in range(1, MAX_PERIOD + 1):
        alike = (
            _similar(one.tags, other.tags) for one, other in zip(children, children[period:], strict=False)
        )
        start = 0
        for is_alike, group in groupby(alike):
            length = sum(1 for _ in group)
            if is_alike and length >= period:
                yield range(start, start + (length // period + 1) * period, period)
            start += length


def _similar(one: Tags | None, other: Tags | None) -> bool:
    if one is None or other is None:
        return False
    return one == other or tag_similarity(one, other) > MIN_TAG_SIMILARITY
