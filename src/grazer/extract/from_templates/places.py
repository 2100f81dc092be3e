"""Fields without a label: the slots whose text, link or image changes from record to record."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from grazer.extract.from_templates.compounds import affixes_of, cut_of_affixes
from grazer.extract.from_templates.findings import Finding
from grazer.extract.from_templates.naming import name_in_markup
from grazer.extract.from_templates.sample import AFTER_RECORD, MIN_CLASS_SHARE, NEARLY_ALL, RECORD, Sample
from grazer.extract.from_templates.wordings import STEADY
from grazer.extract.interpreter import raw
from grazer.extract.language import TEXT, Rule
from grazer.extract.pairs import LabelledValue
from grazer.extract.pairs.lines import trimmed
from grazer.extract.pairs.sweep import HEADINGS
from grazer.extract.selectors.css import css_to_xpath
from grazer.extract.tree import TEXT as TEXT_NODE
from grazer.extract.tree import Tree
from grazer.pages.walk import INLINE
from grazer.records import Mark

# Beyond so many like siblings, they are a list even if every record has as many.
MAX_POSITIONS = 12
# A longer line is running text, whose links and emphases are no fields.
MAX_FIELD_LINE = 160
# So many like elements, each with parts of its own, are other things: reviews, offers or related items.
MIN_OTHERS = 3

# Of the texts that stand directly in an element, between its children, so many may be fields.
MAX_OWN_TEXTS = 4

OWN_TEXT = "::text"
# The words before a value that are none of it, as in "Kept by " or "Posted on ". "Lake " and "Prof. " are.
_LEAD_IN = re.compile(r"[^\d(]*(?:\b[a-z]+|[:/>»|]|^By)\s")
# A page that loads its images late keeps their addresses in the first of these.
_WORDED_ATTRIBUTES = ("alt", "title", "datetime", "content", "aria-label")
_ADDRESSES = {"a": ("href",), "img": ("data-src", "data-original", "src")}


class _Path(NamedTuple):
    ranked: tuple[int, ...]
    """How far above the slot those are that are told apart by position."""
    is_list: bool


class _Spot(NamedTuple):
    slot: int
    ranks: tuple[tuple[int, int], ...]
    """The slots on its path that are told apart by position, each with its position."""
    is_list: bool
    read: str
    own_rank: int = 1
    """For one of an element's own texts, its position among them."""


@dataclass(slots=True)
class PlacedField:
    """A field, with its value on each record of the sample that has one."""

    finding: Finding
    texts: dict[int, str]
    tree: Tree
    node: int
    """Of the first of those records."""
    like: str
    """If it is told by position, a selector for it and its like siblings, among which a value may move."""

    @property
    def marks(self) -> int:
        first, last = self.tree.block_range(self.node)
        return self.tree.blocks[first].marks if first < last else 0


def learn_places(
    sample: Sample, pairs: Sequence[Sequence[LabelledValue]], *, addresses: bool
) -> list[PlacedField]:
    """`pairs` has each record's labelled values, which need no place."""
    paths = _paths(sample)
    spots: defaultdict[_Spot, dict[int, list[int]]] = defaultdict(dict)
    for number, labelled in enumerate(pairs):
        for spot, node in _spots(sample, number, labelled, paths, addresses):
            spots[spot].setdefault(number, []).append(node)
    placed: dict[tuple[tuple[int, str], ...], PlacedField] = {}
    for spot, nodes in spots.items():
        whole = spots.get(spot._replace(read=TEXT), ()) if spot.read == OWN_TEXT and not addresses else ()
        if len(nodes) < max(2, MIN_CLASS_SHARE * sample.size, STEADY * len(whole)):
            continue
        read = TEXT if spot.read == OWN_TEXT else spot.read
        texts = {
            number: text
            for number, found in nodes.items()
            if (
                text := "\n".join(raw(sample.records[number].tree, node, read).text for node in found).strip()
            )
        }
        if len(set(texts.values())) > 1 and (same := tuple(texts.items())) not in placed:
            first = next(iter(texts))
            tree, node = sample.records[first].tree, nodes[first][0]
            is_list = spot.is_list or sum(len(found) > 1 for found in nodes.values()) > 1
            finding = _finding(sample, spot._replace(is_list=is_list), list(texts.values()), tree, node)
            like = sample.css(spot.slot) if addresses and spot.ranks and spot.read == TEXT else ""
            placed[same] = PlacedField(finding, texts, tree, node, like)
    return sorted(placed.values(), key=lambda each: _position(sample, each))


def _position(sample: Sample, placed: PlacedField) -> tuple[int, bool]:
    start = sample.blocks(next(iter(placed.texts))).start
    return placed.tree.block_range(placed.node)[0] - start, placed.finding.role == "address"


def _finding(sample: Sample, spot: _Spot, texts: Sequence[str], tree: Tree, node: int) -> Finding:
    css = sample.css(spot.slot, ranks=dict(spot.ranks))
    if spot.read in _WORDED_ATTRIBUTES:
        return Finding(Rule("css", css, spot.read, all=spot.is_list), "place")
    if spot.read not in (TEXT, OWN_TEXT):
        name = "Link" if spot.read == "href" else "Image"
        return Finding(Rule("css", css, spot.read, all=spot.is_list and name == "Link"), "address", name)
    is_prose = median(map(len, texts)) > MAX_FIELD_LINE
    prefix = "" if spot.is_list or is_prose else affixes_of(texts)[0]
    is_title = not prefix.islower() and not set(HEADINGS).isdisjoint(sample.shape(spot.slot))
    prefix = prefix if _LEAD_IN.fullmatch(prefix) and not is_title else ""
    css += OWN_TEXT * (spot.read == OWN_TEXT)
    rule = Rule("css", css, cut=cut_of_affixes((prefix, "")), all=spot.is_list)
    if spot.own_rank > 1:
        rule = replace(rule, dialect="xpath", selector=f"{css_to_xpath(css)}[{spot.own_rank}]")
    return Finding(rule, "place", name_in_markup(sample, spot.slot, tree, node, prefix), is_prose)


def _paths(sample: Sample) -> dict[int, _Path]:
    """For each slot that may be a field. None is that lies in other things, or in a list of lists."""
    totals = Counter(slot for slots in sample.slot_of for slot in slots.values())
    repeated, others = _repeated(sample, totals)
    paths = {RECORD: _Path((), False), AFTER_RECORD: _Path((), False)}
    for number, slot in enumerate(sample.slots):
        is_list = repeated.get(number) if number > AFTER_RECORD else None
        if (above := paths.get(slot.parent)) and number not in others and not (is_list and above.is_list):
            steps = (0,) * (is_list is False) + tuple(step + 1 for step in above.ranked)
            paths[number] = _Path(steps, above.is_list or bool(is_list))
        # What nearly every record has once needs no position, in whatever rows and cells it lies.
        if STEADY * sample.size <= NEARLY_ALL * totals[number] <= sample.presence[number]:
            paths[number] = _Path((), False)
    return paths


def _repeated(sample: Sample, totals: Counter[int]) -> tuple[dict[int, bool], set[int]]:
    """The slots that come several times in one parent, each with whether it is a list; and those of others.

    Where most parents have equally many, each position is a field of its own, unless the values wander.
    """
    sizes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for record, slots in zip(sample.records, sample.slot_of, strict=True):
        nodes = record.tree.nodes
        for (_, slot), size in Counter((nodes[node].parent, slot) for node, slot in slots.items()).items():
            sizes[slot][size] += 1
    repeated, long_runs = {}, set()
    for slot, counts in sizes.items():
        if counts[1] < NEARLY_ALL * counts.total():
            size, parents = counts.most_common(1)[0]
            is_steady = 1 < size <= MAX_POSITIONS and 2 * parents >= counts.total()
            is_cell = sample.slots[slot].tag in ("td", "th")
            repeated[slot] = not (is_steady or is_cell)
            if is_steady and size > 2 and not is_cell:
                long_runs.add(slot)
    repeated |= dict.fromkeys(_wandering(sample, long_runs), True)
    parts: Counter[int] = Counter()
    for slot in sample.texts:
        for above in sample.lineage(slot)[1:] if len(sample.texts[slot]) > 2 else ():
            parts[above] += above in repeated and sizes[slot].total() >= NEARLY_ALL * totals[above]
    many = (slot for slot in repeated if median(sizes[slot].elements()) >= MIN_OTHERS)
    return repeated, {slot for slot in many if parts[slot] > 1}


def _wandering(sample: Sample, candidates: Set[int]) -> set[int]:
    """Those of the slots whose words come at any position among their siblings, as tags do."""
    ranks: defaultdict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for record, slots in zip(sample.records, sample.slot_of, strict=True):
        for node, slot in slots.items():
            if slot in candidates and (text := record.tree.string(node).strip(" ,;"))[:1].isalpha():
                ranks[slot, text][record.tree.rank(node)] += 1
    again, moved = Counter[int](), Counter[int]()
    for (slot, _), counts in ranks.items():
        if counts.total() > 1:
            again[slot] += counts.total()
            moved[slot] += counts.total() - max(counts.values())
    return {slot for slot, count in again.items() if 2 * moved[slot] > count >= sample.size}


def _spots(
    sample: Sample, number: int, pairs: Sequence[LabelledValue], paths: Mapping[int, _Path], addresses: bool
) -> Iterator[tuple[_Spot, int]]:
    tree, slots = sample.records[number].tree, sample.slot_of[number]
    nodes, blocks = tree.nodes, tree.blocks
    labelled: set[int] = set()
    for pair in pairs:
        end = pair.spans[-1][1] if pair.spans and not pair.section else pair.label.rest
        labelled.update(range(tree.block_at(pair.label.start), tree.block_at(max(end, 1) - 1) + 1))
    owners: dict[int, int] = {}
    for at in sample.blocks(number):
        block = blocks[at]
        if at in labelled or slots.get(block.node, -1) not in paths:
            continue
        if not addresses and "nav" in sample.shape(slots[block.node]) and not block.marks & Mark.HEADING:
            continue
        if _says_something(tree.text[block.start : block.end]):
            if (
                block.marks & Mark.HEADING and nodes[block.node].tag not in HEADINGS
            ):  # A heading is one text too.
                heading = next((each for each in tree.lineage(block.node) if tree.tag(each) in HEADINGS), -1)
                owners |= {heading: at} if slots.get(heading) in paths and heading not in owners else {}
            owners.setdefault(block.node, at)

    def spot(node: int, read: str) -> Iterator[_Spot]:
        if path := paths.get(slots[node]):
            line = tree.lineage(node) if path.ranked else ()
            ranks = tuple((slots[line[step]], tree.rank(line[step])) for step in path.ranked)
            yield _Spot(slots[node], ranks, path.is_list, read)

    for node, at in owners.items():
        if len(sample.texts[slots[node]]) == 1 == nodes[node].last - nodes[node].first:
            continue
        around = next((each for each in tree.lineage(node) if tree.tag(each) not in INLINE), node)
        start, end = tree.span(around)
        if (
            around != node
            and around in owners
            and end - start > MAX_FIELD_LINE
            and "\n" not in tree.text[start:end]
        ):
            continue
        children = [child for child in tree.elements_in(node) if nodes[child].last > nodes[child].first]
        is_line = all(tree.tag(child) in INLINE for child in children) and labelled.isdisjoint(
            range(*tree.block_range(node))
        )
        if is_line:
            yield from ((each, node) for each in spot(node, TEXT))
        is_first = tree.texts_in(node)[:1] == [TEXT_NODE + at]
        if addresses:
            for rank, text in enumerate(
                tree.texts_in(node)[:MAX_OWN_TEXTS] if children or not is_line else (), 1
            ):
                own = text - TEXT_NODE
                is_apart = own == nodes[node].first or blocks[own].line != blocks[own - 1].line
                if (
                    (is_apart or len(tree.texts_in(node)) == 1)
                    and own not in labelled
                    and _says_something(tree.string(text))
                ):
                    yield from ((each._replace(own_rank=rank), text) for each in spot(node, OWN_TEXT))
        elif (
            children
            and is_first
            and (not is_line or (at == nodes[node].first and end - start <= MAX_FIELD_LINE))
        ):
            yield from ((each, TEXT_NODE + at) for each in spot(node, OWN_TEXT))
    for node in slots if addresses else ():
        if (attributes := nodes[node].attributes) and (nodes[node].tag != "meta" or "itemprop" in attributes):
            address = next((name for name in _ADDRESSES.get(nodes[node].tag, ()) if attributes.get(name)), "")
            for read in (address, *_WORDED_ATTRIBUTES):
                if (attributes.get(read) and nodes[node].first not in labelled) or (
                    read == address != "href" and read
                ):
                    yield from ((each, node) for each in spot(node, read))


def _says_something(text: str) -> bool:
    """A word or a sign with a meaning, such as "€€", and no mere separator."""
    return text[0].isalnum() or trimmed(text, 0, len(text)) is not None
