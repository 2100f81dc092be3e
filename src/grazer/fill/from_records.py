"""Decides a column's cells from what the table's extractors read."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from grazer.extract.records import FieldValue, PageRecord, is_label
from grazer.fill.columns import Column
from grazer.fill.decisions import Decision
from grazer.fill.facts import Citation
from grazer.fill.history.shown import Shown, as_shown
from grazer.fill.measures import Measures, is_of_year
from grazer.fill.report import Status
from grazer.fill.writing import Writer, writer_for
from grazer.fuse.cells import CellVote, Offer, vote
from grazer.link.rows import DENIED, RowLink, are_namesakes
from grazer.records import LIKELY
from grazer.values.comparing import bears_out, is_same_value
from grazer.values.shapes import Looks, shape

SAMPLE_VALUES = 200
# A value that looks like neither the examples nor this share of the field's values loses some confidence.
MIN_USUAL_SHARE = 0.05
ODD_PENALTY = 0.4
# Doubt among the rules counts this many times more for a value that is shaped unlike the examples.
ODD_DOUBT = 8
GARBLED = "\N{REPLACEMENT CHARACTER}"

_Field = tuple[str, int]
"""A site, and one of its extractors."""


class ReadColumn:
    """A column that extractors read."""

    def __init__(
        self,
        column: Column,
        examples: Sequence[tuple[RowLink, str]],
        records: Sequence[PageRecord],
        originals: Mapping[str, str],
        shown: Mapping[str, Shown],
    ) -> None:
        """`records` are those that have a value for the column. `shown` is by site."""
        self._column, self._originals = column, originals
        header = column.header
        texts: dict[_Field, list[str]] = defaultdict(list)
        pairs: dict[_Field, list[tuple[str, str]]] = defaultdict(list)
        for record in records:
            if len(own := texts[record.site, record.extractor]) < SAMPLE_VALUES:
                own.append(record.values[header].text)
        for link, cell in examples:
            for record, _ in link.records:
                if header in record.values:
                    pairs[record.site, record.extractor].append((record.values[header].text, cell))
        for site, number in texts:
            earlier = shown.get(site, {}).get(header, {})
            pairs[site, number] = as_shown(pairs[site, number], (cell for _, cell in examples), earlier)
        anywhere = [pair for own in pairs.values() for pair in own]
        self._writers: dict[_Field, Writer] = {
            each: writer_for(column, pairs[each], texts[each], anywhere) for each in texts
        }
        self._looks = {
            each: Looks(_usual(own, [text for text, _ in pairs[each]])) for each, own in texts.items()
        }
        self._examples = {
            each: Looks([text for text, _ in pairs[each]] or own) for each, own in texts.items()
        }
        self._untaught = {each for each in texts if not pairs[each]}
        given = [record for link, _ in examples for record, _ in link.records if header in record.values]
        self._measures = Measures(header, (record.values[header] for record in given))
        self._allowed = {sort for record in given for sort in _stand_ins(record, record.values[header])}
        self._apart = {other for record in given for other in record.values} - {
            other for record in given for other in _sharing(record, record.values[header])
        }
        self.sites = {site for site, _ in texts}
        self.by = Counter(record.values[header].by for record in records).most_common(1)[0][0]

    def decide(self, link: RowLink, rejected: Sequence[str], min_confidence: float) -> Decision | None:
        """For an empty cell. None if no record of the row has a value that the user has not rejected."""
        offers, unfit = self._offers(link, rejected)
        if not offers:
            reason = "it does not fit the column's type, unit or year"
            return (
                _decision("doubtful", CellVote(unfit[0], unfit[0].confidence, 1, None), reason)
                if unfit
                else None
            )
        outcome = vote(offers, self._originals)
        if outcome.confidence >= min_confidence:
            return _decision("filled", outcome)
        return _decision("doubtful", outcome, _doubt(outcome, min_confidence))

    def check(self, link: RowLink, given: str) -> Decision | None:
        """For a given cell: what the pages say, if they are sure of something else."""
        offers, _ = self._offers(RowLink([(record, 1) for record, _ in link.records]), ())
        if not offers or (outcome := vote(offers, self._originals)).confidence < LIKELY:
            return None
        notation = self._column.style.notation
        agreeing = [
            each
            for each in offers
            if any(bears_out(text, given, notation) for text in (each.text, each.value.text))
        ]
        if outcome.winner in agreeing:
            return None
        reason = "more reliable pages say otherwise" if agreeing else "no page gives your value"
        return _decision("contradicted", outcome, reason)

    def _offers(self, link: RowLink, rejected: Sequence[str]) -> tuple[list[Offer], list[Offer]]:
        """Those that can be written as the column has it, and the others."""
        offers: list[Offer] = []
        unfit: list[Offer] = []
        lacking = [record for record, _ in link.records if self._column.header not in record.values]
        for record, likelihood in link.records:
            value = record.values.get(self._column.header)
            if value is None or _is_among(value, rejected) or self._is_stand_in(record, value):
                continue
            field = record.site, record.extractor
            text = self._written(value, field)
            if any(are_namesakes(record, other) for other in lacking):
                likelihood = min(likelihood, DENIED)
            confidence = likelihood * self._confidence(value, field)
            (unfit if text is None else offers).append(Offer(text or value.text, confidence, record, value))
        return offers, unfit

    def _is_stand_in(self, record: PageRecord, value: FieldValue) -> bool:
        """Whether it is a label, the name or an odd piece of another column, as no example is."""
        if value.by == "user":
            return False
        if not _stand_ins(record, value) <= self._allowed:
            return True
        return (
            value.by == "examples"
            and not self._apart.isdisjoint(_sharing(record, value))
            and self._examples[record.site, record.extractor].odd(value.text) > 0
        )

    def _written(self, value: FieldValue, field: _Field) -> str | None:
        """None if it does not fit the column's type, unit or year."""
        if not is_of_year(value, self._column.style.notation.year):
            return None
        stated = self._measures.stated(value) if field in self._untaught else value.text
        return stated and self._writers[field](stated)

    def _confidence(self, value: FieldValue, field: _Field) -> float:
        if GARBLED in value.text:
            return 0
        if value.by == "user":
            return value.confidence
        texts = [value.text, *(each.text for each in value.members[:1])]
        unlike = min(map(self._examples[field].odd_shape, texts)) if value.by == "examples" else 0
        odd = min(map(self._looks[field].odd, texts))
        return float(value.confidence ** (1 + ODD_DOUBT * unlike) * (1 - ODD_PENALTY * odd))


def _stand_ins(record: PageRecord, value: FieldValue) -> set[str]:
    """What else a reading is, as happens where the field is empty: the next label, or the record's name."""
    name, sorts = record.name, {"label"} if is_label(value.text) else set()
    if name.start <= value.start < value.end <= name.end:
        if (value.start, value.end) == (name.start, name.end):
            sorts.add("name")
        elif value.by == "examples":
            sorts.add("part of the name")
    return sorts


def _sharing(record: PageRecord, value: FieldValue) -> set[str]:
    """The columns whose value has some of the same text on the page."""
    return {
        column
        for column, other in record.values.items()
        if max(value.start, other.start) < min(value.end, other.end)
    }


def _is_among(value: FieldValue, texts: Sequence[str]) -> bool:
    own = [value.text, *(member.text for member in value.members)]
    return any(is_same_value(text, each) for text in texts for each in own)


def _usual(texts: Sequence[str], examples: Sequence[str]) -> list[str]:
    counts = Counter(map(shape, texts))
    common = [text for text in texts if counts[shape(text)] > max(1, MIN_USUAL_SHARE * len(texts))]
    return [*examples, *common] or list(texts)


def _doubt(outcome: CellVote, min_confidence: float) -> str:
    winner, rival = outcome.winner, outcome.rival
    if GARBLED in winner.text:
        return "the page declares another encoding than it has, so some letters are lost"
    if not winner.value.confidence:
        return "the site was redesigned, and this contradicts what its page said before"
    if rival and rival.record.site == winner.record.site:
        return f"the site has several records of this name, and another says {rival.text}"
    if rival:
        return f"other pages say {rival.text}"
    if winner.value.rival:
        return f"another rule that fits the examples gives {winner.value.rival}"
    if winner.value.confidence < min_confidence:
        return "the rule that gives it is not the likeliest, or has too few examples"
    if winner.confidence < winner.value.confidence / 2:
        return "the record may be a namesake: it contradicts a given cell, or the site has two of this name"
    return f"its confidence is below {min_confidence:g}"


def _decision(status: Status, outcome: CellVote, reason: str = "") -> Decision:
    record, value = outcome.winner.record, outcome.winner.value
    source = Citation(record.url, value.quote, record.fetched, record.capture_id, value.start, value.end)
    return Decision(
        status, outcome.winner.text, reason, outcome.confidence, outcome.sites, "", source, value.rule
    )
