"""Facts from prose, for `learn`."""

from collections.abc import Mapping, Sequence

from grazer.jobs.stages import Job
from grazer.store.results import Stored


def prose_observations(job: Job, fused: Mapping[str, Sequence[Stored]]) -> list[Stored]:
    return []
