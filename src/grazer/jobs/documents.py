"""Reads the archive's latest pages outside a job: no lock is taken, and nothing is written."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from grazer.engine.waves import in_waves
from grazer.errors import GrazerError
from grazer.jobs.pages import load_page, parsed_file
from grazer.records import Capture, Page
from grazer.store.batches import plan_batches
from grazer.store.folder import Folder
from grazer.store.page_files import MARKUP, load_pages
from grazer.store.results import Stored

T = TypeVar("T")
Reader = Callable[[Iterable[Page]], T]


def map_batches(
    folder: Folder, read: Reader[T], touching: Container[str] | None = None, workers: int | None = None
) -> Iterator[T]:
    """`read` of each batch of latest pages, site by site, or of the batches `touching` these capture ids."""
    batches = [
        batch
        for shard in plan_batches(folder)
        for batch in shard
        if touching is None or any(capture.id in touching for capture in batch.captures)
    ]
    tasks = [partial(_read_batch, read, batch.captures, parsed_file(folder, batch)) for batch in batches]
    return in_waves(tasks, "reading", workers)


def _read_batch(read: Reader[T], captures: Sequence[Capture], parsed: Stored | None) -> T:
    if parsed is not None:
        with suppress(GrazerError):  # A running job may have removed the file since.
            return read(load_pages(parsed, MARKUP))
    return read(map(load_page, captures))
