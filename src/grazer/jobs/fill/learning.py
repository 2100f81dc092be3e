"""The learning that `fill` does by itself: from markup always, and from prose where that leaves gaps."""

import logging
from collections.abc import Sequence
from pathlib import Path

from grazer.answers.fill.records import ColumnMatch
from grazer.jobs.learn import learn_again
from grazer.jobs.seeds import store_table
from grazer.pages.main_text import paragraphs
from grazer.relations.models import ModelError
from grazer.store.folder import Folder, reading, writing
from grazer.store.page_files import load_pages
from grazer.store.results import current
from grazer.tables.layout import Layout
from grazer.tables.table import Table

log = logging.getLogger(__name__)

# Parsing is slow, so it is worth it only for a column of which markup says less than this share.
MIN_FOUND_SHARE = 0.25
# And only if this share of the pages' text is running text, going by a few files from all over the archive.
MIN_PROSE_SHARE = 0.25
SAMPLE_FILES = 8


def learn_from_table(
    path: Path, table: Table, layout: Layout, workers: int | None, cluster: str | None
) -> None:
    with writing(path) as folder:
        store_table(folder, table, layout)
    learn_again(path, workers=workers, cluster=cluster)


def learn_from_prose(
    path: Path, columns: Sequence[ColumnMatch], workers: int | None, cluster: str | None
) -> bool:
    """Run `relate` if that has not been done and may help; whether it ran."""
    wanting = [column.header for column in columns if column.given and _is_largely_empty(column)]
    with reading(path) as folder:
        if not wanting or current(folder, "parses") or not _has_prose(folder):
            return False
    from grazer.jobs.relate import relate

    log.info("The pages' markup says little of %s, so their prose is read too.", ", ".join(wanting))
    try:
        relate(path, workers=workers, cluster=cluster)
    except ModelError as error:
        log.warning("The table is filled from markup alone. %s", error)
        return False
    return True


def _is_largely_empty(column: ColumnMatch) -> bool:
    found = column.filled + column.doubtful
    return found < MIN_FOUND_SHARE * (found + column.empty)


def _has_prose(folder: Folder) -> bool:
    files = current(folder, "pages")
    prose = total = 0
    for file in files[:: max(1, len(files) // SAMPLE_FILES)]:
        for page in load_pages(file, ["blocks"]):
            prose += sum(end - start for start, end in paragraphs(page))
            total += len(page.text)
    return prose > MIN_PROSE_SHARE * total
