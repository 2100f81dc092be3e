"""The last stage of `relate`: the relations, and each triple's place in them."""

from collections.abc import Iterator

import pyarrow as pa
from threadpoolctl import threadpool_limits

from grazer.jobs.relate.counts import Counts, batches, with_language
from grazer.jobs.relate.vectors import load_space
from grazer.jobs.stages import Job, Step
from grazer.relations.clusters import assign, find_centres
from grazer.relations.words import packed, unpacked
from grazer.store.query import query
from grazer.store.results import Stored

# The commonest paths and their commonest pairs shape the relations; all others join them afterwards.
MAX_PATHS = 3000
MAX_EGO_PAIRS = 200
MIN_PAIRS = 2

_SAMPLE = f"""
    SELECT x, path, y, count FROM triples
    SEMI JOIN (SELECT path FROM paths WHERE pairs >= {MIN_PAIRS} ORDER BY pairs DESC, path LIMIT {MAX_PATHS})
    USING (path)
    QUALIFY row_number() OVER (
        PARTITION BY path ORDER BY count DESC, capture_id, start, x, y
    ) <= {MAX_EGO_PAIRS}
    ORDER BY path, count DESC, x, y
"""


def with_clusters(job: Job, counts: Counts, words: Stored) -> tuple[Stored, Stored]:
    """The relations' centres, and the triples with their relations."""
    centres = job.one(_CENTRES, counts.triples, counts.paths, words)
    return centres, job.one(_MEMBERS, counts.language, counts.triples, words, centres)


def without_clusters(job: Job, counts: Counts) -> Stored:
    """The triples in the same form, for the published method, which finds no relations."""
    return job.one(_MEMBERS, counts.language, counts.triples, None, None)


def _centres(triples: Stored, paths: Stored, words: Stored) -> pa.Table:
    with query(threads=1, triples=triples, paths=paths) as db:
        sample = db.sql(_SAMPLE).to_arrow_table()
    with threadpool_limits(1):
        return pa.table({"vector": packed(find_centres(load_space(words), sample))})


def _members(
    language: str, triples: Stored, words: Stored | None, centres: Stored | None
) -> Iterator[pa.Table]:
    model = (load_space(words), unpacked(centres.read()["vector"])) if words and centres else None
    with query(threads=1, triples=triples) as db, threadpool_limits(1):
        for table in batches(db, "SELECT * FROM triples"):
            added = {
                "relation": pa.nulls(len(table), pa.string()),
                "flipped": pa.repeat(False, len(table)),
                "likeness": pa.nulls(len(table), pa.float32()),
            }
            if model:
                members = assign(*model, table)
                ids = pa.array([f"{language}-{number + 1}" for number in range(len(model[1]))], pa.string())
                added = {
                    "relation": ids.take(pa.array(members.relations, mask=members.relations < 0)),
                    "flipped": pa.array(members.flipped),
                    "likeness": pa.array(members.likeness, pa.float32()),
                }
            for name, column in added.items():
                table = table.append_column(name, column)
            yield with_language(table, language)


_CENTRES = Step("centres", 2, _centres)
_MEMBERS = Step("triples", 2, _members)
