"""Where sites disagree, a column's cells follow the one that its examples side with."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grazer.fill.facts import CellFact

# One example that sides with an outvoted site may be the user's slip.
MIN_SIDINGS = 2


class Followed(NamedTuple):
    site: str
    trust: float

    def preferred(self, facts: Sequence[CellFact]) -> Sequence[CellFact]:
        """One entity's facts with this site's as the best, unless the user has ruled on any."""
        own = next((fact for fact in facts if fact.site == self.site), None)
        if own is None or own.best or any(fact.verdict for fact in facts):
            return facts
        others = (dataclasses.replace(fact, best=False) for fact in facts if fact is not own)
        return [dataclasses.replace(own, best=True, confidence=self.trust), *others]


def followed_site(examples: Iterable[Sequence[tuple[CellFact, bool]]]) -> Followed | None:
    """For each example, the facts of its entity, each with whether it is the given value."""
    sided, opposed = Counter[str](), Counter[str]()
    for facts in examples:
        if any(is_given for _, is_given in facts):
            is_outvoted = not any(fact.best and is_given for fact, is_given in facts)
            sided.update(fact.site for fact, is_given in facts if fact.site and is_given and is_outvoted)
            opposed.update(fact.site for fact, is_given in facts if fact.site and not is_given)
    for site, count in sided.most_common(1):
        if count >= MIN_SIDINGS * (1 + opposed[site]):
            return Followed(site, (count + 1) / (count + opposed[site] + 2))
    return None
