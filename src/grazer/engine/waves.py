"""Tasks whose results are streamed to the caller and not stored."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from operator import itemgetter
from typing import TypeVar

from grazer.engine.local import LocalEngine
from grazer.progress import tracked

T = TypeVar("T")

# Only so many results are held at once, so that memory does not grow with the number of tasks.
WAVE_TASKS = 16
# Fewer tasks of a second each are done sooner than worker processes start.
MIN_PARALLEL_TASKS = 8


def in_waves(tasks: Sequence[Callable[[], T]], label: str, workers: int | None = None) -> Iterator[T]:
    """The results in the order of the tasks."""
    waves = [tasks[start : start + WAVE_TASKS] for start in range(0, len(tasks), WAVE_TASKS)]
    with closing(LocalEngine(1 if len(tasks) < MIN_PARALLEL_TASKS else workers)) as engine:
        for wave in tracked(waves, label, len(waves)):
            yield from (result for _, result in sorted(engine.run(wave), key=itemgetter(0)))
