"""From the members of entities to their names and aliases."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from grazer.link.known import Blocks, Known
from grazer.link.members import NAME, EntityMember, TableColumn, members_by_entity
from grazer.link.names import is_shouted, name_key
from grazer.schemas import OBSERVATIONS, table_of
from grazer.text.normal import normal

MAX_ALIASES = 20

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
ENTITIES = pa.schema(
    {
        "entity_id": _TEXT,
        "name": _TEXT,
        "aliases": _TEXTS,
        "type": _TEXT,
        "seeded": pa.bool_(),
        # The normal forms of the name and the aliases, and the ids of the entities that were merged into it.
        "names": _TEXTS,
        # The tables whose kind of entity it is, and the rows that are about it.
        "tables": _TEXTS,
        "rows": pa.list_(pa.struct({"table": _TEXT, "row_id": _TEXT})),
    }
)
"""Ordered by `entity_id`. A row's entity has the row's name."""


def name_entities(
    members: pa.Table, blocks: Blocks, columns: Sequence[TableColumn]
) -> tuple[pa.Table, pa.Table]:
    """These members' entities, and the cells of their rows as observations on a site named as the table."""
    entities = {id: kept for id, own in members_by_entity(members).items() if (kept := _standing(own))}
    known = Known(blocks)
    known.load(NAME + name_key(n) for own in entities.values() for m in own if not m.row for n in m.names)
    rows = [_entity(id, own, known) for id, own in entities.items()]
    return table_of(rows, ENTITIES), table_of(list(_cells(entities, columns)), OBSERVATIONS)


def _standing(members: Sequence[EntityMember]) -> list[EntityMember]:
    """Without the rows that have joined another table's entity. Empty if no record is left beside one."""
    is_gone = all(each.row for each in members) and any(each.row and each.row.is_lent for each in members)
    return [] if is_gone else [each for each in members if not (each.row and each.row.is_lent)]


def _entity(id: str, members: Sequence[EntityMember], known: Known) -> tuple[object, ...]:
    rows = [(member, member.row) for member in members if member.row]
    given = [name for member, _ in rows for name in member.names]
    name = given[0] if given else _commonest(members)
    seen = sorted((name for member in members if not member.row for name in member.names), key=is_shouted)
    own = (each for each in seen if _is_own(name_key(each), id, known))
    names: dict[str, str] = {}
    for each in (name, *given, *own):
        names.setdefault(name_key(each), each)
    aliases = list(names.values())[1 : len(given) + MAX_ALIASES]
    return (
        id,
        name,
        aliases,
        next((member.type for member in members if member.type), None),
        bool(rows),
        list(dict.fromkeys(map(normal, [name, *aliases]))),
        sorted({table for member in members for table in member.tables if table}),
        [(member.source, row.row_id) for member, row in rows],
    )


def _commonest(members: Sequence[EntityMember]) -> str:
    """The main name of the most members, in the plainest spelling that any has."""
    votes = Counter(name_key(member.names[0]) for member in members)
    return min(
        (name for member in members for name in member.names),
        key=lambda name: (-votes[name_key(name)], is_shouted(name), "," in name, len(name), name),
    )


def _is_own(key: str, id: str, known: Known) -> bool:
    """Whether the entity has a better claim to this name than any other: by a row, or by more records."""

    def claim(entity_id: str) -> tuple[bool, int, int]:
        calling = [m for m in known.members.get(entity_id, ()) if key in map(name_key, m.names)]
        return any(m.row for m in calling), sum(name_key(m.names[0]) == key for m in calling), len(calling)

    return all(claim(other) < claim(id) for other in known.holders.get(NAME + key, ()) if other != id)


def _cells(
    entities: Mapping[str, Sequence[EntityMember]], columns: Sequence[TableColumn]
) -> Iterator[tuple[object, ...]]:
    headers = {column.key: column.header for column in columns}
    for id, members in entities.items():
        for member in members:
            for key, cell in member.row.facts if member.row else ():
                yield id, member.source, headers[key], headers[key], key, cell, "seed", None, None, None, 0, 0
