"""Every value that one record could give, with what the page calls it. One page is enough for this."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

import regex

from grazer.extract.from_examples.sightings import Sighting
from grazer.extract.from_headers.kinds import kind_of
from grazer.extract.from_headers.line_parts import COUNT, SEPARATOR, parts_of
from grazer.extract.interpreter import Member, Region, holds_address, joined, raw
from grazer.extract.language import TEXT
from grazer.extract.selectors.columns import place_in_grid
from grazer.extract.tree import ROOT, Tree
from grazer.records import Mark
from grazer.values.units import unit_named

# Beyond these sizes a text is a section of the page, and not one value or label.
MAX_LINES = 6
MAX_CUT_LINE = 200
MAX_LABEL_WORDS = 6
# A record with more values than this in its scripts holds the site's whole state there.
MAX_DATA = 5000
HOOKED_ANCESTORS = 3
# More classes than this say how an element looks, and not what it is.
MAX_CLASSES = 5
LISTS = ("ul", "ol")

Origin = Literal["element", "part", "attribute", "meta", "schema", "script"]
"""The text of an element, or a part of a line; an attribute in the body or of a meta element; JSON-LD or
microdata, or an object in a script."""

_RUN = "run of text"
_NEXT_WORDS = regex.compile(r"(?: \p{L}+){0,2}")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z_-]{3,60}")
_NUMBER = re.compile(r"[\d., ]+")
_LETTER = regex.compile(r"\p{L}")
_ALNUM = regex.compile(r"[\p{L}\d]")
_COUNTER = re.compile(r"\d+")
# As in og:image, DC.Title and citation_doi.
_VOCABULARY = re.compile(r"^[A-Za-z]+[:._](?=\w)")
_READ = re.compile(r"content|value|datetime|href|src|data-.+")


class Spot(NamedTuple):
    text: str
    sighting: Sighting
    origin: Origin
    path: int
    """Equal for the spots that stand at the same place of a template."""
    block: int
    """Where it stands among the page's runs of text; -1 if it is not in the body."""
    label: str = ""
    """The text just before it, its column's header, or its key in the data."""
    is_marked: bool = False
    """Whether the page sets that label off as one, by a colon or by its type."""
    outer: str = ""
    """The label above that label, or the keys above that key."""
    after: str = ""
    hooks: tuple[str, ...] = ()
    """The classes, id and property of its own element, then of some around it."""


def spots_in(region: Region) -> Iterator[Spot]:
    tree = region.tree
    if not tree.is_data(region.node):
        yield from _Body(region).spots()
    if region.node == ROOT or tree.is_data(region.node):
        yield from _with_lists(_in_data(tree, region.node or tree.data_root))


def _in_data(tree: Tree, top: int) -> Iterator[Spot]:
    types = {datum.type or "Thing" for datum in tree.page.data}
    for node in islice(filter(tree.is_value, range(top, tree.nodes[top].stop)), MAX_DATA):
        key, *outer = [tree.tag(each) for each in tree.lineage(node)[:-1]]
        origin: Origin = "schema" if outer and outer[-1] in types else "script"
        where, path = Sighting(node, TEXT, *tree.span(node), True), hash((key, *outer))
        # The name of an author is the author.
        if key in ("name", "value", "text") and len(outer) > 1:
            key, *outer = outer
        yield Spot(tree.string(node), where, origin, path, -1, key, True, " ".join(outer[:3]))


def chips_in(tree: Tree, node: int) -> Sequence[int]:
    """The like elements that are all of a node's text, if only their boxes or links part their words."""
    chips = tree.elements_in(node)
    if (
        len(chips) < 2
        or tree.texts_in(node)
        or len({(tree.tag(each), tree.nodes[each].classes) for each in chips}) > 1
    ):
        return ()
    is_parted = tree.tag(chips[0]) == "a" or tree.span(chips[0])[1] == tree.span(chips[1])[0]
    return chips if is_parted and all(len(_LETTER.findall(tree.string(each))) > 1 for each in chips) else ()


def _with_lists(spots: Iterable[Spot]) -> Iterator[Spot]:
    """The words that JSON-LD or microdata has under one key are one list."""
    lists: dict[int, list[Spot]] = defaultdict(list)
    for spot in spots:
        if spot.origin == "schema" and kind_of(spot.text) == "words":
            lists[spot.path].append(spot)
        else:
            yield spot
    for own in lists.values():
        yield own[0]._replace(text="; ".join(dict.fromkeys(each.text for each in own)))


class _Body:
    """The elements of one record."""

    def __init__(self, region: Region) -> None:
        self._tree = tree = region.tree
        top = tree.parent(region.node) if region.node else ROOT
        stop = min(tree.nodes[top].stop, tree.first_element_after(region.node) + MAX_LINES**2)
        self._nodes = range(region.node, stop if region.limit is None else min(stop, region.limit))
        self._first = tree.block_range(region.node)[0]
        self._last = max((tree.nodes[each].last for each in self._nodes), default=self._first + 1)
        self._is_label, self._hooks = cache(self._looks_like_label), cache(self._hooks_of)
        self._paths: dict[int, int] = {}
        for node in self._nodes:
            element = tree.nodes[node]
            kind = _COUNTER.sub("", element.classes.partition(" ")[0]) * (node != region.node)
            cell = tree.rank(node) if element.tag == "td" else 0
            self._paths[node] = hash((self._paths.get(element.parent), element.tag, kind, cell))

    def spots(self) -> Iterator[Spot]:
        tree, seen = self._tree, set()
        for node in reversed(self._nodes):
            element = tree.nodes[node]
            if element.last > element.first and (span := tree.span(node)) not in seen:
                seen.add(span)
                yield from self._shown(*span, "element", node, "")
            yield from self._attributes(node)
        for start, end, sort in self._parts():
            if (start, end) not in seen:
                seen.add((start, end))
                node = tree.blocks[tree.block_at(start)].node
                yield from self._shown(start, end, "element" if sort == _RUN else "part", node, sort)

    def _parts(self) -> Iterator[tuple[int, int, str]]:
        """The spans that are no element, each with a word for the way in which it was found."""
        tree, text = self._tree, self._tree.text
        blocks = [each for each in tree.blocks[self._first : self._last] if not each.marks & Mark.DATA]
        # A line, or the run of lines under a label, ends where the next label begins.
        stretches: list[tuple[int, int]] = []
        for at, block in enumerate(blocks):
            yield block.start, block.end, _RUN
            if at and blocks[at - 1].line == block.line and not self._is_label(self._first + at):
                stretches[-1] = stretches[-1][0], block.end
            else:
                stretches.append((block.start, block.end))
            if self._is_label(self._first + at):
                around = next(
                    (each for each in tree.lineage(block.node) if tree.span(each)[1] > block.end), 0
                )
                rest = range(self._first + at + 1, min(tree.nodes[around].last, self._last))
                if stop := next((each for each in rest if self._is_label(each)), rest.stop) - rest.start:
                    yield tree.blocks[rest.start].start, tree.blocks[rest.start + stop - 1].end, _RUN
        for start, end in stretches:
            yield start, end, _RUN
            if end - start <= MAX_CUT_LINE:
                yield from parts_of(text, start, end)

    def _shown(self, start: int, end: int, origin: Origin, node: int, sort: str) -> Iterator[Spot]:
        tree = self._tree
        is_section = tree.text.count("\n", start, end) >= (
            MAX_LINES**2 if tree.tag(node) in LISTS else MAX_LINES
        )
        if is_section or not _ALNUM.search(tree.text, start, end):
            return
        if any(first < end and start < last for first, last in tree.struck):
            return
        first, last = tree.block_at(start), tree.block_at(end - 1)
        holder = tree.holder(start, end)
        chips = chips_in(tree, holder) if tree.span(holder) == (start, end) else []
        lines = [
            Member(line, 0, 0) for line in list(map(tree.string, chips)) or tree.text[start:end].split("\n")
        ]
        where = Sighting(holder, TEXT, start, end, tree.span(holder) == (start, end))
        rest = _NEXT_WORDS.match(tree.text, end, tree.blocks[last].end)
        after = self._wording(last + 1) if tree.blocks[last].end == end else rest[0].strip() if rest else ""
        seam = tree.blocks[last].start
        is_glued = start < seam and end < tree.blocks[last].end and tree.text[seam - 1 : seam + 1].isdigit()
        # A cell never drops a unit.
        is_on_line = "\n" not in tree.text[end : end + 1]
        if is_glued or (is_on_line and _NUMBER.fullmatch(tree.text, start, end) and unit_named(after)):
            return
        label, hooks = self._header(node) or self._label(first, start), self._hooks(node)
        if sort == COUNT:
            label, hooks = (after.partition(" ")[0], True, ""), ("",)
        path = hash((self._paths.get(node), sort))
        yield Spot(joined(lines, None), where, origin, path, first, *label, after, hooks)

    def _attributes(self, node: int) -> Iterator[Spot]:
        tree, element = self._tree, self._tree.nodes[node]
        attributes = element.attributes or {}
        for name in attributes:
            if not _READ.fullmatch(name) or not (text := raw(tree, node, name).text):
                continue
            named = attributes.get("itemprop") or attributes.get("property") or attributes.get("name")
            where, path = Sighting(node, name, 0, len(text), True), hash((self._paths[node], name))
            if element.tag in ("meta", "link"):
                key = named or attributes.get("rel") or ""
                yield Spot(text, where, "meta", hash((key, name)), -1, _VOCABULARY.sub("", key), True)
            elif name in ("href", "src", "datetime") or holds_address(name):
                block = min(element.first, len(tree.blocks) - 1)
                own = (
                    tree.string(node)[:MAX_CUT_LINE] or attributes.get("title") or attributes.get("alt") or ""
                )
                label = self._label(block, tree.blocks[block].start)
                yield Spot(text, where, "attribute", path, block, *label, own, self._hooks(node))
            else:
                key = name.removeprefix("data-") if name.startswith("data-") else named or ""
                yield Spot(text, where, "attribute", path, element.first, key, True, hooks=self._hooks(node))

    def _label(self, block: int, start: int) -> tuple[str, bool, str]:
        """The words before this offset, whether they are set as a label, and the label before them."""
        tree = self._tree
        own = SEPARATOR.split(tree.text[tree.blocks[block].start : start])[-1]
        label, is_marked = own.strip(" :：#"), own.rstrip().endswith((":", "：", "#"))
        if not _LETTER.search(own) and start - tree.blocks[block].start == len(own):
            block -= 1
            if block > self._first and self._text(block) in (":", "："):
                block, is_marked = block - 1, True
            label = self._wording(block)
            is_marked = bool(label) and (is_marked or self._is_label(block))
            if label and not is_marked and tree.blocks[block].marks & Mark.LINK:
                label = ""
        return label, is_marked, self._wording(block - 1) if self._is_label(block - 1) else ""

    def _header(self, node: int) -> tuple[str, bool, str] | None:
        """That of the node's column, unless its row has just a label and a value."""
        tree = self._tree
        cell = next((each for each in tree.lineage(node)[:HOOKED_ANCESTORS] if tree.tag(each) == "td"), None)
        if cell is None or len(tree.siblings(cell)) < 3 or not (place := place_in_grid(tree, cell)):
            return None
        grid, column = place
        above = [cells[column] for row, cells in grid.items() if row < cell and column < len(cells)]
        heads = [each for each in above if each is not None and each != cell]
        head = next((each for each in reversed(heads) if tree.tag(each) == "th"), heads[0] if heads else None)
        if head is None or not (text := tree.string(head)) or len(text.split()) > MAX_LABEL_WORDS:
            return None
        return (
            (text, True, "")
            if tree.tag(head) == "th" or (cell in self._nodes and head not in self._nodes)
            else None
        )

    def _text(self, block: int) -> str:
        if not self._first <= block < self._last:
            return ""
        return self._tree.text[self._tree.blocks[block].start : self._tree.blocks[block].end]

    def _wording(self, block: int) -> str:
        text = self._text(block)
        return text.strip(" :：#") if text.count(" ") < MAX_LABEL_WORDS and _LETTER.search(text) else ""

    def _looks_like_label(self, block: int) -> bool:
        if not self._wording(block):
            return False
        own = self._tree.blocks[block]
        element = self._tree.nodes[own.node]
        return (
            self._text(block).endswith((":", "："))
            or bool(own.marks & Mark.BOLD)
            or "label" in f"{element.tag} {element.classes}".lower()
            or (not own.marks & (Mark.LINK | Mark.HEADING) and self._opens_a_pair(block))
        )

    def _opens_a_pair(self, block: int) -> bool:
        """Whether it is the first of the two parts of an element, and a neighbour of that has two as well."""
        tree = self._tree

        def is_pair(node: int) -> bool:
            parts = (
                each for each in tree.elements_in(node) if tree.nodes[each].last > tree.nodes[each].first
            )
            return len(list(islice(parts, 3))) + len(tree.texts_in(node)) == 2

        line = tree.lineage(tree.blocks[block].node)
        pair = next((each for each in line if tree.block_range(each) != (block, block + 1)), ROOT)
        if pair <= self._nodes.start or tree.nodes[pair].first != block or not is_pair(pair):
            return False
        at, kin = tree.rank(pair) - 1, tree.siblings(pair)
        return any(each != pair and is_pair(each) for each in kin[max(0, at - 1) : at + 2])

    def _hooks_of(self, node: int) -> tuple[str, ...]:
        """The elements that hold no more than the node does count as its own."""
        tree, own, around = self._tree, [], []
        for each in tree.lineage(node)[: 2 * HOOKED_ANCESTORS]:
            element, attributes = tree.nodes[each], tree.nodes[each].attributes or {}
            classes = element.classes.split()
            names = [*classes * (len(classes) <= MAX_CLASSES), element.id, attributes.get("itemprop") or ""]
            names += [element.tag] * (element.tag in ("address", "time"))
            named = (text or "" for name, text in attributes.items() if name.startswith(("data-", "rel")))
            names += filter(_IDENTIFIER.fullmatch, named)
            if tree.block_range(each) == tree.block_range(node):
                own += names
            else:
                around.append(" ".join(names))
        return " ".join(filter(None, own)), *around[:HOOKED_ANCESTORS]
