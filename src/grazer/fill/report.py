"""What `fill` reports of each column and each cell."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["filled", "doubtful", "contradicted", "not found", "kept"]


@dataclass(frozen=True, slots=True)
class ColumnMatch:
    """What a column was taken to hold, and how its cells fared."""

    header: str
    attribute: str | None
    by: str
    """What matched it: "examples", "header", "other sites", "user" or "added". Empty if nothing did."""
    labels: tuple[str, ...]
    given: int
    filled: int
    doubtful: int
    contradicted: int
    """Of the given cells."""
    empty: int
    """Cells for which nothing was found."""
    reason: str = ""
    """Why it has no match."""
    samples: tuple[str, ...] = ()
    """A few of the new values."""
    offers: dict[str, str] = field(default_factory=dict)
    """The fields and attributes that may be meant, by the names that `matches` takes. A field has a value."""


@dataclass(frozen=True, slots=True)
class Cell:
    """What became of an empty cell, or of a given one of which the pages say something else."""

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
    rule: str = ""
    """The extractor's rule that read it."""
