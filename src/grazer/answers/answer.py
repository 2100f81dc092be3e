"""What `ask` returns."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Answer:
    """An answer, with the place on an archived page that it was taken from."""

    answer: str
    """A fact's value, a phrase of the quote, or all of the quote where no phrase stands out."""
    confidence: float
    quote: str
    url: str
    kind: Literal["fact", "relation", "sentence"]
    capture_id: str
    start: int
    """`quote` is `page.text[start:end]`."""
    end: int
