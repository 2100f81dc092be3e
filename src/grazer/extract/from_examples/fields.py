"""Learns the rules of one column, from its examples and from the records that have none."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from statistics import fmean, mode

from msgspec.structs import replace

from grazer.extract.from_examples import chance
from grazer.extract.from_examples.candidates import (
    CandidateRule,
    Given,
    Reading,
    RuleReader,
    Search,
    text_of,
    varied,
)
from grazer.extract.from_examples.cuts import FIRST_LINE, Cut
from grazer.extract.from_examples.locators import Locator
from grazer.extract.from_examples.ranking import probabilities
from grazer.extract.from_examples.sightings import is_conversion
from grazer.extract.from_examples.signs import Group, header_likeness, signs_of
from grazer.extract.interpreter import Region
from grazer.extract.language import TEXT, FieldRule, Rival, Rule
from grazer.extract.selectors import Dialect
from grazer.records import LIKELY
from grazer.text.normal import normal
from grazer.values.copies import copy_key, is_copy
from grazer.values.shapes import shape

# Rules are made from this many examples, and tested on all.
MAX_SOURCES = 3
MAX_TESTED = 10
# After so many records, this many groups stay in the race, the best with this many of its rules.
GLANCE = 12
MAX_GROUPS = 12
MAX_KEPT = 24
MAX_RIVALS = 4
MIN_RIVAL_WEIGHT = 0.05
MAX_LAYOUTS = 3
# Sentences vary more than templates do. A sentence has this many words beside the value.
PROSE_ACCURACY = 0.85
PROSE_WORDS = 8

_UNIONS: dict[Dialect, str] = {"css": ", ", "xpath": " | "}
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+")


@dataclass(frozen=True, slots=True)
class Field:
    """What is asked of the rules of one column, or of the records' names."""

    header: str
    given: Sequence[Given]
    sample: Sequence[Region]
    reader: RuleReader
    names: Set[str] | None = None
    """For the field of the names: the `copy_key` of each of the table's."""
    blanks: Sequence[Region] = ()
    """The records of rows that have most cells and not this one, so perhaps the page has none."""
    is_pointed_at: bool = False
    """Whether the examples were taken from their places on the pages, so that chance is no question."""


def learn_field(field: Field) -> tuple[FieldRule, ...]:
    """A rule for each layout that the examples show; none if chance explains the best."""
    layouts: list[FieldRule] = []
    explained: dict[Region, str] = {}
    examples, hits = len(field.given), 0
    while field.given and len(layouts) < MAX_LAYOUTS and (groups := groups_for(field)):
        weights = probabilities(signs_of(groups, field.header, field.given, field.sample, field.names))
        ranked = sorted(zip(weights, groups, strict=True), key=lambda each: -each[0])
        # Two layouts are assumed only where no likely rule gives all the examples.
        if not layouts and any(weight >= MIN_RIVAL_WEIGHT and all(each.hits) for weight, each in ranked):
            ranked = [(weight, each) for weight, each in ranked if all(each.on_examples)]
        best = ranked[0][1]
        # Among many examples, some pattern fits any one or two.
        if 2 * MAX_LAYOUTS * sum(best.hits) < examples and (not layouts or best.candidates[0].cut.pattern):
            break
        hits += sum(best.hits)
        # The rule of another layout must not read something else from the records of an earlier one.
        others = [
            text_of(field.reader.read(best.candidates[0], each)) not in ("", text)
            for each, text in explained.items()
        ]
        if (trust := _trust(best, field) * (1 - fmean(others or [0]))) < LIKELY:
            break
        layouts.append(_field_rule(ranked, field.given, trust))
        explained |= {
            each: text_of(own) for each, own in zip(field.sample, best.on_sample, strict=True) if own
        }
        # An example that the rule reads otherwise is wrong. One where it finds nothing is of another layout.
        unread = [each for each, reading in zip(field.given, best.on_examples, strict=True) if not reading]
        field = dataclasses.replace(
            field, given=unread, sample=[each for each in field.sample if each not in explained]
        )
    return tuple(layouts) if 2 * hits >= examples else ()


def groups_for(field: Field) -> list[Group]:
    """The rules that give the examples, grouped by what they give for the sample."""
    if field.names is None:
        return _unconverted(_groups(field, is_hit), field.given) or _joins(field)
    exact = _groups(field, is_copy)
    return exact if any(2 * sum(each.hits) > len(field.given) for each in exact) else _groups(field, is_named)


def _unconverted(groups: list[Group], given: Sequence[Given]) -> list[Group]:
    """Where a rule gives all the examples as they are, the user did not convert them from another field."""

    def are_copies(group: Group) -> list[bool]:
        return [is_copy(each.value, text_of(own)) for each, own in zip(given, group.on_examples, strict=True)]

    copying = [group for group in groups if any(are_copies(group))]
    return copying if any(all(are_copies(group)) for group in copying) else groups


def _groups(field: Field, fits: Callable[[str, str], bool]) -> list[Group]:
    sighted = [each for each in field.given if each.places]
    search = Search(field.header, sighted[:MAX_TESTED], field.sample, fits, field.reader)
    # A long example shows most, as a list does. The others count if it is wrong or laid out otherwise.
    for source in sorted(sighted[:MAX_SOURCES], key=lambda each: -len(each.value)):
        search.add(source)
        if search.is_plain:
            break
    candidates = search.candidates()
    if field.names is not None:
        # In other rows, the name's cell may have a badge or a remark on a further line.
        cells = [each for each in candidates if each.locator.kind == "column" and not each.cut.pattern]
        candidates += [dataclasses.replace(each, cut=FIRST_LINE) for each in cells if not each.all]
    # A first look at a few records spares reading all of them with rules that are plainly wrong.
    glance = dataclasses.replace(field, sample=field.sample[:: 1 + len(field.sample) // GLANCE])
    groups = [_group(rules, glance, fits) for rules in _alike(candidates, glance)]
    groups = [group for group in groups if any(group.hits)]
    if len(field.sample) == len(glance.sample) or not groups:
        return groups
    weights = probabilities(signs_of(groups, field.header, field.given, glance.sample, field.names))
    likely = [group for _, group in sorted(zip(weights, groups, strict=True), key=lambda each: -each[0])]
    kept = [
        each
        for at, group in enumerate(likely[:MAX_GROUPS])
        for each in varied(group.candidates)[: MAX_KEPT // (at + 1)]
    ]
    return [_group(rules, field, fits) for rules in _alike(kept, field)]


def _joins(field: Field) -> list[Group]:
    """For values that are put together from several places: one selector for all of those."""
    split = [each.parts() for each in field.given]
    size = mode([*map(len, split), 0])
    best = []
    for parts in zip(*(each for each in split if len(each) == size > 1), strict=True):
        part = dataclasses.replace(field, header="", given=parts, blanks=())
        if not (groups := _groups(part, is_copy)):
            return []
        weights = probabilities(signs_of(groups, "", parts, part.sample, None))
        rules = groups[weights.index(max(weights))].candidates
        best.append([each.locator for each in rules if not each.cut.pattern and each.read == TEXT])
    unions = [
        CandidateRule(Locator(dialect, sign.join(each[0] for each in selectors), "hook"), TEXT, Cut(), True)
        for dialect, sign in _UNIONS.items()
        if best
        and all(selectors := [[each.selector for each in own if each.dialect == dialect] for own in best])
    ]
    return [group for rules in _alike(unions, field) if any((group := _group(rules, field, is_hit)).hits)]


def _alike(rules: Sequence[CandidateRule], field: Field) -> list[list[CandidateRule]]:
    regions = [*(each.region for each in field.given), *field.sample]
    alike: dict[tuple[str, ...], list[CandidateRule]] = defaultdict(list)
    for rule in sorted(rules, key=lambda each: each.effort(field.header)):
        alike[tuple([text_of(field.reader.read(rule, region)) for region in regions])].append(rule)
    return list(alike.values())


def is_hit(cell: str, text: str) -> bool:
    return bool(text) and (is_copy(cell, text) or is_conversion(cell, text))


def is_named(name: str, text: str) -> bool:
    """A page's name for a thing may have a few more words than the table's, or have them in another order."""
    if not text or len(text) > 2 * len(name) + 20:
        return False
    return is_copy(name, text) or set(normal(text).split()) >= (set(normal(name).split()) or {name})


def _group(rules: Sequence[CandidateRule], field: Field, fits: Callable[[str, str], bool]) -> Group:
    reader = field.reader
    on_examples = [reader.read(rules[0], each.region) for each in field.given]
    regions = field.sample or [each.region for each in field.given]
    places = {(each.locator, each.read) for each in rules}
    return Group(
        rules,
        on_examples,
        [reader.read(rules[0], region) for region in field.sample],
        [fits(each.value, text_of(own)) for each, own in zip(field.given, on_examples, strict=True)],
        min(fmean(len(reader.found(*place, region)) > 1 for region in regions) for place in places),
        fmean([bool(reader.read(rules[0], region)) for region in field.blanks] or [0]),
    )


def _trust(best: Group, field: Field) -> float:
    agreeing = [each for each, hit in zip(field.given, best.hits, strict=True) if hit]
    wrong = sum(bool(reading) and not hit for reading, hit in zip(best.on_examples, best.hits, strict=True))
    if wrong >= len(agreeing):
        return 0
    # Even a rule that gives every example fails on some record in a hundred.
    accuracy = 0.99 * (len(agreeing) + 2) / (len(agreeing) + wrong + 2)
    if field.names is not None:
        return 1
    if field.is_pointed_at:
        return accuracy
    if best.candidates[0].cut.pattern and all(map(_is_in_prose, agreeing)):
        accuracy *= PROSE_ACCURACY
    values = [each.value for each in agreeing]
    like = header_likeness(field.header, best.candidates)
    fields = _fields_like(agreeing[0])
    if len(agreeing) == 1 and best.candidates[0].cut.pattern and values[0].isalpha():
        fields = agreeing[0].region.tree.text.count(" ")  # A lone word could be cut from anywhere.
    texts = [text_of(each) for each in best.on_sample if each]
    repeat = max(chance.repetition(texts), texts.count(mode(values)) / (len(texts) or 1))
    return accuracy * chance.trust(values, len(field.given), fields, like, repeat=repeat)


def _is_in_prose(given: Given) -> bool:
    texts = (given.region.tree.string(each.node) for each in given.places[:1])
    return any(
        text.endswith(".") and text.count(" ") > given.value.count(" ") + PROSE_WORDS for text in texts
    )


def _fields_like(given: Given) -> int:
    """About how many places in the record could have held a value of this kind."""
    tree, node = given.region.tree, given.region.node
    start, end = tree.span(node)
    tokens = _TOKEN.findall(tree.text, start, end)
    if shape(given.value) == "9":
        return 2 + sum(each[0].isdigit() and len(each) <= len(given.value) + 1 for each in tokens)
    if chance.commonness(given.value) == chance.commonness("yes"):
        return 1 + sum(chance.commonness(each) == chance.commonness("yes") for each in tokens)
    return 1 + tree.text.count("\n", start, end)


def _field_rule(ranked: Sequence[tuple[float, Group]], given: Sequence[Given], trust: float) -> FieldRule:
    kept = [each for each in ranked[: MAX_RIVALS + 1] if each[0] >= MIN_RIVAL_WEIGHT] or ranked[:1]
    total, best = sum(weight for weight, _ in kept), kept[0][1]
    return FieldRule(
        _rule(best, given),
        tuple(Rival(_rule(group, given), round(weight / total, 3)) for weight, group in kept[1:]),
        round(trust, 3),
        by="examples",
    )


def _rule(group: Group, given: Sequence[Given]) -> Rule:
    """The group's plainest rule, which joins members as the examples do."""
    rule = group.candidates[0].rule
    pairs = [(each.value, own) for each, own in zip(given, group.on_examples, strict=True)]
    gaps = Counter(
        gap for value, reading in pairs if is_copy(value, text_of(reading)) for gap in _gaps(value, reading)
    )
    return replace(rule, join=gaps.most_common(1)[0][0]) if gaps else rule


def _gaps(value: str, reading: Reading) -> list[str]:
    """What the example has between the members that were read."""
    texts = [re.escape(member.text.strip(" ,;")) for member in reading if copy_key(member.text).strip(" ,;")]
    match = re.fullmatch("(.{0,5}?)".join(texts), value, re.IGNORECASE) if 1 < len(texts) < 100 else None
    return list(match.groups()) if match else []
