"""The full method of `learn`: templates, records, entities, observations.

Only the third stage sees all sites at once, and it sees only names and short values. The first two do
not depend on the seeds, and the last runs again only for the files whose records it links differently.
"""

from collections.abc import Sequence

from grazer.jobs.extraction import Extraction
from grazer.jobs.full.observing import OBSERVE
from grazer.jobs.full.reading import read_records
from grazer.jobs.full.resolving import RESOLVE
from grazer.jobs.pages import Shard, page_files
from grazer.jobs.stages import Job
from grazer.store.results import Stored


def learn_by_templates(
    job: Job, shards: Sequence[Shard], seeds: Stored, *, synonyms: Sequence[Sequence[str]] = ()
) -> Extraction:
    values = read_records(job, shards)
    resolved = job.one(RESOLVE, seeds, values, synonyms)
    orders = (order.as_py() for order in resolved.part("orders").read()["orders"])
    observations = job.map(OBSERVE, zip(page_files(shards), values, orders, strict=True))
    reports = {
        "readings": [file.part("readings") for file in observations],
        "templates": [resolved.part("templates")],
    }
    return Extraction(resolved, observations, reports)
