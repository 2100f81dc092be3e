"""The vote on one cell of a table, among the values that its extractors read on all sites."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grazer.extract.records import FieldValue, PageRecord
from grazer.values import agree, parse
from grazer.values.copies import is_copy

# Sites that are wrong choose among about so many values, so two that agree are seldom both wrong.
FALSE_VALUES = 10
# A list shortens, and lags behind. Against the thing's own page it counts this much.
LIST_WEIGHT = 0.05
MAX_CONFIDENCE = 0.999
# The share of a voice that a site keeps, however much less sure it is than the surest.
MIN_VOICE = 0.35


@dataclass(frozen=True, slots=True)
class Offer:
    text: str
    """As it would stand in the cell."""
    confidence: float
    record: PageRecord
    value: FieldValue


@dataclass(frozen=True, slots=True)
class CellVote:
    winner: Offer
    confidence: float
    sites: int
    """The independent ones that agree."""
    rival: Offer | None


def vote(offers: Sequence[Offer], originals: Mapping[str, str]) -> CellVote:
    """`originals` has the site that each mirror copies. A site and its mirrors have one voice."""
    if len(offers) == 1:
        return CellVote(offers[0], offers[0].confidence, 1, None)
    camps: list[list[Offer]] = []
    for offer in sorted(offers, key=lambda each: (each.record.is_listed, -each.confidence)):
        camp = next((camp for camp in camps if _same(camp[0], offer)), None)
        if camp is None:
            camps.append(camp := [])
        camp.append(offer)
    voices: dict[str, dict[int, list[Offer]]] = defaultdict(lambda: defaultdict(list))
    for at, camp in enumerate(camps):
        for offer in camp:
            voices[originals.get(offer.record.site, offer.record.site)][at].append(offer)
    odds, sites = [1.0] * len(camps), [0] * len(camps)
    surest = min(max(offer.confidence for offer in offers), MAX_CONFIDENCE)
    for said in voices.values():
        # A site that says several things, as it does of namesakes, divides its voice among them.
        weights = {at: max(map(_weight, own)) for at, own in said.items()}
        for at, own in said.items():
            trust = min(max(each.confidence for each in own), MAX_CONFIDENCE)
            sure = trust * weights[at] / sum(weights.values())
            # Sites that miss the same examples share a source, and must not outvote one that has all.
            odds[at] *= (FALSE_VALUES * sure / (1 - sure)) ** min(1, MIN_VOICE + (1 - surest) / (1 - trust))
            sites[at] += 1
    best, *others = sorted(range(len(camps)), key=lambda at: -odds[at])
    confidence = odds[best] / (sum(odds) + FALSE_VALUES)
    return CellVote(
        camps[best][0], min(confidence, MAX_CONFIDENCE), sites[best], camps[others[0]][0] if others else None
    )


def _weight(offer: Offer) -> float:
    return offer.confidence * (LIST_WEIGHT if offer.record.is_listed else 1) + 1e-9


def _same(one: Offer, other: Offer) -> bool:
    """Within a site, two numbers that differ at all are two claims. So are prices, and bare digits."""
    if is_copy(one.text, other.text):
        return True
    if one.record.site == other.record.site:
        return False
    are_bare = one.value.text.isdigit() and other.value.text.isdigit()
    ours, theirs = parse(one.text), parse(other.text)
    return agree(ours, theirs, roughly=not are_bare and ours.type != "money")
