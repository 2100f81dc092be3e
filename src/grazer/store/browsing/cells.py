"""A cell is one attribute of one entity: its rival values, and the pages behind each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from grazer.fill.plan import MIN_CONFIDENCE
from grazer.store.sql import one_of

# A cell that `fill` would leave empty is one for a person to look at.
DOUBTFUL = MIN_CONFIDENCE
# From here on it is right nine times in ten.
SURE = 0.9

# Conditions on a row of `facts`.
IN_CONFLICT = "(best AND conflict AND verdict IS NULL)"
IN_DOUBT = f"(best AND (confidence < {DOUBTFUL} OR ambiguous) AND verdict IS NULL)"


@dataclass(frozen=True, slots=True)
class CellEvidence:
    site: str
    url: str
    fetched: str
    kind: str
    label: str | None
    text: str
    capture_id: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Contender:
    """One of a cell's rival values."""

    fact_id: str
    value: str
    unit: str | None
    number: float | None
    year: int | None
    confidence: float
    sources: int
    """Independent sites that give it."""
    best: bool
    seed: bool
    ambiguous: bool
    verdict: str | None
    evidence: list[CellEvidence]
    """The row to cite first, and then a row from each site before a second from any."""
    evidence_count: int


@dataclass(frozen=True, slots=True)
class Contest:
    """A cell with its rival values."""

    entity_id: str
    entity: str
    attribute: str
    conflict: bool
    doubtful: bool
    values: list[Contender]
    value_count: int


def load_cells(
    db: DuckDBPyConnection, keys: Sequence[tuple[str, str]], *, max_values: int, max_evidence: int
) -> list[Contest]:
    """The cells of these (entity id, attribute) pairs, in that order."""
    entities, attributes = ({key[part] for key in keys} for part in (0, 1))
    near = f"{one_of('entity_id', sorted(entities))} AND {one_of('attribute', sorted(attributes))}"
    facts = defaultdict(list)
    for entity_id, attribute, *fact in db.execute(
        f"""SELECT entity_id, attribute, entity, {IN_CONFLICT}, {IN_DOUBT},
            fact_id, value, unit, number, year, confidence, sources, best, seed, ambiguous, verdict
        FROM facts WHERE {near}
        ORDER BY best DESC, verdict IS NULL, confidence DESC, year DESC, value, fact_id"""
    ).fetchall():
        facts[entity_id, attribute].append(fact)

    shown = [fact[3] for key in keys for fact in facts[key][:max_values]]
    evidence, counts = _evidence(db, f"{near} AND {one_of('fact_id', shown)}", max_evidence)

    def rival(*fact: Any) -> Contender:
        fields: list[Any] = [*fact, evidence[fact[0]], counts.get(fact[0], 0)]
        return Contender(*fields)

    return [
        Contest(
            entity_id=key[0],
            entity=rivals[0][0],
            attribute=key[1],
            conflict=any(fact[1] for fact in rivals),
            doubtful=any(fact[2] for fact in rivals),
            values=[rival(*fact[3:]) for fact in rivals[:max_values]],
            value_count=len(rivals),
        )
        for key in keys
        if (rivals := facts[key])
    ]


def _evidence(
    db: DuckDBPyConnection, where: str, limit: int
) -> tuple[dict[str, list[CellEvidence]], dict[str, int]]:
    sources, counts = defaultdict(list), {}
    for fact_id, count, *source in db.execute(
        f"""SELECT fact_id, count(*) OVER (PARTITION BY fact_id),
            site, url, fetched, kind, label, text, capture_id, start, "end"
        FROM (
            SELECT *, row_number() OVER (PARTITION BY fact_id, site ORDER BY quoted DESC, url, start) AS nth
            FROM evidence WHERE {where}
        )
        QUALIFY row_number() OVER (PARTITION BY fact_id ORDER BY quoted DESC, nth, site) <= {limit}
        ORDER BY quoted DESC, nth, site"""
    ).fetchall():
        sources[fact_id].append(CellEvidence(*source))
        counts[fact_id] = count
    return sources, counts
