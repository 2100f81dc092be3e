"""From observations to claims: typed values, one to each member of a list."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import nan
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grazer.facts.fusion.arrays import Hashes, Ints, coded, groups, hashes, mix
from grazer.facts.fusion.conversions import Conversion, declared, dimension
from grazer.facts.fusion.tables import CLAIMS, MISSING, SEED
from grazer.schemas import OBSERVATIONS
from grazer.values import Notation, Value, notation_of, parse
from grazer.values.agreement import MAX_ROUNDING
from grazer.values.value import text_key

# So many of a field's texts, and of a site's, show their notation.
FIELD_SAMPLE = 100
SITE_SAMPLE = 400
# Longer texts are compared as they stand. Shorter ones also with their words in any order.
MAX_NAME_LENGTH = 120
# Where this share of at least so many texts have the same two parts, as "Austen, Jane" has, it is no list.
COMPOUND_SHARE = 0.9
MIN_COMPOUNDS = 5


class _Claim(NamedTuple):
    start: int
    end: int
    text: str
    value: str
    type: str
    unit: str | None
    key: str
    bag: str
    number: float
    other: float
    slack: float
    year: int


def seed_observations(seeds: pa.Table) -> pa.Table:
    """The user's cells as observations, on a site without a name."""
    facts = pc.list_flatten(seeds["facts"]).combine_chunks()
    header, rows = facts.field("attribute"), len(facts)
    known = {
        "entity_id": seeds["entity_id"].take(pc.list_parent_indices(seeds["facts"])),
        "site": pa.repeat("", rows),
        "field": header,
        "label": header,
        "text": facts.field("value"),
        "kind": pa.repeat(SEED, rows),
        "start": pa.repeat(0, rows),
        "end": pa.repeat(0, rows),
    }
    return pa.table([known.get(name, pa.nulls(rows)) for name in OBSERVATIONS.names], schema=OBSERVATIONS)


def claims_of(observations: pa.Table) -> pa.Table:
    """Type each text in the notation of its field and site. Gives `tables.CLAIMS`."""
    if not observations.num_rows:
        return CLAIMS.empty_table()
    site, _ = coded(observations["site"])
    text, texts = coded(observations["text"])
    label, labels = coded(pc.fill_null(observations["label"], ""))
    field_key = _field_keys(observations)
    field, _ = groups(field_key)
    distinct, first = groups(field, text)

    # Each distinct text of a field is typed once, in the order of the pages.
    order = np.lexsort((first, field[first], site[first]))
    rows = zip(*(column[first[order]].tolist() for column in (site, field, text, label)), strict=True)
    typed: list[list[_Claim]] = []
    units = [""] * (field.max() + 1)
    for _, of_site in groupby(rows, lambda row: row[0]):
        fields = [list(of_field) for _, of_field in groupby(of_site, lambda row: row[1])]
        habits = notation_of(_spread([texts[row[2]] for each in fields for row in each], SITE_SAMPLE))
        for each in fields:
            units[each[0][1]], claims = _field([texts[row[2]] for row in each], labels[each[0][3]], habits)
            typed += claims

    source, claim = _expanded(np.array([len(claims) for claims in typed]), np.argsort(order)[distinct])
    found = _Claim(*zip(*(each for claims in typed for each in claims), strict=True))._asdict()
    seen = observations.take(source)
    start = seen["start"].to_numpy()
    spelling, key = hashes(found["text"])[claim], hashes(found["key"])[claim]
    numbers = {name: np.array(found[name])[claim] for name in ("number", "other", "slack", "year")}
    unit, made = (
        np.array(units, object)[field[source]],
        {name: pa.array(found[name], pa.string()).take(claim) for name in ("text", "value", "type", "unit")},
    )
    made |= numbers | {
        "start": start + np.array(found["start"])[claim],
        "end": start + np.array(found["end"])[claim],
        "field_key": mix(field_key, hashes(units)[field])[source],
        "field_unit": unit,
        "key": np.where(
            np.isnan(numbers["number"]) | made["unit"].is_valid().to_numpy(False), key, np.uint64(0)
        ),
        "bag": hashes(found["bag"])[claim],
        "spelling": spelling,
        "setting": mix(spelling, hashes(labels)[label[source]], _gaps(observations)[source]),
        "hint": seen["attribute"],
    }
    return pa.table([made[name] if name in made else seen[name] for name in CLAIMS.names], schema=CLAIMS)


def _field_keys(observations: pa.Table) -> Hashes:
    """A field without a label is told from its like by what the extractor saw it hold."""
    held = pc.if_else(observations["label"].is_null(), observations["attribute"], None)
    columns = (observations["site"], observations["kind"], observations["field"], held)
    return mix(*(hashes(names)[code] for code, names in (coded(pc.fill_null(each, "")) for each in columns)))


def _gaps(observations: pa.Table) -> Ints:
    """The characters between each value and the one before it on its page."""
    page, _ = coded(observations["capture_id"])
    start, end = observations["start"].to_numpy(), observations["end"].to_numpy()
    order = np.lexsort((start, page))
    gaps = np.zeros(len(order), np.intp)
    gaps[order[1:]] = (start[order[1:]] - end[order[:-1]]) * (page[order[1:]] == page[order[:-1]])
    return gaps


def _expanded(members: Ints, typed: Ints) -> tuple[Ints, Ints]:
    """For each claim, its observation and its place among the claims of the distinct texts."""
    count = members[typed]
    source = np.repeat(np.arange(len(typed)), count)
    within = np.arange(len(source)) - (np.cumsum(count) - count)[source]
    return source, (np.cumsum(members) - members)[typed[source]] + within


def _spread(texts: Sequence[str], count: int) -> Sequence[str]:
    return texts[:: len(texts) // count + 1]


def _field(texts: Sequence[str], label: str, habits: Notation) -> tuple[str, list[list[_Claim]]]:
    """The field's unit, and the claims of each text with their numbers in that unit."""
    notation = notation_of(_spread(texts, FIELD_SAMPLE), label, habits)
    values = [parse(text, notation) for text in texts]
    whole = _are_compounds(values)
    units = Counter(
        member.unit
        for value in values
        for member in value.members
        if member.number is not None or member.readings
    )
    # Bare numbers take the unit of the others, unless they are by far the most.
    unit = max(units, key=lambda each: units[each] * (2 if each else 1), default="")
    conversions = {each: declared(each, unit) if unit or not dimension(each) else None for each in units}
    return unit, [
        [_claim(text, 0, len(text), value, value.year, conversions)]
        if whole or not value.items
        else [
            _claim(text, start, end, item, item.year or value.year, conversions)
            for item, (start, end) in zip(value.items, value.spans, strict=True)
        ]
        for text, value in zip(texts, values, strict=True)
    ]


def _are_compounds(values: Sequence[Value]) -> bool:
    twos = [value.items for value in values if len(value.items) == 2 and value.items[0].type == "text"]
    if len(twos) < max(MIN_COMPOUNDS, COMPOUND_SHARE * len(values)):
        return False
    # A list has its members in either place.
    return len({one.text for one, _ in twos} & {two.text for _, two in twos}) <= len(twos) // 50


def _claim(
    source: str,
    start: int,
    end: int,
    value: Value,
    year: int | None,
    conversions: dict[str, Conversion | None],
) -> _Claim:
    text, type, unit = source[start:end], value.type, None
    reading, *others = value.readings or (value,)
    number, other, slack = nan, nan, 0.0
    if type in ("text", "list"):
        shown, type = value.text or text, MISSING if value.missing else "text"
        key, bag = _text_keys(value)
    else:
        shown = value.shown
        key = bag = shown
        if reading.until or reading.high is not None:
            key, unit = value.key, value.unit
        elif reading.date:
            number, slack = _in_years(reading.date)
            other = _in_years(others[0].date)[0] if others and others[0].date else nan
        elif reading.number is not None:
            conversion = conversions[value.unit]
            if conversion is None:
                key, unit, conversion = value.unit, value.unit, Conversion()
            number, slack = conversion(reading.number), conversion.scale * _slack(reading)
            if others and others[0].number is not None:
                # Whichever reading is right, it has all the digits shown.
                other, slack = conversion(others[0].number), min(slack, conversion.scale * _slack(others[0]))
    return _Claim(start, end, text, shown, type, unit, key, bag, number, other, slack, year or 0)


def _text_keys(value: Value) -> tuple[str, str]:
    """Its letters and digits, and the same with the words in order."""
    if len(value.text) > MAX_NAME_LENGTH:
        return value.text, value.text
    words = text_key(value.text).split()
    key = "".join(words)
    return key, "".join(sorted(words)) if key.isalpha() else key


def _in_years(date: str) -> tuple[float, float]:
    """The middle of the period and half its length, so that the year 1962 is the number 1962."""
    year, *parts = date.removeprefix("-").split("-")
    start, length = -int(year) if date[0] == "-" else int(year), 1.0
    offset = 0.0
    for part, count in zip(parts, (12, 31), strict=False):
        length /= count
        offset += (int(part) - 1) * length
    return start + offset + length / 2 - 0.5, length / 2


def _slack(value: Value) -> float:
    return min(value.step / 2, MAX_ROUNDING * abs(value.number or 0))
