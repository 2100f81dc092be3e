"""Gathers the claims into a profile for each field, and picks the pairs of profiles worth comparing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grazer.fuse.arrays import (
    Floats,
    Hashes,
    Ints,
    coded,
    commonest,
    groups,
    leaders,
    mix,
    pairs,
    ranks,
    totals,
)
from grazer.fuse.ballots import Statements
from grazer.fuse.profiles import FieldProfile
from grazer.fuse.tables import SEED
from grazer.link.members import TableColumn
from grazer.text.wording import words
from grazer.values import notation_of
from grazer.values.units import unit_named

# A field on fewer entities, or beyond so many larger ones, cannot be judged alone. It is pooled with
# those that are worded like it, which also bounds the work on a hundred thousand small sites.
MIN_ENTITIES = 3
MAX_PROFILES = 5000
# So are those beyond so many of one wording. Two small sites share few entities, but two pools share many.
MAX_ALIKE = 50
POOLED_SITES = 3

# A field is compared with so many larger ones: those that most often hold the same value.
PARTNERS = 4
MIN_SHARED = 0.3
ENOUGH_SHARED = 50
# Numbers meet in bins of a tenth of their size.
BINS_PER_E = 10
# A column may be in any unit, so it is compared with every numeric field, up to so many pairs in all.
MAX_BLIND_PAIRS = 5000

_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")


@dataclass(frozen=True, slots=True)
class Pools:
    of_field: Ints
    """The number of each field's profile."""
    profiles: list[FieldProfile]
    """The largest first, and the columns without examples last."""


@lru_cache(maxsize=100_000)
def plain_label(label: str) -> str:
    """Without what its brackets say of unit, year or count: "Area (km²):" gives "Area"."""

    def kept(brackets: re.Match[str]) -> str:
        notation = notation_of((), f"x {brackets[0]}")
        is_measure = (
            notation.unit or notation.year or notation.scale != 1 or brackets[0].strip(" ()[]").isdigit()
        )
        return "" if is_measure else brackets[0]

    return _BRACKETS.sub(kept, label).strip(" :") or label


def profile(
    fields: pa.Table, said: Statements, alone: Collection[int], columns: Sequence[TableColumn]
) -> Pools:
    """`fields` has the largest first. Those in `alone` are not pooled. `said.attribute` is not read."""
    of_field, first = _pooled(fields, alone)
    sites: dict[int, list[str]] = defaultdict(list)
    order, place = ranks(of_field, coded(fields["site"])[0])
    few = order[place < POOLED_SITES]
    for number, site in zip(of_field[few].tolist(), fields["site"].take(few).to_pylist(), strict=True):
        sites[number].append(site)

    rows = fields.take(first).select(["kind", "label", "hint", "field", "unit", "type", "volume"]).to_pylist()
    keys, given = {each.key: each for each in columns}, {row["hint"] for row in rows if row["kind"] == SEED}
    for column in columns:
        if column.key not in given:
            sites[len(rows)] = [column.table]
            named = {"label": column.header, "field": column.header, "hint": column.key}
            rows.append({"kind": SEED, "unit": notation_of((), column.header).unit, "type": "text", **named})
    profiles = [
        FieldProfile(
            tuple(dict.fromkeys(sites[number])),
            row["kind"],
            plain_label(row["label"] or ("" if row["hint"] in keys else row["hint"]) or ""),
            row["hint"],
            row["field"],
            keys[row["hint"]] if row["kind"] == SEED else None,
            row["unit"],
            row["type"],
            row.get("volume", 0),
            *values,
        )
        for number, (row, values) in enumerate(zip(rows, _values(said, of_field, len(rows)), strict=True))
    ]
    return Pools(of_field, profiles)


def candidates(profiles: Sequence[FieldProfile]) -> list[tuple[int, int]]:
    """Pairs that share values or wording, and each column with what may be it."""
    judged = [number for number, each in enumerate(profiles[:MAX_PROFILES]) if len(each.entities)]
    columns = (number for number, each in enumerate(profiles) if each.kind == SEED)
    found = set(_sharing_values(profiles, sorted({*judged, *columns})))
    worded: dict[frozenset[str], list[int]] = defaultdict(list)
    for number in judged:
        if label := profiles[number].label:
            found.update((number, other) for other in worded[words(label)][:2])
            worded[words(label)].append(number)
    numeric = [number for number in judged if profiles[number].numeric]
    blind = [number for number in numeric if profiles[number].kind == SEED]
    found.update(product(blind, numeric[: MAX_BLIND_PAIRS // max(len(blind), 1)]))
    return sorted({(max(pair), min(pair)) for pair in found if pair[0] != pair[1]})


def _pooled(fields: pa.Table, alone: Collection[int]) -> tuple[Ints, Ints]:
    """The profile of each field, and the first field of each profile."""
    number, entities = np.arange(fields.num_rows), fields["entities"].to_numpy()
    label, labels = coded(pc.coalesce(fields["label"], fields["hint"], fields["field"]))
    known: dict[frozenset[str], int] = {}
    wording = np.array([known.setdefault(words(plain_label(each)), len(known)) for each in labels], np.intp)
    traits = (wording[label], *(coded(fields[name])[0] for name in ("unit", "hint", "kind")))
    by_wording, place = ranks(groups(*traits)[0])
    own = (entities >= MIN_ENTITIES) & (number < MAX_PROFILES) & (place[np.argsort(by_wording)] < MAX_ALIKE)
    own |= pc.equal(fields["kind"], SEED).to_numpy()
    own[list(alone)] = True
    pool, first = groups(np.where(own, number, -1), *traits)
    order = np.lexsort((first, -totals(pool, entities, len(first))))
    return np.argsort(order)[pool], first[order]


def _values(said: Statements, of_field: Ints, size: int) -> Iterator[tuple[Any, ...]]:
    """For each profile, the attributes of `FieldProfile` from `entities` on."""
    rows = np.flatnonzero(~said.missing)
    span = int(said.entity.max(initial=0)) + 1
    cell, _ = groups(of_field[said.field[rows]] * span + said.entity[rows])
    lead = rows[leaders(cell, said.field[rows], np.isnan(said.number[rows]), -said.year[rows])]
    # In a pool, one site speaks for each entity.
    speaks = said.field[rows] == said.field[lead][cell]
    rows, cell = rows[speaks], cell[speaks]
    member = mix(said.entity[rows], said.bag[rows])
    _, distinct = groups(cell, member)
    owner, member = cell[distinct], member[distinct]
    number = of_field[said.field[lead]]
    order = np.lexsort((member, number[owner]))
    owner, member = owner[order], member[order]
    columns = (
        said.entity[lead],
        said.bag[lead],
        said.number[lead],
        said.slack[lead],
        totals(owner, None, len(lead)),
    )
    cells, members = (np.searchsorted(each, np.arange(size + 1)).tolist() for each in (number, number[owner]))
    for at in range(size):
        own, listed = slice(cells[at], cells[at + 1]), slice(members[at], members[at + 1])
        spread = _spread(said.number[lead[own]])
        yield *(column[own] for column in columns), member[listed], owner[listed] - cells[at], spread


def _spread(numbers: Floats) -> float:
    ordered = np.sort(numbers[~np.isnan(numbers)]).tolist()
    if not ordered:
        return 0.0
    low, middle, high = (ordered[len(ordered) * quarter // 4] for quarter in (1, 2, 3))
    return float(min(1.0, (high - low) / abs(middle))) if middle else 1.0


def _sharing_values(profiles: Sequence[FieldProfile], numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    keys = [_meeting_points(profiles[number]) for number in numbers]
    if not keys:
        return
    owner = np.repeat(numbers, [len(each) for each in keys])
    is_column = np.array([each.kind == SEED for each in profiles])
    # Columns come first at each point, so that every field there meets them.
    later, earlier = (
        owner[side] for side in pairs(np.concatenate(keys), ~is_column[owner], limit=PARTNERS + 2)
    )
    # Two labelled fields of one site join only through another site.
    origins: dict[object, int] = {}
    origin = np.array([
        origins.setdefault((each.sites, each.kind) if each.label and each.kind != SEED else n, len(origins))
        for n, each in enumerate(profiles)
    ])  # fmt: skip
    size = np.array([len(each.entities) for each in profiles])
    for wanted in (is_column[earlier], ~is_column[earlier] & (origin[later] != origin[earlier])):
        one, other, count, _ = commonest(later[wanted], earlier[wanted], limit=PARTNERS)
        enough = count >= np.minimum(MIN_SHARED * np.minimum(size[one], size[other]), ENOUGH_SHARED)
        enough |= is_column[other] & (count > 1)
        yield from zip(one[enough].tolist(), other[enough].tolist(), strict=True)


def _meeting_points(profile: FieldProfile) -> Hashes:
    """Hashes that two profiles share where they give an entity the same value, or about the same number."""
    if not profile.numeric:
        return profile.members
    known = np.abs(profile.number) > 0
    entities, number = profile.entities[known], profile.number[known]
    unit = unit_named(profile.unit) if profile.unit else None
    if profile.type == "date":
        bins = np.round(number)
    else:
        bins = np.round(
            BINS_PER_E * np.log(abs(number * unit.factor + unit.offset if unit else number) + 1e-300)
        )
    return np.concatenate([profile.members, mix(entities, bins.astype(np.int64))])
