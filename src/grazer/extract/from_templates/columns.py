"""From all that a layout gives on a sample to a table's columns: the name, then the most useful first."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

from grazer.extract.from_templates.compounds import STEADY
from grazer.extract.from_templates.field_signs import column_signs, name_signs
from grazer.extract.from_templates.findings import Role
from grazer.extract.from_templates.naming import name_by_type, worded
from grazer.extract.from_templates.ranking import log_odds
from grazer.extract.from_templates.sample import spread_over
from grazer.extract.from_templates.sources import TriedField, TriedLayout
from grazer.extract.language import TEXT
from grazer.extract.pairs import NESTING
from grazer.values.copies import copy_key

NAME = "Name"
EXAMPLES = 8
# Of the fields that the site has no word for, a table has only so many.
MAX_UNLABELLED = 24
MIN_WORTH = 0.004
COMPARED_VALUES = 16

_WORDED = ("label", "data")
_AMOUNT = re.compile(r"\W{0,3}(\d[\d.,]*) ?\D{0,8}")


@dataclass(frozen=True, slots=True)
class FoundField:
    """A field that a site has, whether or not anybody asked for it."""

    name: str
    role: Role
    """How it is known, and so where its name comes from. Only a "label" or "data" has the site's own word."""
    filled: float
    """The share of the sample's records that have it."""
    worth: float
    """From 0 to 1, how likely a user is to want it."""
    examples: Sequence[str]


def name_of(layout: TriedLayout) -> TriedField | None:
    """The field that is likeliest to name the records."""
    odds = {field: log_odds("name", signs) for field, signs in name_signs(layout)}
    return max(odds, key=odds.__getitem__, default=None)


def columns_of(layout: TriedLayout, name: TriedField) -> dict[TriedField, FoundField]:
    """The name, then the others in the order of the page."""
    worths = {name: 1.0} | {
        field: 1 / (1 + exp(-log_odds("column", signs)))
        for field, signs in column_signs(layout, name)
        if signs.get("in a card", 0) < STEADY
    }
    best = [name]
    for field in sorted(worths, key=lambda each: (each.finding.role != "label", -worths[each])):
        role = field.finding.role
        unlabelled = sum(each.finding.role not in _WORDED for each in best)
        if role in _WORDED or (worths[field] >= MIN_WORTH and unlabelled <= MAX_UNLABELLED):
            is_label = role == "label"
            if field is not name and not (
                field.texts == name.texts if is_label else any(_are_rivals(field, each) for each in best)
            ):
                best.append(field)
    kept = [field for field in worths if field in best]
    labels = Counter(_last_word(each).casefold() for each in kept if each.finding.role in _WORDED)
    columns = {}
    for field in kept:
        examples = list(dict.fromkeys(field.texts.values()))[:EXAMPLES]
        header = NAME if field is name else _header(field, labels, examples)
        filled = len(field.texts) / len(layout.sample)
        columns[field] = FoundField(header, field.finding.role, filled, worths[field], examples)
    return columns


def _are_rivals(one: TriedField, other: TriedField) -> bool:
    """Whether they mostly say the same, or are two ways to read one stretch of text."""
    shared = one.texts.keys() & other.texts.keys()
    if 2 * len(shared) < len(one.texts):
        return False
    same = clashing = 0
    is_text = all(each.finding.rule.read == TEXT for each in (one, other))
    for at in (compared := spread_over(sorted(shared), COMPARED_VALUES)):
        same += _gist(one.texts[at]) == _gist(other.texts[at])
        inner, outer = sorted((one, other), key=lambda each: len(each.texts[at]))
        same += inner.finding.role == "label" and outer.texts[at].startswith(_last_word(inner))
        if is_text and any(
            a.start < b.end and b.start < a.end for a in inner.members[at][:1] for b in outer.members[at]
        ):
            # A field may hold smaller ones, unless one of them is known only by its look.
            is_inside = inner.texts[at] in outer.texts[at] and inner.texts[at] != outer.texts[at]
            clashing += inner.whole is not outer and (
                not is_inside or "look" in (inner.finding.role, outer.finding.role)
            )
    return 2 * clashing > len(compared) or same >= STEADY * len(compared)


def _gist(text: str) -> str:
    """A number is the same with and without its unit."""
    return amount[1] if (amount := _AMOUNT.fullmatch(text)) else copy_key(text)


def _last_word(field: TriedField) -> str:
    return field.finding.name.rpartition(NESTING)[2]


def _header(field: TriedField, labels: Counter[str], examples: Sequence[str]) -> str:
    """A label loses the headings above it, unless only they tell it from another."""
    finding = field.finding
    *above, last = finding.name.split(NESTING)
    if finding.role == "label":
        return finding.name if labels[last.casefold()] > 1 or (last.islower() and above) else last
    if finding.role == "data":
        is_told = labels[last.casefold()] == 1 and last not in ("name", "url", "value", "text")
        return worded(last if is_told or not above else above[-1] + ("" if last == "name" else f" {last}"))
    own = finding.name or ("Description" if finding.is_prose else name_by_type(examples))
    if field.whole and field.whole.finding.role in _WORDED:
        return f"{_header(field.whole, labels, examples)} ({'part' if own == 'Text' else own.lower()})"
    return own
