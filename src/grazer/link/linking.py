"""Finds the entity of each record of a template that is vouched for, or founds a new one.

A match is weighed as Fellegi and Sunter (1969) weigh it: its log odds are those that the names give, plus
much for each rare value that agrees, less a little for each field that conflicts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import inf, log

from grazer.link.known import KnownEntity, VisibleEntities
from grazer.link.members import MARK, MAX_NAMESAKES, EntityMember, blocks_of, name_blocks
from grazer.link.names import Nearness, name_key, name_keys, nearness, parts_of
from grazer.link.profiles import Profile, is_code
from grazer.link.vouching import TemplateTrial
from grazer.text.digests import digest

# Before any value is compared. One wrong seed, or two, does not outweigh the same name.
NAME_LOG_ODDS = {
    Nearness.SAME: 4.0,
    Nearness.ALIAS: 2.0,
    Nearness.CLOSE: 0.5,
    Nearness.RELATED: -2.5,
    Nearness.NONE: -3.0,
}
# For the name of the entity's row or first record, since a misfiled page can lend it another's name.
OWN_NAME_LOG_ODDS = 0.5
# Of a code, which is proof by itself.
CODE_LOG_ODDS = 15.0
# A value's frequency is taken as if the template had so many more records without it.
UNSEEN_RECORDS = 10
# A word in this share of a template's names ("Republic", "of", "Inc") tells none of them apart.
COMMON_WORD = 0.03
# With no fact confirmed, fewer fields cannot show that an unknown thing is of the seeds' kind.
MIN_TYPICAL_FIELDS = 3


@dataclass(slots=True, eq=False)
class RecordGroup:
    """One thing that a template has: a record, and the others that have its name and do not differ."""

    records: list[Profile]
    names: list[str]
    is_typical: bool
    """Whether it has the fields that the known entities have."""
    matches: dict[KnownEntity, float] = field(default_factory=dict)
    """The log odds of each entity that it was compared with."""
    entities: list[KnownEntity] = field(default_factory=list)
    """What it is the same as: at most one name of each table, and one discovered entity."""
    entity_id: str | None = None


class Linker:
    """Links the records of one template."""

    def __init__(self, records: Sequence[Profile], trial: TemplateTrial, visible: VisibleEntities) -> None:
        self._trial, self._visible = trial, visible
        self.subjects = _subjects(records, trial)
        size = len(self.subjects)
        words = Counter(word for each in self.subjects for word in set(name_key(each.names[0]).split()))
        self._common = {word for word, times in words.items() if times >= max(3, COMMON_WORD * size)}
        self._frequency: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name in trial.alignment.telling:
            self._frequency[name].update(m for each in self.subjects for m in each.records[0].marks(name))
        self._rarest = log(size + UNSEEN_RECORDS)
        for subject in self.subjects:
            addressed = (entity for record in subject.records for entity in visible.addressed(record))
            subject.matches = dict.fromkeys(addressed, inf)
            self._compare(subject, (block for name in subject.names for block in name_blocks(name)))
        # Most subjects are clearly the entity that has their name. The others are sought by words and values.
        sure = NAME_LOG_ODDS[Nearness.SAME] + OWN_NAME_LOG_ODDS if len(trial.tables) == 1 else inf
        self.sought = {
            subject: self._blocks(subject)
            for subject in self.subjects
            if max(subject.matches.values(), default=0) <= sure
        }

    def link(self, *, has_facts: bool) -> None:
        """The blocks of `sought` must be loaded. The best matches come first, since each entity has one."""
        for subject, blocks in self.sought.items():
            self._compare(subject, blocks)
        matches = [(odds, e, s) for s in self.subjects for e, odds in s.matches.items() if odds > 0]
        matches = [match for match in matches if not _is_superseded(*match)]
        matches.sort(key=lambda match: (-match[0], match[1].rank, match[1].id))
        # Where nothing chooses between two records, neither is taken for a row.
        ties = Counter((odds, entity) for odds, entity, _ in matches if entity.rows)
        taken = set()
        for odds, entity, subject in matches:
            if entity.id not in taken and ties[odds, entity] < 2 and _has_room(subject, entity, odds):
                subject.entities.append(entity)
                subject.entity_id = min(subject.entities, key=lambda each: (each.rank, each.id)).id
                taken.add(entity.id)
        trial = self._trial
        is_distinctive = trial.vouched == "facts" or len(trial.typical) >= MIN_TYPICAL_FIELDS or not has_facts
        for subject in self.subjects:
            if is_distinctive and subject.is_typical and not subject.entity_id:
                subject.entity_id = next(
                    id for id in _new_ids(subject) if id not in taken and not self._visible.entity(id)
                )
                taken.add(subject.entity_id)

    def member(self, subject: RecordGroup, source: str) -> EntityMember:
        """What it says of its entity."""
        trial, record = self._trial, subject.records[0]
        # A template of the same site would only find its own values again in those of an extractor.
        telling = [] if record.table else trial.alignment.telling
        marks = {name_key(name): found for name in telling if (found := record.marks(name))}
        rare = self._rare_marks(subject, telling)
        return EntityMember(source, trial.rank, subject.names, list(trial.tables), trial.type, marks, rare)

    def _rare_marks(self, subject: RecordGroup, fields: Sequence[str]) -> list[str]:
        record = subject.records[0]
        return sorted(
            {mark for name in fields for mark in record.marks(name) if self._frequency[name][mark] == 1}
        )

    def _blocks(self, subject: RecordGroup) -> list[str]:
        alignment = self._trial.alignment
        aligned = [
            name for name in alignment.telling if name in alignment.columns or name in alignment.labels
        ]
        named = [block for name in subject.names for block in blocks_of(name)]
        return named + [MARK + mark for mark in self._rare_marks(subject, aligned)]

    def _compare(self, subject: RecordGroup, blocks: Iterable[str]) -> None:
        for entity in self._visible.holding(blocks):
            if entity not in subject.matches and not entity.tables.isdisjoint(self._trial.tables):
                subject.matches[entity] = self._log_odds(subject, entity)

    def _log_odds(self, subject: RecordGroup, entity: KnownEntity) -> float:
        """Another name needs a value that no other record has, and an untypical record some value."""
        near = self._nearness(subject, entity)
        odds = NAME_LOG_ODDS[near] - (self._rarest if near is Nearness.NONE else 0)
        odds += OWN_NAME_LOG_ODDS * (name_key(subject.names[0]) == name_key(entity.name))
        fewest = inf
        for name, rate, shared in self._trial.alignment.compare(subject.records[0], entity):
            if not shared:
                odds += log(1 - rate)
                continue
            fewest = min(fewest, times := min(self._frequency[name][mark] for mark in shared))
            has_code = times == 1 and any(map(is_code, shared))
            odds += CODE_LOG_ODDS if has_code else max(0, log(rate / times) + self._rarest)
        is_borne_out = fewest == 1 or (NAME_LOG_ODDS[near] > 0 and (fewest < inf or subject.is_typical))
        return odds if is_borne_out else -inf

    def _nearness(self, subject: RecordGroup, entity: KnownEntity) -> Nearness:
        name, *aliases = subject.names
        if not entity.keys.isdisjoint(name_keys(name)) or entity.is_qualified_by(subject.records[0], name):
            return Nearness.SAME
        if any(key in entity.keys for alias in aliases for key in name_keys(alias)):
            return Nearness.ALIAS
        if parts_of(name)[0] in entity.keys:
            return Nearness.CLOSE
        found = (nearness(name_key(each), key, self._common) for each in subject.names for key in entity.keys)
        return max(found, key=NAME_LOG_ODDS.__getitem__, default=Nearness.NONE)


def _is_superseded(odds: float, entity: KnownEntity, subject: RecordGroup) -> bool:
    """Whether the record shows that a discovered entity is an earlier one, which it is about to join."""
    return not entity.rows and any(
        other.rank < entity.rank and 2 * other_odds > odds and other.sources.isdisjoint(entity.sources)
        for other, other_odds in subject.matches.items()
    )


def _has_room(subject: RecordGroup, entity: KnownEntity, odds: float) -> bool:
    """A record is one row of a table, or rows of one name that nothing contradicts. In a tie it is none."""
    if not entity.rows:
        return all(each.rows for each in subject.entities)
    row = entity.rows[0]
    for other, other_odds in subject.matches.items():
        if other is not entity and other.rows and other.rows[0].source == row.source:
            is_repeat = other.rows[0].names[0] == row.names[0] and odds >= NAME_LOG_ODDS[Nearness.SAME]
            if not is_repeat and (other in subject.entities or other_odds == odds):
                return False
    return True


def _new_ids(subject: RecordGroup) -> Iterator[str]:
    """An id comes from the name, so it outlasts new pages, and two sites found the same entity at once."""
    key = name_key(subject.names[0])
    yield from (digest("discovered", key, str(number)) for number in range(1, MAX_NAMESAKES))
    yield from (digest("discovered", key, subject.records[0].url, str(number)) for number in count())


def _subjects(records: Sequence[Profile], trial: TemplateTrial) -> list[RecordGroup]:
    namesakes: defaultdict[str, list[RecordGroup]] = defaultdict(list)
    for record, is_typical in zip(records, _have_typical_fields(records, trial), strict=True):
        if names := record.names_at(trial.sources):
            others = namesakes[name_key(names[0])]
            twins = (each for each in others[:MAX_NAMESAKES] if _are_twins(record, each.records[0], trial))
            if twin := next(twins, None):
                twin.records.append(record)
            else:
                others.append(RecordGroup([record], names, is_typical))
    subjects = [subject for each in namesakes.values() for subject in each]
    # An alias that another has too ("none") is no name.
    holders = Counter(key for subject in subjects for key in set(map(name_key, subject.names)))
    for subject in subjects:
        subject.names[1:] = [each for each in subject.names[1:] if holders[name_key(each)] == 1]
    return subjects


def _are_twins(record: Profile, other: Profile, trial: TemplateTrial) -> bool:
    texts, others = record.fields.texts, other.fields.texts
    shared = [name for name in trial.alignment.telling if texts.get(name) and others.get(name)]
    return 2 * sum(texts[name] != others[name] for name in shared) <= len(shared)


def _have_typical_fields(records: Sequence[Profile], trial: TemplateTrial) -> list[bool]:
    """One wiki template serves countries and composers. Where nearly all records are alike, though, those
    with few fields are only sparse."""
    shares = [
        len(trial.typical & record.fields.texts.keys()) / (len(trial.typical) or 1) for record in records
    ]
    is_uniform = bool(records[0].table) or sum(share >= 0.5 for share in shares) >= 0.8 * len(records)
    return [share > 0 if is_uniform else share >= 0.5 for share in shares]
