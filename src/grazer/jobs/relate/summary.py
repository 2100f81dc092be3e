"""What a reader is shown of each relation: a name, its paths, typical pairs and sentences."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from grazer.jobs.stages import Job, Step
from grazer.relations.notation import wording
from grazer.store.query import query
from grazer.store.results import Stored

SHOWN_PATHS = 12
SHOWN_PAIRS = 12
SHOWN_SENTENCES = 3

_QUOTE = pa.struct(
    [("text", pa.string()), ("url", pa.string()), ("capture_id", pa.string()), ("start", pa.int32())]
)
_RELATIONS = pa.schema(
    [
        ("id", pa.string()),
        ("name", pa.string()),
        ("language", pa.string()),
        ("count", pa.int64()),
        ("paths", pa.list_(pa.string())),
        ("pairs", pa.list_(pa.string())),
        ("sentences", pa.list_(_QUOTE)),
    ]
)

_PATHS = f"""
    SELECT relation, path, flipped, sum(sum(count)) OVER (PARTITION BY relation)::BIGINT AS total
    FROM triples WHERE relation IS NOT NULL GROUP BY relation, path, flipped
    QUALIFY row_number() OVER (PARTITION BY relation ORDER BY sum(count) DESC, flipped, path) <= {SHOWN_PATHS}
    ORDER BY total DESC, relation, sum(count) DESC, flipped, path
"""

# A typical pair is often asserted, and near the relation's centre.
_PAIRS = f"""
    WITH pairs AS (
        SELECT relation, if(flipped, y, x) AS a, if(flipped, x, y) AS b,
               ln(1 + sum(asserted)) * max(likeness) ^ 4 AS score,
               arg_max({{'capture_id': capture_id, 'start': start}}, (likeness, capture_id, start)) AS place
        FROM triples WHERE relation IS NOT NULL AND asserted > 0 GROUP BY ALL
    ), typical AS (
        SELECT relation, a, b, place.capture_id, place.start,
               row_number() OVER (PARTITION BY relation ORDER BY score DESC, a, b) AS rank
        FROM pairs QUALIFY rank <= {SHOWN_PAIRS}
    )
    SELECT relation, a, b, {{'text': text, 'url': url, 'capture_id': capture_id, 'start': start}}
    FROM parses JOIN typical USING (capture_id, start) ORDER BY relation, rank
"""


def summarise(job: Job, language: str, triples: Stored, parses: Sequence[Stored]) -> Stored:
    return job.one(_SUMMARY, language, triples, parses)


def _summary(language: str, triples: Stored, parses: Sequence[Stored]) -> pa.Table:
    with query(threads=1, triples=triples, parses=parses) as db:
        paths, pairs = db.execute(_PATHS).fetchall(), db.execute(_PAIRS).fetchall()
    rows = {
        relation: {
            "id": relation,
            "language": language,
            "count": count,
            "paths": [],
            "pairs": [],
            "sentences": [],
        }
        for relation, _, _, count in paths
    }
    for relation, path, flipped, _ in paths:
        said = wording(path, flipped)
        if said not in rows[relation]["paths"]:
            rows[relation]["paths"].append(said)
    for relation, x, y, quote in pairs:
        row = rows[relation]
        row["pairs"].append(f"{x}::{y}")
        if len(row["sentences"]) < SHOWN_SENTENCES and quote not in row["sentences"]:
            row["sentences"].append(quote)
    # What is only ever denied or supposed has no pairs, and is not listed.
    listed = [row for row in rows.values() if row["pairs"]]
    namesakes = Counter(row["paths"][0] for row in listed)
    for row in listed:
        name = row["paths"][0]
        row["name"] = name if namesakes[name] == 1 else f"{name} ({row['pairs'][0]})"
    return pa.Table.from_pylist(listed, _RELATIONS)


_SUMMARY = Step("relations", 1, _summary)
