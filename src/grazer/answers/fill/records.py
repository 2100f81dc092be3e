"""What `fill` works from, and what it reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    unit: str
    many: bool
    labels: tuple[str, ...]
    """What the sites call it, commonest first."""
    entities: int
    """How many have a value from a page."""


class Source(NamedTuple):
    """The place to cite for a fact."""

    url: str
    quote: str
    fetched: str
    capture_id: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Candidate:
    """A fact that could stand in a cell."""

    fact_id: str
    value: str
    type: str
    unit: str
    number: float | None
    year: int | None
    confidence: float
    sources: int
    best: bool
    ambiguous: bool
    source: Source | None
    """None if only the user gave it."""


MatchedBy = Literal["examples", "header", "user", "added", ""]


@dataclass(frozen=True, slots=True)
class Match:
    attribute: Attribute
    by: MatchedBy
    scale: float = 1
    offset: float = 0
    """For a column that states no unit: its numbers times `scale`, plus this, are in the attribute's."""


@dataclass(frozen=True, slots=True)
class ColumnMatch:
    """What a column was taken to hold, and how its cells fared."""

    header: str
    attribute: str | None
    by: MatchedBy
    labels: tuple[str, ...]
    given: int
    filled: int
    doubtful: int
    contradicted: int
    """Of the given cells."""
    empty: int
    """Cells for which nothing was found."""


Status = Literal["filled", "doubtful", "contradicted", "not found"]


@dataclass(frozen=True, slots=True)
class Cell:
    """What became of an empty cell, or of a given one that the web contradicts."""

    row: int
    """An index into the rows of data."""
    column: int
    entity: str
    entity_id: str
    header: str
    status: Status
    value: str = ""
    """What was written, or else what the web says."""
    given: str = ""
    reason: str = ""
    confidence: float | None = None
    sources: int = 0
    fact_id: str = ""
    url: str = ""
    quote: str = ""
    fetched: str = ""
    capture_id: str = ""
    start: int = 0
    end: int = 0
