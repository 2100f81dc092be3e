"""What the steps of the paper's method hand each other. A span is (start, end) in a page's text."""

from dataclasses import dataclass, field
from typing import Literal

from grazer.records import Span

Words = tuple[str, ...]


@dataclass(slots=True, eq=False)
class PaperFact:
    """An attribute and a value, with the pages that mention them (§3.1)."""

    attribute: str
    value: str
    seed: bool
    attribute_words: Words
    """The same for all synonyms of the attribute."""
    value_words: Words
    """Sorted, so that their order on a page does not matter."""
    sources: dict[str, int] = field(default_factory=dict)
    """The capture id of each page, and the round in which it was found."""


@dataclass(frozen=True, slots=True)
class FactMention:
    """A known fact on a page."""

    fact: PaperFact
    attribute: Span | None
    value: Span


@dataclass(frozen=True, slots=True)
class ExtractedPair:
    """A label and its value, as extracted."""

    label: Span
    value: Span


@dataclass(frozen=True, slots=True)
class PaperSighting:
    """A value on a page, `page.text[start:end]`."""

    label: str | None
    attribute: str | None
    """The seed attribute that it corroborates; without a label, the attribute of any known fact."""
    start: int
    end: int
    kind: Literal["markup", "prose"]
