"""Where a column's cells come from: the user's corrections first, then its extractors, then the facts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grazer.fill.columns import Column
from grazer.fill.decisions import Decision
from grazer.fill.facts import CellFact, EntityFacts
from grazer.fill.from_facts import MatchedColumn
from grazer.fill.from_records import ReadColumn
from grazer.link.rows import RowLink
from grazer.tables.cells import State
from grazer.values.comparing import bears_out


@dataclass(frozen=True, slots=True)
class ColumnSources:
    column: Column
    read: ReadColumn | None
    matched: MatchedColumn | None
    """Its match has no `by` if the attribute holds only the column's own cells and corrections."""
    is_left_alone: bool = False
    lost_on: Collection[str] = ()
    """The sites on which a redesign has left it without a rule."""

    @property
    def by(self) -> str:
        return self.read.by if self.read else self.matched.match.by if self.matched else ""

    def decide(
        self, state: State, given: str, link: RowLink, known: EntityFacts, min_confidence: float
    ) -> Decision | None:
        """None if there is nothing to report."""
        if state == "locked":
            return None
        facts = known.get(self.matched.match.attribute.name, []) if self.matched else []
        if state == "given":
            if self.read and any(self.column.header in record.values for record, _ in link.records):
                return self.read.check(link, given)
            return self.matched.check(self._usable(facts), given) if self.matched else None
        decision = self._for_blank(link, facts, min_confidence)
        if decision is None and self.by:
            decision = Decision("not found", reason=_absence(link, facts, bool(known), bool(self.read)))
        if decision and state == "marked":
            return replace(
                decision, status="kept", reason=f"only an empty cell or ? is filled, and this has {given}"
            )
        return decision

    def _for_blank(self, link: RowLink, facts: Sequence[CellFact], min_confidence: float) -> Decision | None:
        if self.matched and any(fact.verdict == "accepted" for fact in facts):
            standing = [
                fact for fact in facts if fact.verdict == "accepted" or (fact.best and not fact.verdict)
            ]
            return self.matched.decide(standing, min_confidence)
        rejected = [fact.written for fact in facts if fact.verdict]
        if self.read and (decision := self.read.decide(link, rejected, min_confidence)):
            quote = decision.source.quote if decision.source else ""
            same = (fact.fact_id for fact in facts if bears_out(quote, fact.written))
            return replace(decision, fact_id=next(same, ""))
        return self.matched.decide(self._usable(facts), min_confidence) if self.matched else None

    def _usable(self, facts: Sequence[CellFact]) -> list[CellFact]:
        """On a site that an extractor reads, its silence counts, unless other sites bear the fact out."""
        if not (self.matched and self.matched.match.by):
            return []
        read = {*(self.read.sites if self.read else ()), *self.lost_on}
        standing = [fact for fact in facts if fact.verdict != "rejected"]
        return (
            standing
            if any(fact.site not in read or fact.sources > 1 for fact in standing if fact.best or not read)
            else []
        )


def _absence(link: RowLink, facts: Sequence[CellFact], is_known: bool, is_read: bool) -> str:
    if any(fact.verdict == "rejected" for fact in facts):
        return "you rejected the value that the pages give"
    if link.records and is_read:
        return f"its record on {link.records[0][0].url} has no value where the examples have theirs"
    if link.candidates:
        return f"no record is surely this row's; the nearest are: {'; '.join(link.candidates)}"
    if link.records or (is_known and not is_read):
        return "no page about it has this field"
    return "no record has this name" if is_read else "no record of this name has this field"
