"""Finds a template's labels: across its records, text that stays labels text that changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grazer.extract.from_templates.sample import NEARLY_ALL, Sample, spread_over
from grazer.extract.pairs.grids import beneath, filled_children
from grazer.extract.pairs.labels import BEFORE_NUMBER, COLON, MAX_LABEL, Label, marked_labels, whole_label
from grazer.extract.pairs.sweep import HEADINGS
from grazer.extract.tree import TEXT, Tree
from grazer.records import Mark

# Shares of the records that have any text in the same slot. A common value, such as "Yes", is often
# steady too, so steadiness alone never makes a label.
STEADY, RECURRING = 0.6, 0.1
# With no other record to compare it to, a text of more words is taken for a sentence.
MAX_GUESSED_WORDS = 5
PROBED_RECORDS = 4

# Where a line has no colon, these may part a label from its value, if the template is steady in it.
_OTHER_MARKS = (" - ", " – ", " — ", "=", "-", BEFORE_NUMBER)
_FIRST = ":first-of-type"
_TERMS = ("th", "dt")
_BREADCRUMB_ENDS = ("::", ">", "»", "›", "/", "|", ",", "!")


class LabelPlace(NamedTuple):
    """Where labels may stand."""

    slot: int
    mark: str = ""
    pseudo: str = ""
    """What a selector adds to the slot's to get only these: its own text, or its first element."""


@dataclass(slots=True)
class _Use:
    """How one wording is used in one place."""

    marks: int
    is_set_off: bool
    """Whether the markup changes where it ends."""
    count: int = 0
    records: set[int] = field(default_factory=set)
    values: Counter[str] = field(default_factory=Counter)
    """What stands where its value would, once for each record."""
    is_beside_its_like: bool = False
    is_caption: bool = False
    leads: bool = False
    """Whether it comes first in the element that holds its value too."""
    heads: bool = False
    """Whether it leads other labels, and so has no changing text right after it."""

    @property
    def varies(self) -> bool:
        commonest = max(self.values.values(), default=1)
        return self.heads or len(self.values) > 2 or commonest <= NEARLY_ALL * self.values.total()

    @property
    def stands_out(self) -> bool:
        return self.marks & (Mark.BOLD | Mark.HEADING) > 0 and not self.marks & Mark.LINK


class LabelCensus:
    """`chosen` has the places of labels, each with its wordings; with none, if any there is a label."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self.uses: defaultdict[LabelPlace, dict[str, _Use]] = defaultdict(dict)
        self._lines: Counter[int] = Counter()
        self._marked_blocks: set[int] = set()
        self._elements: Counter[LabelPlace] = Counter()
        marks = [COLON, *(mark for mark in _OTHER_MARKS if _recurs(sample, mark))]
        for number in range(sample.size):
            self._count(number, marks)
        # Hand-written pages keep their labels better than their markup.
        self._records: defaultdict[str, set[int]] = defaultdict(set)
        for place, uses in self.uses.items():
            for wording, use in uses.items() if place.mark else ():
                self._records[wording] |= use.records
        every = [(place, wording, use) for place, uses in self.uses.items() for wording, use in uses.items()]
        inner = {wording for place, wording, use in every if self._reaches(place, use, STEADY) and use.varies}
        for _, _, use in every:
            use.heads = use.leads and any(value.rstrip(": ") in inner for value in use.values)
        self._peers = Counter(
            company
            for place, _, use in every
            if place.pseudo != _FIRST and self._reaches(place, use, STEADY) and use.varies
            for company in self._companies(place, use)
        )
        self.chosen: dict[LabelPlace, frozenset[str]] = {}
        for place in sorted(self.uses, key=lambda place: (place.mark != COLON, -len(place.mark), place)):
            wordings = self._marked(place) if place.mark else self._unmarked(place)
            if wordings is None or self.chosen.get(whole := place._replace(pseudo="")) == frozenset():
                continue
            self.chosen[place] = frozenset(wordings)
            if place.pseudo == _FIRST and self.chosen.get(whole, frozenset()) <= self.uses[place].keys():
                self.chosen.pop(whole, None)

    def is_weak(self, place: LabelPlace, *, is_beside: bool) -> bool:
        """Whether under another label, or beside it, its texts are rather a part of that one's value."""
        uses = self.uses[place].values()
        if place.mark:
            return (is_beside or bool(self.chosen[place])) and not _most(use.is_set_off for use in uses)
        is_unsure = bool(self.chosen[place]) and not _most(use.leads for use in uses)
        return (is_beside or is_unsure) and not any(use.stands_out for use in uses)

    def _count(self, number: int, marks: Sequence[str]) -> None:
        sample, least = self._sample, min(2, self._sample.size)
        tree, slots, blocks = sample.records[number].tree, sample.slot_of[number], sample.blocks(number)
        if not blocks:
            return
        start, end = tree.blocks[blocks[0]].start, tree.blocks[blocks[-1]].end
        taken = self._marked_blocks = set[int]()
        for mark in marks:
            for label in marked_labels(tree, mark, start, end):
                first = label.first
                if label.holder in slots and (mark == COLON or first not in taken):
                    self._add(number, LabelPlace(slots[label.holder], mark), label, first)
                    taken.update(range(first, tree.block_at(label.rest - 1) + 1) if mark == COLON else ())
        filled = [
            (tree.nodes[node].parent, slot)
            for node, slot in slots.items()
            if tree.nodes[node].last > tree.nodes[node].first
        ]
        for pseudo, elements in (("", filled), (_FIRST, set(filled))):
            for slot, count in Counter([slot for _, slot in elements]).items():
                self._elements[LabelPlace(slot, "", pseudo)] += count
        line, seen, nodes = -1, set(), tree.nodes
        for at in blocks:
            block = tree.blocks[at]
            node = block.node
            while nodes[node].tag == "a" and tree.block_range(node) == tree.block_range(tree.parent(node)):
                node = tree.parent(node)
            if block.node not in slots or node not in slots:
                continue
            slot, element = slots[node], nodes[node]
            is_opening, line = block.line != line or element.first == at, block.line
            self._lines[slot] += is_opening
            is_own_text = is_opening and element.last - element.first > 1 and node == block.node
            is_new = node not in seen
            seen.add(node)
            if is_own_text:
                self._elements[LabelPlace(slot, "", "::text")] += 1
            # A label's first words stay the same, so most values need no closer look.
            said = tree.text[block.start : block.end]
            if (
                at in taken
                or len(said) > MAX_LABEL
                or sample.texts[slots[block.node]][said] < least
                or "nav" in sample.shape(slot)
            ):
                continue
            # With one record, only these are taken for labels without a mark.
            if sample.size == 1 and not (block.marks & Mark.BOLD or element.tag in ("td", "li")):
                continue
            for each in [node] * is_new + [TEXT + at] * is_own_text:
                if (whole := whole_label(tree, each)) and not tree.text.endswith(
                    _BREADCRUMB_ENDS, 0, whole.rest
                ):
                    for pseudo in ["::text"] if each >= TEXT else ["", _FIRST][: 1 + (tree.rank(node) == 1)]:
                        self._add(number, LabelPlace(slot, "", pseudo), whole, at)

    def _add(self, number: int, place: LabelPlace, label: Label, first: int) -> None:
        tree, slots = self._sample.records[number].tree, self._sample.slot_of[number]
        last = first if label.rest <= tree.blocks[first].end else tree.block_at(label.rest - 1)
        is_set_off = tree.blocks[last].end <= label.rest or tree.blocks[last].start >= label.rest - 1
        uses = self.uses[place]
        use = uses.get(label.wording) or uses.setdefault(
            label.wording, _Use(tree.blocks[first].marks, is_set_off)
        )
        use.count += 1
        if number in use.records:
            return
        use.records.add(number)
        if len(use.values) > 2:
            return  # It is known to vary.
        value = last + (tree.blocks[last].end <= label.rest)
        if not place.mark:
            value, use.leads = self._value_block(tree, slots, label, first, last)
            use.is_caption = 0 <= value < first
            if value in self._marked_blocks and not use.leads and not use.stands_out:
                return  # It is a value itself, and the next field follows.
        if 0 <= value < tree.nodes[0].last:
            block = tree.blocks[value]
            start = label.rest if value == last else block.start
            if block.end - start < 2 and value + 1 < tree.nodes[0].last and value >= last:
                block = tree.blocks[value + 1]  # A lone sign, such as a colon in a cell of its own.
            use.values[tree.text[start : block.end]] += 1
            use.is_beside_its_like = slots.get(block.node) == place.slot

    def _value_block(
        self, tree: Tree, slots: dict[int, int], label: Label, first: int, last: int
    ) -> tuple[int, bool]:
        """Where an unmarked label's value would start: after it, under it in a grid, or over it. Else -1.

        Also whether the label comes first in its scope.
        """
        box, scope = -1, label.holder
        while tree.block_range(scope) == (first, last + 1) and scope:
            box, scope = scope, tree.parent(scope)
        low, high = tree.block_range(scope)

        def is_fixed(node: int) -> bool:
            block = tree.blocks[tree.nodes[node].first]
            return self._sample.is_fixed(slots.get(block.node, -1), tree.text[block.start : block.end])

        # A row of links is a menu, whatever stands under it.
        if box >= 0 and high - low < MAX_LABEL and not tree.blocks[first].marks & Mark.LINK and is_fixed(box):
            siblings = filled_children(tree, scope)
            row = siblings[: next((at for at, node in enumerate(siblings) if not is_fixed(node)), None)]
            if (
                len(row) > 1
                and box in row
                and (values := beneath(tree, row))
                and not any(map(is_fixed, values))
            ):
                return tree.nodes[values[row.index(box)]].first, False
        if high > last + 1:
            return last + 1, low == first
        is_tile = (
            box >= 0
            and len(filled_children(tree, scope)) == 2
            and tree.blocks[low].line == tree.blocks[first - 1].line
        )
        return low if is_tile else -1, False

    def _companies(self, place: LabelPlace, use: _Use) -> list[tuple[object, ...]]:
        """The labels of one list of fields have one path of tags, and one class or one ancestor."""
        slot = self._sample.slots[place.slot]
        return [(slot.shape, use.is_caption, each) for each in (slot.lineage[2:3], slot.names) if each] or [
            ()
        ]

    def _reaches(self, place: LabelPlace, use: _Use, share: float) -> bool:
        return len(use.records) >= max(2, share * self._sample.presence[place.slot])

    def _marked(self, place: LabelPlace) -> Sequence[str] | None:
        uses, size = self.uses[place], self._sample.size
        if size == 1:
            return [
                w for w, use in uses.items() if _looks_like_label(w) and (use.is_set_off or not use.marks)
            ] or None
        recurs = _share(uses, (w for w in uses if len(self._records[w]) > 1))
        steady = [w for w in uses if len(self._records[w]) >= max(2, 2 * RECURRING * size)]
        fills_its_slot = sum(use.count for use in uses.values()) >= self._lines[place.slot] / 2
        if place.mark != COLON:
            varying = [w for w in steady if self._reaches(place, uses[w], STEADY) and uses[w].varies]
            return () if len(varying) > 1 and fills_its_slot and _share(uses, steady) >= STEADY else None
        if recurs >= 0.5 and (fills_its_slot or _most(use.is_set_off for use in uses.values())):
            return ()
        return steady or None

    def _unmarked(self, place: LabelPlace) -> Sequence[str] | None:
        sample, uses = self._sample, self.uses[place]
        uses = {wording: use for wording, use in uses.items() if use.values and _is_phrase(wording)}
        tags = set(sample.shape(place.slot)[:2]) if not place.pseudo else set()
        if "button" in sample.shape(place.slot):
            return None
        if place.pseudo == _FIRST and self._elements[place] == self._elements[LabelPlace(place.slot)]:
            return None
        if sample.size == 1:
            return (
                ()
                if not tags.isdisjoint(_TERMS)
                else [w for w in uses if _is_guessed(sample, place, w, uses[w])] or None
            )
        recurring = [wording for wording, use in uses.items() if self._reaches(place, use, RECURRING)]
        steady = [wording for wording, use in uses.items() if self._reaches(place, use, STEADY)]
        varying = [wording for wording in steady if uses[wording].varies]
        if not tags.isdisjoint(_TERMS) and 2 * sum(uses[w].count for w in recurring) >= self._elements[place]:
            return ()
        is_heading = any(use.marks & Mark.HEADING for use in uses.values())
        labelling = sum(uses[wording].count for wording in recurring if uses[wording].varies)
        if len(varying) > 1 and not is_heading and not any(uses[wording].is_caption for wording in varying):
            is_apart = not _most(uses[wording].is_beside_its_like for wording in varying)
            needed = 0.5 if place.pseudo == _FIRST else STEADY if is_apart else NEARLY_ALL
            if labelling >= needed * self._elements[place]:
                return ()
        if place.pseudo == _FIRST:
            return None
        # Plain text that starts with a figure is a common value, such as "3 images".
        worded = (wording for wording in steady if uses[wording].stands_out or not wording[0].isdigit())
        found = [wording for wording in worded if self._is_label(place, uses[wording])]
        if found and is_heading:  # Sections come and go.
            found = [
                w
                for w, use in uses.items()
                if w in found or (use.stands_out and self._reaches(place, use, RECURRING))
            ]
        return found or None

    def _is_label(self, place: LabelPlace, use: _Use) -> bool:
        """For a steady wording. Plain text needs company, since one alone may be a button or a unit."""
        has_peers = any(self._peers[company] > 1 for company in self._companies(place, use))
        if use.is_caption:
            return has_peers and use.varies and use.count == len(use.records) and not use.marks & Mark.LINK
        if use.marks & Mark.LINK:
            return has_peers and use.varies and not place.pseudo and self._sample.slots[place.slot].tag != "a"
        if place.pseudo and use.marks & Mark.HEADING:
            return has_peers and use.varies  # Alone, it is the start of a title.
        is_section = use.marks & Mark.HEADING and self._sample.shape(place.slot)[0] in HEADINGS[1:]
        return (
            (use.varies and (has_peers or use.stands_out))
            or bool(is_section)
            or (use.stands_out and has_peers)
        )


def _recurs(sample: Sample, mark: str) -> bool:
    """Whether a few of the records have two wordings in common before this mark. It spares a closer look."""
    numbers = [each for each in spread_over(range(sample.size), PROBED_RECORDS) if sample.blocks(each)]
    counts = Counter[str]()
    for number in numbers:
        tree, blocks = sample.records[number].tree, sample.blocks(number)
        labels = marked_labels(tree, mark, tree.blocks[blocks[0]].start, tree.blocks[blocks[-1]].end)
        counts.update({label.wording for label in labels})
    return sum(count > 1 for count in counts.values()) > 1


def _is_guessed(sample: Sample, place: LabelPlace, wording: str, use: _Use) -> bool:
    """On a page like no other: a bold text, a row's first cell, or an item over a list of its own."""
    tag = sample.slots[place.slot].tag
    if not _looks_like_label(wording) or use.marks & (Mark.HEADING | Mark.LINK) or use.is_caption:
        return False
    if place.pseudo == "::text":
        return tag == "li" and any(s.parent == place.slot and s.tag in ("ul", "ol") for s in sample.slots)
    if place.pseudo:
        return tag == "td"
    return use.stands_out and all(
        _looks_like_label(value) and value[0].islower() is False for value in use.values
    )


def _looks_like_label(wording: str) -> bool:
    return wording.count(" ") < MAX_GUESSED_WORDS


def _is_phrase(wording: str) -> bool:
    """Not a sentence or a sign, though "Pop." will do."""
    return len(wording) > 1 and not (wording[-1] == "." and wording.count(" ") > 1)


def _share(uses: dict[str, _Use], wordings: Iterable[str]) -> float:
    return sum(uses[wording].count for wording in wordings) / (sum(use.count for use in uses.values()) or 1)


def _most(votes: Iterable[bool]) -> bool:
    return sum(1 if vote else -1 for vote in votes) > 0
