"""Facts from prose, for `learn`: known facts pick out the wordings, and the wordings yield observations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from grazer import schemas
from grazer.jobs.stages import Job, Step
from grazer.relations.claims import CLAIMS, claims_of, topic_names
from grazer.relations.notation import wording
from grazer.relations.wordings import Attribute, Claim, Learned, Route, believed, learn_wordings
from grazer.schemas import table_of
from grazer.store.query import query
from grazer.store.results import Stored, current
from grazer.values import Value, parse

# Wordings are learned from this many claims at most, and from no more than these of one entity.
MAX_CLAIMS = 400_000
MAX_ENTITY_CLAIMS = 5000
# A fact that no seed gave teaches only if sites corroborate it.
MIN_SOURCES = 2
MIN_CONFIDENCE = 0.8
# A relation takes an attribute's name if this share of its claims are that attribute's facts.
MIN_NAMING_PRECISION = 0.3

_WORDINGS = pa.schema(
    [
        ("attribute", pa.string()),
        ("wording", pa.string()),
        ("details", pa.string()),
        ("precision", pa.float64()),
    ]
)
_NAMES = pa.schema([("relation", pa.string()), ("attribute", pa.string())])

_MATCHED = """
    CREATE TEMP TABLE matched AS
    WITH names AS MATERIALIZED (
        SELECT name, min(entity_id) AS entity_id FROM (SELECT entity_id, unnest(names) AS name FROM entities)
        GROUP BY name HAVING count(DISTINCT entity_id) = 1
    ), about AS (
        SELECT capture_id, arg_min(entity_id, rank) AS entity_id, arg_min(name, rank) AS own_name
        FROM topics JOIN names USING (name) GROUP BY ALL
    ), relations AS (
        SELECT language, path, arg_max((relation, flipped), (n, relation, flipped)) AS member FROM (
            SELECT language, path, relation, flipped, sum(count) AS n FROM triples
            WHERE relation IS NOT NULL GROUP BY ALL
        ) GROUP BY ALL
    )
    SELECT entity_id, language, path, flipped, kind, details, text, sentence,
           if(flipped = member[2], '+', '-') || member[1] AS relation,
           count(DISTINCT sentence) OVER (PARTITION BY entity_id, text) AS mentions, capture_id, start
    FROM (
        SELECT entity_id, claims.* FROM claims JOIN names ON subject = name
        UNION ALL SELECT entity_id, claims.* FROM claims JOIN about USING (capture_id)
        -- In "the streets of Lima", on a page about Lima, the owner is not unsaid.
        WHERE subject IS NULL AND NOT (details LIKE 'unsaid%' AND strip_accents(lower(text)) = own_name)
    ) LEFT JOIN relations USING (language, path)
"""

_KNOWN = f"""
    SELECT * FROM facts WHERE seed OR (best AND sources >= {MIN_SOURCES} AND confidence >= {MIN_CONFIDENCE})
"""

_SAMPLE = f"""
    SELECT * FROM (SELECT DISTINCT * EXCLUDE (capture_id, start) FROM matched)
    QUALIFY row_number() OVER (
        PARTITION BY entity_id ORDER BY sentence, path, flipped, text, details, kind
    ) <= {MAX_ENTITY_CLAIMS}
    ORDER BY entity_id NOT IN (SELECT entity_id FROM ({_KNOWN})), md5(entity_id),
             sentence, path, flipped, text, details, kind
    LIMIT {MAX_CLAIMS}
"""

_IN_WORDINGS = """
    SELECT matched.*, url, site, fetched FROM matched
    SEMI JOIN wanted USING (language, path, flipped, kind, details)
    JOIN (SELECT DISTINCT capture_id, url, site, fetched FROM topics) USING (capture_id)
    ORDER BY entity_id, capture_id, start, text, path, flipped, details
"""


def prose_observations(job: Job, fused: Mapping[str, Sequence[Stored]]) -> list[Stored]:
    """What the parsed prose adds to these fused facts, with the parts `wordings` and `names`."""
    parses = current(job.folder, "parses")
    if not parses:
        return []
    claims = job.map(_CLAIMS, ((file,) for file in parses))
    topics = job.map(_TOPICS, ((file,) for file in current(job.folder, "pages")))
    tables = {name: list(fused[name]) for name in ("entities", "facts")}
    found = job.one(
        _PROSE, tables | {"claims": claims, "topics": topics, "triples": current(job.folder, "triples")}
    )
    return [found] if len(found.read(["entity_id"])) else []


def _claims(parses: Stored) -> pa.Table:
    return claims_of(parses.read())


def _topics(pages: Stored) -> pa.Table:
    """For each page, the names that its title may give to what it is about, the likeliest first."""
    table = pages.read(["capture_id", "url", "site", "fetched", "title"])
    rows = [
        (row, rank, name)
        for row, title in enumerate(table["title"].to_pylist())
        for rank, name in enumerate(topic_names(title))
    ]
    names = table_of(rows, pa.schema([("row", pa.int32()), ("rank", pa.int32()), ("name", pa.string())]))
    return table.take(names["row"]).append_column("rank", names["rank"]).append_column("name", names["name"])


def _prose(tables: Mapping[str, Sequence[Stored]]) -> tuple[pa.Table, pa.Table, pa.Table]:
    with query(threads=1, **tables) as db:
        db.execute(_MATCHED)
        claims = [_claim(row) for row in db.execute(_SAMPLE).fetchall()]
        learned = list(learn_wordings(claims, _attributes(db, {claim.entity for claim in claims})))
        observations = table_of(list(_observations(db, learned)), schemas.OBSERVATIONS)
    wordings = sorted(
        (each.attribute.name, wording(route.path, route.flipped), details, round(precision, 3))
        for each in learned
        for (route, details), precision in each.precisions.items()
    )
    ranked = sorted(
        (p, relation[1:], each.attribute.name) for each in learned for relation, p in each.relations.items()
    )
    names = {
        relation: attribute for precision, relation, attribute in ranked if precision >= MIN_NAMING_PRECISION
    }
    return observations, table_of(wordings, _WORDINGS), table_of(list(names.items()), _NAMES)


def _claim(row: tuple[Any, ...]) -> Claim:
    return Claim(row[0], Route(*row[1:5]), *row[5:10])


def _attributes(db: DuckDBPyConnection, entities: set[str]) -> list[Attribute]:
    db.register("sampled", pa.table({"entity_id": pa.array(entities, pa.string())}))
    sql = f"""
        SELECT attribute, entity_id, value || coalesce(' ' || known.unit, '') FROM ({_KNOWN}) known
        SEMI JOIN sampled USING (entity_id) ORDER BY ALL
    """
    attributes = []
    for name, rows in groupby(db.execute(sql).fetchall(), lambda row: row[0]):
        known: dict[str, list[Value]] = defaultdict(list)
        for _, entity, value in rows:
            known[entity].append(parse(value))
        attributes.append(Attribute(name, dict(known)))
    return attributes


def _observations(db: DuckDBPyConnection, learned: Sequence[Learned]) -> Iterator[tuple[object, ...]]:
    """Also for the entities whose values are known, since those are what fusion judges the prose by."""
    wanted = sorted({(*route, details) for each in learned for route, details in each.precisions})
    db.register("wanted", table_of(wanted, pa.schema([CLAIMS.field(n) for n in (*Route._fields, "details")])))
    db.execute(_IN_WORDINGS)
    rows = (row for batch in iter(lambda: db.fetchmany(10_000), []) for row in batch)
    for entity, group in groupby(rows, lambda row: row[0]):
        own = [(_claim(row), row[10:]) for row in group]
        for each in learned:
            name, kept = each.attribute.name, set(believed(each, (claim for claim, _ in own)))
            spans = dict.fromkeys((claim.text, place) for claim, place in own if claim in kept)
            for text, (capture, start, url, site, fetched) in spans:
                yield (
                    entity,
                    site,
                    name,
                    None,
                    name,
                    text,
                    "prose",
                    capture,
                    url,
                    fetched,
                    start,
                    start + len(text),
                )


_CLAIMS = Step("prose-claims", 4, _claims)
_TOPICS = Step("topics", 1, _topics)
_PROSE = Step("prose", 4, _prose, parts=("wordings", "names"))
