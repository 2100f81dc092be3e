"""Checks the extractors of sites that have changed against what the run before read, and mends them."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import pyarrow as pa
from msgspec.structs import replace

from grazer.extract import from_examples
from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.from_examples.sample import choose_pages
from grazer.extract.language import Extractor
from grazer.extract.learning import pinned_for
from grazer.extract.notation import dumps
from grazer.fill.history.memory import SiteMemory, pages_of, with_known
from grazer.fill.history.refitting import refit
from grazer.fill.history.trial import Trial
from grazer.jobs.pages import Shard, load_page
from grazer.jobs.stages import Job, Step
from grazer.records import Capture, Page
from grazer.store import column_files
from grazer.store.captures import capture_by_id
from grazer.store.editions import last_circumstances
from grazer.store.folder import Folder
from grazer.store.page_files import MARKUP, load_pages
from grazer.store.past import revised_sites
from grazer.store.refits import RefitReport, refits_in, refits_table, stored_refits
from grazer.store.results import Stored

log = logging.getLogger(__name__)


def refitted(
    job: Job, taught: Sequence[tuple[Lesson, Sequence[Extractor], Shard]], learned: Sequence[Stored]
) -> tuple[list[Stored], list[Stored]]:
    """The files of the extractors to use in place of those `learned`, and the files of the reports.

    `taught` has the lesson, the pinned extractors and the shard that each of `learned` was made from.
    """
    revised = revised_sites(job.folder)
    memory_of = cache(lambda table: last_circumstances(job.folder, table).memory if revised else {})
    tasks = {}
    for at, (lesson, pinned, shard) in enumerate(taught):
        memory = {
            site: each for site, each in memory_of(lesson.table).items() if site in revised & {*shard.sites}
        }
        if memory:
            ids = {thing.capture_id for each in memory.values() for thing in each.known}
            captures = {id: capture_by_id(job.folder, id) for id in ids}
            tasks[at] = (lesson, pinned, shard.files, learned[at], memory, captures)
    mended = dict(zip(tasks, job.map(_REFIT, tasks.values()), strict=True))
    reports = [file.part("reports") for file in mended.values()]
    for report in refits_in(reports):
        for sentence in sentences_on(report):
            log.warning("%s", sentence)
    return [mended.get(at, file) for at, file in enumerate(learned)], reports


def in_force(folder: Folder, table: str, pinned: Sequence[Extractor]) -> list[Extractor]:
    """The pinned extractors, less those that the last run set aside because they no longer fit."""
    set_aside = {text for report in stored_refits(folder, table) for text in report.set_aside}
    return [each for each in pinned if dumps([each]) not in set_aside]


def sentences_on(report: RefitReport) -> Iterator[str]:
    start = f"{report.site} was redesigned: the extractor of {report.table} stopped fitting for"
    if report.relearned:
        yield f"{start} {', '.join(report.relearned)}, and was learned again from the known values."
    if report.lost:
        yield (
            f"{start} {', '.join(report.lost)}, and the known values do not show where it is now. "
            "Give three rows as the site has them now."
        )
    if report.set_aside:
        yield (
            f"The pinned extractor of {report.table} no longer fits {report.site}, and is set aside. "
            "`grazer extractors` shows what is used; load that, or --unpin."
        )


def _refit(
    lesson: Lesson,
    pinned: Sequence[Extractor],
    files: Sequence[Stored],
    learned: Stored,
    memories: Mapping[str, SiteMemory],
    captures: Mapping[str, Capture],
) -> tuple[pa.Table, pa.Table]:
    by_site = {site: own for _, site, own in column_files.extractors_in([learned])}
    old_page = cache(lambda id: load_page(captures[id]))
    reports = []
    for site, memory in memories.items():
        chosen = choose_pages(with_known(lesson, memory), _texts(files, site), insists=True)
        old_urls = {captures[each.capture_id].url for each in memory.known}
        chosen |= pages_of(memory.known, old_urls, _texts(files, site))
        sample = [page for file in files for page in load_pages(file, MARKUP, chosen)]
        urls = [*(page.url for page in sample), *old_urls]
        own = _pinned_on(site, urls, pinned)
        trial = Trial(replace(memory, pinned=_pinned_on(site, urls, memory.pinned)), sample, old_page)
        done = refit(lesson, own, by_site.get(site, []), trial)
        by_site[site] = done.extractors
        set_aside = [dumps([each]) for each in own if each not in done.extractors]
        reports.append(RefitReport(lesson.table, site, done.relearned, done.lost, set_aside))
    return column_files.extractors_table(lesson.table, by_site), refits_table(reports)


def _texts(files: Sequence[Stored], site: str) -> Iterator[Page]:
    return (page for file in files for page in load_pages(file, ["scripts"]) if page.site == site)


def _pinned_on(site: str, urls: Sequence[str], pinned: Sequence[Extractor]) -> list[Extractor]:
    """Also those for addresses that the site no longer has."""
    return [each for each in pinned if site in each.pages or pinned_for([each], urls)]


_REFIT = Step("refitted", from_examples.VERSION, _refit, parts=("reports",))
