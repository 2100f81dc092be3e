"""The signs by which a record's name is told from its other fields, and a useful field from clutter."""

import re
from collections import Counter
from collections.abc import Iterator
from math import log, log1p
from statistics import fmean, median

from grazer.extract.from_templates.compounds import STEADY
from grazer.extract.from_templates.data import NAMING
from grazer.extract.from_templates.lists import MIN_MEMBERS
from grazer.extract.from_templates.names import echo, outer_names
from grazer.extract.from_templates.places import MAX_FIELD_LINE
from grazer.extract.from_templates.ranking import Signs
from grazer.extract.from_templates.sample import spread_over
from grazer.extract.from_templates.sources import TriedField, TriedLayout
from grazer.extract.interpreter import Member, Region
from grazer.extract.language import TEXT, URL
from grazer.extract.pairs.labels import LETTER
from grazer.records import Mark
from grazer.text.normal import normal

# So many siblings show whether they are alike.
MAX_CARDS = 8

_DIGITS, _WORDS = re.compile(r"\d+(?:[.,]\d+)*"), re.compile(r"[^\W\d]+(?:\W+[^\W\d]+)*")
_MARKS = {"heading": Mark.HEADING, "bold": Mark.BOLD, "linked": Mark.LINK, "furniture": Mark.FURNITURE}


def name_signs(layout: TriedLayout) -> Iterator[tuple[TriedField, Signs]]:
    """For each field that could name the records."""
    is_page = layout.records is None
    titles = [
        normal(" ".join(dict.fromkeys(outer_names(each.tree.page).values()))) if is_page else ""
        for each in layout.sample
    ]
    copies = Counter(pair for field in layout.fields for pair in field.texts.items())
    fields = [each for each in layout.fields if each.finding.role not in ("address", "heading")]
    fields = [
        each for each in fields if 2 * len(each.texts) >= len(titles) and len(set(each.texts.values())) > 1
    ]
    starts = {each: _start(layout, each) for each in fields}
    worded = [starts[each] for each in fields if not each.whole and _worded(each) > 0.5 and starts[each] >= 0]
    for field in fields:
        signs = _own_signs(layout, field)
        yield (
            field,
            signs
            | {
                "in the title": fmean(echo(normal(text), titles[at]) for at, text in field.texts.items())
                if is_page
                else 0,
                "said again": fmean(copies[pair] > 1 for pair in field.texts.items()),
                "early": (starts[field] >= 0) / (1 + len({each for each in worded if each < starts[field]})),
                "called a name": field.finding.name.casefold() in NAMING and field.finding.role != "part",
                "links away": is_page * signs["linked"],
                "cited title": not is_page and "cited title" in signs,
            },
        )


def column_signs(layout: TriedLayout, name: TriedField) -> Iterator[tuple[TriedField, Signs]]:
    """For each field but the name."""
    names, origin = set(name.texts.values()), _start(layout, name)
    starts = {each: _start(layout, each) for each in layout.fields}
    wholes = sorted({start for each, start in starts.items() if not each.whole and start >= 0})
    parts = Counter(each.whole for each in layout.fields)
    earlier = Counter[str]()
    for field in (
        each for each in layout.fields if each is not name and not (each.whole is name and _is_trimmed(each))
    ):
        finding, start = field.finding, starts[field.whole or field]
        own = [(text, name.texts.get(at, "\0")) for at, text in field.texts.items()]
        between = sum(min(origin, start) < each < max(origin, start) for each in wholes) if start >= 0 else 0
        sort = finding.name if finding.role == "address" else finding.role
        earlier[sort] += 1
        yield (
            field,
            _own_signs(layout, field)
            | {
                "far from the name": log1p(between),
                "before the name": layout.records is None and 0 <= start < origin,
                "repeats the name": fmean(ours in text for text, ours in own),
                "names another": fmean(text != ours and text in names for text, ours in own),
                "first address": finding.role == "address"
                and earlier[sort] == 1
                and sort in ("Link", "Image"),
                "link of the name": sort == "Link"
                and (finding.rule.read == URL or _overlap(field, name) > 0.5),
                "part of the name": field.whole is name,
                "has parts": log1p(parts[field]),
                "one of many parts": log(parts[field.whole]) if field.whole else 0,
            },
        )


def _overlap(one: TriedField, other: TriedField) -> float:
    """The share of one field's values that stand where the other's do."""
    return fmean(
        at in other.members
        and ours[0].start < other.members[at][-1].end
        and other.members[at][0].start < ours[-1].end
        for at, ours in one.members.items()
    )


def _is_in_a_card(record: Region, value: Member) -> bool:
    """Whether it lies in one of several like boxes that each have a link, and so is about another thing."""
    tree, nodes = record.tree, record.tree.nodes
    for node in tree.lineage(tree.blocks[tree.block_at(value.start)].node):
        if node <= record.node:
            break
        size = nodes[node].last - nodes[node].first
        cards = [
            each
            for each in (nodes[at] for at in tree.siblings(node)[:MAX_CARDS] if size > 1)
            if size / 2 < each.last - each.first < 2 * size
            and (each.classes.split()[:1] == nodes[node].classes.split()[:1])
            and any(block.marks & Mark.LINK for block in tree.blocks[each.first : each.last])
        ]
        if len(cards) >= MIN_MEMBERS:
            return True
    return False


def _own_signs(layout: TriedLayout, field: TriedField) -> Signs:
    whole, texts = field.whole or field, list(field.texts.values())
    role, reads = whole.finding.role, whole.finding.rule.read
    counts, length = Counter(texts), median(map(len, texts))
    is_text = role != "address"
    shapes = Counter(
        _WORDS.sub("a", _DIGITS.sub("0", text[:MAX_FIELD_LINE]))[:3]
        if is_text
        else text.partition("//")[2].partition("/")[0]
        for text in texts
    )
    marks = [
        (tree := layout.sample[at].tree).blocks[tree.block_at(members[0].start)].marks
        for at, members in field.members.items()
    ]
    signs: Signs = {
        role: 1,
        "attribute": is_text and role != "data" and reads != TEXT,
        "image": whole.finding.name == "Image",
        "filled": log(len(texts) / len(layout.sample)),
        "distinct": log(len(counts) / len(texts)),
        "constant": (max(counts.values()) / len(texts)) ** 4,
        "alike": max(shapes.values()) / len(texts),
        "short": is_text / length,
        "long": is_text * max(0, log(length / 60)),
        "worded": is_text * _worded(field),
        "figures": is_text * fmean(_DIGITS.search(text) is not None for text in texts),
        "ragged": is_text * fmean(map(_is_ragged, texts)),
        "members": log(fmean(map(len, field.members.values()))),
    }
    for sign, mark in _MARKS.items():
        signs[sign] = (
            fmean(each & mark > 0 for each in marks) if reads == TEXT or mark == Mark.FURNITURE else 0
        )
    if role in ("place", "look", "address") and whole.finding.rule.dialect == "css":
        shown = spread_over(list(field.members.items()), MIN_MEMBERS)
        signs["in a card"] = fmean(_is_in_a_card(layout.sample[at], members[0]) for at, members in shown)
    if field.cut:
        signs |= {"part": 1, field.cut.form: 1, "trimmed": _is_trimmed(field)}
    return signs


def _start(layout: TriedLayout, field: TriedField) -> float:
    """How far into its record it usually stands. -1 if it is not in the record's text."""
    if (field.whole or field).finding.role in ("data", "title", "heading") or field.finding.rule.read == URL:
        return -1
    sample = layout.sample
    return median(
        each[0].start - sample[at].tree.span(sample[at].node)[0] for at, each in field.members.items()
    )


def _worded(field: TriedField) -> float:
    """The share of its values that are mostly letters, and start as a name does."""
    return fmean(
        2 * len(LETTER.findall(text[:MAX_FIELD_LINE])) > len(text[:MAX_FIELD_LINE]) and not text[0].islower()
        for text in field.texts.values()
    )


def _is_trimmed(part: TriedField) -> bool:
    """Whether it is its whole, less some words that nearly always are the same."""
    rests = Counter((part.whole or part).texts[at].replace(text, "") for at, text in part.texts.items())
    return max(rests.values()) >= STEADY * len(part.texts)


def _is_ragged(text: str) -> bool:
    """Whether it looks cut from the middle of something."""
    return text[0] in ",.:;)-–|/#" or text[-1] in ",:;(-–|/" or text.count("(") != text.count(")")
