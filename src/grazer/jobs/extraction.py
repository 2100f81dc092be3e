"""What a method of `learn` hands to fusion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grazer.store.results import Stored


@dataclass(frozen=True, slots=True)
class Extraction:
    entities: Stored
    """As `schemas.ENTITIES`."""
    observations: Sequence[Stored]
    """As `schemas.OBSERVATIONS`, in at least one file."""
    reports: Mapping[str, Sequence[Stored]]
    """The method's own tables, which are published for `status` and `explain`."""
