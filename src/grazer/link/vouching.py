"""Whether the known entities vouch for a template, and for which tables it has the right kind of record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import accumulate, takewhile
from statistics import multimode

from msgspec import Struct
from msgspec.structs import replace

from grazer.link.alignment import FieldAlignment, Pair, align
from grazer.link.known import KnownEntity, VisibleEntities
from grazer.link.members import MARK
from grazer.link.names import name_key, name_keys
from grazer.link.profiles import Profile, is_code, is_labelled, is_sentence, marks_of

# Samples end at either limit, so that pages with hundreds of fields cost no more than others.
SAMPLE_RECORDS = 64
SAMPLE_FIELDS = 6000
# The share of matched records in which some known fact must be found. Other things of the same name fail it.
MIN_CORROBORATED = 0.25
# With names alone, the share of a table's rows, or else of the records, that must match, and how many. Both
# are higher where facts were known and none was found: a film site has a Brazil and a Madagascar too.
NAMED, NAMED_DESPITE_FACTS = (0.2, 3), (0.5, 5)
# With fewer exact matches than this, near ones are sought.
ENOUGH_NAMES = 10
# If this share of a template's pages name known entities, they are no namesakes.
NEARLY_ALL = 0.8
# A field is typical of a kind of entity if this share of the matched records has it.
TYPICAL = 0.6
# With names alone, a page needs so many fields to be about a thing, and so many known labels to be familiar.
MIN_FIELDS = 2


class TableSummary(Struct, frozen=True):
    """What every template is told of the tables, and of the rounds so far."""

    rows: Mapping[str, int]
    """How many each table has."""
    filled: frozenset[str]
    """The tables that have more than names."""
    labels: frozenset[str]
    """The keys of the headers, of their synonyms, and of the labels of the templates that are read."""


class TemplateTrial(Struct, frozen=True):
    """What came of comparing a template's records with the known entities."""

    rank: str = ""
    sources: Sequence[str] = ()
    """Where the records have their names, and then their other names."""
    alignment: FieldAlignment = FieldAlignment()
    named: int = 0
    """How many records have a known entity's name."""
    corroborated: int = 0
    """Of a sample of those, how many agree with a known fact."""
    typical: frozenset[str] = frozenset()
    admitted: frozenset[str] = frozenset()
    """The groups of doubtful values that are fields after all."""
    tables: Sequence[str] = ()
    """Those whose kind of entity the records are."""
    type: str | None = None
    vouched: str = ""
    """By "facts", by "names", or not at all."""
    is_final: bool = False
    """Whether it was made when the other sites of its first round were known too."""


def vouch(
    records: Sequence[Profile],
    visible: VisibleEntities,
    summary: TableSummary,
    rank: str,
    before: TemplateTrial | None,
) -> TemplateTrial:
    """`records` are in an order as good as random. `before` is the trial that vouched for them earlier."""
    if before and before.is_final and not records[0].table:
        return before
    pairs, source = _by_names(records, visible)
    trial = _trial(records, pairs, source, summary, is_exact=True)
    if len(pairs) < ENOUGH_NAMES and len(records) >= len(pairs) + NAMED[1]:
        loose = _trial(records, *_by_words_and_codes(records, visible), summary, is_exact=False)
        trial = loose if loose.vouched and loose.corroborated > trial.corroborated else trial
    if records[0].table:
        trial = as_asked(trial, records)
    elif not summary.rows and not trial.vouched:
        trial = _unseeded(records, source)
    if before:
        trial = replace(trial, admitted=trial.admitted | before.admitted) if trial.vouched else before
    return replace(trial, rank=rank, is_final=bool(before))


def as_asked(trial: TemplateTrial, records: Sequence[Profile]) -> TemplateTrial:
    """What a table's own extractor read needs no vouching, and its fields are that table's columns.

    Only a column that is mostly as the table has it shows that a record is of the table's kind.
    """
    fields = sorted({field for record in records for field in record.fields.texts})
    rates = {field: trial.alignment.columns.get(field, {}).get(field[1:], TYPICAL) for field in fields}
    return replace(
        trial,
        sources=["extractor"],
        alignment=FieldAlignment(
            {f: {f[1:]: rate} for f, rate in rates.items()}, trial.alignment.labels, fields
        ),
        typical=frozenset(field for field, rate in rates.items() if rate >= TYPICAL),
        tables=sorted({*trial.tables, records[0].table}),
        vouched="facts",
    )


def _unseeded(records: Sequence[Profile], source: str) -> TemplateTrial:
    """Without any table, every template is read whose records have names and a few fields."""
    sample = sample_of(records)
    typical = _typical(sample, set()) - {source}
    if records[0].form == "lone" or len(typical) < MIN_FIELDS:
        return TemplateTrial()
    return TemplateTrial(
        "", [source], align([], sample, [source]), typical=typical, tables=[""], vouched="names"
    )


def sample_of(records: Sequence[Profile]) -> Sequence[Profile]:
    sizes = accumulate(len(record.fields.texts) for record in records[:SAMPLE_RECORDS])
    return records[: 1 + len(list(takewhile(lambda size: size < SAMPLE_FIELDS, sizes)))]


def code_blocks(record: Profile) -> Iterator[str]:
    texts = (text for found in record.fields.texts.values() for text in found if 7 < len(text) < 25)
    return (MARK + mark for text in texts if not text.isalpha() for mark in marks_of(text) if is_code(mark))


def _by_names(records: Sequence[Profile], visible: VisibleEntities) -> tuple[list[Pair], str]:
    """The first source with about the most known names, and the records that it or their address names."""
    fullest = max(records[:SAMPLE_RECORDS], key=lambda record: len(record.names))
    known: defaultdict[str, set[str]] = defaultdict(set, {source: set() for source in fullest.names})
    for record in records:
        called = {name for name in set(record.names.values()) if visible.called(record, name)}
        for source, name in record.names.items() if called else ():
            if name in called:
                known[source].add(name)
    source = _first_of_most({source: len(names) for source, names in known.items()})
    pairs = []
    for record in records:
        entities = visible.addressed(record) or visible.called(record, record.names.get(source, ""))
        # Of namesakes of one kind, a row.
        entities.sort(key=lambda entity: bool(entity.rows))
        pairs += [(record, entity) for entity in {min(each.tables): each for each in entities}.values()]
    return pairs, source


def _by_words_and_codes(records: Sequence[Profile], visible: VisibleEntities) -> tuple[list[Pair], str]:
    """Shops each word a product's name their own way, but it keeps its code and most of its words."""
    near: defaultdict[str, dict[Profile, KnownEntity]] = defaultdict(dict)
    for record in records:
        for source, name in record.names.items():
            found, words = near[source], set(name_key(name).split())
            for entity in visible.holding(sorted(words)) if len(words) > 1 else ():
                shared = max((len(words & set(key.split())) for key in entity.keys), default=0)
                if shared > 1 and 2 * shared >= len(words):
                    found.setdefault(record, entity)
    source = _first_of_most({source: len(set(found.values())) for source, found in near.items()})
    coded = {r: e for r in sample_of(records) for e in visible.holding(sorted(code_blocks(r)))[:1]}
    # An entity whose words several records share is none of them in particular.
    counts = Counter(near[source].values())
    return list(({r: e for r, e in near[source].items() if counts[e] == 1} | coded).items()), source


def _trial(
    records: Sequence[Profile], pairs: Sequence[Pair], source: str, summary: TableSummary, *, is_exact: bool
) -> TemplateTrial:
    if not pairs:
        return TemplateTrial()
    by_table = defaultdict(list)
    # Rows come first, since only they can show which fields hold the tables' columns.
    for record, entity in sorted(pairs, key=lambda pair: not pair[1].facts):
        for table in sorted(entity.tables):
            by_table[table].append((record, entity))
    samples = {table: own[: len(sample_of([r for r, _ in own]))] for table, own in by_table.items()}
    tested = list(dict.fromkeys(pair for sample in samples.values() for pair in sample))
    sources = [source, *_alias_sources(tested, source)]
    alignment = align(tested, sample_of(records), sources)
    agreed = {pair: {field for field, _, shared in alignment.compare(*pair) if shared} for pair in tested}
    agreeing = list(dict.fromkeys(record for (record, _), fields in agreed.items() if fields))
    typical = _typical(agreeing or [record for record, _ in tested], set().union(*agreed.values())) - set(
        sources
    )

    proofs = {}
    for table, sample in sorted(samples.items()):
        if _facts_suffice(sample, agreed, alignment, is_exact=is_exact):
            proofs[table] = "facts"
        elif is_exact:
            fields = _typical([record for record, _ in sample], set(), with_prose=True) - set(sources)
            is_tested = any(entity.facts or entity.marks for _, entity in sample)
            if sum(table in record.confirmed for record, _ in sample) >= TYPICAL * len(sample):
                # The table's extractor found its cells where the template has no field, as in running text.
                proofs[table], typical = "facts", typical or fields
            elif _names_suffice(records, by_table[table], table, typical, summary, is_tested=is_tested):
                proofs[table] = "names"
            elif _sections_suffice(records, by_table[table], fields):
                proofs[table], typical = "names", fields

    doubts = {field: doubt for record, _ in tested for field, doubt in record.fields.doubts.items()}
    admitted = {doubts.get(field, "") for field in [*alignment.columns, *alignment.labels]}
    if records[0].form == "lone" and not agreeing:
        admitted.update(multimode(doubts.get(field, "") for field in sorted(typical))[:1])
    types = {type for table in proofs for _, entity in samples[table] for type in entity.types}
    return TemplateTrial(
        sources=sources,
        alignment=alignment,
        named=len({record for record, _ in pairs}),
        corroborated=len(agreeing),
        typical=typical,
        admitted=frozenset(admitted),
        tables=list(proofs),
        type=types.pop() if len(types) == 1 else None,
        vouched=min(proofs.values(), default=""),
    )


def _facts_suffice(
    sample: Sequence[Pair], agreed: Mapping[Pair, set[str]], alignment: FieldAlignment, *, is_exact: bool
) -> bool:
    """Whether enough of these records agree with their entities. `agreed` has the fields that do."""
    testable = sum(bool(entity.facts or entity.marks) for _, entity in sample)
    hits = [agreed[pair] for pair in sample if agreed[pair]]
    needed = MIN_CORROBORATED * testable if is_exact else max(NAMED[1], testable / 2)
    # One field without a label that agrees with another site may be any list that mentions the entities.
    return len(hits) >= needed and any(
        len(hit) > 1 or is_labelled(min(hit)) or hit & alignment.columns.keys() for hit in hits
    )


def _sections_suffice(records: Sequence[Profile], pairs: Sequence[Pair], sections: Set[str]) -> bool:
    """Whether the site has a page for each row and little else, with these sections of running text."""
    is_named = len({entity for _, entity in pairs}) >= max(ENOUGH_NAMES, NEARLY_ALL * len(records))
    return is_named and records[0].form == "page" and sum(map(is_labelled, sections)) >= MIN_FIELDS


def _names_suffice(
    records: Sequence[Profile],
    pairs: Sequence[Pair],
    table: str,
    typical: Set[str],
    summary: TableSummary,
    *,
    is_tested: bool,
) -> bool:
    """Whether these records of a table's kind of entity vouch for the template, with no fact in common."""
    if any(record.address in entity.keys for record, entity in pairs):
        return True
    labels = {name_key(field) for field in typical if is_labelled(field)}
    is_familiar = len(labels & summary.labels) >= MIN_FIELDS
    if len(labels) < (1 if records[0].form == "listed" else MIN_FIELDS):
        return False
    if records[0].form == "lone":
        return not is_tested and (is_familiar or table not in summary.filled)
    entities, size = {entity for _, entity in pairs}, summary.rows.get(table, len(records))
    rows = sum(any(row.source == table for row in entity.rows) for entity in entities)
    share, count = (
        NAMED_DESPITE_FACTS
        if is_tested and not is_familiar
        else (NAMED[0], min(NAMED[1], size, len(records)))
    )
    return len(entities) >= count and (rows >= share * size or len(entities) >= share * len(records))


def _first_of_most(counts: Mapping[str, int]) -> str:
    """Sources are listed with the likeliest first, so a later one must do clearly better."""
    return next((source for source, count in counts.items() if count >= TYPICAL * max(counts.values())), "")


def _alias_sources(pairs: Sequence[Pair], source: str) -> list[str]:
    """The sources and fields that often repeat an entity's name, and so hold other names of it otherwise."""
    same: Counter[str] = Counter()
    for record, entity in pairs:
        texts = {field: found[0] for field, found in record.fields.texts.items() if len(found) == 1}
        longest = 2 * max(map(len, entity.keys), default=0)
        same.update(
            field
            for field, text in (texts | record.names).items()
            if len(text) <= longest and not entity.keys.isdisjoint(name_keys(text))
        )
    needed = max(min(2, len(pairs)), MIN_CORROBORATED * len(pairs))
    return [field for field, count in same.items() if field != source and count >= needed]


def _typical(records: Sequence[Profile], confirmed: set[str], *, with_prose: bool = False) -> frozenset[str]:
    counts = Counter(
        field
        for record in records
        for field, texts in record.fields.texts.items()
        # Articles on any subject have sections of sentences, so those show no kind of entity.
        if (with_prose or not all(map(is_sentence, texts)))
        and (field not in record.fields.doubts or field in confirmed or record.form == "lone")
    )
    return frozenset(field for field, count in counts.items() if count >= TYPICAL * len(records))
