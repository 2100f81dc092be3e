"""Reads the archive's latest pages outside a job: no lock is taken, and nothing is written."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from operator import itemgetter
from typing import TypeVar

from grazer.engine.local import LocalEngine
from grazer.errors import GrazerError
from grazer.jobs.pages import load_page, parsed_file, plan_batches
from grazer.progress import tracked
from grazer.records import Capture, Page
from grazer.store.folder import Folder
from grazer.store.page_files import load_pages
from grazer.store.results import Stored

T = TypeVar("T")

# Batches are read in waves, so that memory does not grow with the archive.
WAVE_BATCHES = 16
# Fewer pages are read sooner than worker processes start.
MIN_PARALLEL_PAGES = 2000


def map_pages(
    folder: Folder, read: Callable[[Page], T], only: Container[str] | None = None
) -> Iterator[list[T]]:
    """`read` of each latest page, or `only` of those with these capture ids, in batches, site by site.

    The pages have their blocks, but may lack the rest of their structure.
    """
    tasks, pages = [], 0
    for batch in (batch for batches in plan_batches(folder) for batch in batches):
        if captures := [capture for capture in batch.captures if only is None or capture.id in only]:
            tasks.append(partial(_read_batch, read, captures, parsed_file(folder, batch)))
            pages += len(captures)
    waves = [tasks[start : start + WAVE_BATCHES] for start in range(0, len(tasks), WAVE_BATCHES)]
    with closing(LocalEngine(1 if pages < MIN_PARALLEL_PAGES else None)) as engine:
        for wave in tracked(waves, "reading", len(waves)):
            yield from (results for _, results in sorted(engine.run(wave), key=itemgetter(0)))


def _read_batch(read: Callable[[Page], T], captures: Sequence[Capture], parsed: Stored | None) -> list[T]:
    if parsed is not None:
        with suppress(GrazerError):  # A running job may have removed the file since.
            return list(map(read, load_pages(parsed, ("blocks",), {capture.id for capture in captures})))
    return [read(load_page(capture)) for capture in captures]
