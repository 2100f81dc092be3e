"""The last stage of `learn`: from observations to facts."""

from collections.abc import Sequence

import pyarrow as pa

from grazer.facts.fusion import tables
from grazer.jobs.stages import Job, Step
from grazer.store.query import query
from grazer.store.results import Stored
from grazer.text.normal import normal


def fuse(
    job: Job, seeds: Stored, entities: Stored, observations: Sequence[Stored]
) -> dict[str, Sequence[Stored]]:
    """The tables to publish, by name."""
    facts = job.one(_FUSE, seeds, entities, list(observations))
    return {"facts": [facts], **{name: [facts.part(name)] for name in _FUSE.parts}}


def _fuse(seeds: Stored, entities: Stored, observations: Sequence[Stored]) -> tuple[pa.Table, ...]:
    with query(threads=1, seeds=seeds, entities=entities, observations=observations) as db:
        db.execute("""
            CREATE TABLE claims AS SELECT *, left(md5(concat_ws('|', entity_id, attribute, lower(text))), 20) fact_id
            FROM (SELECT * REPLACE (coalesce(attribute, label, field) AS attribute) FROM observations
                UNION ALL BY NAME
                SELECT entity_id, f.attribute, f.value AS text FROM (SELECT entity_id, unnest(facts) f FROM seeds))
            JOIN (SELECT entity_id, name AS entity FROM entities) USING (entity_id)""")
        facts = db.sql("""
            SELECT fact_id, entity_id, entity, attribute, min(text), 'text', NULL,
                count(*) / (0.25 + sum(count(*)) OVER rivals), count(DISTINCT site), bool_or(site IS NULL),
                row_number() OVER (rivals ORDER BY count(*) DESC, fact_id) = 1, NULL, NULL, count(*) OVER rivals > 1, false
            FROM claims GROUP BY 1, 2, 3, 4 WINDOW rivals AS (PARTITION BY entity_id, attribute)
            ORDER BY 2, 4, 8 DESC, 1""").to_arrow_table()
        evidence = db.sql("""
            SELECT entity, entity_id, fact_id, capture_id, attribute, label, text, kind, url, fetched, start, "end",
                site, field, row_number() OVER (PARTITION BY fact_id ORDER BY url, start) = 1
            FROM claims WHERE site IS NOT NULL ORDER BY 2, 5, 3, url, start""").to_arrow_table()
        attributes = db.sql("""
            SELECT attribute, 'text', NULL, false, bool_or(site IS NULL), CASE WHEN bool_or(site IS NULL) THEN 'values' END,
                list(DISTINCT label ORDER BY label) FILTER (label IS NOT NULL), count(DISTINCT entity_id), count(DISTINCT site)
            FROM claims GROUP BY 1 ORDER BY 8 DESC, 1""").to_arrow_table()
        sites = db.sql("""
            SELECT site, 'markup', 0.8, NULL, count(DISTINCT entity_id), count(*) FROM observations
            GROUP BY 1 ORDER BY 1""").to_arrow_table()
    known = entities.read().sort_by("entity_id")
    names = [[normal(name) for name in [row["name"], *(row["aliases"] or ())]] for row in known.to_pylist()]
    known = known.append_column("names", pa.array(names, pa.list_(pa.string())))
    made = (facts, evidence, attributes, sites, known)
    schemas = (tables.FACTS, tables.EVIDENCE, tables.ATTRIBUTES, tables.SITES, tables.ENTITIES)
    return tuple(t.rename_columns(s.names).cast(s) for t, s in zip(made, schemas, strict=True))


_FUSE = Step("facts", 1, _fuse, parts=("evidence", "attributes", "sites", "entities"))
