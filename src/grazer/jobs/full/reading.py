"""From stored pages to records and their values, without the seeds."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import groupby

import pyarrow as pa
from msgspec import msgpack

from grazer.extract.from_templates.names import anchors_of
from grazer.extract.from_templates.reader import SiteReader
from grazer.extract.from_templates.records import Record
from grazer.extract.from_templates.site import SAMPLE_PAGES, Template, learn_site, sample_of
from grazer.jobs.pages import Shard
from grazer.jobs.stages import Job, Step
from grazer.link.profiles import ANCHOR_TEXTS, RECORDS, VALUES, pack_fields
from grazer.records import Page
from grazer.schemas import table_of
from grazer.store.page_files import load_pages
from grazer.store.results import Stored
from grazer.text.digests import digest

# Raise this with any change to extract/from_templates or extract/pairs.
VERSION = 18

STRUCTURE = ("blocks", "nodes", "data")


def read_records(job: Job, shards: Sequence[Shard]) -> list[Stored]:
    """For each file of pages its VALUES, with its RECORDS and ANCHOR_TEXTS as parts."""
    large = [shard for shard in shards if len(shard.files) > 1]
    learned = job.map(_LEARN, [(shard.files,) for shard in large])
    # Stored by content, so that a site's old pages are read again only if new ones changed its templates.
    templates = {shard.sites: job.put("templates", f.read()) for shard, f in zip(large, learned, strict=True)}
    return job.map(_READ, [(file, templates.get(shard.sites)) for shard in shards for file in shard.files])


def _learn(files: Sequence[Stored]) -> pa.Table:
    urls = ((row, file) for file in files for row in file.read(["url", "capture_id"]).to_pylist())
    first = heapq.nsmallest(SAMPLE_PAGES, urls, key=lambda pair: digest(pair[0]["url"]))
    ids, holders = {row["capture_id"] for row, _ in first}, dict.fromkeys(file for _, file in first)
    ids = {page.capture_id for page in sample_of(p for file in holders for p in load_pages(file, (), ids))}
    sample = sample_of(page for file in holders for page in load_pages(file, STRUCTURE, ids))
    return pa.table({"templates": [msgpack.encode(learn_site(sample), order="deterministic")]})


def _read(file: Stored, templates: Stored | None) -> tuple[pa.Table, pa.Table, pa.Table]:
    """A file without `templates` holds its sites whole, and they are learned on the spot."""
    tables, nameless = _Tables(), set()
    for site, group in groupby(load_pages(file, STRUCTURE), lambda page: page.site):
        pages: Iterable[Page] = group
        if templates is None:
            pages = list(pages)
            reader = SiteReader(learn_site(sample_of(pages)))
        else:
            reader = SiteReader(msgpack.decode(templates.read()[0][0].as_py(), type=list[Template]))
        if reader.needs_anchors:
            nameless.add(site)
        for page in pages:
            for record in reader.read(page):
                tables.add(page, record)
    linking = (page for page in load_pages(file, ("links",)) if page.site in nameless) if nameless else ()
    anchors = sorted({anchor for page in linking for anchor in anchors_of(page)})
    return table_of(tables.values, VALUES), table_of(tables.records, RECORDS), table_of(anchors, ANCHOR_TEXTS)


class _Tables:
    def __init__(self) -> None:
        self.records: list[tuple[object, ...]] = []
        self.values: list[tuple[object, ...]] = []

    def add(self, page: Page, record: Record) -> None:
        number, text = len(self.records), page.text
        source = (page.capture_id, page.url, page.site, page.fetched, page.problem)
        names = list(record.names.items())
        self.records.append((*source, record.template, record.form, names, pack_fields(text, record)))
        self.values += [
            (number, v.field, v.label, v.doubt, v.kind, text[v.start : v.end], v.start, v.end)
            for v in record.values
        ]


_LEARN = Step("sampled", VERSION, _learn)
_READ = Step("records", VERSION, _read, parts=("records", "anchors"))
