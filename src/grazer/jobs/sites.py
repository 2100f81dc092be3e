"""Runs a table's work on each site's pages: as cached steps, or in memory for a preview."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import pyarrow as pa

from grazer.extract import from_examples, from_headers, interpreter
from grazer.extract.from_headers.portrait import Portrait
from grazer.extract.from_headers.rows import RowsOnSite, choose_rows
from grazer.extract.language import Extractor
from grazer.extract.learning import Gap, Model, extractors_in_gap, portray
from grazer.extract.records import PageRecord, read_records, records_on_pages
from grazer.fill.gaps import BySite
from grazer.fill.plan import MIN_CONFIDENCE
from grazer.jobs.pages import Shard
from grazer.jobs.stages import Job, Step
from grazer.records import Page
from grazer.store import column_files
from grazer.store.page_files import MARKUP, load_pages
from grazer.store.results import Stored
from grazer.store.seeds import table_rows
from grazer.store.site_files import by_site_in, by_site_table, names_in, records_in
from grazer.text.label_encoder import encoder_setup

_Order = TypeVar("_Order", Gap, Model)
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class StoredSites:
    job: Job
    shards: Sequence[Shard]
    table: str
    by_address: bool

    @property
    def names(self) -> list[str]:
        return [site for shard in self.shards for site in shard.sites]

    def rows(self, sites: Collection[str]) -> dict[str, RowsOnSite]:
        names = self.job.put("row_names", table_rows(self.job.folder, self.table).select(["name"]))
        shards = (each for each in self.shards if any(site in sites for site in each.sites))
        tasks = [(each.files, each.sites, names, self.by_address) for each in shards]
        return by_site_in(self.job.map(_ROWS, tasks), RowsOnSite)

    def portraits(self, models: Mapping[str, Model]) -> dict[str, dict[str, Portrait]]:
        return by_site_in(self.job.map(_PORTRAY, self._tasks(models)), dict[str, Portrait])

    def extractors(self, gaps: Mapping[str, Gap]) -> BySite:
        tasks = [(*each, encoder_setup()) for each in self._tasks(gaps)]
        return by_site_in(self.job.map(_MATCH, tasks), list[Extractor])

    def records(self, extractors: BySite) -> list[PageRecord]:
        return records_in(self.record_files(extractors))

    def record_files(self, extractors: BySite) -> list[Stored]:
        tasks = [(self.table, own, file) for files, own in self._tasks(extractors) for file in files]
        return self.job.map(_RUN, tasks)

    def _tasks(self, work: Mapping[str, _Result]) -> Iterator[tuple[Sequence[Stored], dict[str, _Result]]]:
        for shard in self.shards:
            if own := {site: work[site] for site in shard.sites if site in work}:
                yield shard.files, own


@dataclass(frozen=True, slots=True)
class SitesAtHand:
    pages: Mapping[str, Sequence[Page]]
    row_names: Sequence[str]
    by_address: bool

    @property
    def names(self) -> Collection[str]:
        return self.pages.keys()

    def rows(self, sites: Collection[str]) -> dict[str, RowsOnSite]:
        return {
            site: choose_rows(self.row_names, self.pages[site], by_address=self.by_address) for site in sites
        }

    def portraits(self, models: Mapping[str, Model]) -> dict[str, dict[str, Portrait]]:
        return _each(portray, models, self.pages)

    def extractors(self, gaps: Mapping[str, Gap]) -> BySite:
        return _each(extractors_in_gap, gaps, self.pages)

    def records(self, extractors: BySite) -> list[PageRecord]:
        return [
            record for site, own in extractors.items() for record in records_on_pages(own, self.pages[site])
        ]


def by_site(pages: Iterable[Page]) -> dict[str, list[Page]]:
    sites = defaultdict(list)
    for page in pages:
        sites[page.site].append(page)
    return sites


def _each(
    work: Callable[[_Order, Sequence[Page]], _Result],
    orders: Mapping[str, _Order],
    pages: Mapping[str, Sequence[Page]],
) -> dict[str, _Result]:
    return {
        site: work(order, [page for page in pages[site] if page.capture_id in order.pages])
        for site, order in orders.items()
    }


def _on_samples(
    work: Callable[[_Order, Sequence[Page]], object],
    files: Sequence[Stored],
    orders: Mapping[str, _Order],
    *_: object,
) -> pa.Table:
    """Further arguments only tell the results apart."""
    ids = {id for order in orders.values() for id in order.pages}
    return by_site_table(
        _each(work, orders, by_site(page for file in files for page in load_pages(file, MARKUP, ids)))
    )


def _rows(files: Sequence[Stored], sites: Sequence[str], names: Stored, by_address: bool) -> pa.Table:
    # A shard is one site in any number of files, or several sites in one file.
    texts = (page for file in files for page in load_pages(file, []))
    pages: Mapping[str, Iterable[Page]] = by_site(texts) if len(sites) > 1 else {sites[0]: texts}
    return by_site_table(
        {site: choose_rows(names_in(names), own, by_address=by_address) for site, own in pages.items()}
    )


def _run(
    table: str, extractors: Mapping[str, Sequence[Extractor]], file: Stored
) -> tuple[pa.Table, pa.Table]:
    pages = load_pages(file, MARKUP)
    records = [record for page in pages for record in read_records(extractors.get(page.site, ()), page)]
    return column_files.records_table(table, records), column_files.values_table(
        table, records, MIN_CONFIDENCE
    )


_VERSION = 1000 * from_examples.VERSION + from_headers.VERSION
_ROWS = Step("rows_on_sites", from_headers.VERSION, _rows, is_quick=True)
_PORTRAY = Step("portraits", _VERSION, partial(_on_samples, portray))
_MATCH = Step("matched_extractors", _VERSION, partial(_on_samples, extractors_in_gap))
_RUN = Step("column_records", interpreter.VERSION, _run, parts=("values",))
