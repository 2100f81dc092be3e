"""`extract`: a site's records as a table, with no example given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Unpack

from grazer.crawl.errand.wanted import Wanted
from grazer.crawl.secrets import without_secrets
from grazer.errors import NotFoundError, UsageError
from grazer.extract.coverage import remarks_on
from grazer.extract.from_templates.columns import FoundField
from grazer.extract.from_templates.kinds import RecordKind, find_kinds, worth_a_look
from grazer.extract.from_templates.rows import SourcedCell, merged, records_on
from grazer.extract.language import Extractor
from grazer.extract.notation import dumps
from grazer.extract.records import PageRecord
from grazer.jobs.crawl import Crawled, Supervision
from grazer.jobs.crawl.errand import fetch_for
from grazer.jobs.documents import map_batches
from grazer.jobs.editions import note_extracted
from grazer.jobs.pages import load_page
from grazer.options import CrawlOptions, StrPath
from grazer.records import Capture, Page
from grazer.store.captures import captures_by_site
from grazer.store.folder import reading
from grazer.store.outputs import check_outputs
from grazer.store.visits import errand_pages
from grazer.tables.creating import check_new_table, write_new_table
from grazer.text.sites import site_of
from grazer.values.copies import address_key


@dataclass(frozen=True, slots=True)
class Extracted:
    """One kind of record of one site."""

    site: str
    section: str
    """The addresses of the lists that were read. Empty if the whole site was."""
    kind: int
    """Its place among `kinds`, counted from 1."""
    columns: Sequence[FoundField]
    """The name, then the most useful first."""
    cells: Sequence[Mapping[str, SourcedCell]]
    """A row for each record, with the page and the place there of each value."""
    extractors: Sequence[Extractor]
    rules: str
    """The extractors as text, with how many pages each field filled."""
    kinds: Sequence[RecordKind]
    """All that the site has, the main one first."""
    sites: Sequence[str]
    """All that the knowledge base has, the largest first."""
    out: Path | None = None
    sources: Path | None = None
    crawled: Crawled | None = None

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> list[dict[str, str]]:
        """The cells' texts, as a data frame takes them. A missing value is empty."""
        return [{name: row[name].text if name in row else "" for name in self.header} for row in self.cells]


def extract(
    path: Path,
    urls: Sequence[str] = (),
    out: StrPath | None = None,
    *,
    site: str | None = None,
    kind: int = 1,
    **options: Unpack[CrawlOptions],
) -> Extracted:
    """Fetch from the URLs if there are any, read the table, and write it to `out` if that is given."""
    target = Path(out) if out else None
    if target:
        check_outputs(path, target, check_new_table(target))
    crawled = fetch_site(path, urls, **options) if urls or options.get("url_file") else None
    table = site_table(path, urls, site=site, kind=kind, crawled=crawled)
    note_extracted(path, table)
    if not target:
        return table
    sources = (
        (number, row[table.header[0]].text, name, cell.url, cell.start, cell.end)
        for number, row in enumerate(table.cells, 2)
        for name, cell in row.items()
    )
    rows = [list(row.values()) for row in table.rows]
    return replace(table, out=target, sources=write_new_table(target, table.header, rows, sources))


def fetch_site(
    path: Path,
    urls: Sequence[str],
    *,
    supervision: Supervision | None = None,
    **options: Unpack[CrawlOptions],
) -> Crawled:
    """Fetch the list at these addresses with its further pages and its records, or ask what has changed."""
    return fetch_for(path, _section(urls), Wanted(new_rows=True), urls, supervision=supervision, **options)


def site_table(
    path: Path,
    urls: Sequence[str] = (),
    *,
    site: str | None = None,
    kind: int = 1,
    crawled: Crawled | None = None,
) -> Extracted:
    """From the pages that are stored now. It takes no lock and writes nothing, so a crawl may be running.

    With `urls`, from those that `fetch_site` found there. `site` is a site's name or any address on it.
    Without either, the site with the most pages is read.
    """
    with reading(path) as folder:
        stored: defaultdict[str, list[Capture]] = defaultdict(list)
        section = _section(urls)
        for capture, _, is_latest in captures_by_site(folder):
            if is_latest:
                stored[capture.site].append(capture)
        sites = sorted(stored, key=lambda each: -len(stored[each]))
        name = _chosen_site(sites, site or next(iter(urls), None), crawled)
        listed = {url for url in errand_pages(folder, section) if section and site_of(url) == name}
        own = [capture for capture in stored[name] if capture.url in listed or not listed]
        shown = worth_a_look(capture.url for capture in own)
        kinds = find_kinds([load_page(capture) for capture in own if capture.url in shown])
        chosen = _chosen_kind(kinds, kind, name)
        ids = {capture.id for capture in own}
        records = list(chain.from_iterable(map_batches(folder, partial(_records, chosen, name, listed), ids)))
    cells = merged(records)
    columns = [field for field in chosen.fields if any(field.name in row for row in cells)]
    if not columns:
        raise _no_records(name)
    remarks = [
        remarks_on(extractor, [record for record in records if record.extractor == number])
        for number, extractor in enumerate(chosen.extractors)
    ]
    rules = dumps(chosen.extractors, remarks)
    return Extracted(
        name, section, kind, columns, cells, chosen.extractors, rules, kinds, sites, crawled=crawled
    )


def _section(urls: Iterable[str]) -> str:
    """A name for the part of a site that starts at these addresses. Empty for a home page."""
    keys = sorted({address_key(without_secrets(url)) for url in urls})
    return " ".join(keys) if all("/" in key for key in keys) else ""


def _records(kind: RecordKind, site: str, listed: Set[str], pages: Iterable[Page]) -> list[PageRecord]:
    own = (page for page in pages if page.site == site and (page.url in listed or not listed))
    return [record for page in own for record in records_on(page, kind)]


def _chosen_site(sites: Sequence[str], wanted: str | None, crawled: Crawled | None) -> str:
    name = (
        wanted
        if wanted in sites or not wanted
        else site_of(wanted if "://" in wanted else f"http://{wanted}")
    )
    if name is None and sites:
        return sites[0]
    if name is not None and name in sites:
        return name
    if crawled:
        reasons = "; ".join(f"{reason} ({count:,})" for reason, count in crawled.skipped.items())
        advice = " ".join(crawled.advice.values()) or "Check the address, and see `grazer status`."
        raise NotFoundError(
            f"No page of {name or 'the site'} could be stored: {reasons or crawled.stopped}.\n{advice}"
        )
    if sites:
        raise NotFoundError(
            f"There is no page of {name}.\nChoose from {', '.join(sites[:10])}, or give a URL."
        )
    raise NotFoundError("There are no pages yet.\nGive a URL to fetch, or bring some in with `grazer add`.")


def _chosen_kind(kinds: Sequence[RecordKind], number: int, site: str) -> RecordKind:
    if not kinds:
        raise _no_records(site)
    if not 1 <= number <= len(kinds):
        raise UsageError(f"{site} has no kind {number}.\nGive --kind a number from 1 to {len(kinds)}.")
    return kinds[number - 1]


def _no_records(site: str) -> NotFoundError:
    return NotFoundError(
        f"No records were found on {site}: it has no list, no table, and no two pages of one template.\n"
        "Fetch more of its pages, or write three rows yourself and run `grazer fill`."
    )
