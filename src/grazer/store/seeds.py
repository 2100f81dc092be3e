"""The seed tables in the catalog."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grazer.store.catalog import transaction
from grazer.store.folder import Folder

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_SEEDS = 50_000
# A column is one of URLs when more than this share of its values are.
URL_SHARE = 0.5

INFOBOXES = "infoboxes of "
"""What the name of a table that was made from a wiki starts with."""


@dataclass(frozen=True, slots=True)
class SeedTable:
    name: str
    columns: tuple[str, ...]
    """The attributes in the user's order, with those that no row has a value for."""
    entities: int
    facts: int
    key: str = "Name"
    """The header of its column of names."""
    path: str | None = None
    """Of its file, where that is known."""


def save_seeds(
    folder: Folder,
    name: str,
    rows: pa.Table,
    columns: Sequence[str] | None = None,
    *,
    key: str = "Name",
    path: Path | None = None,
) -> SeedTable:
    """Store `schemas.SEEDS` rows, in place of any table of that name."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    facts = _facts(rows)
    if columns is None:
        columns = facts["attribute"].unique().to_pylist()
    table = SeedTable(name, tuple(columns), rows.num_rows, facts.num_rows, key, str(path) if path else None)
    with transaction(folder.db) as db:
        drop_seeds(folder, name)
        number = db.execute(
            "INSERT INTO seed_tables (name, columns, entities, facts, key, path) VALUES (?, ?, ?, ?, ?, ?)",
            (name, json.dumps(table.columns), table.entities, table.facts, key, table.path),
        ).lastrowid
        for start in range(0, rows.num_rows, BATCH_SEEDS):
            batch = pa.BufferOutputStream()
            pq.write_table(rows.slice(start, BATCH_SEEDS), batch, compression="zstd")
            db.execute("INSERT INTO seed_batches VALUES (?, ?)", (number, batch.getvalue().to_pybytes()))
    return table


def drop_seeds(folder: Folder, name: str) -> None:
    with transaction(folder.db) as db:
        db.execute(
            "DELETE FROM seed_batches WHERE seed_table IN (SELECT id FROM seed_tables WHERE name = ?)",
            (name,),
        )
        db.execute("DELETE FROM seed_tables WHERE name = ?", (name,))


def seed_tables(folder: Folder) -> list[SeedTable]:
    """The tables, with the one imported last at the end."""
    rows = folder.db.execute("SELECT name, columns, entities, facts, key, path FROM seed_tables ORDER BY id")
    return [SeedTable(name, tuple(json.loads(columns)), *counts) for name, columns, *counts in rows]


def table_rows(folder: Folder, name: str) -> pa.Table:
    """One table's rows, as `schemas.SEEDS`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from grazer.schemas import SEEDS

    batches = folder.db.execute(
        """SELECT seeds FROM seed_batches JOIN seed_tables ON id = seed_table
        WHERE name = ? ORDER BY seed_batches.rowid""",
        (name,),
    )
    tables = [pq.ParquetFile(pa.BufferReader(batch)).read(use_threads=False) for (batch,) in batches]
    return pa.concat_tables([SEEDS.empty_table(), *(table.cast(SEEDS) for table in tables)])


def load_seeds(folder: Folder) -> pa.Table:
    """All tables as one, ordered by id. An entity that several have gets the aliases and facts of all."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from grazer.schemas import SEEDS

    # By name, so that importing a table again changes nothing.
    tables = [table_rows(folder, name) for name in sorted(table.name for table in seed_tables(folder))]
    seeds = pa.concat_tables([SEEDS.empty_table(), *tables]).sort_by("entity_id")
    ids = seeds["entity_id"]
    repeated = ids[1:].filter(pc.equal(ids[1:], ids[:-1]))
    if not len(repeated):
        return seeds
    is_shared = pc.is_in(ids, repeated.unique())
    united = _united(seeds.filter(is_shared))
    return pa.concat_tables([seeds.filter(pc.invert(is_shared)), *united]).sort_by("entity_id")


def seed_urls(folder: Folder) -> list[str]:
    """The addresses in the columns that mostly hold such, that of the names included."""
    from grazer.values.copies import is_address

    seeds = load_seeds(folder)
    columns = [table_rows(folder, table.name)["name"].to_pylist() for table in seed_tables(folder)]
    columns += (
        _facts(seeds)
        .group_by("attribute", use_threads=False)
        .aggregate([("value", "list")])["value_list"]
        .to_pylist()
    )
    urls: list[str] = []
    for cells in columns:
        found = list(filter(is_address, cells))
        urls += found if len(found) > URL_SHARE * len(cells) else ()
    return [f"http://{url}" if url[0] in "wW" else url for url in dict.fromkeys(urls)]


def _facts(seeds: pa.Table) -> pa.Table:
    import pyarrow as pa
    import pyarrow.compute as pc

    return pa.Table.from_arrays(pc.list_flatten(seeds["facts"]).flatten(), names=["attribute", "value"])


def _united(seeds: pa.Table) -> Iterator[pa.Table]:
    import pyarrow as pa

    rows = (row for batch in seeds.to_batches(BATCH_SEEDS) for row in batch.to_pylist())
    united: list[dict[str, Any]] = []
    for _, (first, *others) in groupby(rows, itemgetter("entity_id")):
        for other in others:
            known = [first["name"], *first["aliases"]]
            first["aliases"] += [name for name in (other["name"], *other["aliases"]) if name not in known]
            first["facts"] += [fact for fact in other["facts"] if fact not in first["facts"]]
            first["type"] = first["type"] or other["type"]
        united.append(first)
        if len(united) == BATCH_SEEDS:
            yield pa.Table.from_pylist(united, seeds.schema)
            united = []
    yield pa.Table.from_pylist(united, seeds.schema)
