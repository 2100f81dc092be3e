"""What the extractors of a table's columns read, as records to be linked like those of any template."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
from msgspec import msgpack

from grazer.link.members import TableColumn
from grazer.link.profiles import ANCHOR_TEXTS, MAX_TEXT, MAX_TEXTS, RECORDS, VALUES, Fields
from grazer.schemas import table_of

_RECORDS = RECORDS.append(pa.field("table", pa.string()))
_RECORD = ("table", "capture_id", "url", "site", "fetched", "listed", "record", "name")


def asked_records(read: pa.Table, columns: Sequence[TableColumn]) -> tuple[pa.Table, pa.Table, pa.Table]:
    """From `schemas.COLUMN_VALUES` to values, records and no anchors. A field is "@" and its column's key."""
    keys = {(column.table, column.header): f"@{column.key}" for column in columns}
    rows = read.sort_by([(name, "ascending") for name in (*_RECORD, "start", "column")]).to_pylist()
    values: list[tuple[object, ...]] = []
    records: list[tuple[object, ...]] = []
    for (table, *page, site, fetched, listed, _, name), own in groupby(rows, itemgetter(*_RECORD)):
        fields = Fields({}, {})
        for row in own:
            if field := keys.get((table, row["column"])):
                values.append(
                    (len(records), field, None, "", *itemgetter("kind", "text", "start", "end")(row))
                )
                texts = fields.texts.setdefault(field, [])
                if len(row["text"]) <= MAX_TEXT and len(texts) < MAX_TEXTS:
                    texts.append(row["text"])
        template, form = f"{table} on {site}" + " in lists" * listed, "listed" if listed else "page"
        names = [("extractor", name)] if name else []
        records.append((*page, site, fetched, "", template, form, names, msgpack.encode(fields), table))
    return table_of(values, VALUES), table_of(records, _RECORDS), ANCHOR_TEXTS.empty_table()
