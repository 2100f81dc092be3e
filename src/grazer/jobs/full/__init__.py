"""The full method of `learn`: read records, link them to entities in rounds, and observe their values."""

from collections.abc import Sequence

from grazer.jobs.extraction import Extraction, gather, name, sow
from grazer.jobs.full.linking import bundles_of, link, observe
from grazer.jobs.full.reading import read_records
from grazer.jobs.pages import Shard
from grazer.jobs.stages import Job
from grazer.link.rounds import MAX_ROUNDS, is_settled, seen_labels, summary_of
from grazer.store.ranges import member_ranges
from grazer.store.results import Stored
from grazer.store.seed_rows import seed_rows


def learn_by_templates(
    job: Job,
    shards: Sequence[Shard],
    *,
    synonyms: Sequence[Sequence[str]] = (),
    column_values: Sequence[Stored] = (),
) -> Extraction:
    """`column_values` are files of `schemas.COLUMN_VALUES`, each for one table and one file of pages."""
    seeds = seed_rows(job.folder)
    bundles = bundles_of(job, shards, read_records(job, shards), column_values, seeds.columns)
    ranges = member_ranges(sum(bundle.values for bundle in bundles), sum(seeds.counts.values()))
    rows = sow(job, seeds, ranges)
    summary = summary_of(seeds.counts, seeds.filled, seeds.columns, synonyms)
    known = gather(job, rows, ranges)
    linked: list[Stored] = []
    # Bootstrapping: the records that one round links are known in the next, and vouch for more sites.
    for number in range(1, MAX_ROUNDS + 1):
        linked = link(job, bundles, known, summary, linked, number, ranges)
        known = gather(job, [*rows, *linked], ranges)
        progress = [row for file in linked for row in file.part("progress").read().to_pylist()]
        if is_settled(progress):
            break
        summary = seen_labels(summary, progress)
    entities, cells = name(job, known, seeds)
    observations = observe(job, bundles, linked, synonyms)
    reports = {
        "readings": [file.part("readings") for file in observations],
        "templates": [file.part("templates") for file in linked],
    }
    return Extraction(entities, [*observations, *cells], seeds.columns, reports)
