"""Describes a group of rules that read all records alike, by the signs that tell right rules from wrong."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

from grazer.extract.from_examples.candidates import CandidateRule, Given, Reading, is_inside, text_of
from grazer.extract.interpreter import Region
from grazer.extract.language import TEXT
from grazer.extract.tree import TEXT as TEXT_NODE
from grazer.records import Mark
from grazer.text.wording import likeness
from grazer.values.copies import copy_key, is_copy, is_shortened
from grazer.values.shapes import Looks

# As much of the text on either side of a value as a label's last word.
CONTEXT_LENGTH = 6
# A longer cell may well have a word of some label.
MAX_CELL_WORDS = 3

_INSIDE = re.compile(r"(?<=\d)[-–/.,:]?\d|(?<=\d[-–/.,:])\d|(?<=[a-z])-?[a-z]|(?<=[a-z]-)[a-z]")
# Signs, and a word as short as "and" is in most languages.
_JOINT = re.compile(r"\W*(?:[^\W\d]{1,3} \W*|[^\W\d])?")
# Not the letter of an escape, nor a word in lower case, which tags and classes are.
_WORD = re.compile(r"(?:(?<=\\b)|(?<![\w\\]))[^\W\da-z_]\w+")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Group:
    """Rules that give the same for every record tried, the plainest first."""

    candidates: Sequence[CandidateRule]
    on_examples: Sequence[Reading]
    on_sample: Sequence[Reading]
    hits: Sequence[bool]
    ambiguity: float
    """The share of records in which even its most exact selector finds several nodes."""
    blanks_filled: float
    """The share of the rows that leave the cell blank for which it gives a value."""


class _Setting(NamedTuple):
    """What stands around a value."""

    before: str
    after: str
    markup: tuple[str, ...]
    holder: str
    """The tag of the innermost element that holds all of its first member, and so any badge beside it."""
    starts: bool
    """Whether it starts where a run of text does."""
    ends: bool
    ends_line: bool
    splits: bool
    """Whether it is cut out of a longer word, number or range."""


def header_likeness(header: str, candidates: Sequence[CandidateRule]) -> float:
    """How like the header the best label or class is that the rules rely on."""
    words = {words for each in candidates for words in each.labels}
    return max((likeness(header, each) for each in words), default=0)


def signs_of(
    groups: Sequence[Group],
    header: str,
    given: Sequence[Given],
    sample: Sequence[Region],
    names: Set[str] | None,
) -> list[dict[str, float]]:
    """The signs of each group. With `names`, which are those of the table's rows, the field is the name."""
    keys = [[copy_key(text_of(reading)) for reading in group.on_sample] for group in groups]
    weights = [log1p(len({each.locator for each in group.candidates})) for group in groups]
    votes = [Counter[str]() for _ in sample]
    for weight, own in zip(weights, keys, strict=True):
        for vote, key in zip(votes, own, strict=True):
            vote[key] += weight / sum(weights)  # type: ignore[assignment]
    readings = [{group.on_sample[at] for group in groups} for at in range(len(sample))]
    oddities = [_oddities(group, given, sample) for group in groups]
    # A value that is odd in no way is probably the record's, whichever rule gave it.
    plain = [
        {own[at] for own, odd in zip(keys, oddities, strict=True) if own[at] and sum(odd[at].values()) < 0.5}
        for at in range(len(sample))
    ]
    cells = {
        word
        for each in given
        for cell in each.others
        if cell.count(" ") < MAX_CELL_WORDS
        for word in _WORD.findall(cell)
    }
    found = []
    for group, own, odd in zip(groups, keys, oddities, strict=True):
        size = len(sample) or 1
        signs = _of_examples(group, given) | _of_rules(group, header, cells)
        for name in ("ends", "splits", "shape", "members", "wording"):
            signs[f"odd {name}"] = log1p(sum(each.get(name, 0) for each in odd))
        filled = [key for key in own if key]
        compared = [(key, others - {key}) for key, others in zip(own, plain, strict=True)]
        signs |= {
            "filled": len(filled) / size,
            "empty": log1p(len(own) - len(filled)),
            "misses a plain value": log1p(sum(not key and bool(others) for key, others in compared)),
            "odd for a plain value": log1p(
                sum(
                    bool(key and others) and key not in good
                    for (key, others), good in zip(compared, plain, strict=True)
                )
            ),
            "part of a plain value": log1p(
                sum(bool(key) and any(key in other for other in others) for key, others in compared)
            ),
            "consensus": sum(vote[key] for vote, key in zip(votes, own, strict=True)) / size,
            "constant": len(set(filled)) == 1 and len(filled) > 2,
            "whole lists": log1p(sum(map(_is_list, sample, group.on_sample, odd))) * group.candidates[0].all,
            "odd label": log1p(_under_other_labels(group, given, sample)),
            "shared": _shared(group, sample),
            "one place": len(filled) > 2 and _shared(group, sample) >= 1 - 1 / len(filled),
            "cut short": log1p(sum(map(_is_cut_short, group.on_sample, readings))),
        }
        if names is not None:
            signs["names rows"] = log1p(len(names & set(filled)))
            signs["names missed"] = log1p(
                sum(key not in names and bool(names & others) for key, others in compared)
            )
            signs["repeats names"] = log1p(len(filled) - len(set(filled)))
        found.append(signs)
    return found


def _is_cut_short(reading: Reading, rivals: Set[Reading]) -> bool:
    """Whether it ends in an ellipsis, or is the start of what another place in the record has whole."""
    text = text_of(reading)
    others = (text_of(each) for each in rivals if each and reading and each[0].start != reading[0].start)
    return text.endswith(("...", "…")) or any(is_shortened(text, each) for each in others)


def _under_other_labels(group: Group, given: Sequence[Given], sample: Sequence[Region]) -> int:
    """How many values come after another label than the one that all the examples have.

    Two texts that no record has both of, as "Author" and "Authors", do not announce different fields.
    """
    pairs = zip(given, group.on_examples, group.hits, strict=True)
    label, *others = [_text_before(each.region, reading) for each, reading, is_hit in pairs if is_hit]
    if not others or set(others) != {label} or not any(map(str.isalpha, label)):
        return 0
    found = Counter(
        _text_before(region, own) for region, own in zip(sample, group.on_sample, strict=True) if own
    )
    records = [region for region in (*(each.region for each in given), *sample) if _says(region, label)]
    return sum(
        count
        for text, count in found.items()
        if count > 1 and text != label and any(_says(region, text) for region in records)
    )


def _says(region: Region, text: str) -> bool:
    return bool(text) and any(is_inside(region, node) for node in region.tree.saying(text))


def _text_before(region: Region, reading: Reading) -> str:
    tree, start = region.tree, reading[0].start
    if not (tree.blocks and (at := tree.block_at(start))) or tree.blocks[at].start != start:
        return ""
    return tree.text[tree.blocks[at - 1].start : tree.blocks[at - 1].end]


def _shared(group: Group, sample: Sequence[Region]) -> float:
    """The share of records that are given the very place that another one is."""
    places = [(region.tree, own[0]) for region, own in zip(sample, group.on_sample, strict=True) if own]
    return 1 - len(set(places)) / len(places) if places else 0


def _of_examples(group: Group, given: Sequence[Given]) -> dict[str, float]:
    texts = [text_of(reading) for reading in group.on_examples]
    hit = [(each.value, text) for each, text, is_hit in zip(given, texts, group.hits, strict=True) if is_hit]
    return {
        "examples unread": texts.count(""),
        "examples misread": len(given) - len(hit) - texts.count(""),
        "blanks filled": group.blanks_filled,
        "examples converted": sum(not is_copy(value, text) for value, text in hit) / len(hit),
        "examples verbatim": sum(value == text for value, text in hit) / len(hit),
    }


def _of_rules(group: Group, header: str, cells: Set[str]) -> dict[str, float]:
    rules = group.candidates

    def any_rule(test: Callable[[CandidateRule], object]) -> float:
        return float(any(map(test, rules)))

    def is_free_of_cells(rule: CandidateRule) -> bool:
        return cells.isdisjoint(_WORD.findall(f"{rule.locator.selector} {rule.cut.pattern}"))

    return {
        "by column": any_rule(lambda each: each.locator.kind == "column"),
        "by hook": any_rule(lambda each: each.locator.kind == "hook"),
        "rules": log(len({each.locator for each in rules})),
        "leans on a cell": 1 - any_rule(is_free_of_cells),
        "uncut": any_rule(lambda each: not each.cut.pattern),
        "cut by form": any_rule(lambda each: each.cut.by_form),
        "cut from unshown": 1 - any_rule(lambda each: not each.cut.pattern or _is_shown(each)),
        "may be a list": any_rule(lambda each: each.all),
        "ambiguous": group.ambiguity,
        "like the header": (like := header_likeness(header, rules)) ** 2,
        "is the header": like == 1,
    }


def _is_shown(rule: CandidateRule) -> bool:
    return rule.read == TEXT and rule.locator.kind != "data" and rule.locator.selector != "title"


def _oddities(group: Group, given: Sequence[Given], sample: Sequence[Region]) -> list[dict[str, float]]:
    """For each record of the sample, how its value differs from what all the examples have in common."""
    hit = [
        (each, own) for each, own, is_hit in zip(given, group.on_examples, group.hits, strict=True) if is_hit
    ]
    looks = Looks([member.text for _, reading in hit for member in reading])
    settings = [_setting(each.region, reading) for each, reading in hit]
    usual = [(at, seen[0]) for at, seen in enumerate(zip(*settings, strict=True)) if len(set(seen)) == 1]
    are_single = all(len(reading) == 1 for _, reading in hit)
    found = []
    for region, reading in zip(sample, group.on_sample, strict=True):
        odd: dict[str, float] = {}
        if reading:
            setting = _setting(region, reading)
            odd = {_Setting._fields[at]: 1 for at, value in usual if setting[at] != value}
            odd["shape"] = max(looks.odd_shape(member.text) for member in reading)
            odd["length"] = max(looks.odd_length(member.text) for member in reading)
            odd["members"] = _is_scattered(region, reading)
            odd["additions"] = are_single and _is_mixed(region, reading)
            odd["wording"] = odd.get("markup", 0) and all(
                _says(each.region, reading[-1].text) for each, _ in hit
            )
        found.append(odd)
    return found


def _setting(region: Region, reading: Reading) -> _Setting:
    tree, start, end = region.tree, reading[0].start, reading[-1].end
    if not tree.blocks or start == reading[0].end:
        return _Setting("", "", (), "", True, True, True, False)
    first, last = tree.blocks[tree.block_at(start)], tree.blocks[tree.block_at(end - 1)]
    around = [tree.nodes[node] for node in tree.lineage(first.node)[:3] if not first.marks & Mark.DATA]
    return _Setting(
        _DIGITS.sub("9", tree.text[max(0, start - CONTEXT_LENGTH) : start]),
        _DIGITS.sub("9", tree.text[end : end + CONTEXT_LENGTH]),
        tuple(f"{node.tag}.{node.classes}" for node in around),
        tree.tag(
            tree.parent(holder) if (holder := tree.holder(start, reading[0].end)) >= TEXT_NODE else holder
        ),
        first.start == start,
        last.end == end,
        tree.text[end : end + 1] in "\n",
        any(_INSIDE.match(tree.text, at) for at in {start, end} - {first.start, last.end}),
    )


def _is_list(region: Region, reading: Reading, odd: Mapping[str, float]) -> bool:
    """Whether it has several members that stand together, in one markup, and each look like an example."""
    return len(reading) > 1 and not (odd["members"] or odd["shape"] or _is_mixed(region, reading))


def _is_mixed(region: Region, reading: Reading) -> bool:
    """Whether its members are in different markup, as a name and the badge under it are."""
    return len(reading) > 1 and len({_setting(region, (member,)).markup for member in reading}) > 1


def _is_scattered(region: Region, reading: Reading) -> bool:
    """Whether other words than their label stand between the members, or one repeats."""
    label = _text_before(region, reading) if reading[1:] else ""
    gaps = (region.tree.text[one.end : other.start].replace(label, "") for one, other in pairwise(reading))
    return len({member.text for member in reading}) < len(reading) or not all(map(_JOINT.fullmatch, gaps))
