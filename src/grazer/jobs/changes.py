"""`changes`: what the pages say now that they did not say in the run before."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path

from ahocorasick_rs import AhoCorasick
from msgspec.structs import replace

from grazer.errors import GrazerError, NotFoundError, UsageError
from grazer.fill.history.changes import Change, Edition, changes_between
from grazer.fill.history.wording import all_text
from grazer.jobs.pages import load_page
from grazer.records import Capture, Page
from grazer.store import editions
from grazer.store.captures import capture_by_id
from grazer.store.editions import StoredEdition
from grazer.store.folder import Folder, reading
from grazer.store.past import capture_id_at, capture_ids_at, pages_differ_since
from grazer.store.runs import timestamp
from grazer.store.tables import table_named


class Changes(list[Change]):
    """A list of changes."""

    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []
        """Sentences on what was compared, and on extractors that were learned again."""


def changes(path: Path, table: str | None = None, since: str | date | None = None) -> Changes:
    """The changes of one table, or of all. With `since`, against the last run before that time."""
    moment = None if since is None else _moment(since)
    found = Changes()
    with reading(path) as folder:
        for name in _names(folder, table):
            newest, *older = editions.editions_of(folder, name)
            if pages_differ_since(folder, newest.look):
                found.notes.append(
                    f"{name}: some pages are newer than its last run. Run `grazer {newest.job}`."
                )
            if not (before := _run_before(newest, older, moment)):
                found.notes.append(f"{name}: there is only one run so far, of {newest.made}.")
                continue
            between = [each for each in (*reversed(older), newest) if each.id > before.id]
            notes = (note for each in between for note in editions.circumstances_of(folder, each).notes)
            found.notes += (redesigns := list(dict.fromkeys(notes)))
            own = changes_between(name, _edition(folder, before), _edition(folder, newest, redesigns))
            found += own
            if not own:
                earlier = " --since DATE looks further back." if before != older[-1] else ""
                found.notes.append(f"{name}: nothing changed from {before.made} to {newest.made}.{earlier}")
    return found


def _names(folder: Folder, table: str | None) -> list[str]:
    names = editions.edition_names(folder)
    if not names:
        raise NotFoundError(
            f"{folder.path} has no run to compare.\nRun `grazer fill`, `extract` or `learn` first."
        )
    if table is None:
        return names
    with suppress(NotFoundError):
        table = table if table in names else table_named(folder, table)
    if table not in names:
        raise NotFoundError(f"No table called {table!r} has been read.\nThere are: {', '.join(names)}.")
    return [table]


def _run_before(
    newest: StoredEdition, older: Sequence[StoredEdition], moment: str | None
) -> StoredEdition | None:
    """The edition to compare the newest with. `learn` and then `fill` on the same pages are one run."""
    if moment:
        return next((each for each in older if each.made <= moment), older[-1] if older else None)
    return next((each for each in older if each.look < newest.look or each.job == newest.job), None)


def _moment(since: str | date) -> str:
    try:
        moment = datetime.fromisoformat(str(since))
    except ValueError:
        raise UsageError(f"{since!r} is not a date.\nWrite it as 2026-03-31 or 2026-03-31T12:00Z.") from None
    return timestamp(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _edition(folder: Folder, stored: StoredEdition, notes: Sequence[str] = ()) -> Edition:
    rows, circumstances = editions.rows_of(folder, stored), editions.circumstances_of(folder, stored)
    return Edition(
        stored.made, rows, replace(circumstances, notes=list(notes)), _PastArchive(folder, stored.look)
    )


_page_of = lru_cache(maxsize=256)(load_page)


class _PastArchive:
    def __init__(self, folder: Folder, run: int) -> None:
        self._folder, self._run = folder, run

    def capture(self, id: str) -> Capture:
        if not (capture := capture_by_id(self._folder, id)):
            raise GrazerError(f"The archive has lost the page {id}.\nRestore the folder from a copy.")
        return capture

    def page(self, id: str) -> Page:
        return _page_of(self.capture(id))

    def capture_at(self, url: str) -> Capture | None:
        return self.capture(found) if (found := capture_id_at(self._folder, url, self._run)) else None

    def pages_naming(self, site: str, names: Sequence[str]) -> Iterator[tuple[Page, Iterable[str]]]:
        search = AhoCorasick([name.lower() for name in names])
        for page in map(self.page, capture_ids_at(self._folder, site, self._run)):
            found = search.find_matches_as_indexes(all_text(page).lower(), overlapping=True)
            yield page, {names[at] for at, *_ in found}
