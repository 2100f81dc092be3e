"""What a method of `learn` hands to fusion, and the steps from rows to entities that both methods take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from grazer.jobs.stages import Job, Step
from grazer.link.members import TableColumn, members_table, row_members
from grazer.link.naming import name_entities
from grazer.schemas import SEEDS
from grazer.store.members import StoredBlocks, gather_members
from grazer.store.ranges import EntityRange, by_range
from grazer.store.results import Stored
from grazer.store.seed_rows import SeedRows


@dataclass(frozen=True, slots=True)
class Extraction:
    entities: Sequence[Stored]
    """As `link.naming.ENTITIES`, in the order of their ids."""
    observations: Sequence[Stored]
    """As `schemas.OBSERVATIONS`, with the tables' cells among them."""
    columns: Sequence[TableColumn]
    reports: Mapping[str, Sequence[Stored]]
    """The method's own tables, which are published for `status` and `explain`."""


def sow(job: Job, seeds: SeedRows, ranges: Sequence[EntityRange]) -> list[Stored]:
    """The tables' rows as the first members of their entities."""
    batches = seeds.batches or [SEEDS.empty_table()]
    return job.map(_SOW, [(job.put("seed_rows", batch), seeds.columns, ranges) for batch in batches])


def gather(job: Job, members: Sequence[Stored], ranges: Sequence[EntityRange]) -> list[Stored]:
    """The members by entity, indexed by their blocks."""
    return job.map(_GATHER, [(each, members) for each in ranges])


def name(job: Job, known: Sequence[Stored], seeds: SeedRows) -> tuple[list[Stored], list[Stored]]:
    """The entities, and the cells of their rows as observations."""
    entities = job.map(_NAME, [(file, known, seeds.columns) for file in known])
    return entities, [file.part("cells") for file in entities]


def _sow(rows: Stored, columns: Sequence[TableColumn], ranges: Sequence[EntityRange]) -> Iterator[pa.Table]:
    return by_range(members_table(row_members(rows.read(), columns)), ranges)


def _name(file: Stored, known: Sequence[Stored], columns: Sequence[TableColumn]) -> tuple[pa.Table, pa.Table]:
    return name_entities(file.read(), StoredBlocks(known), columns)


_SOW = Step("sown", 4, _sow, is_quick=True)
_GATHER = Step("known", 1, gather_members, parts=("blocks",))
_NAME = Step("entities", 3, _name, parts=("cells",))
