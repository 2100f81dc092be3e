"""Where sites differ by convention, finds the one whose convention the user's examples have.

Five sites may count a country's area with its lakes and one without. If the examples side with that one
again and again, it is the better guess at what the user means, however the others vote.
"""

from dataclasses import replace

import numpy as np

from grazer.facts.fusion.arrays import Flags, Floats, leaders, maxima, totals
from grazer.facts.fusion.ballots import Ballot
from grazer.facts.fusion.truth import Belief, weigh

# A field is followed when the examples side with it against the other sites at least so often,
MIN_WINS = 3
# and when it is at least this likely to be right the next time that the two differ.
MIN_FAVOUR = 0.7


def favour(ballot: Ballot, reliability: Floats, is_column: Flags, many: Flags) -> Floats:
    """For each field, the chance that it is right when it goes against the rest; 0 if it is not followed."""
    facts, fields = len(ballot.contest), len(is_column)
    given = is_column[ballot.vote_field]
    seeded = totals(ballot.vote_fact, given, facts) > 0
    by_sites = weigh(replace(ballot, vote_share=ballot.vote_share * ~given), reliability, many)
    winner = leaders(ballot.contest, -by_sites.preference)[ballot.contest]
    # An example that no site bears out may be wrong, and speaks for nobody.
    tested = maxima(ballot.contest, seeded & (ballot.sources > 1), len(ballot.voters))[ballot.contest]
    counted = ~given & (tested & ~many[ballot.attribute])[ballot.vote_fact]
    fact, field = ballot.vote_fact[counted], ballot.vote_field[counted]
    wins = totals(field, seeded[fact] & ~seeded[winner[fact]], fields)
    losses = totals(field, ~seeded[fact] & seeded[winner[fact]], fields)
    chance = (wins + 1) / (wins + losses + 2)
    return np.where((wins >= MIN_WINS) & (chance >= MIN_FAVOUR), chance, 0)


def followed(ballot: Ballot, belief: Belief, favours: Floats) -> Belief:
    """The belief, moved towards what the followed fields say."""
    facts, contests = len(ballot.contest), len(ballot.voters)
    weight = favours[ballot.vote_field]
    said = totals(ballot.vote_fact, weight, facts)
    share = said / np.maximum(totals(ballot.contest, said, contests), 1e-9)[ballot.contest]
    trust = maxima(ballot.contest[ballot.vote_fact], weight, contests)[ballot.contest]
    one, other = ballot.near
    return Belief(
        trust * (share + totals(one, share[other], facts)) + (1 - trust) * belief.likely,
        trust * share + (1 - trust) * belief.exactly,
    )
