"""The tables that fusion publishes."""

import pyarrow as pa

_TEXT, _TEXTS, _FLAG, _COUNT, _REAL = pa.string(), pa.list_(pa.string()), pa.bool_(), pa.int32(), pa.float64()

ENTITIES = pa.schema(
    {"entity_id": _TEXT, "name": _TEXT, "aliases": _TEXTS, "type": _TEXT, "seeded": _FLAG, "names": _TEXTS}
)
"""Ordered by `entity_id`. `names` has the normal forms of the name and the aliases."""

ATTRIBUTES = pa.schema(
    {
        "attribute": _TEXT,
        "type": _TEXT,
        "unit": _TEXT,
        "many": _FLAG,
        "seeded": _FLAG,
        # How a user's column found its fields: "values", "header" or null.
        "matched_by": _TEXT,
        "labels": _TEXTS,
        "entities": _COUNT,
        "sites": _COUNT,
    }
)
"""The best covered first."""

SITES = pa.schema(
    {
        "site": _TEXT,
        "kind": _TEXT,
        "reliability": _REAL,
        "copy_of": _TEXT,
        "entities": _COUNT,
        "values": _COUNT,
    }
)
"""A site's markup and its prose have a row each."""

FACTS = pa.schema(
    {
        "fact_id": _TEXT,
        "entity_id": _TEXT,
        "entity": _TEXT,
        "attribute": _TEXT,
        "value": _TEXT,
        "type": _TEXT,
        "unit": _TEXT,
        "confidence": _REAL,
        "sources": _COUNT,
        "seed": _FLAG,
        "best": _FLAG,
        "number": _REAL,
        "year": _COUNT,
        "conflict": _FLAG,
        "ambiguous": _FLAG,
    }
)
"""Ordered by entity and attribute, and then the best first."""

EVIDENCE = pa.schema(
    {
        "entity": _TEXT,
        "entity_id": _TEXT,
        "fact_id": _TEXT,
        "capture_id": _TEXT,
        "attribute": _TEXT,
        "label": _TEXT,
        "text": _TEXT,
        "kind": _TEXT,
        "url": _TEXT,
        "fetched": _TEXT,
        "start": _COUNT,
        "end": _COUNT,
        "site": _TEXT,
        "field": _TEXT,
        "quoted": _FLAG,
    }
)
"""In the order of the facts."""
