"""Runs extractors. Nothing else reads fields from markup, apart from the paper's method."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from ada_url import join_url
from msgspec import Struct

from grazer.extract.language import TEXT, URL, Extractor, FieldRule, Rule
from grazer.extract.pairs import NESTING, Span, labelled
from grazer.extract.selectors import selector
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import ROOT, STRUCK, Tree
from grazer.records import LIKELY
from grazer.values.copies import exact_key, is_address

# Raise this with any change to what an extractor reads, so that stored records are made again.
VERSION = 9

# A sound pattern takes microseconds. One that backtracks without end is stopped here.
MAX_CUT_SECONDS = 0.25

_ADDRESS_ATTRIBUTE = re.compile(r"href|src|poster|action|cite|data-.*(?:src|href|url|original|image).*")
_LINE = re.compile(r"[^\n]+")
# These part a value from its label or its neighbour on the page.
_OPENING_SIGNS, _CLOSING_SIGNS = ("| ", "· ", ": "), (" |", " ·")
_PUNCTUATED = (".", ",", ";", ":", "!", "?", "。", "、", "，")


class Region(NamedTuple):
    """Where a record is. What follows its element belongs to it too, up to the next record."""

    tree: Tree
    node: int = ROOT
    limit: int | None = None
    labelled: Mapping[str, Sequence[Span]] | None = None
    """The lines that each of the extractor's labels governs."""


class Member(NamedTuple):
    """A line of a value, or a member of a list. That of an attribute has the span of its element."""

    text: str
    start: int
    end: int


class Cutting(Struct, frozen=True, gc=False):
    """What a field gave for a record."""

    text: str
    members: Sequence[Member]
    rule: Rule
    confidence: float
    by: str = "user"
    rival: str = ""
    """What the likeliest rule that disagrees gives."""


def is_for(extractor: Extractor, url: str) -> bool:
    return _glob(extractor.pages).fullmatch(url.partition("://")[2] or url) is not None


def regions(records: Rule | None, tree: Tree) -> list[Region]:
    if records is None:
        return [Region(tree)]
    nodes = selector(records.dialect, records.selector).select(tree, ROOT)
    return [Region(tree, node, limit) for node, limit in zip(nodes, [*nodes[1:], None], strict=False)]


def run(extractor: Extractor, tree: Tree) -> Iterator[tuple[Region, dict[str, Cutting]]]:
    """Each record of the page that has a name, with the fields that gave a value.

    Raises `SelectorError` if a selector or a pattern takes too long.
    """
    pairs = extractor.pairs
    for bare in regions(extractor.records, tree):
        region = bare._replace(labelled=labelled(pairs, tree, bare.node, bare.limit)) if pairs else bare
        found: dict[str, Cutting] = {}
        for name, layouts in extractor.fields.items():
            if cutting := _read_layouts(layouts, region):
                found[name] = cutting
            elif not found:
                break
        if found and pairs and pairs.every:
            for label, spans in (region.labelled or {}).items():
                lines = [Member(tree.text[start:end], start, end) for start, end in spans]
                found.setdefault(label, Cutting(joined(lines, None), lines, label_rule(label), 1.0))
        if found:
            yield region, found


def read(rule: Rule, region: Region) -> list[Member]:
    """The members of the value that the rule gives; none if it gives nothing."""
    if rule.dialect == "label":
        return _read_label(rule, region)
    chosen = selector(rule.dialect, rule.selector)
    nodes = chosen.select(region.tree, region.node, region.limit)
    texts = (raw(region.tree, node, chosen.attribute or rule.read) for node in nodes)
    return cut_from(texts, rule.cut, rule.all)


@lru_cache(maxsize=2**14)
def label_rule(label: str) -> Rule:
    return Rule("label", label)


def raw(tree: Tree, node: int, what: str) -> Member:
    """A node's text, with its line breaks, or one of its attributes."""
    start, end = tree.span(node)
    if what == URL:
        return Member(tree.page.url, 0, 0)
    if what != TEXT:
        value = " ".join((tree.attribute(node, what) or "").split())
        return Member(
            _absolute(tree.page.base, value) if value and holds_address(what) else value, start, end
        )
    if start == end:
        pictures = selector("css", "img[alt]").select(tree, node)
        return raw(tree, pictures[0], "alt") if pictures else Member("", start, end)
    if tree.is_data(node) and not tree.is_value(node):
        return Member("", start, start)  # An object of the page's data has no text of its own.
    text = tree.text[start:end]
    for first, last in tree.struck if tree.tag(node) not in STRUCK else ():
        if first < end and start < last:
            first, last = max(first - start, 0), min(last, end) - start
            text = text[:first] + " " * (last - first) + text[last:]
    return Member(text, start, end)


def cut_from(texts: Iterable[Member], cut: str, every: bool) -> list[Member]:
    """The lines that the pattern keeps of the first text that has any, or of `every` one."""
    members: list[Member] = []
    for text, start, end in texts:
        is_placed = end - start == len(text)
        if not cut and "\n" not in text and "  " not in text and text == text.strip():
            members += [Member(text, start, end)] * bool(text)
            text = ""
        for first, last in _matches(cut, text, every) if cut else [(0, len(text))]:
            for line in _LINE.finditer(text, first, last):
                if words := line[0].split():
                    left = start + line.end() - len(line[0].lstrip())
                    span = (left, left + len(line[0].strip())) if is_placed else (start, end)
                    members.append(Member(" ".join(words), *span))
        if members and not every:
            break
    return members


def joined(members: Sequence[Member], join: str | None) -> str:
    """Where no example shows how, lines that end in a mark run on, and others are members of a list."""
    if len(members) == 1:
        text = members[0].text
        return text[2 * text.startswith(_OPENING_SIGNS) : len(text) - 2 * text.endswith(_CLOSING_SIGNS)]
    if is_address(members[0].text):  # A card often has one link twice, on its picture and on its words.
        members = list({member.text: member for member in members}.values())
    mark = (join or "; ").strip()
    texts = [member.text.strip(f"{mark} ") if mark in (",", ";") else member.text for member in members]
    *others, last = [text for text in texts if text] or [""]
    if join is not None:
        return join.join([*others, last])
    return "".join(text + (" " if text.endswith(_PUNCTUATED) else "; ") for text in others) + last


def holds_address(attribute: str) -> bool:
    return _ADDRESS_ATTRIBUTE.fullmatch(attribute) is not None


@lru_cache(maxsize=2**14)
def pattern(cut: str) -> regex.Pattern[str]:
    return regex.compile(cut, regex.DOTALL)


def _read_label(rule: Rule, region: Region) -> list[Member]:
    """The labels above the rule's own may be left out of it. An attribute is that of the value's links."""
    text, found, ending = region.tree.text, (region.labelled or {}), NESTING + rule.selector
    spans = found.get(rule.selector) or next((found[key] for key in found if key.endswith(ending)), ())
    if rule.read != TEXT and spans:
        tree, (start, _), (_, end) = region.tree, spans[0], spans[-1]
        inside = (
            node for node in tree.tagged("a") if tree.span(node)[0] < end and start < tree.span(node)[1]
        )
        return cut_from([raw(tree, node, rule.read) for node in inside], rule.cut, rule.all)
    if rule.cut and spans:
        start, end = spans[0][0], spans[-1][1]
        return cut_from([Member(text[start:end], start, end)], rule.cut, rule.all)
    return [Member(text[start:end], start, end) for start, end in spans]


def _read_layouts(layouts: Sequence[FieldRule], region: Region) -> Cutting | None:
    """The first value that is more likely right than not, or else the first at all."""
    doubtful = None
    for layout in layouts:
        if (cutting := _read_field(layout, region)) and cutting.confidence >= LIKELY:
            return cutting
        doubtful = doubtful or cutting
    return doubtful


def _read_field(field: FieldRule, region: Region) -> Cutting | None:
    """The value that has most of the weight among the rule and its rivals."""
    if not field.rivals:
        only = read(field.rule, region)
        text = joined(only, field.rule.join) if only else ""
        return Cutting(text, only, field.rule, field.trust, field.by) if text else None
    weights = [(field.rule, 1 - sum(rival.weight for rival in field.rivals))]
    weights += [(rival.rule, rival.weight) for rival in field.rivals]
    votes: dict[tuple[str, ...], tuple[float, str, Sequence[Member], Rule]] = {}
    for rule, weight in weights:
        text = joined(members, rule.join) if (members := read(rule, region)) else ""
        vote = votes.get(key := exact_key(text), (0, text, members, rule))
        votes[key] = (vote[0] + weight, *vote[1:])
    values = sorted((vote for vote in votes.values() if vote[1]), key=lambda vote: -vote[0])
    if not values:
        return None
    share, text, found, rule = values[0]
    return Cutting(text, found, rule, field.trust * share, field.by, values[1][1] if values[1:] else "")


def _matches(cut: str, text: str, every: bool) -> list[tuple[int, int]]:
    compiled = pattern(cut)
    try:
        if every:
            matches = list(compiled.finditer(text, timeout=MAX_CUT_SECONDS))
        else:
            matches = [match] if (match := compiled.search(text, timeout=MAX_CUT_SECONDS)) else []
    except TimeoutError:
        raise SelectorError(f"the pattern {cut} takes too long") from None
    return [
        match.span(min(1, compiled.groups)) for match in matches if match.start(min(1, compiled.groups)) >= 0
    ]


def _absolute(base: str, address: str) -> str:
    try:
        return str(join_url(base, address))
    except ValueError:
        return address


@lru_cache(maxsize=1024)
def _glob(pages: str) -> regex.Pattern[str]:
    """Each part is sought once, so that many stars cost no more than few."""
    first, *middle = map(regex.escape, (pages.partition("://")[2] or pages).split("*"))
    last = f".*{middle.pop()}" if middle else ""
    return regex.compile(first + "".join(f"(?>.*?{part})" for part in middle) + last, regex.DOTALL)
