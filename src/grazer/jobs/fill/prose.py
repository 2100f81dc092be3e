"""Parses the prose for `fill`, where markup leaves gaps that it may close."""

import logging
from collections.abc import Container, Iterator, Sequence

from grazer.fill.prose import SAMPLE_FILES, column_in_prose
from grazer.jobs.seeds import GivenTable
from grazer.jobs.stages import Job
from grazer.pages.main_text import paragraphs
from grazer.store.column_files import names_read
from grazer.store.page_files import load_pages
from grazer.store.results import Stored, current

log = logging.getLogger(__name__)


def relate_if_needed(
    given: GivenTable,
    name: str,
    settled: Container[str],
    job: Job,
    pages: Sequence[Stored],
    values: Sequence[Stored],
) -> None:
    """Run `relate` within the job, unless that has been done or the `values` of the extractors suffice."""
    if current(job.folder, "parses"):
        return
    read = names_read(values, name)
    header = column_in_prose(given.table, given.layout, settled, read, lambda: _paragraphs(pages))
    if header is None:
        return
    from grazer.jobs.relate import relate_within
    from grazer.relations.models import ModelError

    log.info('The pages give "%s" in their prose more than in their markup, so that is parsed too.', header)
    try:
        relate_within(job)
    except ModelError as error:
        log.warning("The table is filled from markup alone. %s", error)


def _paragraphs(files: Sequence[Stored]) -> Iterator[str]:
    for file in files[:: max(1, len(files) // SAMPLE_FILES)]:
        for page in load_pages(file, ["blocks"]):
            yield from (page.text[start:end] for start, end in paragraphs(page))
