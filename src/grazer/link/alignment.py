"""What a template's fields hold, as the records of known entities show it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from grazer.extract.from_examples import chance
from grazer.extract.from_templates.compounds import is_part
from grazer.link.known import KnownEntity
from grazer.link.likeness import likeness
from grazer.link.names import name_key
from grazer.link.profiles import Marks, Profile, is_labelled, marks_of

# Seeds from other sites differ from a page more often than not: other editions, other years, other words.
MIN_SEED_RATE = 0.2
# Between two sites' fields many more pairs are tried, so more agree by chance.
MIN_SITE_RATE = 0.4
# Enough fields to recognise an entity by; more would only take time.
MAX_TELLING = 14
# Of two fields that hold a column, the one with a label is preferred.
LABEL_BONUS = 1.15

Pair = tuple[Profile, KnownEntity]
Rates = dict[str, dict[str, float]]


class FieldAlignment(Struct, frozen=True):
    columns: Rates = {}
    """By field: the keys of the tables' columns that it holds, and how often the two agree."""
    labels: Rates = {}
    """By field: the keys of the labels under which other sites say the same, and how often."""
    telling: list[str] = []
    """The fields to recognise entities by."""

    def compare(self, record: Profile, entity: KnownEntity) -> Iterator[tuple[str, float, Marks]]:
        """Each field that both have, how often it agrees, and the marks that agree: none in a conflict."""
        texts, counted = record.fields.texts, set[str]()
        for field in self.telling:
            # A value that the page repeats counts once.
            if not (found := texts.get(field)) or found[0] in counted:
                continue
            marks, shared, surest = record.marks(field), Marks(), 0.0
            if rates := self.labels.get(field):
                for label in rates.keys() & entity.marks.keys():
                    shared |= marks & entity.marks[label]
                    surest = max(surest, rates[label])
                if not shared and any(_is_within(marks, entity.marks.get(label, ())) for label in rates):
                    continue
            if (columns := self.columns.get(field)) and not shared:
                for column, cell in entity.facts:
                    if column in columns:
                        surest = max(surest, columns[column])
                        if likeness(cell, found, column):
                            shared = marks & marks_of(cell) or marks
            if shared or (surest and (columns or field not in record.fields.doubts)):
                counted.add(found[0])
                yield field, surest, shared


def _is_within(marks: Marks, others: Collection[str]) -> bool:
    """Whether one has all the words of another, as "21 sq km" has of "21". That is no conflict."""
    pairs = ((set(mark.split()), set(other.split())) for mark in marks for other in others)
    return any(ours < theirs or theirs < ours for ours, theirs in pairs)


def align(pairs: Sequence[Pair], sample: Sequence[Profile], naming: Collection[str]) -> FieldAlignment:
    """From records matched by name, and a sample of all. The `naming` fields prove nothing."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    certain = set()
    for record in dict.fromkeys([*sample, *(record for record, _ in pairs)]):
        certain |= record.fields.texts.keys() - record.fields.doubts.keys()
        for field, texts in record.fields.texts.items():
            if texts and field not in naming:
                seen[field][texts[0]] += 1
    columns, labels = _columns(pairs, seen, certain), _labels(pairs, seen)

    def worth(field: str) -> tuple[bool, float]:
        return field not in columns, -len(seen[field]) * (1 + 4 * max(labels.get(field, {0: 0}).values()))

    usable = (field for field in seen if field in certain or field in columns or field in labels)
    return FieldAlignment(columns, labels, sorted(usable, key=worth)[:MAX_TELLING])


def _columns(pairs: Sequence[Pair], seen: dict[str, Counter[str]], certain: set[str]) -> Rates:
    trials: defaultdict[tuple[str, str], list[tuple[float, list[str]]]] = defaultdict(list)
    for record, entity in pairs:
        for column, cell in dict(reversed(entity.facts)).items():
            for field, texts in record.fields.texts.items():
                if texts and field in seen:
                    trials[column, field].append((likeness(cell, texts, column), texts))
    merits = {}
    for (column, field), tried in trials.items():
        hits = [texts for score, texts in tried if score]
        # Where no label says that there is a field at all, one value does not show that there is.
        if len(hits) < MIN_SEED_RATE * len(tried) or (len(hits) < 2 and not is_labelled(field)):
            continue
        places = len(seen) * max(map(len, hits))
        if chance.trust([texts[0] for texts in hits], len(tried), places, seen=seen[field]) >= 0.5:
            # A list that has the cell among others fits worse than the cell alone.
            merit = sum(score / len(texts) ** 0.5 for score, texts in tried)
            merits[column, field] = merit * (LABEL_BONUS if field in certain else 1)
    best: dict[str, str] = {}
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (column, field), merit in sorted(merits.items(), key=lambda item: -item[1]):
        first, tried = best.setdefault(column, field), trials[column, field]
        if merit >= 0.9 * merits[column, first]:
            found[field][column] = _rate(sum(score > 0 for score, _ in tried), len(tried))
    return dict(found)


def _labels(pairs: Sequence[Pair], seen: Collection[str]) -> Rates:
    agreeing = defaultdict(list)
    with_field, with_label = defaultdict(set), defaultdict(set)
    for number, (record, entity) in enumerate(pairs):
        holders = defaultdict(list)
        for label, marks in entity.marks.items():
            with_label[label].add(number)
            for mark in marks:
                holders[mark].append(label)
        for field in record.fields.texts if holders else ():
            if field in seen and not is_part(field):
                with_field[field].add(number)
                shared = sorted(holders.keys() & record.marks(field))
                for label, mark in {to: each for each in shared for to in holders[each]}.items():
                    agreeing[field, label].append(mark)
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (field, label), shared in agreeing.items():
        trials = len(with_field[field] & with_label[label])
        # Agreement on the commonest value ("none", "km") would be there by chance, unless the label is one.
        telling = len(shared) - max(Counter(shared).values())
        if (telling or (trials == 1 and label == name_key(field))) and telling + 1 >= MIN_SITE_RATE * trials:
            found[field][label] = _rate(len(shared), trials)
    return dict(found)


def _rate(hits: int, trials: int) -> float:
    """Never quite 1, so that one conflict is never proof."""
    return min(0.95, (hits + 0.5) / (trials + 1))
