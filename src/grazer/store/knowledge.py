"""Opens what `learn` published, and finds entities and attributes in it by name.

Nothing here may import more than DuckDB, so that a look-up is quick.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TypeAlias

from duckdb import DuckDBPyConnection

from grazer.errors import NotFoundError
from grazer.store.corrections import in_force
from grazer.store.folder import Folder, reading
from grazer.store.query import query
from grazer.store.results import current
from grazer.store.sql import literal
from grazer.store.table_limits import limit_to_table
from grazer.store.verdicts import lay_over
from grazer.text.normal import normal

Knowledge: TypeAlias = DuckDBPyConnection
"""What `knowledge` opens, for callers that only hand it on to named queries."""

_TABLES = ("entities", "attributes", "sites", "facts", "evidence", "placements")


@contextmanager
def knowledge(source: Path | Folder, table: str | None = None) -> Iterator[DuckDBPyConnection]:
    """A connection with a view for each of fusion's tables, and the corrections laid over `facts`.

    With `table`, the views are limited to that seed table.
    """
    with ExitStack() as stack:
        folder = source if isinstance(source, Folder) else stack.enter_context(reading(source))
        db = stack.enter_context(published(folder))
        lay_over(db, in_force(folder, "fact"), entities=None)
        limit_to_table(db, folder, table)
        yield db


@contextmanager
def published(folder: Folder) -> Iterator[DuckDBPyConnection]:
    """A connection to the tables as they are stored, with the uncorrected facts as `fused`."""
    files = {name: current(folder, name) for name in _TABLES}
    if not all(files.values()):
        raise NotFoundError(f"{folder.path} holds no facts yet.\nRun `grazer learn` with --seeds TABLE.")
    files["fused"] = files.pop("facts")
    with query(threads=None, **files) as db:
        if "written" not in db.table("fused").columns:  # Format 1 has the page's words only in the evidence.
            db.execute("""
                ALTER VIEW fused RENAME TO unwritten;
                CREATE VIEW fused AS SELECT *, concat_ws(' ', value, unit) AS written FROM unwritten""")
        if "tables" not in db.table("entities").columns:  # Nor does it keep the tables apart.
            db.execute("""
                ALTER VIEW entities RENAME TO pooled;
                CREATE VIEW entities AS SELECT *, []::TEXT[] AS tables,
                    []::STRUCT("table" TEXT, row_id TEXT)[] AS "rows" FROM pooled""")
        yield db


def find_entities(db: DuckDBPyConnection, name: str) -> list[str]:
    """The ids of the entities with this id, name or alias, in any case. Names go before aliases."""
    key = literal(normal(name))
    # Two scans, each of one column, cost half as much as one with OR.
    by_name = f"list_contains(names, {key})" if normal(name) else f"name = {literal(name)}"
    found = db.execute(f"""
        SELECT entity_id, true FROM entities WHERE entity_id = {literal(name)}
        UNION SELECT entity_id, names[1] = {key} FROM entities WHERE {by_name} ORDER BY 1""").fetchall()
    return [id for id, named in found if named] or [id for id, _ in found]


def entities_named(db: DuckDBPyConnection, name: str) -> list[str]:
    """As `find_entities`, but an unknown name is an error that offers near ones."""
    if found := find_entities(db, name):
        return found
    near = db.execute(
        f"""SELECT name FROM entities WHERE jaro_winkler_similarity(names[1], {literal(normal(name))}) > 0.85
        ORDER BY jaro_winkler_similarity(names[1], {literal(normal(name))}) DESC, name LIMIT 3"""
    ).fetchall()
    advice = _did_you_mean([each for (each,) in near]) or "`grazer explain` says why a name was not found."
    raise NotFoundError(f"No entity is called {name!r}.\n{advice}")


def attributes_named(db: DuckDBPyConnection, name: str) -> list[str]:
    """The attribute of this name, or else those that a site labels or a table heads so."""
    known = db.execute(
        "SELECT attribute, labels || [each.header FOR each IN columns] FROM attributes"
    ).fetchall()
    key = normal(name)
    found = [each for each, _ in known if each == name] or [
        each for each, labels in known if key in map(normal, [each, *labels])
    ]
    if not found:
        names = [each for each, _ in known]
        advice = (
            _did_you_mean(get_close_matches(name, names)) or f"The commonest are: {', '.join(names[:8])}."
        )
        raise NotFoundError(f"No attribute is called {name!r}.\n{advice}")
    return found


def _did_you_mean(names: Sequence[str]) -> str:
    return f"Did you mean {' or '.join(map(repr, names))}?" if names else ""
