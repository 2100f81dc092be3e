"""The frontier: every URL that a crawl has met, queued by host and priority.

Queueing a URL early does no harm, so only `settle` must share a transaction with the archive.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Kind(IntEnum):
    LINK = 0
    LISTED = 1
    """A page that a sitemap or the user names."""
    SITEMAP = 2


class State(IntEnum):
    QUEUED = 0
    TAKEN = 1
    LATER = 2
    """Given up for this crawl, and queued again by the next."""
    DONE = 3


class Lead(NamedTuple):
    """A URL in the frontier."""

    url: str
    host: str
    kind: int
    hops: int
    priority: float
    discount: float = 1.0
    redirects: int = 0
    tries: int = 0


_FIELDS = ", ".join(Lead._fields)
_INSERT = f"INSERT INTO frontier ({_FIELDS}) VALUES ({', '.join('?' * len(Lead._fields))})"
_HEAD = "FROM frontier WHERE host = ? AND state = 0 ORDER BY priority * discount DESC, id LIMIT 1"


class Frontier:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, leads: Iterable[Lead]) -> None:
        """Queue new URLs. One that is still waiting keeps the better of what is known about it."""
        self._db.executemany(
            f"""{_INSERT} ON CONFLICT (url) DO UPDATE
            SET priority = max(priority, excluded.priority), hops = min(hops, excluded.hops),
                kind = max(kind, excluded.kind)
            WHERE state = 0 AND (excluded.priority > priority OR excluded.hops < hops OR excluded.kind > kind)
            """,
            leads,
        )

    def take(self, host: str) -> Lead | None:
        rows = self._db.execute(
            f"UPDATE frontier SET state = 1 WHERE id = (SELECT id {_HEAD}) RETURNING {_FIELDS}", (host,)
        ).fetchall()
        return Lead(*rows[0]) if rows else None

    def best(self, host: str) -> float | None:
        """The worth of the lead that `take` would give."""
        row = self._db.execute(f"SELECT priority * discount {_HEAD}", (host,)).fetchone()
        return float(row[0]) if row else None

    def best_by_host(self) -> list[tuple[str, float]]:
        return self._db.execute(
            "SELECT host, max(priority * discount) FROM frontier WHERE state = 0 GROUP BY host"
        ).fetchall()

    def put_back(self, lead: Lead) -> None:
        self._db.execute(
            "UPDATE frontier SET state = 0, discount = ?, tries = ? WHERE url = ?",
            (lead.discount, lead.tries, lead.url),
        )

    def revise(self, priorities: Iterable[tuple[float, str]]) -> None:
        """What has priority 1, as start URLs do, keeps it."""
        self._db.executemany(
            "UPDATE frontier SET priority = ? WHERE url = ? AND state = 0 AND priority < 1", priorities
        )

    def settle(self, states: Iterable[tuple[State, str]]) -> None:
        self._db.executemany("UPDATE frontier SET state = ? WHERE url = ?", states)

    def requeue(self, state: State) -> None:
        """Queue again what a kill left taken, or what an earlier crawl left for later."""
        self._db.execute(
            "UPDATE frontier SET state = 0, tries = 0 WHERE state IN (1, 2) AND state = ?", (state,)
        )

    def requeue_for_refresh(self) -> None:
        """Put every sitemap and every page of the archive at the front, and what failed where it was."""
        self._db.execute("UPDATE frontier SET state = 0, tries = 0 WHERE state = 3")
        self._db.execute(
            """UPDATE frontier SET priority = 1, discount = 1
            WHERE kind = 2 OR url IN (SELECT url FROM captures)"""
        )

    def queued_by_host(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT host, count(*) FROM frontier WHERE state = 0 GROUP BY host"))

    def is_new(self) -> bool:
        """Whether no URL was ever queued."""
        return self._db.execute("SELECT 1 FROM frontier").fetchone() is None

    def waiting(self, urls: Mapping[str, T]) -> dict[str, T]:
        """Those that are queued, or that gave a document."""
        sql = """SELECT 1 FROM frontier WHERE url = ?1
            AND (state = 0 OR EXISTS (SELECT 1 FROM captures WHERE url = ?1))"""
        return {url: value for url, value in urls.items() if self._db.execute(sql, (url,)).fetchone()}

    def leaders(self, count: int) -> list[str]:
        """About this many of the best pages, shared out among the best hosts. Start URLs keep their place."""
        hosts = sorted(self.best_by_host(), key=lambda row: -row[1])[: count // 10]
        sql = """SELECT url, kind != 2 AND priority < 1 FROM frontier WHERE host = ? AND state = 0
            ORDER BY priority * discount DESC, id LIMIT ?"""
        rows = (row for host, _ in hosts for row in self._db.execute(sql, (host, count // len(hosts))))
        return [url for url, is_ranked in rows if is_ranked]
