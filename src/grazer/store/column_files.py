"""The extractors of the user's tables, and the records that they read, as Parquet."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
from msgspec import msgpack

from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.language import Extractor
from grazer.extract.records import PageRecord
from grazer.schemas import COLUMN_VALUES, table_of
from grazer.store.folder import Folder
from grazer.store.results import Stored, current

LESSONS, EXTRACTORS, RECORDS = "lessons", "extractors", "column_records"
"""The names under which `learn` publishes them."""

_PACKED = pa.schema({"table": pa.string(), "site": pa.string(), "packed": pa.binary()})
_EXTRACTORS, _RECORD = msgpack.Decoder(list[Extractor]), msgpack.Decoder(PageRecord)


def lesson_table(lesson: Lesson) -> pa.Table:
    return table_of([(lesson.table, "", msgpack.encode(lesson))], _PACKED)


def stored_lessons(folder: Folder) -> dict[str, Lesson]:
    """By table, what the last run learned from, as far as that is undamaged."""
    rows = (row for file in current(folder, LESSONS) if file.is_whole() for row in file.read().to_pylist())
    return {row["table"]: msgpack.decode(row["packed"], type=Lesson) for row in rows}


def extractors_table(table: str, by_site: dict[str, list[Extractor]]) -> pa.Table:
    return table_of([(table, site, msgpack.encode(own)) for site, own in by_site.items() if own], _PACKED)


def extractors_in(files: Sequence[Stored]) -> Iterator[tuple[str, str, list[Extractor]]]:
    """Each table's name, a site, and the table's extractors for it."""
    for file in files:
        for row in file.read().to_pylist():
            yield row["table"], row["site"], _EXTRACTORS.decode(row["packed"])


def records_table(table: str, records: Sequence[PageRecord]) -> pa.Table:
    return table_of([(table, each.site, msgpack.encode(each)) for each in records], _PACKED)


def values_table(table: str, records: Sequence[PageRecord], min_confidence: float) -> pa.Table:
    """The records as `COLUMN_VALUES`, for the facts."""
    rows = [
        (table, column, each.site, each.capture_id, each.url, each.fetched, each.name.start, each.is_listed,
         each.name.text, None, member.text, "column", member.start, member.end)
        for each in records
        for column, value in each.values.items()
        if min(value.confidence, each.name.confidence) >= min_confidence
        for member in value.members or (value,)
    ]  # fmt: skip
    return table_of(rows, COLUMN_VALUES)


def names_read(files: Sequence[Stored], table: str) -> dict[str, set[str]]:
    """From files of `COLUMN_VALUES`: for each of the table's columns, the names that have a value."""
    names: dict[str, set[str]] = {}
    for file in files:
        for own, column, name in zip(
            *file.read(["table", "column", "name"]).to_pydict().values(), strict=True
        ):
            if own == table:
                names.setdefault(column, set()).add(name)
    return names


def stored_extractors(folder: Folder, table: str | None = None) -> list[tuple[str, str, list[Extractor]]]:
    return [each for each in extractors_in(current(folder, EXTRACTORS)) if table in (None, each[0])]


def stored_records(folder: Folder, table: str) -> list[PageRecord]:
    records: list[PageRecord] = []
    for file in current(folder, RECORDS):
        rows = file.read()
        if rows.num_rows and rows["table"][0].as_py() == table:
            records += map(_RECORD.decode, rows["packed"].to_pylist())
    return records
