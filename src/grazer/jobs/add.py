"""Brings documents from files into the archive.

Workers first list what the files hold. The catalog says which of it is new, and workers write that.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from grazer.errors import NotFoundError
from grazer.jobs.selection import Selection
from grazer.jobs.stages import Job, start_job
from grazer.options import StrPath
from grazer.progress import tracked
from grazer.store.archive import Archive, write_records
from grazer.store.captures import Entry, is_stored
from grazer.store.catalog import transaction
from grazer.store.sources import Found, Skipped, Source, find_sources, read_source
from grazer.store.warc import pack
from grazer.text.sites import LOCAL

_log = logging.getLogger(__name__)

# One task, and one segment of the archive, for about this much input.
TASK_BYTES = 32 * 2**20
TASK_FILES = 2000
# Tasks are listed and written in waves, so that memory does not grow with the input.
WAVE_TASKS = 64


@dataclass(frozen=True, slots=True)
class Added:
    """What `add` did."""

    added: int
    known: int
    """Documents that the archive already had."""
    skipped: dict[str, int]
    """How many were left out, by reason."""


@dataclass(frozen=True, slots=True)
class _Listing:
    entries: list[tuple[int, Entry, int | None]]
    """Each wanted document's position in the task's stream, and its offset in its WARC file."""
    skipped: list[Skipped]


def add(
    path: Path,
    paths: Sequence[Path],
    *,
    in_place: bool = False,
    scope: Sequence[str] = (),
    language: str | None = None,
    like: StrPath | None = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> Added:
    sources = [source for each in paths for source in find_sources(each)]
    tasks = _tasks(sources)
    added, known, skipped = 0, 0, Counter[str]()
    selection = Selection(scope, language, like)
    options = {"paths": paths, "in_place": in_place, "scope": scope, "language": language, "like": like}
    with start_job(path, "add", options, workers, cluster) as job:
        job.engine.require(partial(_check_visible, [each.resolve() for each in paths]))
        archive = Archive(job.folder, job.run)
        while wave := list(islice(tasks, WAVE_TASKS)):
            done = job.engine.run([partial(_list, task, selection) for task in wave])
            listings = [listing for _, listing in sorted(tracked(done, "reading", len(wave)))]
            left_out = [skip for listing in listings for skip in listing.skipped]
            with transaction(job.folder.db):
                job.run.skip((skip.url, skip.reason, skip.detail) for skip in left_out)
            stored = _store(job, archive, wave, listings, in_place)
            added += stored
            known += sum(len(listing.entries) for listing in listings) - stored
            for skip in left_out:
                skipped[skip.reason] += 1
                if skipped[skip.reason] == 1 and skip.detail:
                    _log.info("First skipped as %r: %s (%s)", skip.reason, skip.url, skip.detail)
    return Added(added, known, dict(skipped.most_common()))


def _check_visible(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise NotFoundError(f"It cannot see {path}. Put the files on the storage that the workers share.")


def _tasks(sources: Iterable[Source]) -> Iterator[list[Source]]:
    task: list[Source] = []
    size = 0
    for source in sources:
        if source.is_warc:
            yield [source]
            continue
        task.append(source)
        size += source.size
        if size >= TASK_BYTES or len(task) >= TASK_FILES:
            yield task
            task, size = [], 0
    if task:
        yield task


def _store(
    job: Job, archive: Archive, tasks: Sequence[list[Source]], listings: Sequence[_Listing], in_place: bool
) -> int:
    """Archive what is new, in the order given, and return how much that was."""
    seen: set[str] = set()
    writes, written = [], []
    for task, listing in zip(tasks, listings, strict=True):
        new = []
        for position, entry, offset in listing.entries:
            identity = entry.digest if entry.site == LOCAL else entry.id + entry.fetched
            if identity not in seen and not is_stored(job.folder, entry):
                seen.add(identity)
                new.append((position, entry, offset))
        located = [(entry, offset) for _, entry, offset in new if offset is not None]
        if in_place and new and len(located) == len(new):
            archive.index(archive.outside_segment(task[0].path), located)
        elif new:
            segment = archive.new_segment()
            writes.append(partial(_write, task, {position for position, _, _ in new}, segment.path))
            written.append((segment, [entry for _, entry, _ in new]))
    # Each segment is indexed as soon as those before it are, so an interrupted run keeps them.
    finished, turn = dict[int, list[int]](), 0
    for position, offsets in tracked(job.engine.run(writes), "archiving", len(writes)):
        finished[position] = offsets
        while turn in finished:
            segment, entries = written[turn]
            archive.index(segment, zip(entries, finished.pop(turn), strict=True))
            turn += 1
    return len(seen)


def _stream(task: Sequence[Source]) -> Iterator[tuple[int, Found | Skipped]]:
    return enumerate(chain.from_iterable(map(read_source, task)))


def _list(task: Sequence[Source], selection: Selection) -> _Listing:
    listing = _Listing([], [])
    for position, item in _stream(task):
        if isinstance(item, Skipped):
            listing.skipped.append(item)
        elif reason := selection.objection(item.response):
            listing.skipped.append(Skipped(item.response.url, reason))
        else:
            listing.entries.append((position, Entry.of(item.response), item.offset))
    return listing


def _write(task: Sequence[Source], wanted: set[int], path: Path) -> list[int]:
    found = (item for position, item in _stream(task) if position in wanted and isinstance(item, Found))
    return write_records(path, (pack(item.response) for item in found))
