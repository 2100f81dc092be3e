"""Facts from prose, for `learn`: known facts pick out the wordings, and the wordings yield observations."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from grazer.jobs.stages import Job, Step
from grazer.relations.claims import claims_of, topics_of
from grazer.relations.documents import documents_of
from grazer.relations.wordings import learn_wordings, observations_of, wordings_of
from grazer.store.claims import matched_claims
from grazer.store.results import Stored, current


def prose_observations(job: Job, fused: Mapping[str, Sequence[Stored]]) -> list[Stored]:
    """What the parsed prose adds to these fused facts, with the part `wordings`."""
    claims = job.map(_CLAIMS, ((file,) for file in current(job.folder, "parses")))
    topics = job.map(_TOPICS, ((file,) for file in current(job.folder, "pages")))
    tables = {name: list(fused[name]) for name in ("entities", "facts")}
    found = job.one(
        _PROSE, tables | {"claims": claims, "topics": topics, "triples": current(job.folder, "triples")}
    )
    return [found] if len(found.read(["entity_id"])) else []


def _claims(parses: Stored) -> pa.Table:
    return claims_of(documents_of(parses.read()))


def _topics(pages: Stored) -> pa.Table:
    return topics_of(pages.read(["capture_id", "url", "site", "fetched", "title"]))


def _prose(tables: Mapping[str, Sequence[Stored]]) -> tuple[pa.Table, pa.Table]:
    with matched_claims(tables) as matched:
        claims = matched.sample()
        learned = list(learn_wordings(claims, matched.attributes({claim.entity for claim in claims})))
        found = matched.in_wordings(wording for each in learned for wording in each.precisions)
        return observations_of(learned, found), wordings_of(learned)


_CLAIMS = Step("prose-claims", 7, _claims)
_TOPICS = Step("topics", 1, _topics)
_PROSE = Step("prose", 6, _prose, parts=("wordings",))
