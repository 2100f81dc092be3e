"""The last stage of `learn`: from observations to facts.

Values are typed by file, and counted and voted on by range of entities. Between the two, attributes and
reliabilities are learned from the ranges' counts and a sample.
"""

import logging
from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa

from grazer.fuse import survey
from grazer.fuse.claims import claims_of
from grazer.fuse.facts import resolve
from grazer.fuse.model import FusionModel
from grazer.fuse.rulings import Ruling
from grazer.jobs.extraction import Extraction
from grazer.jobs.stages import Job, Step
from grazer.link.members import TableColumn
from grazer.store import fusing
from grazer.store.corrections import in_force
from grazer.store.placements import placements
from grazer.store.ranges import EntityRange, entity_ranges, packed, task_rows
from grazer.store.regrouping import regroup, regrouped_entities
from grazer.store.results import Stored

log = logging.getLogger(__name__)

Tables = Mapping[str, Sequence[Stored]]


def fuse(
    job: Job, found: Extraction, read_prose: Callable[[Tables], Sequence[Stored]] | None = None
) -> Tables:
    """The tables to publish. `read_prose` gives more observations, from the entities and known values."""
    verdicts, of_entities, of_attributes = (in_force(job.folder, s) for s in ("fact", "entity", "attribute"))
    typed = job.map(_TYPE, [(file,) for file in found.observations])
    regrouping = regroup(of_entities, found.entities, typed)
    entities = [job.one(_REGROUP, found.entities, regrouping)] if regrouping.applied else found.entities
    sizes = [file.rows() for file in typed]
    ranges = entity_ranges(sum(sizes))
    said = job.map(
        _SORT, [(each, regrouping, ranges) for each in packed(typed, sizes, task_rows(sum(sizes)))]
    )
    summaries = job.map(_SUMMARISE, [(each, said, len(ranges)) for each in ranges])

    rulings = [
        Ruling(entry.action == "merge", ours.fields, theirs.fields, ours.name)
        for entry in of_attributes
        for ours, theirs in [entry.targets]
    ]
    aligned = job.one(_ALIGN, summaries, found.columns, rulings)
    prose: Sequence[Stored] = ()
    if read_prose:
        known = job.map(_KNOW, [(each, said, aligned) for each in ranges])
        prose = read_prose({"entities": entities, "facts": known})
    if prose:
        stated = job.map(_SORT, [([file], None, ranges) for file in job.map(_TYPE, [(f,) for f in prose])])
        summaries += job.map(_SUMMARISE, [(each, stated, len(ranges)) for each in ranges])
        said += stated
    model = job.one(_JUDGE, summaries, aligned, found.columns)
    facts = job.map(_RESOLVE, [(each, said, entities, model) for each in ranges])
    attributes = job.one(_SUM_UP, model, facts)

    corrections = [*verdicts, *of_entities, *of_attributes]
    placed = job.one(_PLACE, corrections, regrouping.applied, entities, attributes, facts)
    stale = {row["correction"] for row in placed.read().to_pylist() if not row["applies"]}
    for entry in corrections:
        if entry.id in stale:
            log.warning("Correction %d no longer applies: %s", entry.id, entry.summary)
    return {
        "entities": entities,
        "attributes": [attributes],
        "sites": [attributes.part("sites")],
        "facts": facts,
        "evidence": [file.part("evidence") for file in facts],
        "placements": [placed],
        "prose": prose,
    }


def _type(observations: Stored) -> pa.Table:
    return claims_of(observations.read())


def _align(
    summaries: Sequence[Stored], columns: Sequence[TableColumn], rulings: Sequence[Ruling]
) -> tuple[pa.Table, pa.Table]:
    return survey.align_fields(*fusing.sum_fields(summaries), columns, rulings)


def _judge(
    summaries: Sequence[Stored], aligned: Stored, columns: Sequence[TableColumn]
) -> tuple[pa.Table, ...]:
    fields, sample = fusing.sum_fields(summaries)
    model = survey.judge_sources(fields, sample, aligned.read(), aligned.part("attributes").read(), columns)
    return model.fields, model.attributes, model.sites


def _resolve(
    entities: EntityRange, said: Sequence[Stored], names: Sequence[Stored], model: Stored
) -> tuple[pa.Table, pa.Table, pa.Table]:
    learned = FusionModel(model.read(), model.part("attributes").read(), model.part("sites").read())
    facts, evidence = resolve(fusing.named_claims(entities, said, names), learned)
    return facts, evidence, fusing.tallies(facts, evidence)


_TYPE = Step("claims", 7, _type, is_quick=True)
_REGROUP = Step("fused_entities", 2, regrouped_entities)
_SORT = Step("sorted_claims", 2, fusing.sort_claims, is_quick=True)
_SUMMARISE = Step("field_counts", 1, fusing.summarise_claims, parts=("sample",))
_ALIGN = Step("aligned_fields", 2, _align, parts=("attributes",))
_KNOW = Step("known_values", 1, fusing.known_values)
_JUDGE = Step("fusion_model", 12, _judge, parts=("attributes", "sites"))
_RESOLVE = Step("facts", 4, _resolve, parts=("evidence", "tallies"))
_SUM_UP = Step("attributes", 2, fusing.sum_up, parts=("sites",))
_PLACE = Step("placements", 2, placements)
