"""Finds each record's entity among the known ones, by its names and its values, or makes it a new one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.fuzz import ratio

from grazer.facts.entities.alignment import Alignment, Verdict, all_marks
from grazer.facts.entities.profiles import Fields, Profile, is_code, name_key
from grazer.facts.entities.registry import Entity, Registry
from grazer.facts.entities.vouching import Trial

# A record is a namesake if a record of the entity itself would conflict so much more rarely than this.
# One wrong seed never comes to that, and neither does a fifth of the seeds being wrong in two columns.
NAMESAKE_CHANCE = 0.02
# A word in this share of a template's names ("Republic", "of", "Inc") tells none of them apart.
COMMON_WORD = 0.03

Merit = tuple[float, ...]


class Linker:
    """Links the records of one template."""

    def __init__(self, records: Sequence[Profile], trial: Trial, registry: Registry) -> None:
        self._registry = registry
        self._alignment = trial.alignment or Alignment()
        self._names = _names_of(records, trial)
        words = Counter(w for names in self._names.values() for w in set(name_key(names[0]).split()))
        self._common = {word for word, count in words.items() if count >= max(3, COMMON_WORD * len(records))}

    def link(self, may_be_new: set[Profile]) -> None:
        """The best matches come first, since an entity has one record in a template, or several alike."""
        proposals = [(*match, record) for record in self._names for match in self._matches(record)]
        proposals.sort(key=lambda proposal: proposal[0], reverse=True)
        for (_, agreed, *_), entity, record in proposals:
            is_eligible = record in may_be_new or agreed > 0
            if is_eligible and record not in self._registry.owners and self._fits_beside(record, entity):
                self._attach(record, entity)
        for record, names in self._names.items():
            if record in may_be_new and record not in self._registry.owners:
                twins = (
                    e for e in self._registry.named(name_key(names[0])) if record.template in e.by_template
                )
                self._attach(record, next((e for e in twins if self._fits_beside(record, e)), Entity()))

    def relink(self) -> None:
        """Merge discovered entities with those that later templates have shown to be the same."""
        registry = self._registry
        for record in self._names:
            if (own := registry.owners.get(record)) is None or own.seed:
                continue
            for _, entity in sorted(self._matches(record, own), key=lambda match: match[0], reverse=True):
                if entity.keys and own.by_template.keys().isdisjoint(entity.by_template):
                    registry.merge(entity, own)
                    break

    def _attach(self, record: Profile, entity: Entity) -> None:
        self._registry.attach(entity, record, self._names[record], self._alignment.marks(record.fields()))

    def _matches(self, record: Profile, other_than: Entity | None = None) -> Iterator[tuple[Merit, Entity]]:
        fields, registry = record.fields(), self._registry
        keys = list(dict.fromkeys(map(name_key, self._names[record])))
        tried = {other_than}
        for rank, key in enumerate(keys):
            for entity in registry.named(key):
                if entity not in tried:
                    tried.add(entity)
                    verdict = self._alignment.judge(fields, entity)
                    if _is_namesake(verdict) or (rank and verdict.conflicts > verdict.agreed):
                        continue
                    is_clear = verdict.agreed > verdict.conflicts
                    yield (3 if is_clear else 2, verdict.agreed, -rank, verdict.chance), entity
                    if is_clear and verdict.identifying:
                        return
        for entity, has_code in self._candidates(fields, keys[0]).items():
            if entity not in tried and entity.keys:
                verdict = self._alignment.judge(fields, entity)
                if (nearness := self._nearness(keys, entity)) or verdict.identifying:
                    if _is_alias(verdict, nearness, has_code=has_code):
                        level = 3 if has_code or (verdict.identifying > 2 and nearness) else 1
                        yield (level, verdict.agreed, nearness - 9, verdict.chance), entity

    def _candidates(self, fields: Fields, key: str) -> dict[Entity, bool]:
        """Entities with a rare word of the name or a rare value, and whether that is a code."""
        registry, alignment = self._registry, self._alignment
        found = {entity: False for word in key.split() for entity in registry.worded(word)}
        for name in alignment.telling:
            if name in alignment.identifying and (name in alignment.attributes or name in alignment.columns):
                for mark in sorted(all_marks(fields.texts.get(name, ()))):
                    for entity in (holders := registry.marked(mark)):
                        found[entity] = found.get(entity, False) or (len(holders) == 1 and is_code(mark))
        return found

    def _nearness(self, keys: Sequence[str], entity: Entity) -> int:
        """2 if two names differ only in common words, 1 if they share or nearly share another, else 0."""
        best = 0
        for key in keys:
            words = set(key.split())
            for other in entity.keys:
                others = set(other.split())
                if telling := (words & others) - self._common:
                    is_within = words <= others or others <= words
                    if is_within and (words ^ others) <= self._common:
                        return 2
                    if is_within or max(map(len, telling)) > 3:
                        best = 1
                elif ratio(key, other) >= 80:
                    best = 1
        return best

    def _fits_beside(self, record: Profile, entity: Entity) -> bool:
        """Two records of one template are one entity if they have its name and do not differ."""
        twin = entity.by_template.get(record.template)
        if twin is None:
            return True
        if name_key(self._registry.names[twin][0]) != name_key(self._names[record][0]):
            return False
        texts, others = record.fields().texts, twin.fields().texts
        shared = [name for name in self._alignment.telling if texts.get(name) and others.get(name)]
        return 2 * sum(texts[name] != others[name] for name in shared) <= len(shared)


def _names_of(records: Sequence[Profile], trial: Trial) -> dict[Profile, list[str]]:
    """Each record's name, then its aliases. An alias that many have ("none") is no name."""
    found = {}
    for record in records:
        texts = record.names
        if not texts.keys() >= set(trial.aliases):
            texts = {name: t[0] for name, t in record.fields().texts.items() if len(t) == 1} | texts
        names = [
            texts[source] for source in (trial.source, *trial.aliases) if name_key(texts.get(source, ""))
        ]
        if names:
            found[record] = list(dict.fromkeys(names))
    holders = Counter(key for names in found.values() for key in {name_key(name) for name in names})
    return {
        record: [name, *(alias for alias in aliases if holders[name_key(alias)] == 1)]
        for record, (name, *aliases) in found.items()
    }


def _is_namesake(verdict: Verdict) -> bool:
    return verdict.chance < NAMESAKE_CHANCE and not verdict.identifying and verdict.conflicts > verdict.agreed


def _is_alias(verdict: Verdict, nearness: int, *, has_code: bool) -> bool:
    """The less two names are alike, the more their facts must be."""
    if has_code and verdict.identifying and (nearness or verdict.agreed > 1 or not verdict.conflicts):
        return True
    if verdict.conflicts > verdict.agreed:
        return False
    if nearness == 2:
        return verdict.identifying > 0 or not verdict.conflicts
    return verdict.identifying >= (1 if nearness else 2) and verdict.identifying > verdict.conflicts
