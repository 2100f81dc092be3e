"""The editions of each table: a row in the catalog, and a file of cells in history/."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter

import pyarrow as pa
from msgspec import json

from grazer.errors import GrazerError
from grazer.fill.history.editions import Circumstances, SeenCell, SeenRow
from grazer.schemas import table_of
from grazer.store.catalog import transaction
from grazer.store.folder import Folder
from grazer.store.query import query
from grazer.store.results import Stored, current
from grazer.store.runs import timestamp
from grazer.store.sql import literal
from grazer.text.digests import digest

FACTS = "facts"
"""The name of the editions of a knowledge base in which no table has extractors."""

_CELLS = pa.schema(
    {"row": pa.int64(), "name": pa.string(), "page": pa.string(), "column": pa.string(), "value": pa.string(),
     "text": pa.string(), "rule": pa.string(), "is_sure": pa.bool_(), "capture_id": pa.string(),
     "record": pa.string()}
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class StoredEdition:
    id: int
    job: str
    made: str
    look: int
    """The last run of `add` or `crawl` before it."""
    file: str


def edition_names(folder: Folder) -> list[str]:
    return [name for (name,) in folder.db.execute("SELECT name FROM editions GROUP BY 1 ORDER BY min(id)")]


def editions_of(folder: Folder, name: str) -> list[StoredEdition]:
    """The newest first."""
    sql = "SELECT id, job, made, look, file FROM editions WHERE name = ? ORDER BY id DESC"
    return [StoredEdition(*row) for row in folder.db.execute(sql, (name,))]


def last_look(folder: Folder) -> int:
    sql = "SELECT coalesce(max(id), 0) FROM runs WHERE job IN ('add', 'crawl')"
    return int(folder.db.execute(sql).fetchone()[0])


def circumstances_of(folder: Folder, edition: StoredEdition) -> Circumstances:
    (packed,) = folder.db.execute("SELECT circumstances FROM editions WHERE id = ?", (edition.id,)).fetchone()
    return json.decode(packed, type=Circumstances)


def last_circumstances(folder: Folder, name: str) -> Circumstances:
    editions = editions_of(folder, name)
    return circumstances_of(folder, editions[0]) if editions else Circumstances()


def rows_of(folder: Folder, edition: StoredEdition) -> list[SeenRow]:
    if not (file := _stored(folder, edition.file)).is_whole():
        raise GrazerError(
            f"The cells of the run of {edition.made} are missing or damaged: {file.path}\n"
            "Restore the file from a copy, or compare with another run by --since."
        )
    cells = zip(*(column.to_pylist() for column in file.read()), strict=True)
    return [
        SeenRow(name, page, {each[3]: SeenCell(*each[4:]) for each in own if each[3] is not None})
        for (_, name, page), own in groupby(cells, itemgetter(0, 1, 2))
    ]


def save_edition(folder: Folder, name: str, job: str, rows: Sequence[SeenRow], how: Circumstances) -> None:
    nothing = [(None,) * (1 + len(SeenCell._fields))]
    cells = [
        (number, row.name, row.capture_id, *cell)
        for number, row in enumerate(rows)
        for cell in [(column, *cell) for column, cell in row.cells.items()] or nothing
    ]
    file = _stored(folder, f"{digest(json.encode(cells))}.parquet")
    if not file.is_whole():
        file.write([table_of(cells, _CELLS)])
    _register(folder, name, job, file, how)


def save_facts_edition(folder: Folder, facts: Sequence[Stored]) -> None:
    """Each entity is a row and each attribute a column. `facts` are the published files of those."""
    file = _stored(folder, f"{digest(*(each.key for each in facts))}.parquet")
    if not file.is_whole():
        with query(threads=1) as db:
            # DuckDB cannot spill lists to disk, so they are made for one range of entities at a time.
            for number, pair in enumerate(
                zip(*(current(folder, n) for n in ("facts", "evidence")), strict=True)
            ):
                fused, evidence = (
                    f"read_parquet({literal(each.path)}, hive_partitioning = false)" for each in pair
                )
                db.execute(f"""{"INSERT INTO cells" if number else "CREATE TABLE cells AS"}
                    SELECT entity_id, entity, attribute,
                        array_to_string(list_sort(list(written)), '; ') AS value,
                        min(confidence) >= 0.5 AS is_sure, min(capture_id) AS capture_id
                    FROM {fused}
                    JOIN (SELECT fact_id, capture_id FROM {evidence} WHERE quoted) USING (fact_id)
                    WHERE best GROUP BY ALL""")
            cells = db.sql(
                """SELECT dense_rank() OVER (ORDER BY entity, entity_id), entity,
                    min(capture_id) OVER (PARTITION BY entity_id), attribute, value, value, '', is_sure,
                    capture_id, entity
                FROM cells ORDER BY 1, attribute"""
            ).to_arrow_reader()
            batches = (each.rename_columns(_CELLS.names).cast(_CELLS) for each in cells)
            file.write(chain([_CELLS.empty_table()], batches))
    _register(folder, FACTS, "learn", file, Circumstances())


def forget_editions(folder: Folder, name: str) -> None:
    _delete(folder, "name = ?", name)


def _register(folder: Folder, name: str, job: str, file: Stored, how: Circumstances) -> None:
    """Of the editions of one state of the pages, the last two are kept."""
    look = last_look(folder)
    with transaction(folder.db) as db:
        (id,) = db.execute(
            "INSERT INTO editions VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
            (name, job, timestamp(), look, file.path.name, json.encode(how)),
        ).fetchall()[0]
    older = "name = ?1 AND look = ?2 AND id < (SELECT max(id) FROM editions WHERE name = ?1 AND id < ?3)"
    _delete(folder, older, name, look, id)


def _delete(folder: Folder, condition: str, *values: object) -> None:
    files = set(folder.db.execute(f"DELETE FROM editions WHERE {condition} RETURNING file", values))
    for (file,) in files - set(folder.db.execute("SELECT file FROM editions")):
        _stored(folder, file).path.unlink(missing_ok=True)


def _stored(folder: Folder, file: str) -> Stored:
    return Stored(folder.path / "history" / file)
