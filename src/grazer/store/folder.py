"""A knowledge base folder, opened for the length of one call."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from grazer.errors import BusyError, GrazerError, NotFoundError
from grazer.store.catalog import create_catalog, open_catalog


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    db: sqlite3.Connection
    """The catalog. SQL on it belongs in this room."""

    @property
    def results(self) -> Path:
        return self.path / "results"


def is_knowledge_base(path: Path) -> bool:
    return (path / "catalog.sqlite").is_file()


@contextmanager
def reading(path: Path) -> Iterator[Folder]:
    """Open an existing knowledge base, for queries and short writes. It never waits for a job."""
    if not is_knowledge_base(path):
        raise NotFoundError(
            f"{path} is not a knowledge base.\nCheck the path, or make one with `grazer add` or `crawl`."
        )
    with _explained(path), closing(_opened(path / "catalog.sqlite")) as db:
        yield Folder(path, db)


def _opened(catalog: Path) -> sqlite3.Connection:
    """SQLite keeps a log beside the catalog. Where none can be made, the catalog can still be read."""
    log = catalog.with_name(f"{catalog.name}-wal")
    try:
        return open_catalog(catalog, frozen=not os.access(catalog.parent, os.W_OK) and not log.exists())
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _NO_ROOM or (log.exists() and log.stat().st_size):
            raise
        return open_catalog(catalog, frozen=True)


@contextmanager
def writing(path: Path) -> Iterator[Folder]:
    """Open a knowledge base for a long job, creating it if it is absent. A second job is refused."""
    from filelock import FileLock, Timeout

    if path.exists() and not path.is_dir():
        raise GrazerError(
            f"{path} is a file.\nName the knowledge base's folder first, then what goes into it."
        )
    with _explained(path):
        (path / "archive").mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(path / "job.lock").acquire(blocking=False)
        except Timeout:
            raise BusyError(
                f"Another job is writing to {path}.\nWait for it or stop it; reading works meanwhile."
            ) from None
        with lock:
            if not is_knowledge_base(path):
                create_catalog(path / "catalog.sqlite")
            with closing(open_catalog(path / "catalog.sqlite")) as db:
                yield Folder(path, db)


_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_FULL = "The disk that holds {} is full. Nothing stored is lost.\nFree some space and run the command again."
_READ_ONLY = "{} cannot be written to.\nMend its permissions or free some space, or work on a copy."
_DAMAGED = (
    "The catalog of {} is damaged.\n"
    "Restore catalog.sqlite from a copy, or `grazer add` the archive folder to a new knowledge base."
)
_OS_FAULTS = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EFBIG: _FULL, errno.EROFS: _READ_ONLY}
_SQLITE_FAULTS = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "The disk that holds {} is full or failing.\nCheck it and run the command again.",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_BUSY: "Another program keeps the catalog of {} locked.\nClose it and try again.",
}


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn the faults of the disk into errors that say what to do."""
    try:
        yield
    except OSError as error:
        message = _OS_FAULTS.get(error.errno or 0)
        if isinstance(error, PermissionError) and str(error.filename).startswith(str(path)):
            message = _READ_ONLY
        if message is None:
            raise
        raise GrazerError(message.format(error.filename or path)) from error
    except sqlite3.DatabaseError as error:
        # The low byte of an extended result code is its primary code.
        message = _SQLITE_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if message is None:
            raise
        raise GrazerError(message.format(path)) from error
