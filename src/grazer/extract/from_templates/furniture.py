"""Finds the text within a label's reach that is part of no value: tooltips, "more" links and placeholders."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grazer.extract.from_templates.sample import AFTER_RECORD, NEARLY_ALL, Sample
from grazer.extract.pairs import LabelledValue
from grazer.extract.pairs.labels import MIN_TOOLTIP_WORDS, TOOLTIP_SIGNS
from grazer.extract.tree import Tree
from grazer.records import Mark

_DIGIT = re.compile(r"\d")


def furniture_in(sample: Sample, found: Sequence[Sequence[LabelledValue]]) -> Iterable[str]:
    """Selectors for the slots whose text is the same on every record, and stands beside a changing value."""
    votes: defaultdict[int, list[bool]] = defaultdict(list)
    labels = set()
    for (tree, *_), slots, pairs in zip(sample.records, sample.slot_of, found, strict=True):
        outers = {pair.outer for pair in pairs}
        for pair in pairs:
            labels.add(slots.get(pair.label.holder, -1))
            for slot, is_furniture in (
                () if pair.is_skipped else _judged(sample, tree, slots, pair, pair in outers)
            ):
                votes[slot].append(is_furniture)
    chosen = {slot for slot, each in votes.items() if sum(each) >= max(2, NEARLY_ALL * len(each))}
    chosen |= {slot for slot, each in votes.items() if _is_placeholder(sample, slot)}
    kept = (votes.keys() - chosen) | labels
    holding = {above for slot in kept for above in sample.lineage(slot)}
    return dict.fromkeys(
        sample.css(slot, holding) + "::text" * (slot in holding)
        for slot in sorted(chosen - kept)
        if slot > AFTER_RECORD
    )


def _is_placeholder(sample: Sample, slot: int) -> bool:
    """Whether the slot is used now and then, and only for one sentence: "Fiji has no neighbours"."""
    texts = sample.texts[slot]
    endings = {tuple(text.split()[1:][-3:]) if not _DIGIT.search(text) else () for text in texts}
    return 2 < len(texts) < sample.size / 2 and len(endings) == 1 and len(endings.pop()) == 3


def _judged(
    sample: Sample, tree: Tree, slots: Mapping[int, int], pair: LabelledValue, is_outer: bool
) -> Iterator[tuple[int, bool]]:
    """The slot of each run of text in a value, and whether it is a tooltip, a "more" link or a line apart.

    A unit after its number is the same on every record too, and stays.
    """
    runs = [
        (
            block,
            slot := slots.get(block.node, -1),
            text := tree.text[block.start : block.end],
            sample.is_fixed(slot, text),
        )
        for start, end in pair.spans
        for block in tree.blocks[tree.block_at(start) : tree.block_at(end - 1) + 1]
    ]
    changing = [block for block, _, _, is_fixed in runs if not is_fixed]
    lines = {block.line for block in changing}
    for block, slot, text, is_fixed in runs:
        if not is_fixed or not changing:
            yield slot, not changing and (is_outer or bool(pair.section))
        elif block.line not in lines:
            yield slot, True
        elif block.start < changing[0].start:
            yield slot, text.startswith(TOOLTIP_SIGNS) or text.count(" ") + 1 >= MIN_TOOLTIP_WORDS
        else:
            yield slot, block.marks & Mark.LINK > changing[-1].marks & Mark.LINK
