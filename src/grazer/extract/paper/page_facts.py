"""Corroboration and extraction on one page, kept up as more facts become known."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from grazer.extract.paper.corroboration import Corroborator, beyond_chance
from grazer.extract.paper.extraction import PairExtractor
from grazer.extract.paper.patterns import TagLayout
from grazer.extract.paper.records import ExtractedPair, FactMention, PaperFact, PaperSighting, Words
from grazer.extract.paper.rules import Rules
from grazer.records import Page, Span


class KnownFacts:
    """The facts of one entity: its seeds, and then what was learned, in that order."""

    def __init__(self, seeds: Iterable[tuple[str, str]], rules: Rules) -> None:
        self.rules = rules
        self.facts: list[PaperFact] = []
        self._by_words: dict[tuple[Words, Words], PaperFact] = {}
        for attribute, value in seeds:
            self.add(attribute, value, seed=True)

    def add(self, attribute: str, value: str, *, seed: bool = False) -> PaperFact:
        """The fact, or the known one that has the same normal form."""
        fact = self.rules.fact(attribute, value, seed=seed)
        known = self._by_words.setdefault((fact.attribute_words, fact.value_words), fact)
        if known is fact:
            self.facts.append(fact)
        return known


class PageReader:
    """Reads one page for one entity. No fact is searched for twice."""

    def __init__(self, page: Page, known: KnownFacts) -> None:
        self.page = page
        self._known = known
        self._corroborator = Corroborator(page, known.rules)
        self._searched = 0
        self._doubtful: list[FactMention] = []
        self._mentions: list[FactMention] = []
        self._pairs: dict[Span, tuple[ExtractedPair, PaperFact]] = {}

    def read(self, round: int) -> None:
        """Corroborate what has become known, and add to it what the new examples lead to."""
        facts, source = self._known.facts, self.page.capture_id
        self._doubtful += [m for fact in facts[self._searched :] for m in self._corroborator.mentions(fact)]
        self._searched = len(facts)
        if not self._mentions and not beyond_chance(self._doubtful, self._known.rules):
            return
        examples, self._doubtful = self._doubtful, []
        self._mentions += examples
        for example in examples:
            example.fact.sources.setdefault(source, round)
            for pair in self._extractor.pairs(example):
                if pair.value not in self._pairs:
                    fact = self._known.add(self._text(pair.label), self._text(pair.value))
                    fact.sources.setdefault(source, round)
                    self._pairs[pair.value] = pair, fact

    def sightings(self) -> list[PaperSighting]:
        """Every extracted pair, and each other corroborated fact once, in page order."""
        pairs = dict(self._pairs)
        for mention in self._mentions:
            if pair := self._extractor.field(mention):
                pairs.setdefault(pair.value, (pair, mention.fact))
        fields = [
            PaperSighting(
                self._text(pair.label), fact.attribute if fact.seed else None, *pair.value, "markup"
            )
            for pair, fact in pairs.values()
        ]
        in_text = self._in_text({fact for _, fact in pairs.values()}, set(pairs))
        return sorted([*fields, *in_text], key=lambda sighting: (sighting.start, sighting.end))

    def _in_text(self, seen: set[PaperFact], taken: set[Span]) -> Iterator[PaperSighting]:
        for mention in self._mentions:
            fact = mention.fact
            if fact not in seen and mention.value not in taken:
                seen.add(fact)
                taken.add(mention.value)
                label = self._text(mention.attribute) if mention.attribute else None
                yield PaperSighting(
                    label, fact.attribute if fact.seed or not label else None, *mention.value, "prose"
                )

    @cached_property
    def _extractor(self) -> PairExtractor:
        return PairExtractor(self.page.text, TagLayout(self.page))

    def _text(self, span: Span) -> str:
        return self.page.text[span[0] : span[1]]


def read_facts(
    page: Page, known: Iterable[tuple[str, str]], rules: Rules | None = None
) -> list[PaperSighting]:
    """All that one page yields, given (attribute, value) pairs of the entity that it is about."""
    facts = KnownFacts(known, rules or Rules())
    reader, count = PageReader(page, facts), 0
    while count < len(facts.facts):
        count = len(facts.facts)
        reader.read(1)
    return reader.sightings()
