"""Whether a spot ends where its value does. A header says what a value is, and not that."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from grazer.extract.from_headers.kinds import kind_of
from grazer.extract.from_headers.site_fields import TELLING_VALUES, SiteField
from grazer.extract.from_headers.spots import HOOKED_ANCESTORS, LISTS, MAX_CUT_LINE, Spot, chips_in
from grazer.extract.interpreter import Region
from grazer.extract.tree import ROOT, TEXT, Tree

_UNTYPED = ("words", "mixed", "prose", "counted", "code")


class Extents:
    """The shown spots of some records, by where they start."""

    def __init__(self, fields: Sequence[SiteField]) -> None:
        self._starting: dict[tuple[int, int], set[Spot]] = defaultdict(set)
        self._openings: set[tuple[int, str]] = set()
        for field in fields:
            for at, spot in field.spots.items() if field.is_shown else ():
                self._starting[at, spot.sighting.start].add(spot)
                if ", " in spot.text and len(spot.text) < MAX_CUT_LINE:
                    self._openings.add((at, spot.text.partition(",")[0].strip()))

    def signs(self, field: SiteField, records: Sequence[Region]) -> dict[str, float]:
        """A field that cuts one record's value short would do so with others, so the worst counts."""
        if not field.is_shown:
            opens = any((at, spot.text) in self._openings for at, spot in field.spots.items())
            return {"cut from what is shown": opens and field.kinds[0] in ("words", "mixed")}
        spots = islice(field.spots.items(), TELLING_VALUES)
        found = [self._of(at, spot, records[at].tree) for at, spot in spots]
        return {
            name: (max if name.startswith("cut") else fmean)([each[name] for each in found])
            for name in found[0]
        }

    def _of(self, at: int, spot: Spot, tree: Tree) -> dict[str, bool]:
        text, start, end = tree.text, spot.sighting.start, spot.sighting.end
        ends = {each.sighting.end for each in self._starting[at, start]}
        is_typed = len(ends) > 1 and _is_typed(spot.text)
        is_list = tree.tag(spot.sighting.node) in LISTS
        # The classes of an element name all of its lines.
        first, last = tree.span(tree.parent(node) if (node := spot.sighting.node) >= TEXT else node)
        is_line = (
            bool(spot.hooks[0]) and "\n" in text[first:start] + text[end:last] and ":" not in text[first:last]
        )
        is_at_comma = text[end : end + 2] in (", ", ",\n") or text[start - 2 : start] == ", "
        return {
            "a typed value before more": is_typed and max(ends) > end,
            "cut from the lines of its element": is_line and not _is_typed(spot.text),
            "cut at a comma": not is_typed and is_at_comma,
            "cut from a list": bool(spot.label) and _is_member(tree, spot),
            "lines": "\n" in text[start:end] and not is_list and not _is_one_text(tree, start, end),
        }


def _is_one_text(tree: Tree, start: int, end: int) -> bool:
    """Whether only line breaks part it, as they do an address."""
    blocks = tree.blocks[tree.block_at(start) : tree.block_at(end - 1) + 1]
    return len({block.node for block in blocks}) == 1 and ":" not in tree.text[start:end]


def _is_member(tree: Tree, spot: Spot) -> bool:
    """Whether it opens an item or a link that has others like it beside it."""
    return any(
        (tree.tag(node) in ("li", "a") or (node > ROOT and node in chips_in(tree, tree.parent(node))))
        and tree.span(node)[0] == spot.sighting.start
        and sum(tree.nodes[each].classes == tree.nodes[node].classes for each in tree.siblings(node)) > 1
        for node in tree.lineage(spot.sighting.node)[:HOOKED_ANCESTORS]
    )


def _is_typed(text: str) -> bool:
    return any(map(str.isdigit, text)) and kind_of(text) not in _UNTYPED
