"""Settles where each column's cells come from: fields that extractors read, and an attribute of the facts.

The user's word goes first, then examples that chance does not explain, then the header.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grazer.errors import NotFoundError
from grazer.extract.from_examples import chance
from grazer.extract.from_headers.meaning import meaning_of
from grazer.fill.columns import Column, Subject
from grazer.fill.facts import Attribute, CellFact, EntityFacts, Facts, Match
from grazer.fill.from_facts import MatchedColumn, supports
from grazer.fill.from_records import ReadColumn
from grazer.fill.history.shown import Shown
from grazer.fill.offers import Sifted
from grazer.fill.sources import ColumnSources
from grazer.link.rows import RowLink
from grazer.records import LIKELY
from grazer.text.label_encoder import load_label_vectors
from grazer.values import Value, conversion, parse
from grazer.values.units import unit_named

# A label that says what the header does makes up for this many examples that the attribute lacks.
HEADER_WORTH = 1.5
# A header that is a label's very wording may still mean something else.
HEADER_TRUST = 0.85
# The user wants one value to a cell if they gave only one this often where the pages have several.
MIN_SINGLED_OUT = 2
MAX_OFFERS = 3

_Told = Sequence[tuple[str, EntityFacts]]
"""Each given cell of a column, with the facts of its row's entity."""


def match_columns(
    columns: Sequence[Column],
    subjects: Sequence[Subject],
    links: Sequence[RowLink],
    sifted: Sifted,
    facts: Facts | None,
    matches: Mapping[str, str | None],
    shown: Mapping[str, Shown],
) -> list[ColumnSources]:
    """`matches` has the user's choices by header, and `shown` what `ReadColumn` takes."""
    having = defaultdict(list)
    for record in sifted.records:
        for header in record.values:
            having[header].append(record)
    examples = {column.header: column.examples(subjects) for column in columns}
    ids = sorted({subjects[row].entity_id for given in examples.values() for row, _ in given} - {""})
    known = {ids[at]: own for at, own in facts.of(ids, None)} if facts else {}
    found = []
    for column in columns:
        header, given = column.header, examples[column.header]
        told = [(cell, known[id]) for row, cell in given if (id := subjects[row].entity_id) in known]
        read, match = None, facts.columns.get(header) if facts else None
        if having[header] and (header in sifted.confirmed or header not in matches):
            cells = [(links[row], cell) for row, cell in given]
            read = ReadColumn(column, cells, having[header], facts.originals if facts else {}, shown)
        if header in matches and not read:
            match = _chosen(matches[header], match, facts)
        elif facts and (better := _attribute_of(column, told, facts)):
            # Where several sites give each row a value, their facts vote better than guessed fields.
            if read and read.by != "user" and not given and _is_shared(links, header):
                read = None
            match = better
        matched = None
        if match:
            matched = MatchedColumn(match, column.style, _takes_lists(column, match, told))
            matched = matched.taught((cell, own.get(match.attribute.name, ())) for cell, own in told)
        found.append(ColumnSources(column, read, matched, is_left_alone=not matches.get(header, True)))
    return found


def offers_for(
    source: ColumnSources, fields: Mapping[str, str], attributes: Sequence[Attribute]
) -> dict[str, str]:
    """What the user may confirm, the likeliest first: these offered fields, each with a value, and for a
    column without a match the attributes whose labels come nearest to its header."""
    if source.is_left_alone:
        return {}
    column, offers = source.column, dict(fields)
    if not source.by:
        usable = [each for each in attributes if each.entities and each.labels and _may_measure(column, each)]
        meaning = meaning_of(column.header, vectors := load_label_vectors())
        meaning = meaning.translated([each.labels[0] for each in usable], vectors) if vectors else meaning
        likes = {each.name: max(map(meaning.resemblance, each.labels)) for each in usable}
        for name in sorted(filter(likes.__getitem__, likes), key=lambda name: -likes[name]):
            offers.setdefault(name, "")
    return dict(list(offers.items())[:MAX_OFFERS])


def _attribute_of(column: Column, examples: _Told, facts: Facts) -> Match | None:
    """Where the table's cells vote in an attribute that pages have, that is the only one to be tried."""
    values = [(cell, parse(cell, column.style.notation), known) for cell, known in examples]
    own = facts.columns.get(column.header)
    found: list[tuple[float, Match]] = []
    for attribute in [own.attribute] if own and own.attribute.entities else facts.attributes:
        match = own if own and own.attribute == attribute else Match(attribute, "")
        compared = [
            (cell, value, known[attribute.name]) for cell, value, known in values if attribute.name in known
        ]
        if not attribute.entities or (agreeing := _agreeing(compared, match)) is None:
            continue
        like = _likeness(column, attribute, by_name=not facts.columns)
        trust = chance.trust(agreeing, len(compared), len(facts.attributes), like) if agreeing else 0
        if trust >= LIKELY:
            # An attribute with many values has an example among them more easily.
            crowding = sum(len(each) > 1 for *_, each in compared) / len(compared) / 2
            score = len(agreeing) + HEADER_WORTH * like**2 - crowding
            found.append((score, replace(match, by="examples", trust=trust)))
        elif like == 1:
            found.append((0, replace(match, by="header", trust=HEADER_TRUST)))
    return max(found, key=lambda each: each[0])[1] if found else None


def _chosen(name: str | None, own: Match | None, facts: Facts | None) -> Match | None:
    if not name:
        return None
    if not facts:
        raise NotFoundError(
            f"No attribute is called {name!r}, since nothing is learned yet.\nRun `grazer learn`."
        )
    attribute = facts.named(name)
    return replace(own, by="user") if own and own.attribute == attribute else Match(attribute, "user")


def _is_shared(links: Sequence[RowLink], header: str) -> bool:
    sites = [{record.site for record, _ in link.records if header in record.values} for link in links]
    return 2 * sum(len(each) > 1 for each in sites) > sum(map(bool, sites))


def _takes_lists(column: Column, match: Match, told: _Told) -> bool:
    lists = sum(sum(fact.best for fact in own.get(match.attribute.name, ())) > 1 for _, own in told)
    return bool(column.style.separator) or lists < MIN_SINGLED_OUT


def _agreeing(compared: Sequence[tuple[str, Value, Sequence[CellFact]]], match: Match) -> list[str] | None:
    """The examples that the attribute has; None as soon as it is clear that it lacks most."""
    agreeing, allowed = [], len(compared) // 2
    # Those with few facts are the quickest to rule the attribute out.
    for cell, value, facts in sorted(compared, key=lambda each: len(each[2])):
        # A sign before a positive number makes it a code, which no mere amount bears out.
        if any(supports(fact, value, match) and (cell[0] != "+" or "+" in fact.written) for fact in facts):
            agreeing.append(cell)
        elif (allowed := allowed - 1) < 0:
            return None
    return agreeing


def _likeness(column: Column, attribute: Attribute, *, by_name: bool) -> float:
    """An attribute's name may be another table's header, which counts only for a table that is not kept."""
    labels = (attribute.name, *attribute.labels) if by_name else attribute.labels
    return _may_measure(column, attribute) * max(map(meaning_of(column.header).likeness, labels), default=0)


def _may_measure(column: Column, attribute: Attribute) -> bool:
    units = column.style.unit, attribute.unit
    return not all(map(unit_named, units)) or conversion(*units) is not None
