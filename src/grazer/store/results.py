"""Results: immutable Parquet files, and which of them are current."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from grazer.errors import GrazerError
from grazer.store.catalog import transaction
from grazer.store.folder import Folder

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

# Small enough that a query on a sorted key reads little, large enough to pack well.
ROW_GROUP_ROWS = 10_000
# Files of this size are read and worked through sooner than worker processes start.
SMALL_BYTES = 2**20

REMEDY = "Nothing is lost. Run `grazer learn` and `grazer relate` to make it again."


class Stored:
    """A result file, `results/STEP/DIGEST.parquet`. It is cheap to hand to a worker."""

    __slots__ = ("path",)

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def key(self) -> str:
        """Its path within results/, which stays the same when the folder is moved."""
        return f"{self.path.parent.name}/{self.path.name}"

    def part(self, name: str) -> Stored:
        """Another table that the same task made."""
        return Stored(self.path.with_suffix(f".{name}.parquet"))

    def size(self) -> int:
        """In bytes. A missing file is reported when it is read."""
        return self.path.stat().st_size if self.path.exists() else 0

    def is_whole(self) -> bool:
        try:
            with self.path.open("rb") as file:
                file.seek(-4, os.SEEK_END)
                return file.read() == b"PAR1"
        except OSError:
            return False

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        with self._opened() as file:
            return file.read(columns, use_threads=False)

    def rows(self) -> int:
        with self._opened() as file:
            return int(file.metadata.num_rows)

    def verify(self) -> None:
        """Read it through against its checksums."""
        with self._opened() as file:
            for _ in file.iter_batches():
                pass

    @contextmanager
    def _opened(self) -> Iterator[pq.ParquetFile]:
        """A damaged file is removed, so that the next run makes it again."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            with pq.ParquetFile(self.path, page_checksum_verification=True) as file:
                yield file
        except (OSError, pa.ArrowInvalid) as error:
            if isinstance(error, OSError) and error.errno not in (None, errno.ENOENT):
                raise
            with suppress(OSError):
                self.path.unlink()
            raise GrazerError(f"A result file is missing or damaged: {self.path}\n{REMEDY}") from error

    def write(self, chunks: Iterable[pa.Table | pa.RecordBatch]) -> None:
        """Write one or more chunks under another name and rename, so that the file is whole or absent."""
        import pyarrow.parquet as pq

        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(f".{uuid4().hex}.draft")
        rest = iter(chunks)
        first = next(rest)
        try:
            # Beside zstd, dictionaries save no room and take a third of the time.
            with pq.ParquetWriter(
                draft, first.schema, compression="zstd", use_dictionary=False, write_page_checksum=True
            ) as writer:
                for chunk in chain([first], rest):
                    if chunk.num_rows:
                        writer.write(chunk, row_group_size=ROW_GROUP_ROWS)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)


def current(folder: Folder, name: str) -> list[Stored]:
    """The files of a published table, in their order; none if it was never made, or has been deleted."""
    rows = folder.db.execute("SELECT path FROM results WHERE name = ? AND current ORDER BY rowid", (name,))
    files = [Stored(folder.results / path) for (path,) in rows]
    return files if all(file.path.exists() for file in files) else []


def publish(folder: Folder, job: str, tables: Mapping[str, Sequence[Stored]], used: Iterable[Stored]) -> None:
    """Switch readers to these tables in one transaction, then remove what no run needs any more.

    They replace all that this job published before, and any other job's tables of the same names.
    """
    rows: list[tuple[str | None, str]] = [
        (name, file.key) for name, files in tables.items() for file in files
    ]
    rows += [(None, key) for key in {file.key for file in used} - {key for _, key in rows}]
    with transaction(folder.db) as db:
        db.execute("DELETE FROM results WHERE job = ? AND NOT current", (job,))
        db.execute("UPDATE results SET current = 0 WHERE job = ?", (job,))
        db.executemany("UPDATE results SET name = NULL WHERE name = ?", ((name,) for name in tables))
        db.executemany("INSERT INTO results VALUES (?, ?, ?, 1)", ((job, *row) for row in rows))
    _sweep(folder, steps={key.partition("/")[0] for _, key in rows})


def _sweep(folder: Folder, steps: Iterable[str]) -> None:
    """Only the steps of this job are swept: another job may have been killed, and will resume."""
    needed = {path.partition(".")[0] for (path,) in folder.db.execute("SELECT path FROM results")}
    for step in steps:
        for path in (folder.results / step).iterdir():
            if f"{step}/{path.name.partition('.')[0]}" not in needed or path.suffix == ".draft":
                with suppress(OSError):  # Windows refuses while a reader has it open.
                    path.unlink()
