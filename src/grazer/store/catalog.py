"""The catalog: an SQLite file with all that cannot be recomputed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from grazer.errors import GrazerError

FORMAT_VERSION = 1

# Writers hold the file for a moment only, so a longer wait means that something is stuck.
LOCK_WAIT_SECONDS = 30


def create_catalog(path: Path) -> None:
    """Make the catalog under another name first, so that a kill leaves a whole one or none."""
    scripts = sorted((files("grazer.store") / "schema").iterdir(), key=lambda script: script.name)
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as db:
        tables = "\n".join(script.read_text("utf-8") for script in scripts)
        db.executescript(f"BEGIN; {tables} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
        db.execute("PRAGMA journal_mode = WAL")
    draft.replace(path)


def open_catalog(path: Path, *, frozen: bool = False) -> sqlite3.Connection:
    """A connection in autocommit mode. `frozen` reads a folder in which no lock file can be made."""
    uri = f"{path.as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
    db = sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version != FORMAT_VERSION:
        db.close()
        raise GrazerError(
            f"{path.parent} has format {version}, and this grazer reads format {FORMAT_VERSION}.\n"
            + (
                "Upgrade grazer to open it."
                if version > FORMAT_VERSION
                else "Restore the catalog from a copy."
            )
        )
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """All of the block's writes, or none. Inside another transaction it becomes part of that one."""
    if db.in_transaction:
        yield db
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield db
