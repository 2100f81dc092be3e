"""The entities of the round before, as far as they share a block with the records at hand."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

import pyarrow as pa

from grazer.link.members import (
    MAX_HOLDERS,
    MAX_NAMESAKES,
    NAME,
    EntityMember,
    members_by_entity,
    name_blocks,
)
from grazer.link.names import name_keys, parts_of
from grazer.link.profiles import Marks, Profile, is_sentence, marks_of


class Blocks(Protocol):
    """Where the members of all entities are kept."""

    def holders(self, blocks: Collection[str]) -> Mapping[str, Sequence[str]]:
        """The ids of the entities in each of these blocks."""

    def members(self, entity_ids: Collection[str]) -> pa.Table:
        """Those of these entities, each entity's by rank."""


class KnownEntity:
    """What some members say of their entity."""

    __slots__ = ("facts", "id", "keys", "marks", "name", "rank", "rows", "sources", "tables", "types")

    def __init__(self, id: str, members: Sequence[EntityMember]) -> None:
        self.id, self.rank, self.name = id, members[0].rank, members[0].names[0]
        self.rows = [member for member in members if member.row and not member.row.is_lent]
        self.facts = [fact for member in self.rows if member.row for fact in member.row.facts]
        self.keys = {key for member in members for name in member.names for key in name_keys(name)}
        self.tables = {table for member in members for table in member.tables}
        self.sources = {member.source for member in members}
        self.types = {member.type for member in members}
        self.marks: dict[str, Marks] = {}
        for member in members:
            for label, marks in member.marks.items():
                known = self.marks.get(label, marks)
                self.marks[label] = marks if known <= marks else known | marks

    def is_qualified_by(self, record: Profile, name: str) -> bool:
        """Whether the name has the stem of a row's name, and the record's fields have the qualifiers."""
        for stem, *qualifiers in (parts_of(member.names[0]) for member in self.rows):
            if qualifiers and set(stem.split()) <= set(name_keys(name)[0].split()):
                found = {mark for field in record.fields.texts for mark in record.marks(field)}
                if all(marks_of(qualifier) <= found for qualifier in qualifiers):
                    return True
        return False


class Known:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self.holders: dict[str, Sequence[str]] = {}
        self.members: dict[str, Sequence[EntityMember]] = {}

    def load(self, blocks: Iterable[str]) -> None:
        """Fetch the entities of these blocks, in one pass over all."""
        found = self._blocks.holders(set(blocks) - self.holders.keys())
        kept = {
            block: ids[:MAX_NAMESAKES]
            for block, ids in found.items()
            if block.startswith(NAME) or len(ids) <= MAX_HOLDERS
        }
        self.holders |= kept
        wanted = {id for ids in kept.values() for id in ids} - self.members.keys()
        self.members |= members_by_entity(self._blocks.members(wanted))


class VisibleEntities:
    """The entities as one template sees them.

    It sees a row's entity with all members but its own. Of any other it sees the members that outrank it, so
    that no two templates wait for each other, and those that share a rare value with them. A member that has
    only the name in common may be a namesake.
    """

    def __init__(self, known: Known, source: str, rank: str) -> None:
        self._known, self._source, self._rank = known, source, rank
        self._seen: dict[str, KnownEntity | None] = {}

    def entity(self, id: str) -> KnownEntity | None:
        if id not in self._seen:
            members = [each for each in self._known.members.get(id, ()) if each.source != self._source]
            if members and not members[0].row:
                members = self._visible(members)
            self._seen[id] = KnownEntity(id, members) if members else None
        return self._seen[id]

    def _visible(self, members: Sequence[EntityMember]) -> list[EntityMember]:
        earlier = [each for each in members if each.rank < self._rank]
        rare = {mark for each in earlier for mark in each.rare}
        return earlier + [each for each in members[len(earlier) :] if not rare.isdisjoint(each.rare)]

    def holding(self, blocks: Iterable[str]) -> list[KnownEntity]:
        holders = self._known.holders
        ids = {id: None for block in blocks if block in holders for id in holders[block]}
        return list(filter(None, map(self.entity, ids))) if ids else []

    def called(self, record: Profile, name: str) -> list[KnownEntity]:
        """The entities that have this name, or else its stem. A row's qualifier must be borne out."""
        found = self.holding(name_blocks(name)) if name else []
        if not found:
            return []
        whole = [
            e for e in found if not e.keys.isdisjoint(name_keys(name)) or e.is_qualified_by(record, name)
        ]
        # A paragraph that opens with a name and a comma is not that name.
        return whole if whole or is_sentence(name) else [e for e in found if parts_of(name)[0] in e.keys]

    def addressed(self, record: Profile) -> list[KnownEntity]:
        """The rows whose first column has the address of the record's page."""
        return self.holding([NAME + record.address]) if NAME + record.address in self._known.holders else []
