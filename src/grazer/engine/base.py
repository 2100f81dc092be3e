"""What every engine offers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Engine(Protocol):
    def run(self, tasks: Sequence[Callable[[], T]]) -> Iterator[tuple[int, T]]:
        """Run picklable tasks, and yield each one's position and result as it finishes."""

    def require(self, check: Callable[[], object]) -> None:
        """Run `check` on every machine, so that its GrazerError comes before any work does."""

    def close(self) -> None:
        """Stop at once, whatever is running."""
