"""The queries behind `fill.facts.Facts`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from grazer.fill.facts import Attribute, CellFact, Citation, EntityFacts, Match
from grazer.link.names import name_key
from grazer.store.corrections import in_force
from grazer.store.folder import Folder
from grazer.store.knowledge import attributes_named, knowledge
from grazer.store.results import current
from grazer.store.sql import literal, one_of
from grazer.store.table_limits import entities_of_rows
from grazer.store.verdicts import typed_facts
from grazer.text.normal import normal

FETCH_ROWS = 2048
# A longer text is a description, which few want as a column.
MAX_CELL_LENGTH = 80


@contextmanager
def facts_for(folder: Folder, table: str) -> Iterator["StoredFacts | None"]:
    """None if nothing has been learned yet."""
    if not current(folder, "facts"):
        yield None
        return
    with knowledge(folder) as db:
        yield StoredFacts(db, table)


def typed_cells(folder: Folder) -> dict[str, list[tuple[str, str, str]]]:
    """By table, the name, header and text of each value that the user has set, newest first."""
    found = defaultdict(list)
    verdicts = in_force(folder, "fact")
    if any(entry.action == "set" for entry in verdicts) and current(folder, "facts"):
        with knowledge(folder) as db:
            columns = dict(db.execute("SELECT attribute, columns FROM attributes").fetchall())
            for fact in reversed(typed_facts(db, verdicts)):
                for column in columns.get(fact.attribute) or ():
                    found[column.get("table", "")].append((fact.entity, column["header"], fact.value.text))
    return found


class StoredFacts:
    def __init__(self, db: DuckDBPyConnection, table: str) -> None:
        self._db, self._table = db, table
        self.attributes: list[Attribute] = []
        self.columns: dict[str, Match] = {}
        rows = db.execute(
            "SELECT attribute, unit, many, labels, entities, columns FROM attributes"
        ).fetchall()
        for name, unit, many, labels, entities, columns in rows:
            self.attributes.append(Attribute(name, unit or "", many, tuple(labels or ()), entities))
            for column in columns or ():
                if column.get("table", table) == table:  # Format 1 did not keep tables apart.
                    self.columns[column["header"]] = Match(
                        self.attributes[-1], "", column["scale"], column["offset"]
                    )
        kind = f"SELECT entity_id FROM entities WHERE list_contains(tables, {literal(table)})"
        self._is_learned = db.execute(f"{kind} LIMIT 1").fetchone() is not None
        # A table that has not been learned from has no kind of entity yet.
        self._of_its_kind = f"entity_id IN ({kind})" if self._is_learned else "true"
        self.originals = dict(db.execute("SELECT site, copy_of FROM sites WHERE copy_of NOT NULL").fetchall())

    def entity_ids(self, rows: Sequence[tuple[str, str]]) -> list[str]:
        own = entities_of_rows(self._db, self._table, [id for id, _ in rows])
        self._ask_about(list(own.values()))
        found = f"SELECT entity_id FROM asked SEMI JOIN entities USING (entity_id) WHERE {self._of_its_kind}"
        known = {id for (id,) in self._db.execute(found).fetchall()}
        named = self._by_name({name for id, name in rows if own[id] not in known})
        return [own[id] if own[id] in known else named.get(name, "") for id, name in rows]

    def named(self, name: str) -> Attribute:
        found = attributes_named(self._db, name)[0]
        return next(each for each in self.attributes if each.name == found)

    def of(
        self, entity_ids: Sequence[str], attributes: Collection[str] | None
    ) -> Iterator[tuple[int, EntityFacts]]:
        if not entity_ids or (attributes is not None and not attributes):
            return
        self._ask_about(entity_ids)
        wanted = "true" if attributes is None else one_of("attribute", sorted(attributes))
        # A fact without a source or a verdict is only some table's cell.
        self._db.execute(
            f"""SELECT position, attribute, fact_id, written, value, type, coalesce(unit, ''), year,
                confidence, sources, best, ambiguous, verdict, site, url, text, fetched, capture_id,
                start, "end"
            FROM asked JOIN facts USING (entity_id)
            LEFT JOIN (
                SELECT fact_id, site, url, text, fetched, capture_id, start, "end" FROM evidence
                SEMI JOIN asked USING (entity_id) WHERE quoted AND {wanted}
            ) USING (fact_id)
            WHERE {wanted} AND type != 'missing' AND (sources > 0 OR verdict NOT NULL)
            ORDER BY position, best DESC, round(confidence, 2) DESC, sources DESC, url, start, fact_id"""
        )
        rows = (row for batch in iter(lambda: self._db.fetchmany(FETCH_ROWS), []) for row in batch)
        for position, facts in groupby(rows, lambda row: row[0]):
            known: EntityFacts = defaultdict(list)
            for row in facts:
                fields: tuple[Any, ...] = (*row[2:14], Citation(*row[14:]) if row[14] else None)
                known[row[1]].append(CellFact(*fields))
            yield position, known

    def best_covered(self, entity_ids: Sequence[str], min_confidence: float) -> list[str]:
        self._ask_about(entity_ids)
        rows = self._db.execute(
            f"""SELECT attribute FROM (
                SELECT attribute, max(sources) AS sources, min(value) AS value,
                    sum(length(value)) <= {MAX_CELL_LENGTH} AND min(value) != min(entity) AS is_useful
                FROM facts SEMI JOIN asked USING (entity_id)
                WHERE best AND sources > 0 AND confidence >= {float(min_confidence)}
                GROUP BY attribute, entity_id
            ) GROUP BY attribute HAVING count(DISTINCT value) > 1 OR count(*) = 1
            ORDER BY count(*) FILTER (is_useful) DESC, sum(sources) DESC, attribute"""
        ).fetchall()
        return [name for (name,) in rows]

    def others(self, entity_ids: Sequence[str], attributes: Collection[str]) -> list[tuple[str, str]]:
        if not attributes and not self._is_learned:
            return []
        self._ask_about(entity_ids)
        wanted = one_of("attribute", sorted(attributes)) if attributes else "true"
        return self._db.execute(
            f"""SELECT entity_id, entity FROM facts ANTI JOIN asked USING (entity_id)
            WHERE best AND sources > 0 AND {wanted} AND {self._of_its_kind} GROUP BY entity_id, entity
            HAVING 2 * count(DISTINCT attribute) >= {len(attributes)} ORDER BY entity, entity_id"""
        ).fetchall()

    def _by_name(self, names: Collection[str]) -> dict[str, str]:
        """The id of the one entity that has each name, or else has it as another name."""
        self._db.register("wanted", pa.table({"name": pa.array(list(map(normal, names)), pa.string())}))
        found = self._db.execute(
            f"""SELECT name, entity_id, own, called FROM (
                SELECT entity_id, name AS called, unnest(names) AS name, unnest(names) = names[1] AS own
                FROM entities WHERE {self._of_its_kind}
            ) SEMI JOIN wanted USING (name)"""
        ).fetchall()
        bearers = defaultdict(list)
        for key, *bearer in found:
            bearers[key].append(bearer)
        ids = {}
        for name in names:
            # The normal form drops signs, and "C++" is not "C".
            fitting = [
                (id, own)
                for id, own, called in bearers[normal(name)]
                if normal(called) != normal(name) or sorted(name_key(called)) == sorted(name_key(name))
            ]
            if len(best := {id for id, own in fitting if own} or {id for id, _ in fitting}) == 1:
                ids[name] = best.pop()
        return ids

    def _ask_about(self, entity_ids: Sequence[str]) -> None:
        positions = pa.array(range(len(entity_ids)), pa.int32())
        self._db.register(
            "asked", pa.table({"position": positions, "entity_id": pa.array(entity_ids, pa.string())})
        )
