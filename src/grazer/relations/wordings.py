"""Learns from known facts which wordings state an attribute, and reads new facts off those wordings.

A wording's precision is the share of its claims that known facts bear out. With few of them it leans on
its path, and the path on its relation. What is then believed teaches the next round more wordings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from grazer.values import Value, agree, parse

ROUNDS = 3
# Figures in prose are often rounded, or of another year.
TOLERANCE = 0.03
# An attribute is sought only if this many entities have a known value of it in some claim.
MIN_ENTITIES = 2
# How many claims' worth of weight a wording gives to what its path predicts, and a path to its relation.
PRIOR_WEIGHT = 1.0
# An unknown detail may change the sense, as "provincial" does that of "capital".
DETAIL_DISCOUNT = 0.6
MIN_PRECISION = 0.5
MIN_BELIEF = 0.65
# A value teaches others only if it is believed this much.
MIN_TEACHING_BELIEF = 0.75


class Route(NamedTuple):
    """A path from an entity to a kind of value."""

    language: str
    path: str
    flipped: bool
    kind: str


class Claim(NamedTuple):
    entity: str
    route: Route
    details: str
    text: str
    sentence: int
    relation: str | None
    """The relation that its path mostly belongs to, with a sign for the direction."""


Wording = tuple[Route, str]


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    many: bool
    known: Mapping[str, Sequence[Value]]
    """By entity."""


@dataclass(frozen=True, slots=True)
class Learned:
    attribute: Attribute
    precisions: Mapping[Wording, float]
    relations: Mapping[str, float]
    """The precision of each relation that holds any of the wordings."""


def learn_wordings(claims: Sequence[Claim], attributes: Sequence[Attribute]) -> Iterator[Learned]:
    groups: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        groups[_group(claim)].append(claim)
    by_value: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in claims:
        for key in _keys(parse(claim.text)):
            by_value[claim.entity, key].append(claim)
    for attribute in attributes:
        known = dict(attribute.known)
        sources: dict[str, set[Wording]] = {}
        learned = None
        for _ in range(ROUNDS):
            right = {
                claim
                for entity, values in known.items()
                for value in values
                for key in _keys(value)
                for claim in by_value.get((entity, key), ())
                if agree(parse(claim.text), value, TOLERANCE)
            }
            if len({claim.entity for claim in right}) < MIN_ENTITIES:
                break
            touched = dict.fromkeys(sorted({_group(claim) for claim in right}, key=str))
            candidates = [claim for group in touched for claim in groups[group]]
            # A wording earns nothing from a fact that it alone gave.
            tests = [
                c for c in candidates if c.entity in known and sources.get(c.entity) != {(c.route, c.details)}
            ]
            learned = _estimate(attribute, candidates, tests, right)
            by_entity = defaultdict(list)
            for claim in candidates:
                if claim.entity not in attribute.known and (claim.route, claim.details) in learned.precisions:
                    by_entity[claim.entity].append(claim)
            known, sources = dict(attribute.known), {}
            for entity, own in by_entity.items():
                if taught := believed(learned, own, MIN_TEACHING_BELIEF):
                    known[entity] = [parse(claim.text) for claim in taught]
                    sources[entity] = {(claim.route, claim.details) for claim in taught}
            if not sources:
                break
        if learned and learned.precisions:
            yield learned


def believed(learned: Learned, claims: Iterable[Claim], least: float = MIN_BELIEF) -> list[Claim]:
    """Of one entity's claims, those for the values to be believed: only one, unless there may be many."""
    by_value: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if (claim.route, claim.details) in learned.precisions:
            by_value[parse(claim.text).key].append(claim)
    odds = {}
    for key, own in by_value.items():
        best: dict[int, float] = {}
        for claim in own:
            best[claim.sentence] = max(
                best.get(claim.sentence, 0), learned.precisions[claim.route, claim.details]
            )
        # Sentences err together, so each further one counts half as much.
        doubt = prod((1 - p) ** 0.5**rank for rank, p in enumerate(sorted(best.values(), reverse=True)))
        odds[key] = (1 - doubt) / doubt
    total = sum(odds.values())
    return [
        claim
        for key, own in by_value.items()
        if odds[key] / (1 + (odds[key] if learned.attribute.many else total)) >= least
        for claim in own
    ]


def _estimate(
    attribute: Attribute, claims: Sequence[Claim], tests: Sequence[Claim], right: set[Claim]
) -> Learned:
    outcomes: dict[object, dict[tuple[str, str], bool]] = defaultdict(dict)
    for claim in tests:
        levels: list[object] = [(claim.route, claim.details)]
        if not claim.details:
            levels += [claim.route, claim.relation and _group(claim)]
        for level in levels:
            outcomes[level][claim.entity, claim.text] = claim in right
    rights = Counter({level: sum(each.values()) for level, each in outcomes.items()})
    entities = {level: len({e for (e, _), ok in each.items() if ok}) for level, each in outcomes.items()}

    def precision(level: object, prior: float) -> float:
        if not prior and entities.get(level, 0) < MIN_ENTITIES:
            return 0
        return (rights[level] + PRIOR_WEIGHT * prior) / (len(outcomes.get(level, ())) + PRIOR_WEIGHT)

    precisions, relations = {}, {}
    for route, details, relation, group in {(c.route, c.details, c.relation, _group(c)) for c in claims}:
        by_relation = precision(group, 0) if relation else 0
        estimate = precision(route, by_relation * DETAIL_DISCOUNT)
        if details:
            estimate = precision((route, details), estimate * DETAIL_DISCOUNT)
        if estimate >= MIN_PRECISION:
            precisions[route, details] = estimate
            if relation:
                relations[relation] = max(by_relation, relations.get(relation, 0))
    return Learned(attribute, precisions, relations)


def _group(claim: Claim) -> object:
    return (claim.relation, claim.route.kind) if claim.relation else claim.route


def _keys(value: Value) -> set[str]:
    """Values that agree mostly share one of these."""
    figures = {f"{figure:.2g}" for figure in (value.number, value.magnitude) if figure is not None}
    return {value.key, value.date[:4], *figures} - {""}
