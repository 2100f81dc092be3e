"""Learns each table's extractors on each site, and runs them over the pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from grazer.extract import from_examples
from grazer.extract.from_examples.additions import Additions, additions
from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.from_examples.sample import MAX_SEARCHED_SITES, choose_pages
from grazer.extract.language import Extractor
from grazer.extract.learning import extractors_for, pinned_for
from grazer.extract.notation import loads
from grazer.extract.records import PageRecord
from grazer.fill.gaps import close_gaps
from grazer.fill.lessons import lesson_of
from grazer.jobs.pages import Shard
from grazer.jobs.refit import refitted
from grazer.jobs.sites import SitesAtHand, StoredSites, by_site
from grazer.jobs.stages import Job, Step
from grazer.records import Page
from grazer.store import column_files
from grazer.store.fill_facts import typed_cells
from grazer.store.folder import Folder
from grazer.store.page_files import MARKUP, load_pages
from grazer.store.refits import REFITS
from grazer.store.results import Stored
from grazer.store.seeds import table_rows
from grazer.store.tables import pinned_texts, tables_to_read


@dataclass(frozen=True, slots=True)
class ColumnFiles:
    published: dict[str, list[Stored]]
    values: list[Stored]
    """Of `schemas.COLUMN_VALUES`."""


class _HeadStart:
    """The cells that a table has gained, and what the run before learned without them.

    The cache does not see it. It only spares learning again on sites where the new cells tell nothing.
    """

    key = ""

    def __init__(self, added: Additions | None = None, learned: Stored | None = None) -> None:
        self.added, self.learned = added, learned


def read_columns(job: Job, shards: Sequence[Shard]) -> ColumnFiles:
    published: dict[str, list[Stored]] = {
        name: [] for name in (column_files.LESSONS, column_files.EXTRACTORS, column_files.RECORDS, REFITS)
    }
    insists = sum(len(shard.sites) for shard in shards) <= MAX_SEARCHED_SITES
    earlier = column_files.stored_lessons(job.folder)
    for lesson, pinned in _lessons(job.folder):
        tasks = [(pinned, shard.files, insists) for shard in shards]
        starts = _head_starts(job.folder, earlier.get(lesson.table), lesson, tasks)
        learned = job.map(_LEARN, [(lesson, *task, start) for task, start in zip(tasks, starts, strict=True)])
        published[column_files.LESSONS].append(job.put("lessons", column_files.lesson_table(lesson)))
        learned, refits = refitted(job, [(lesson, pinned, shard) for shard in shards], learned)
        taught = {site: own for _, site, own in column_files.extractors_in(learned)}
        sites = StoredSites(job, shards, lesson.table, lesson.by_address)
        extractors = close_gaps(lesson, taught, sites)
        stored = job.put("table_extractors", column_files.extractors_table(lesson.table, extractors))
        published[column_files.EXTRACTORS].append(stored)
        published[column_files.RECORDS] += sites.record_files(extractors)
        published[REFITS] += refits
    return ColumnFiles(published, [file.part("values") for file in published[column_files.RECORDS]])


def pinned_extractors(folder: Folder, table: str) -> list[Extractor]:
    return loads(text) if (text := pinned_texts(folder).get(table)) else []


def read_in_memory(
    lesson: Lesson, pinned: Sequence[Extractor], pages: Iterable[Page]
) -> tuple[list[Extractor], list[PageRecord]]:
    """Learn a table's extractors on these pages and run them, storing nothing."""
    sites, taught = SitesAtHand(by_site(pages), lesson.names, lesson.by_address), {}
    for site, own in sites.pages.items():
        chosen = choose_pages(lesson, own, insists=True)
        sample = [page for page in own if page.capture_id in chosen]
        if found := extractors_for(lesson, pinned_for(pinned, [page.url for page in own]), sample):
            taught[site] = found
    extractors = close_gaps(lesson, taught, sites)
    return [each for own in extractors.values() for each in own], sites.records(extractors)


def _lessons(folder: Folder) -> Iterator[tuple[Lesson, list[Extractor]]]:
    typed = typed_cells(folder)
    for table in tables_to_read(folder):
        lesson = lesson_of(
            table.name, table.key, table.columns, table_rows(folder, table.name), typed[table.name]
        )
        pinned = pinned_extractors(folder, table.name)
        if lesson.columns:
            yield lesson, pinned


def _head_starts(
    folder: Folder, earlier: Lesson | None, lesson: Lesson, tasks: Iterable[Sequence[object]]
) -> Iterator[_HeadStart]:
    added = additions(earlier, lesson) if earlier else None
    for task in tasks:
        learned = added and _LEARN.file(folder, (earlier, *task, _HeadStart()))
        yield _HeadStart(added, learned) if learned and learned.is_whole() else _HeadStart()


def _learn(
    lesson: Lesson, pinned: Sequence[Extractor], files: Sequence[Stored], insists: bool, start: _HeadStart
) -> pa.Table:
    urls: dict[str, list[str]] = defaultdict(list)
    for file in files:
        for row in file.read(["site", "url"]).to_pylist():
            urls[row["site"]].append(row["url"])
    found: dict[str, list[Extractor]] = {}
    if start.added and start.learned:
        known = {site: own for _, site, own in column_files.extractors_in([start.learned])}
        homes = _samples(files, len(urls), start.added.choose_pages)
        found = {
            site: known.get(site, [])
            for site in urls
            if not start.added.are_news(known.get(site, []), homes[site])
        }
    if len(found) < len(urls):
        samples = _samples(files, len(urls), partial(choose_pages, lesson, insists=insists))
        for site in urls.keys() - found.keys():
            found[site] = extractors_for(lesson, pinned_for(pinned, urls[site]), samples[site])
    return column_files.extractors_table(lesson.table, {site: found[site] for site in urls})


def _samples(
    files: Sequence[Stored], sites: int, choose: Callable[[Iterable[Page]], set[str]]
) -> dict[str, list[Page]]:
    """By site, the pages that are chosen by their text, with their markup."""
    # A shard is one site in any number of files, or several sites in one file.
    texts = (page for file in files for page in load_pages(file, ["scripts"]))
    chosen = {id for own in (by_site(texts).values() if sites > 1 else [texts]) for id in choose(own)}
    return by_site(page for file in files if chosen for page in load_pages(file, MARKUP, chosen))


_LEARN = Step("extractors", from_examples.VERSION, _learn)
