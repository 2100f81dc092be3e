"""The facts as a table: a row for each fact, or for each entity."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from grazer.jobs.listings import knowledge
from grazer.tables.exporting import write_batches
from grazer.tables.json_lines import SEPARATOR
from grazer.tables.writing import replacing
from grazer.values.labels import with_unit

BATCH_ROWS = 50_000
BATCH_CELLS = 1_000_000

# The value is one number, and no range, year or ambiguous text.
IS_NUMBER = (
    "(number IS NOT NULL AND type != 'date' AND NOT ambiguous AND try_cast(value AS DOUBLE) IS NOT NULL)"
)


def export_facts(path: Path, out: Path, format: str, condition: str, *, wide: bool) -> int:
    """Write the facts that meet an SQL condition, and return the number of rows."""
    with knowledge(path) as db, replacing(out) as draft:
        db.execute(f"CREATE VIEW chosen AS FROM facts WHERE {condition}")
        rows = _wide(db) if wide else _long(db)
        return write_batches(draft, format, rows.schema, rows)


def _long(db: DuckDBPyConnection) -> pa.RecordBatchReader:
    return db.sql(
        """SELECT entity, attribute, value, type, unit, number, year, round(confidence, 4) AS confidence,
            sources, seed, best, conflict, url, quote, fetched, entity_id, fact_id
        FROM chosen
        LEFT JOIN (SELECT fact_id, url, text AS quote, fetched FROM evidence WHERE quoted) USING (fact_id)
        ORDER BY entity, entity_id, attribute, best DESC, chosen.confidence DESC, fact_id"""
    ).to_arrow_reader(BATCH_ROWS)


def _wide(db: DuckDBPyConnection) -> pa.RecordBatchReader:
    """The user's columns first, then the best covered. One that holds only numbers in one unit is numeric."""
    attributes = db.execute(
        f"""SELECT attribute, min(coalesce(chosen.unit, '')),
            bool_and({IS_NUMBER}) AND count(*) = count(DISTINCT entity_id)
                AND count(DISTINCT coalesce(chosen.unit, '')) = 1
        FROM chosen JOIN (SELECT attribute, seeded FROM attributes) USING (attribute)
        GROUP BY attribute, seeded ORDER BY seeded DESC, count(DISTINCT entity_id) DESC, attribute"""
    ).fetchall()
    types = {"entity": pa.string()}
    for name, unit, numeric in attributes:
        header = with_unit(name, unit) if numeric else name
        while header in types or header == "entity_id":
            header += "_"
        types[header] = pa.float64() if numeric else pa.string()
    schema = pa.schema(types | {"entity_id": pa.string()})
    db.execute(
        """SELECT entity, entity_id, attribute, number, concat_ws(' ', value, nullif(unit, '')) FROM chosen
        ORDER BY entity, entity_id, attribute, confidence DESC, fact_id"""
    )
    facts = (fact for batch in iter(lambda: db.fetchmany(BATCH_ROWS), []) for fact in batch)

    def rows() -> Iterator[list[object]]:
        for (entity, entity_id), own in groupby(facts, itemgetter(0, 1)):
            known = {name: list(values) for name, values in groupby(own, itemgetter(2))}
            cells = (
                None
                if name not in known
                else known[name][0][3]
                if numeric
                else SEPARATOR.join(map(itemgetter(4), known[name]))
                for name, _, numeric in attributes
            )
            yield [entity, *cells, entity_id]

    remaining = rows()
    chunks = iter(lambda: list(islice(remaining, BATCH_CELLS // len(schema) + 1)), [])
    batches = (pa.record_batch(list(zip(*chunk, strict=True)), schema=schema) for chunk in chunks)
    return pa.RecordBatchReader.from_batches(schema, batches)
