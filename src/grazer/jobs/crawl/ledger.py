"""What a crawl has done since its last commit, and the commit that makes all of it last, or none."""

import time
from collections import Counter

from grazer.crawl.hosts import Host
from grazer.records import Response
from grazer.store import crawls, visits
from grazer.store.archive import Archive
from grazer.store.crawls import Spent
from grazer.store.folder import Folder
from grazer.store.frontier import Frontier, State
from grazer.store.runs import Run
from grazer.store.visits import Visit

# A kill costs at most this much fetching. Each commit waits for the disk once.
COMMIT_SECONDS = 0.2
COMMIT_BYTES = 16 * 2**20


class Ledger:
    def __init__(self, folder: Folder, run: Run, spent: Spent) -> None:
        self.spent = spent
        self.skipped = Counter[str]()
        self.relevance: float | None = None
        """Of the last twenty documents or so."""
        self._folder = folder
        self._run = run
        self._archive = Archive(folder, run)
        self._committed = time.monotonic()
        self._bytes_used = crawls.bytes_used(folder)
        self._bytes = 0
        self._visits: dict[str, Visit] = {}
        self._states: list[tuple[State, str]] = []
        self._skips: list[tuple[str, str, str]] = []
        self._hosts: set[Host] = set()

    @property
    def seconds(self) -> float:
        return self.spent.seconds + time.monotonic() - self._committed

    @property
    def megabytes(self) -> float:
        """What this crawl has added to the folder, with what is not yet committed at its unpacked size."""
        return (self._bytes_used + self._bytes - self.spent.bytes_before) / 2**20

    def original_of(self, fingerprint: str) -> str | None:
        """The URL of a stored document with this fingerprint."""
        pending = self._visits.get(fingerprint)
        return pending.url if pending else visits.url_with_fingerprint(self._folder, fingerprint)

    def store(self, response: Response, visit: Visit, host: Host) -> None:
        self._archive.append(response)
        self._bytes += len(response.body)
        self._visits[visit.fingerprint] = visit
        self.spent.stored += 1
        host.stored += 1
        self.note(host)
        if visit.relevance is not None:
            before = visit.relevance if self.relevance is None else self.relevance
            self.relevance = before + (visit.relevance - before) / 20

    def settle(self, url: str, state: State = State.DONE) -> None:
        self._states.append((state, url))

    def skip(self, url: str, reason: str, detail: str = "") -> None:
        self._skips.append(
            (url.encode("utf-8", "replace").decode(), reason, detail.encode("utf-8", "replace").decode())
        )
        self.skipped[reason] += 1

    def note(self, host: Host) -> None:
        self._hosts.add(host)

    def is_due(self) -> bool:
        return time.monotonic() - self._committed >= COMMIT_SECONDS or self._bytes >= COMMIT_BYTES

    def commit(self, *, running: bool = True) -> None:
        self.spent.seconds, self._committed = self.seconds, time.monotonic()
        with self._archive.commit() as db:
            Frontier(db).settle(self._states)
            visits.save_visits(db, self._visits.values())
            self._run.skip(self._skips)
            crawls.forget_skips(db, (visit.url for visit in self._visits.values()))
            crawls.save_hosts(db, self._hosts)
            crawls.save_crawl(db, self.spent, running=running)
        self._bytes_used, self._bytes = crawls.bytes_used(self._folder), 0
        for pending in (self._visits, self._states, self._skips, self._hosts):
            pending.clear()
