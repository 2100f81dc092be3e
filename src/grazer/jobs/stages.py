"""Runs a job stage by stage, keeping each task's result under a digest of what went into it.

Resuming and incremental runs are this one mechanism: a task whose result exists is not run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import msgpack

from grazer.engine.base import Engine
from grazer.engine.local import LocalEngine
from grazer.errors import UsageError
from grazer.progress import tracked
from grazer.store import results
from grazer.store.folder import Folder, writing
from grazer.store.results import Stored
from grazer.store.runs import Run
from grazer.text.digests import digest

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, slots=True)
class Step:
    """A pure function from its arguments to an Arrow table."""

    name: str
    version: int
    """Raise it whenever the same arguments would give another result."""
    function: Callable[..., Any]
    """Returns a table, or yields tables of one schema, at least one, which are streamed to the file."""
    parts: tuple[str, ...] = ()
    """With these, it returns a tuple instead: its table, then one more for each part."""
    is_quick: bool = False
    """Whether its time goes by the size of the files that it is given, so that small ones need no workers."""

    def file(self, folder: Folder, arguments: Sequence[object]) -> Stored:
        """Where the result for these arguments lies, once it is made."""
        name = digest(str(self.version), _ENCODER.encode(arguments))
        return Stored(folder.results / self.name / f"{name}.parquet")


class Job:
    """A long job, which holds the folder's lock."""

    def __init__(self, folder: Folder, engine: Engine, run: Run, name: str) -> None:
        self.folder = folder
        self.engine = engine
        self.run = run
        self._name = name
        self._used: list[Stored] = []

    def map(self, step: Step, tasks: Iterable[Sequence[object]]) -> list[Stored]:
        """The result of the step for each tuple of arguments, made on the engine if it is not stored.

        An argument is plain data, a dataclass of such, or an object that its `key` stands for.
        """
        files, missing, sizes = [], {}, {}
        for arguments in tasks:
            file = step.file(self.folder, arguments)
            if not all(each.is_whole() for each in (file, *map(file.part, step.parts))):
                missing[file.key] = partial(_make, step, arguments, file)
                sizes[file.key] = _input_bytes(arguments)
            files.append(file)
        is_small = step.is_quick and sum(sizes.values()) < results.SMALL_BYTES
        # The largest go first, so that no worker is left alone with one at the end.
        ordered = [missing[key] for key in sorted(sizes, key=sizes.__getitem__, reverse=True)]
        for _ in tracked((LocalEngine(1) if is_small else self.engine).run(ordered), step.name, len(ordered)):
            pass
        self._used += files
        return files

    def one(self, step: Step, *arguments: object) -> Stored:
        """The result of a step that has a single task."""
        return self.map(step, [arguments])[0]

    def put(self, name: str, table: pa.Table) -> Stored:
        """Store a table under a digest of its content, so later steps run again only if that changed."""
        import pyarrow as pa

        content = pa.BufferOutputStream()
        with pa.ipc.new_stream(content, table.schema) as stream:
            stream.write_table(table.combine_chunks())
        file = Stored(self.folder.results / name / f"{digest(content.getvalue().to_pybytes())}.parquet")
        if not file.is_whole():
            file.write([table])
        self._used.append(file)
        return file

    @contextmanager
    def within(self, name: str, options: Mapping[str, object]) -> Iterator[Job]:
        """Another job under the same lock and on the same engine, with its own run and tables."""
        run = Run(self.folder, name, options)
        yield Job(self.folder, self.engine, run, name)
        run.tick(finished=True)

    def publish(self, **tables: Stored | Sequence[Stored]) -> None:
        """Make these the tables that readers see. A job does this once, at its end."""
        listed = {name: [files] if isinstance(files, Stored) else files for name, files in tables.items()}
        results.publish(self.folder, self._name, listed, self._used)


@contextmanager
def start_job(
    path: Path,
    name: str,
    options: Mapping[str, object],
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[Job]:
    """Lock the folder, log the run and start the engine."""
    if workers is not None and (cluster or workers < 1):
        raise UsageError("Give either --workers, with a number from 1, or --cluster.")
    with writing(path) as folder, closing(_engine(folder, workers, cluster)) as engine:
        run = Run(folder, name, options)
        yield Job(folder, engine, run, name)
        run.tick(finished=True)


def _engine(folder: Folder, workers: int | None, cluster: str | None) -> Engine:
    if cluster is None:
        return LocalEngine(workers)
    from grazer.engine.cluster import ClusterEngine

    return ClusterEngine(cluster, shared=folder.path)


def _input_bytes(arguments: Sequence[object]) -> int:
    """Of the first argument, if that is a file or a list of files."""
    first = arguments[0] if arguments else None
    files = first if isinstance(first, list | tuple) else [first]
    return sum(file.size() for file in files if isinstance(file, Stored))


def _make(step: Step, arguments: Sequence[object], file: Stored) -> None:
    import pyarrow as pa

    made = step.function(*arguments)
    if step.parts:
        made, *others = made
        for name, table in zip(step.parts, others, strict=True):
            file.part(name).write([table])
    file.write([made] if isinstance(made, pa.Table) else made)


_ENCODER = msgpack.Encoder(enc_hook=lambda argument: argument.key, order="deterministic")
