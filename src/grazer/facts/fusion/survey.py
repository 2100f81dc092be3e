"""Learns the model from a sample of the claims: attributes, then copies, then reliabilities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grazer.facts.fusion import tables, truth
from grazer.facts.fusion.alignment import Alignment, Constraints
from grazer.facts.fusion.arrays import Flags, Ints, coded, commonest, groups, totals
from grazer.facts.fusion.attributes import Attribute, attributes_of
from grazer.facts.fusion.ballots import Ballot, Voices, tally
from grazer.facts.fusion.conversions import Conversion
from grazer.facts.fusion.copies import Wordings, find_kin, with_shared_mistakes
from grazer.facts.fusion.fields import Pools, candidates, profile
from grazer.facts.fusion.follow import favour
from grazer.facts.fusion.model import Model, as_merged, as_written
from grazer.facts.fusion.tables import PROSE, SEED

# The reliability of what nobody else can check.
PRIORS = {SEED: 0.9, "markup": 0.85, PROSE: 0.65}
# A field that gives this share of its entities several values at once holds lists.
MIN_LIST_SHARE = 0.12
# Texts this long on average are descriptions, and two descriptions do not contradict each other.
DESCRIPTION_LENGTH = 80
# A fact less likely than this is outvoted.
OUTVOTED = 0.3
MAX_LABELS = 20


@dataclass(frozen=True, slots=True)
class Ruling:
    """The user's word that two sets of fields, each as (site, field), are or are not one attribute."""

    same: bool
    ours: tuple[tuple[str, str], ...]
    theirs: tuple[tuple[str, str], ...]


def survey(
    fields: pa.Table, sample: pa.Table, headers: Sequence[Sequence[str]], rulings: Sequence[Ruling]
) -> Model:
    """`fields` sums up each field of all claims, the largest first. `headers` has each table's, newest first."""
    written = as_written(sample, groups(sample["entity"].to_numpy())[0], fields)
    ruled = _ruled_fields(fields, rulings)
    columns = list(dict.fromkeys(header for table in headers for header in table))
    pools = profile(fields, written, [row for rows in ruled.values() for row in rows], columns)
    alignment = Alignment(pools.profiles, _tables_of(pools, headers), _constraints(rulings, ruled, pools))
    names = fields["field"].take(groups(pools.of_field)[1]).to_pylist() + columns
    attributes = attributes_of(alignment.groups(candidates(pools.profiles)), pools.profiles, names, columns)
    merged = _merged_fields(fields, pools, attributes)
    said, attribute = as_merged(written, sample, merged), merged["attribute"].to_numpy()

    site, sites = _sites_by_size(fields)
    kind = pc.if_else(pc.is_in(fields["kind"], pa.array([SEED, PROSE])), fields["kind"], "markup")
    source, first = groups(site * len(PRIORS) + coded(kind)[0])
    on_pages = np.flatnonzero(pc.not_equal(kind, SEED).to_numpy()[said.field] & ~said.missing)
    spelling, setting = (sample[name].to_numpy()[on_pages] for name in ("spelling", "setting"))
    kin = find_kin(
        Wordings(
            site[said.field[on_pages]], said.entity[on_pages], said.attribute[on_pages], spelling, setting
        ),
        len(sites),
    )

    tolerance = np.array([each.tolerance for each in attributes], float)
    prose = pc.equal(kind, PROSE).to_numpy()
    ballot = tally(said, Voices(kin.original[site], kin.family[site], prose), tolerance)
    many = _many_valued(ballot, fields, attribute, len(attributes))
    prior = np.array([PRIORS[each] for each in kind.take(first).to_pylist()])
    reliability = truth.estimate(ballot, source, prior, many)
    likely = truth.weigh(ballot, reliability.fields, many).likely
    wrong = ((likely < OUTVOTED) & ~many[ballot.attribute])[ballot.vote_fact]
    kin = with_shared_mistakes(kin, site[ballot.vote_field[wrong]], ballot.vote_fact[wrong])

    for name, column in (
        ("voice", kin.original[site]),
        ("family", kin.family[site]),
        ("prose", prose),
        ("reliability", reliability.fields),
        ("favour", favour(ballot, reliability.fields, pc.equal(kind, SEED).to_numpy(), many)),
    ):
        merged = merged.append_column(name, pa.array(column))
    original = kin.original[site[first]]
    return Model(
        merged,
        _attributes_table(attributes, many, _labels(fields, attribute), alignment),
        pa.table(
            {
                "site": sites.take(site[first]),
                "kind": kind.take(first),
                "reliability": reliability.sources,
                "copy_of": sites.take(pa.array(original, mask=original == site[first])),
            }
        ),
    )


def _ruled_fields(fields: pa.Table, rulings: Sequence[Ruling]) -> dict[tuple[str, str], list[int]]:
    """The rows of the fields that the user has ruled on."""
    wanted = {field for ruling in rulings for field in ruling.ours + ruling.theirs}
    rows = np.flatnonzero(
        pc.is_in(fields["field"], pa.array([name for _, name in wanted], pa.string())).to_numpy()
    )
    found = defaultdict(list)
    for row, each in zip(rows.tolist(), fields.take(rows).to_pylist(), strict=True):
        if (each["site"], each["field"]) in wanted and each["kind"] != PROSE:
            found[each["site"], each["field"]].append(row)
    return found


def _constraints(
    rulings: Sequence[Ruling], ruled: dict[tuple[str, str], list[int]], pools: Pools
) -> Constraints:
    """Where two rulings contradict each other, the later one holds."""
    empty_columns = {("", each.hint): n for n, each in enumerate(pools.profiles) if each.kind == SEED}
    together: list[set[int]] = []
    apart: list[tuple[set[int], set[int]]] = []
    for ruling in rulings:
        ours, theirs = (
            {int(pools.of_field[row]) for field in side for row in ruled.get(field, ())}
            | {empty_columns[field] for field in side if field in empty_columns}
            for side in (ruling.ours, ruling.theirs)
        )
        if ruling.same:
            together.append(ours | theirs)
        else:
            together = [*(each - theirs for each in together), theirs]
            apart.append((ours, theirs))
    return Constraints(together, apart)


def _tables_of(pools: Pools, headers: Sequence[Sequence[str]]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for table, columns in enumerate(headers):
        for header in columns:
            found[header].append(table)
    return {n: found[each.hint or ""] for n, each in enumerate(pools.profiles) if each.kind == SEED}


def _merged_fields(fields: pa.Table, pools: Pools, attributes: Sequence[Attribute]) -> pa.Table:
    placed = sorted(
        (number, row, (conversion or Conversion()).scale, (conversion or Conversion()).offset, not conversion)
        for row, attribute in enumerate(attributes)
        for number, conversion in attribute.conversions.items()
    )
    types = {"attribute": np.intp, "scale": float, "offset": float, "foreign": bool}
    columns = {
        name: np.array([each[at] for each in placed], type)[pools.of_field]
        for at, (name, type) in enumerate(types.items(), start=1)
    }
    return pa.table({"field_key": fields["field_key"], **columns})


def _sites_by_size(fields: pa.Table) -> tuple[Ints, pa.Array]:
    site, names = coded(fields["site"])
    sizes = totals(site, fields["claims"].to_numpy(), len(names)).tolist()
    order = np.array(sorted(range(len(names)), key=lambda at: (-sizes[at], names[at])), np.intp)
    return np.argsort(order)[site], pa.array(names, pa.string()).take(order)


def _many_valued(ballot: Ballot, fields: pa.Table, attribute: Ints, size: int) -> Flags:
    """An attribute is many-valued if most of its markup and seeds are in fields of lists or descriptions."""
    current = ballot.current[ballot.vote_fact]
    field = ballot.vote_field[current]
    cell, first = groups(ballot.contest[ballot.vote_fact[current]], field)
    cells = totals(field[first], None, fields.num_rows) * pc.not_equal(fields["kind"], PROSE).to_numpy()
    several = totals(field[first], totals(cell, None, len(first)) > 1, fields.num_rows)
    lists = (several >= MIN_LIST_SHARE * cells) | (fields["length"].to_numpy() >= DESCRIPTION_LENGTH)
    return 2 * totals(attribute, cells * lists, size) >= np.maximum(totals(attribute, cells, size), 1)


def _labels(fields: pa.Table, attribute: Ints) -> dict[int, list[str]]:
    label, labels = coded(fields["label"])
    known = pc.and_(fields["label"].is_valid(), pc.not_equal(fields["kind"], SEED)).to_numpy()
    rows, numbers, _, _ = commonest(attribute[known], label[known], limit=MAX_LABELS)
    found = defaultdict(list)
    for row, number in zip(rows.tolist(), numbers.tolist(), strict=True):
        found[row].append(labels[number])
    return found


def _attributes_table(
    attributes: Sequence[Attribute], many: Flags, labels: dict[int, list[str]], alignment: Alignment
) -> pa.Table:
    rows = []
    for row, attribute in enumerate(attributes):
        kinds = Counter(alignment.profiles[number].kind for number in attribute.conversions)
        columns = [
            {
                "header": alignment.profiles[number].hint,
                "matched_by": alignment.matched_by.get(number, "values" if kinds[PROSE] else None),
                "scale": (conversion or Conversion()).scale,
                "offset": (conversion or Conversion()).offset,
            }
            for number, conversion in attribute.conversions.items()
            if alignment.profiles[number].kind == SEED
        ]
        rows.append(
            {
                "attribute": attribute.name,
                "type": attribute.type,
                "unit": attribute.unit or None,
                "many": bool(many[row]),
                "seeded": bool(columns),
                "matched_by": next(
                    (each["matched_by"] for each in columns if each["header"] == attribute.name), None
                ),
                "labels": labels.get(row, []),
                "columns": columns,
                "tolerance": attribute.tolerance,
            }
        )
    return pa.Table.from_pylist(rows, tables.ATTRIBUTES.append(pa.field("tolerance", pa.float64())))
