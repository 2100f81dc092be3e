"""An entity is its members: the rows of tables and the records of pages that are about it.

Members are all that rounds of linking hand each other. They are found by blocks: a name, a word of a name,
or the mark of a value.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import pyarrow as pa
from msgspec import Struct, msgpack

from grazer.link.names import REMEMBERED_NAMES, name_keys, parts_of
from grazer.link.profiles import Marks, marks_of
from grazer.schemas import table_of
from grazer.values.copies import is_address

# More records of one entity add nothing to recognise it by.
MAX_MEMBERS = 12
# Each record is compared with all entities of its name, so there must be an end to them.
MAX_NAMESAKES = 50
# A word or value that more entities share points to none of them.
MAX_HOLDERS = 8

NAME, MARK = "=", "#"
"""What the key of a block starts with, unless it is a word."""

MEMBERS = pa.schema(
    {
        "entity_id": pa.string(),
        "is_row": pa.bool_(),
        "rank": pa.string(),
        "member": pa.binary(),
        "blocks": pa.list_(pa.string()),
    }
)


class TableColumn(Struct, frozen=True):
    key: str
    """Its header, after its table's name if an earlier table has that header too."""
    table: str
    header: str


class SeedRow(Struct, frozen=True, array_like=True, gc=False):
    entity_id: str
    """The row's id, unless an earlier table has a row with that id."""
    row_id: str
    facts: list[tuple[str, str]]
    """Each cell after the key of its column."""
    is_lent: bool = False
    """Marks a row that a record has shown to be about another table's entity."""


class EntityMember(Struct, frozen=True, array_like=True, gc=False):
    source: str
    """A row's table, or a record's template."""
    rank: str
    """Rows sort first, then the templates that were vouched for earlier, then those that say more."""
    names: list[str]
    """The main one first."""
    tables: list[str]
    """Those whose kind of entity it is."""
    type: str | None
    marks: dict[str, Marks] = {}
    """By the key of each label."""
    rare: list[str] = []
    """The marks that it is found by: a row's, and those that no other record of its template has."""
    row: SeedRow | None = None


def row_members(rows: pa.Table, columns: Sequence[TableColumn]) -> Iterator[tuple[str, EntityMember]]:
    """For each of the tables' rows: its entity, and the member."""
    keys = {(column.table, column.header): column.key for column in columns}
    for row in rows.to_pylist():
        table, name = row["table"], row["name"]
        facts = [(keys[table, fact["attribute"]], fact["value"]) for fact in row["facts"] or ()]
        # A name from several columns has its first as an alias, which is no whole name.
        names = [name, *(alias for alias in row["aliases"] or () if not name.startswith(f"{alias},"))]
        seed = SeedRow(row["entity_id"], row["row_id"], facts)
        marks = [mark for _, value in facts for mark in sorted(marks_of(value))]
        yield seed.entity_id, EntityMember(table, f"0 {table}", names, [table], row["type"], {}, marks, seed)


def members_table(members: Iterable[tuple[str, EntityMember]]) -> pa.Table:
    rows = [
        (
            entity_id,
            member.row is not None,
            member.rank,
            _ENCODER.encode(member),
            [*dict.fromkeys(block for name in member.names for block in blocks_of(name))]
            + [MARK + mark for mark in member.rare],
        )
        for entity_id, member in members
    ]
    return table_of(rows, MEMBERS)


def members_by_entity(table: pa.Table) -> Mapping[str, list[EntityMember]]:
    found: dict[str, list[EntityMember]] = {}
    for entity_id, packed in zip(table["entity_id"].to_pylist(), table["member"].to_pylist(), strict=True):
        found.setdefault(entity_id, []).append(_DECODER.decode(packed))
    return found


@lru_cache(maxsize=REMEMBERED_NAMES)
def name_blocks(name: str) -> list[str]:
    """Those of the whole name and of its stem."""
    return [NAME + key for key in name_keys(name) + parts_of(name)[:1]]


def blocks_of(name: str) -> list[str]:
    blocks = name_blocks(name)
    return blocks if is_address(name) else blocks + blocks[0].removeprefix(NAME).split()


_ENCODER = msgpack.Encoder(order="deterministic")
_DECODER = msgpack.Decoder(EntityMember)
