"""Similarity as published (Remus, §3.3): JoBimText, of pairs by paths and of paths by pairs.

The pruned matrix is stored sparse, a row of the table to each cell. An item's similarities are its row
times the transposed matrix, which `similar` works out when it is asked.
"""

from collections.abc import Iterator

import pyarrow as pa

from grazer.jobs.relate.counts import Counts, batches, with_language
from grazer.jobs.stages import Job, Step
from grazer.store.query import query
from grazer.store.results import Stored

# JoBimText's p and w: the features kept for an item, and the most items that a feature may have.
TOP_FEATURES = 1000
MAX_ITEMS = 1000

# Each statement counts in both directions, but is stored in one, and `flipped` stands for the other.
_SALIENT = f"""
    WITH cells AS MATERIALIZED (
        SELECT least(x, y) || '::' || greatest(x, y) AS pair, path, x > y AS flipped, count FROM triples
    ), items AS (SELECT $item AS item, sum(count) AS n FROM cells GROUP BY ALL),
    features AS (
        SELECT $feature AS feature, sum(count) AS n FROM cells GROUP BY ALL
        HAVING count(*) BETWEEN 2 AND {MAX_ITEMS}
    ), scored AS (
        SELECT item, feature, flipped, items.n::BIGINT AS count,
               cells.count * log2(cells.count * total / items.n / features.n) AS lmi
        FROM (SELECT 2 * sum(count) AS total FROM cells),
             cells JOIN items ON item = $item JOIN features ON feature = $feature
    )
    SELECT item, feature, flipped, count, lmi::FLOAT AS lmi FROM scored WHERE lmi > 0
    QUALIFY row_number() OVER (PARTITION BY item ORDER BY lmi DESC, feature, flipped) <= {TOP_FEATURES}
    ORDER BY feature, item, flipped
"""


def salient_features(job: Job, counts: Counts) -> list[Stored]:
    """The matrix of pairs by paths, and that of paths by pairs."""
    return job.map(
        _FEATURES, ((counts.language, counts.triples, *by) for by in (("pair", "path"), ("path", "pair")))
    )


def _features(language: str, triples: Stored, item: str, feature: str) -> Iterator[pa.Table]:
    with query(threads=1, triples=triples) as db:
        for table in batches(db, _SALIENT.replace("$item", item).replace("$feature", feature)):
            yield with_language(table, language)


_FEATURES = Step("features", 1, _features)
