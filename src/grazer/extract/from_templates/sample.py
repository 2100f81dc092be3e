"""The records to learn from, laid over each other, so that each place in their markup has one number.

That number is a *slot*: a path of tags and classes from the record's element down.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TypeVar

from grazer.extract.interpreter import Region
from grazer.extract.tree import ROOT

# A class on fewer records marks the record (its region, its state) and not a place in it.
MIN_CLASS_SHARE = 0.25
# What nearly all records have is the template's own.
NEARLY_ALL = 0.9
# An element of at most so many elements, itself included, holds one value.
MAX_LEAF = 3
# A selector of more steps is hard to read, and breaks with any change to the site.
SHORT_SELECTOR = 3

RECORD, AFTER_RECORD = 0, 1
"""The slot of the record's element, and that which is taken for the parent of the siblings after it."""

T = TypeVar("T")

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


@dataclass(slots=True)
class Slot:
    parent: int
    tag: str
    names: tuple[str, ...]
    """Classes as ".name" and ids as "#name", which all its elements have."""
    shape: tuple[str, ...]
    lineage: tuple[int, ...]
    seen: set[str] = field(default_factory=set)
    """Those that any of them has."""


class Sample:
    def __init__(self, records: Sequence[Region], *, is_flat: bool = False) -> None:
        """A flat record is an element and the siblings after it, as a heading and its paragraphs are."""
        self.records = records
        self.size = len(records)
        self._ranges = [range(record.node, _stop(record, is_flat)) for record in records]
        self.slots = [
            Slot(-1, tag := records[0].tree.tag(records[0].node), (), (tag,), (RECORD,)),
            Slot(-1, "", (), ("",), (AFTER_RECORD,)),
        ]
        self._numbers: dict[tuple[int, str, tuple[str, ...]], int] = {}
        self._known: dict[tuple[int, str, str, str], int] = {}
        self.slot_of = [self._number(*each) for each in zip(records, self._ranges, strict=True)]
        """For each record, the slot of each of its elements."""

    def blocks(self, number: int) -> range:
        """The runs of text in a record."""
        nodes, elements = self.records[number].tree.nodes, self._ranges[number]
        if elements.start == ROOT:
            return range(nodes[ROOT].last)
        last = max(nodes[at].last for at in elements)
        return range(
            nodes[elements.start].first,
            last if elements.stop == len(nodes) else min(last, nodes[elements.stop].first),
        )

    def is_fixed(self, slot: int, text: str) -> bool:
        """Whether nearly every record with text in this slot has this one there."""
        count = self.texts[slot][text]
        return count >= max(2, min(self.size, 4), NEARLY_ALL * self.presence[slot])

    @cached_property
    def texts(self) -> Mapping[int, Counter[str]]:
        """By slot, on how many records each run of text stands there."""
        counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for number, (record, slots) in enumerate(zip(self.records, self.slot_of, strict=True)):
            text, blocks = record.tree.text, map(record.tree.blocks.__getitem__, self.blocks(number))
            for slot, said in {(slots.get(b.node, AFTER_RECORD), text[b.start : b.end]) for b in blocks}:
                counts[slot][said] += 1
        return counts

    @cached_property
    def presence(self) -> Counter[int]:
        """By slot, how many records have an element there."""
        return Counter(slot for slots in self.slot_of for slot in set(slots.values()))

    def lineage(self, slot: int) -> tuple[int, ...]:
        """The slot, its parent, and so on up."""
        return self.slots[slot].lineage if slot >= 0 else ()

    def shape(self, slot: int) -> tuple[str, ...]:
        """Its path of tags, without links."""
        return self.slots[slot].shape if slot >= 0 else ()

    def css(self, slot: int, rivals: Collection[int] | None = None, ranks: Mapping[int, int] = {}) -> str:
        """A short selector for the slot that selects none of the `rivals`, which are all others by default.

        `ranks` gives the position among its siblings that an element of some slot on the way must have.
        """
        line, tag = self.lineage(slot), self.slots[slot].tag
        others = self.tagged[tag] if rivals is None else rivals
        others = [each for each in others if each != slot and tag in ("*", self.slots[each].tag)]
        others = [each for each in others if self.slots[each].seen.issuperset(self._telling(slot))]
        needed = [at for at, each in enumerate(line) if each in ranks or each == AFTER_RECORD]
        for chosen in self._choices(line, max(needed, default=0) + 1):
            steps = {at: self._telling(line[at]) for at in chosen}
            if (rival := next((each for each in others if self._selects(line, steps, each)), None)) is None:
                return self._write(line, steps, ranks)
            others.insert(0, rival)  # It is likely to rule out the next choice too.
        # The whole path, less the siblings on the way that have more classes.
        steps = {at: self.slots[each].names for at, each in enumerate(line)}
        others = list(dict.fromkeys(others))
        for other in others:
            for at, each in enumerate(self.lineage(other) if self._selects(line, steps, other) else ()):
                if unlike := sorted(set(self.slots[each].names) - self.slots[line[at]].seen):
                    steps[at] += (f":not({unlike[0]})",)
                    break
        shortest = (
            {at: steps[at] for at in range(size)} for size in range(max(needed, default=0) + 1, len(line))
        )
        fits = (each for each in shortest if not any(self._selects(line, each, other) for other in others))
        return self._write(line, next(fits, steps), ranks)

    def _choices(self, line: Sequence[int], least: int) -> Iterator[list[int]]:
        """The steps of a slot's path that a selector may name, the plainest first."""
        for size in range(least, min(max(least, SHORT_SELECTOR), len(line)) + 1):
            yield list(range(size))
            for at in range(size + 1, len(line)):
                if self.slots[line[at]].names and line[-1] != AFTER_RECORD:
                    yield [*range(size), at]

    def _telling(self, slot: int) -> tuple[str, ...]:
        """The one of its names that the fewest other slots have."""
        return tuple(sorted(self.slots[slot].names, key=lambda name: (self.spread[name], len(name)))[:1])

    def _selects(self, line: Sequence[int], steps: Mapping[int, tuple[str, ...]], other: int) -> bool:
        def fits(at: int, each: int) -> bool:
            ours, theirs = self.slots[line[at]], self.slots[each]
            return (
                ours.tag in ("*", theirs.tag)
                and (line[at] > AFTER_RECORD or line[at] == each)
                and all(
                    name[5:-1] not in theirs.names if name[0] == ":" else name in theirs.seen
                    for name in steps[at]
                )
            )

        above = self.lineage(other)
        return above[-1] == line[-1] and all(
            at < len(above) and fits(at, above[at])
            if not at or at - 1 in steps
            else any(fits(at, each) for each in above[len(steps) - 1 :])
            for at in steps
        )

    def _write(
        self, line: Sequence[int], steps: Mapping[int, tuple[str, ...]], ranks: Mapping[int, int]
    ) -> str:
        written = ""
        for at in sorted(steps, reverse=True):
            slot = line[at]
            step = self.slots[slot].tag + "".join(steps[at])
            if slot <= AFTER_RECORD and step != "body":
                step = ":scope"
            step += f":nth-of-type({ranks[slot]})" if slot in ranks else ""
            written += step + (
                "" if not at else " ~ " if slot == AFTER_RECORD else " > " if at - 1 in steps else " "
            )
        return written

    @cached_property
    def spread(self) -> Counter[str]:
        """By class or id, how many slots have it."""
        return Counter(name for slot in self.slots for name in slot.seen)

    @cached_property
    def tagged(self) -> Mapping[str, list[int]]:
        """The slots of each tag."""
        tagged = defaultdict(list)
        for number, slot in enumerate(self.slots):
            tagged[slot.tag].append(number)
        return tagged

    @cached_property
    def _vocabulary(self) -> Counter[str]:
        """The classes and ids that tell places apart, with the number of records that have each."""
        counts: Counter[str] = Counter()
        wrapping = set()
        for record, elements in zip(self.records, self._ranges, strict=True):
            nodes = record.tree.nodes[elements.start + 1 : elements.stop]
            counts.update({name for pair in {(n.classes, n.id) for n in nodes} for name in names_of(*pair)})
            wrappers = {
                (n.classes, n.id) for at, n in enumerate(nodes, elements.start + 1) if n.stop - at > MAX_LEAF
            }
            wrapping |= {name for pair in wrappers for name in names_of(*pair)}
        # Around other elements, a class that some records lack is a colour or a section, and would split
        # every slot in it.
        needed = {name: self.size * (NEARLY_ALL if name in wrapping else MIN_CLASS_SHARE) for name in counts}
        return Counter(
            {n: count for n, count in counts.items() if count >= max(min(2, self.size), needed[n])}
        )

    def _number(self, record: Region, elements: range) -> dict[int, int]:
        slots, nodes, known = {record.node: RECORD}, record.tree.nodes, self._known
        self.slots[RECORD].seen.update(names_of(nodes[record.node].classes, nodes[record.node].id))
        for at in elements[1:]:
            node = nodes[at]
            key = (slots.get(node.parent, AFTER_RECORD), node.tag, node.classes, node.id)
            slots[at] = known.get(key) or known.setdefault(key, self._slot(*key))
        return slots

    def _slot(self, parent: int, tag: str, classes: str, id: str) -> int:
        """Beside "badge", which all records have, "open" and "closed" are states of one slot."""
        counts = {name: self._vocabulary[name] for name in names_of(classes, id)}
        least = max(1, NEARLY_ALL * max(counts.values(), default=0))
        step = (
            parent,
            tag if _PLAIN_NAME.fullmatch(tag) else "*",
            tuple(n for n in counts if counts[n] >= least),
        )
        if (number := self._numbers.setdefault(step, len(self.slots))) == len(self.slots):
            above = self.slots[parent]
            self.slots.append(Slot(*step, (tag,) * (tag != "a") + above.shape, (number, *above.lineage)))
        self.slots[number].seen.update(counts)
        return number


@lru_cache(maxsize=2**14)
def names_of(classes: str, id: str) -> tuple[str, ...]:
    """An element's classes and id as a selector writes them, less those that it would have to escape."""
    names = [*(f".{name}" for name in classes.split()), f"#{id}"]
    return tuple(sorted({name for name in names if _PLAIN_NAME.fullmatch(name, 1)}))


def _stop(record: Region, is_flat: bool) -> int:
    nodes = record.tree.nodes
    return min(nodes[nodes[record.node].parent if is_flat else record.node].stop, record.limit or len(nodes))


def spread_over(items: Sequence[T], size: int) -> Sequence[T]:
    """At most so many of them, evenly spaced."""
    return items if len(items) <= size else [items[at * len(items) // size] for at in range(size)]
