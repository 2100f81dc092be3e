"""The log of runs: each job's options and duration, and what it skipped."""

import json
import time
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from grazer.store.folder import Folder


def timestamp(seconds: float | None = None) -> str:
    """A moment in the form that WARC uses; by default, now."""
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


class Run:
    """One row of the log, written when the run starts."""

    def __init__(self, folder: Folder, job: str, options: Mapping[str, object]) -> None:
        self._db = folder.db
        self._began = time.monotonic()
        (self.id,) = self._db.execute(
            "INSERT INTO runs (job, options, started) VALUES (?, ?, ?) RETURNING id",
            (job, json.dumps(options, default=str), timestamp()),
        ).fetchall()[0]

    def tick(self, *, finished: bool = False) -> None:
        self._db.execute(
            "UPDATE runs SET seconds = ?, finished = ? WHERE id = ?",
            (time.monotonic() - self._began, finished, self.id),
        )

    def skip(self, skipped: Iterable[tuple[str, str, str]]) -> None:
        """Record (url, reason, detail) for each document that was offered and not stored."""
        self._db.executemany(
            "INSERT OR REPLACE INTO skips VALUES (?, ?, ?, ?)", ((*s, self.id) for s in skipped)
        )


def last_options(folder: Folder, job: str) -> Mapping[str, object] | None:
    """The options of the job's last finished run."""
    row = folder.db.execute(
        "SELECT options FROM runs WHERE job = ? AND finished ORDER BY id DESC LIMIT 1", (job,)
    ).fetchone()
    return dict(json.loads(row[0])) if row else None


def seconds_by_job(folder: Folder) -> dict[str, float]:
    return dict(folder.db.execute("SELECT job, sum(seconds) FROM runs GROUP BY job ORDER BY min(id)"))


def skips_by_reason(folder: Folder) -> dict[str, int]:
    return dict(folder.db.execute("SELECT reason, count(*) FROM skips GROUP BY reason ORDER BY 2 DESC, 1"))


def skips_of(folder: Folder, url: str) -> list[tuple[str, str]]:
    """The (reason, detail) of each time that this URL was not stored."""
    return folder.db.execute("SELECT reason, detail FROM skips WHERE url = ?", (url,)).fetchall()


def skipped_for(folder: Folder, reason: str, limit: int) -> list[tuple[str, str]]:
    """The (url, detail) of the first documents that were not stored for this reason."""
    rows = folder.db.execute(
        "SELECT url, detail FROM skips WHERE reason = ? ORDER BY url LIMIT ?", (reason, limit)
    )
    return rows.fetchall()
