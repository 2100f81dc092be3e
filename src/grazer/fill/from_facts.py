"""Decides a column's cells from the fused facts of the attribute that it is matched to."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grazer.fill.decisions import Decision
from grazer.fill.facts import CellFact, Match
from grazer.fill.following import Followed, followed_site
from grazer.fill.report import Status
from grazer.tables.cells import SEPARATOR
from grazer.values import Notation, Style, Value, agree, parse, write


@dataclass(frozen=True, slots=True)
class MatchedColumn:
    match: Match
    style: Style
    several: bool = True
    """Whether a cell takes all the values of a many-valued attribute, or only the likeliest."""
    followed: Followed | None = None

    def taught(self, examples: Iterable[tuple[str, Sequence[CellFact]]]) -> "MatchedColumn":
        """With the site that the given cells follow. Each comes with the facts of its row."""
        if self.match.attribute.many:
            return self
        values = ((parse(cell, self.style.notation), facts) for cell, facts in examples)
        sides = (
            [(f, supports(f, value, self.match, roughly=False)) for f in facts] for value, facts in values
        )
        return dataclasses.replace(self, followed=followed_site(sides))

    def decide(self, facts: Sequence[CellFact], min_confidence: float) -> Decision | None:
        """For an empty cell. The facts come best first."""
        if not facts:
            return None
        facts = self.followed.preferred(facts) if self.followed else facts
        if not (chosen := self._chosen(facts)):
            year = self.style.notation.year
            reason = f"no value is for {year}" if year else "no value is likely"
            return self._decision("doubtful", facts[0].written, reason, facts[:1])
        sure = [fact for fact in chosen if self._confidence(fact) >= min_confidence]
        texts = [self._written(fact) for fact in sure or chosen[:1]]
        if not sure:
            rival = next((fact for fact in facts if fact not in chosen and fact.source), None)
            reason = (
                f"other pages say {rival.written}" if rival else f"its confidence is below {min_confidence:g}"
            )
            return self._decision("doubtful", texts[0] or chosen[0].written, reason, chosen[:1])
        if None in texts:
            fact = sure[texts.index(None)]
            reason = (
                "its notation is ambiguous" if fact.ambiguous else "it does not fit the column's type or unit"
            )
            return self._decision("doubtful", fact.written, reason, [fact])
        value = (self.style.separator or SEPARATOR).join(dict.fromkeys(filter(None, texts)))
        return self._decision("filled", value, "" if sure[0].source else "you set it", sure)

    def check(self, facts: Sequence[CellFact], given: str) -> Decision | None:
        """For a given cell: what the web says, if it outvotes the cell or says only other things."""
        value, year = parse(given, self.style.notation), self.style.notation.year
        facts = self.followed.preferred(facts) if self.followed else facts
        found = [fact for fact in facts if fact.source and (not year or fact.year == year)]
        if not found:
            return None
        agreeing = [fact for fact in found if supports(fact, value, self.match)]
        winner = found[0]
        # An older value is history, and the member of a list has no rival.
        is_standing = self.match.attribute.many or any(
            each.best or each.year != winner.year for each in agreeing
        )
        if agreeing and (is_standing or not winner.best):
            return None
        reason = "more reliable pages say otherwise" if agreeing else "no page gives your value"
        return self._decision("contradicted", self._written(winner) or winner.written, reason, [winner])

    def _chosen(self, facts: Sequence[CellFact]) -> Sequence[CellFact]:
        if (year := self.style.notation.year) and any(fact.year for fact in facts):
            return sorted((fact for fact in facts if fact.year == year), key=lambda fact: -fact.confidence)[
                :1
            ]
        best = [fact for fact in facts if fact.best]
        return best if self.several else best[:1]

    def _confidence(self, fact: CellFact) -> float:
        return 1 if fact.verdict else fact.confidence * self.match.trust

    def _written(self, fact: CellFact) -> str | None:
        """The page's words, unless the examples or the header show a notation. The user's always stand."""
        style = self.style
        if not style.bare and style.kind not in ("amount", "date"):
            return write(Value("text", fact.written), style) if style.kind else fact.written
        text = None if fact.ambiguous else write(_value(fact, None if style.unit else self.match), style)
        return text or (fact.written if fact.verdict else None)

    def _decision(self, status: Status, value: str, reason: str, facts: Sequence[CellFact]) -> Decision:
        first = facts[0]
        return Decision(
            status,
            value,
            reason,
            min(map(self._confidence, facts)),
            first.sources,
            first.fact_id,
            first.source,
        )


def supports(fact: CellFact, given: Value, match: Match | None = None, *, roughly: bool = True) -> bool:
    value = _value(fact, None if given.dimension else match)
    return any(agree(value, part, roughly) for part in (given, *given.items))


def _value(fact: CellFact, match: Match | None) -> Value:
    """The fact as a typed value; with a match, in the unstated unit of that column."""
    if fact.type in ("text", "list"):
        return Value("text", fact.value)
    if fact.type == "date":
        first, _, last = fact.value.partition("/")
        is_iso = first.replace("-", "").isdigit() and not fact.ambiguous
        return Value("date", fact.value, date=first, until=last) if last and is_iso else parse(fact.value)
    value = parse(fact.value, Notation(decimal="" if fact.ambiguous else ".", unit=fact.unit, years=False))
    if value.number is None or not match or fact.unit != match.attribute.unit:
        return value
    scale, offset = match.scale, match.offset
    high = None if value.high is None else (value.high - offset) / scale
    unit = value.unit if (scale, offset) == (1, 0) else ""
    value = replace(
        value, number=(value.number - offset) / scale, high=high, step=value.step / scale, unit=unit
    )
    return replace(value, text=value.shown)
