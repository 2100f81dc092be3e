"""The first stage of every job that reads documents: from the archive to stored pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pyarrow as pa

from grazer.errors import GrazerError, NotFoundError, UnreadableError
from grazer.jobs.stages import Job, Step
from grazer.pages import reading
from grazer.records import Capture, Page
from grazer.store.batches import BATCH_PAGES, PLANNED_SHARDS, Batch, plan_batches
from grazer.store.folder import Folder
from grazer.store.page_files import MARKUP, load_pages, pages_table
from grazer.store.results import Stored
from grazer.store.warc import read_response

# Previews follow each other quickly, and read the same pages.
REMEMBERED_BATCHES = 4


@dataclass(frozen=True, slots=True)
class Shard:
    """All pages of some sites: one site in any number of files, or several small ones in one file."""

    sites: tuple[str, ...]
    files: tuple[Stored, ...]
    pages: int


def parse_pages(job: Job) -> list[Shard]:
    """Parse the latest capture of every URL. New pages change only the last file of their site."""
    shards: list[Shard] = []
    planned = plan_batches(job.folder)
    while plan := list(islice(planned, PLANNED_SHARDS)):
        files = iter(job.map(_PARSE, ((batch,) for batches in plan for batch in batches)))
        shards += [
            Shard(tuple(each[0].sites), tuple(islice(files, len(each))), sum(batch.pages for batch in each))
            for each in plan
        ]
    if not shards:
        raise NotFoundError(
            f"{job.folder.path} holds no pages yet.\nBring some in with `grazer add` or `grazer crawl`."
        )
    return shards


def page_files(shards: Iterable[Shard]) -> list[Stored]:
    return [file for shard in shards for file in shard.files]


def parsed_file(folder: Folder, batch: Batch) -> Stored | None:
    """The batch's pages, if some job has parsed them."""
    file = _PARSE.file(folder, (batch,))
    return file if file.is_whole() else None


def pages_at_hand(folder: Folder) -> Iterator[Page]:
    """Every page, without a job: from its stored file if it has been parsed, and else from the archive."""
    for batch in (batch for batches in plan_batches(folder) for batch in batches):
        file = parsed_file(folder, batch)
        yield from _stored_pages(file.path) if file else map(_remembered_page, batch.captures)


@lru_cache(maxsize=REMEMBERED_BATCHES)
def _stored_pages(path: Path) -> list[Page]:
    return list(load_pages(Stored(path), MARKUP))


@lru_cache(maxsize=REMEMBERED_BATCHES * BATCH_PAGES)
def _remembered_page(capture: Capture) -> Page:
    return load_page(capture)


def load_page(capture: Capture) -> Page:
    """One page, straight from the archive."""
    try:
        response = read_response(capture)
        if reading.capture_id(response) != capture.id:
            raise UnreadableError("damaged archive record", f"{capture.file} at {capture.offset}")
    except UnreadableError as error:
        return Page(capture.id, capture.url, capture.site, capture.fetched, "text", problem=str(error))
    except FileNotFoundError:
        raise GrazerError(
            f"The archive file {capture.file} is missing.\nPut it back, or mount it at that path."
        ) from None
    return reading.read_page(response)


def _parse(batch: Batch) -> pa.Table:
    return pages_table(map(load_page, batch.captures))


_PARSE = Step("pages", reading.VERSION, _parse)
