"""Limits the published views to one seed table: its kind of entity, its own cells, its headers."""

from duckdb import DuckDBPyConnection

from grazer.errors import NotFoundError
from grazer.store.folder import Folder
from grazer.store.sql import literal, one_of
from grazer.store.tables import table_named


def limit_to_table(db: DuckDBPyConnection, folder: Folder, name: str | None) -> None:
    """If a table is named, limit the views `entities`, `attributes`, `facts` and `evidence` to it."""
    if name is None:
        return
    table = literal(table_named(folder, name))
    learned = f"FROM entities WHERE list_contains(tables, {table}) LIMIT 1"
    if not db.execute(learned).fetchone():
        raise NotFoundError(
            f"The last run did not learn from {name} as a table of its own.\nRun `grazer learn`."
        )
    own = "entity_id IN (SELECT entity_id FROM limited.entities)"
    db.execute(f"""
        CREATE SCHEMA limited;
        CREATE VIEW limited.entities AS
        SELECT * REPLACE (list_contains([each."table" FOR each IN "rows"], {table}) AS seeded)
        FROM main.entities WHERE list_contains(tables, {table});

        CREATE TABLE limited.headers AS
        WITH headed AS (
            SELECT attribute, sites, [each FOR each IN columns IF each."table" = {table}] AS own
            FROM main.attributes)
        SELECT attribute, own, CASE
            WHEN own != [] THEN own[1].header
            WHEN attribute IN (SELECT unnest(own).header FROM headed) THEN attribute || ' (other)'
            ELSE attribute END AS header
        FROM headed WHERE own != [] OR sites > 0;

        CREATE VIEW limited.attributes AS
        SELECT known.* REPLACE (header AS attribute, own AS columns, own != [] AS seeded)
        FROM main.attributes known JOIN limited.headers USING (attribute);

        CREATE VIEW limited.facts AS
        SELECT known.* REPLACE (header AS attribute, coalesce(list_contains(tables, {table}), false) AS seed)
        FROM main.facts known JOIN limited.headers USING (attribute)
        WHERE {own} AND (sources > 0 OR verdict = 'accepted' OR list_contains(tables, {table}));

        CREATE VIEW limited.evidence AS SELECT known.* REPLACE (header AS attribute)
        FROM main.evidence known JOIN limited.headers USING (attribute) WHERE {own};

        SET search_path = 'limited,main'""")


def entities_of_rows(db: DuckDBPyConnection, table: str, row_ids: list[str]) -> dict[str, str]:
    """The entity of each of these rows of a table. It has the row's own id unless other rows share it."""
    others = db.execute(f"""
        SELECT row_id, entity_id FROM (SELECT entity_id, unnest("rows", recursive := true) FROM entities)
        WHERE "table" = {literal(table)} AND row_id != entity_id AND {one_of("row_id", row_ids)}""")
    return {id: id for id in row_ids} | dict(others.fetchall())
