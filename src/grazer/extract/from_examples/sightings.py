"""Finds a value on a page: in its text, in an attribute, in its data, or in another notation."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import regex

from grazer.extract.interpreter import holds_address, raw
from grazer.extract.language import TEXT, URL
from grazer.extract.tree import ROOT, Tree
from grazer.values import Value, agree, parse
from grazer.values.copies import SEPARATORS, blanked, copy_key, is_address, is_copy

# A value that is on a page more often than this is too common to be told from chance.
MAX_SIGHTINGS = 2000
# No amount or date, with its remarks, is longer.
MAX_TYPED_LENGTH = 100
# A rounded number with fewer digits than this agrees with too many others.
MIN_ROUNDED_DIGITS = 3

_UNREAD = re.compile("style|on.*|d|points|srcset|sizes|width|height|tabindex|colspan|rowspan")
# Scripts without spaces between their words have no edges to respect.
_INSIDE_A_WORD = regex.compile(r"(?<=\p{LC})\p{Ll}|(?<=\p{Lu})\p{Lu}|(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_MEMBER_END = re.compile(rf"\s*[{SEPARATORS}]\s+|\s*[;|、，\n]")
_DIGIT = re.compile(r"\d")
_FURTHER = re.compile(r"; (?![(\[])[^)\]]*(?:[(\[]|$)")


class Sighting(NamedTuple):
    node: int
    """The innermost one that holds it."""
    read: str
    start: int
    """In the tree's text, or else in the attribute's value."""
    end: int
    is_whole: bool
    """Whether it is all of a run of text, or of an attribute."""


class Finder:
    """Searches one page."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._found: dict[str, list[Sighting]] = {}
        self._sighted: dict[str, list[Sighting]] = {}

    def copies(self, value: str) -> list[Sighting]:
        """The places whose text the value is a copy of: first those that the page shows."""
        if value not in self._found:
            self._found[value] = [*self._shown(value), *self._hidden(value)]
        return self._found[value]

    def sightings(self, value: str) -> list[Sighting]:
        """Its copies, those of a list's first member, and the same amount or date written otherwise."""
        if value not in self._sighted:
            found = self.copies(value)
            if (first := _MEMBER_END.split(value)[0]) not in (value, ""):
                found = [*found[:3], *self.copies(first), *found[3:]]
            if _typed(value) and not any(each.is_whole for each in found):
                found = [*found, *(each for text, each in self._numerals if is_conversion(value, text))]
            self._sighted[value] = found
        return self._sighted[value]

    def may_have(self, name: str) -> bool:
        """A quick test, which spares most pages the search."""
        if is_address(name):
            last = copy_key(name).rpartition("/")[2]
            return copy_key(self.tree.page.url) == copy_key(name) or last in self._links
        return max(blanked(name).split() or [name], key=len) in self._everything

    @cached_property
    def _everything(self) -> str:
        page = self.tree.page
        return blanked("\n".join([page.text, page.title, *(source for _, source in page.scripts)]))

    @cached_property
    def _links(self) -> str:
        return unquote(" ".join(self.tree.attribute(node, "href") or "" for node in self.tree.tagged("a")))

    def _shown(self, value: str) -> Iterator[Sighting]:
        tree = self.tree
        for start, end in self._text.spans(value):
            first, last = tree.blocks[tree.block_at(start)], tree.blocks[tree.block_at(end - 1)]
            starts, ends = first.start == start, last.end == end
            if (starts or _is_edge(tree.text, start)) and (ends or _is_edge(tree.text, end)):
                yield Sighting(tree.holder(start, end), TEXT, start, end, starts and ends)

    def _hidden(self, value: str) -> Iterator[Sighting]:
        places, starts, haystack = self._unshown
        if is_address(value):
            for node, read, text in places:
                address = raw(self.tree, node, read).text if holds_address(read) else text
                if is_copy(value, address):
                    offset = self.tree.span(node)[0] if read == TEXT else 0
                    yield Sighting(node, read, offset, offset + len(address), True)
            return
        for start, end in haystack.spans(value):
            node, read, text = places[at := bisect_right(starts, start) - 1]
            start, end = start - starts[at], end - starts[at]
            if holds_address(read):
                shift = len(raw(self.tree, node, read).text) - len(text)
            else:
                shift = self.tree.span(node)[0] if read == TEXT else 0
            if _is_edge(text, start) and _is_edge(text, end):
                yield Sighting(node, read, start + shift, end + shift, end - start == len(text))

    @cached_property
    def _text(self) -> "_Haystack":
        return _Haystack(self.tree.text[: self.tree.span(ROOT)[1]])

    @cached_property
    def _unshown(self) -> tuple[list[tuple[int, str, str]], list[int], "_Haystack"]:
        tree = self.tree
        places = [(node, TEXT, tree.string(node)) for node in (*tree.tagged("title"), *tree.data_values())]
        for node, element in enumerate(tree.nodes[: tree.nodes[ROOT].stop]):
            attributes = {"class": element.classes, "id": element.id, **(element.attributes or {})}
            places += [
                (node, name, " ".join(text.split()))
                for name, text in attributes.items()
                if text and not _UNREAD.fullmatch(name)
            ]
        places.append((ROOT, URL, tree.page.url))
        starts = list(accumulate((len(text) + 1 for *_, text in places), initial=0))
        return places, starts, _Haystack("\0".join(text for *_, text in places))

    @cached_property
    def _numerals(self) -> list[tuple[str, Sighting]]:
        """Each run of text that has a digit, less any label, and the short values that are not shown."""
        tree, found = self.tree, []
        for block in tree.blocks[: tree.nodes[ROOT].last]:
            label, colon, _ = tree.text[block.start : block.end].rpartition(": ")
            start = block.start + len(label + colon)
            if _may_be_typed(text := tree.text[start : block.end]):
                found.append(
                    (text, Sighting(tree.holder(start, block.end), TEXT, start, block.end, not colon))
                )
        for node, read, text in self._unshown[0]:
            if read in (TEXT, "content", "datetime") and _may_be_typed(text):
                start = tree.span(node)[0] if read == TEXT else 0
                found.append((text, Sighting(node, read, start, start + len(text), True)))
        return found


def is_conversion(cell: str, text: str) -> bool:
    """Whether both are the same amount or date. The text may add a remark, but no further value."""
    if text == f"({cell})":  # A cut takes the brackets off, also where what is in them reads as no amount.
        return False
    given = _typed(cell)
    if given is None or not _may_be_typed(text) or _FURTHER.search(text) or (found := _typed(text)) is None:
        return False
    is_coarse = len(_DIGIT.findall(cell.strip("0"))) < MIN_ROUNDED_DIGITS
    if is_coarse and given.number != found.number and not (given.dimension and found.dimension):
        return False
    return len((found.readings or (found,))[0].date) >= len(given.date) and agree(given, found)


def _may_be_typed(text: str) -> bool:
    return len(text) <= MAX_TYPED_LENGTH and _DIGIT.search(text) is not None


@lru_cache(maxsize=2**16)
def _typed(text: str) -> Value | None:
    """A sign before a positive number makes it a code, such as a calling code."""
    value = parse(text)
    return None if value.type in ("text", "list") or text.startswith("+") else value


def _is_edge(text: str, offset: int) -> bool:
    return _INSIDE_A_WORD.match(text, offset) is None


class _Haystack:
    """A text without all that a copy may change, and where each character that is left came from."""

    def __init__(self, text: str) -> None:
        self._text, self._blanked = text, blanked(text)
        self._squashed = self._blanked.replace(" ", "")

    def spans(self, value: str) -> Iterator[tuple[int, int]]:
        key = blanked(value).replace(" ", "").rstrip(".") if is_address(value) else copy_key(value)
        before = value[: len(value) - len(value.lstrip(SEPARATORS))]
        after = value[len(value.rstrip(f".{SEPARATORS}")) :]
        for at in islice(_occurrences(self._squashed, key), MAX_SIGHTINGS):
            start, end = int(self._origins[at]), int(self._origins[at + len(key) - 1]) + 1
            start -= len(before) * self._text.endswith(before, 0, start)
            yield start, end + len(after) * self._text.startswith(after, end)

    @cached_property
    def _origins(self) -> np.ndarray:
        return np.flatnonzero(np.frombuffer(self._blanked.encode("utf-32-le", "replace"), "<u4") != ord(" "))


def _occurrences(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)
