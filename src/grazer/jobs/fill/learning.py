"""The learning that `fill` does by itself: from markup always, and from prose where that leaves gaps."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from grazer.answers.fill.records import ColumnMatch
from grazer.jobs.fill.plan import Plan
from grazer.jobs.learn import learn_again
from grazer.jobs.seeds import store_table
from grazer.pages.main_text import paragraphs
from grazer.relations.models import ModelError
from grazer.store.folder import Folder, reading, writing
from grazer.store.page_files import load_pages
from grazer.store.results import current
from grazer.tables.layout import Layout
from grazer.tables.table import Table
from grazer.values import Value

log = logging.getLogger(__name__)

# Parsing is slow. It is worth it for a column of which markup fills less than this share,
MIN_FILLED_SHARE = 0.25
# if running text gives this many of its examples, for those are what teaches the wordings.
MIN_STATED = 2
SAMPLE_EXAMPLES = 30
SAMPLE_FILES = 100


def learn_from_table(
    path: Path, table: Table, layout: Layout, workers: int | None, cluster: str | None
) -> None:
    with writing(path) as folder:
        store_table(folder, table, layout)
    learn_again(path, workers=workers, cluster=cluster)


def learn_from_prose(path: Path, plan: Plan, workers: int | None, cluster: str | None) -> bool:
    """Run `relate` if that has not been done and may help; whether it ran."""
    with reading(path) as folder:
        if current(folder, "parses"):
            return False
        gaps = (column.header for column in plan.columns if _is_largely_empty(column))
        header = next((each for each in gaps if _is_in_prose(folder, plan.examples.get(each, ()))), None)
    if header is None:
        return False
    from grazer.jobs.relate import relate

    log.info('The pages give "%s" in their prose more than in their markup, so that is parsed too.', header)
    try:
        relate(path, workers=workers, cluster=cluster)
    except ModelError as error:
        log.warning("The table is filled from markup alone. %s", error)
        return False
    return True


def _is_largely_empty(column: ColumnMatch) -> bool:
    return column.filled < MIN_FILLED_SHARE * (column.filled + column.doubtful + column.empty)


def _is_in_prose(folder: Folder, examples: Sequence[tuple[str, Value]]) -> bool:
    """Whether paragraphs have the names of some examples together with their values."""
    sought = {name: _pattern(value) for name, value in islice(examples, SAMPLE_EXAMPLES)}
    stated = set()
    for paragraph in _paragraphs(folder) if len(sought) >= MIN_STATED else ():
        stated |= {name for name, value in sought.items() if name in paragraph and value.search(paragraph)}
        if len(stated) >= MIN_STATED:
            return True
    return False


def _pattern(value: Value) -> re.Pattern[str]:
    """A number with any grouping, a date by its year."""
    text = value.members[0].date[:4] or value.members[0].shown
    digits = re.sub(r"\D", "", text) if value.number is not None else ""
    return re.compile(rf"(?<!\w){'[,. ]?'.join(digits) or re.escape(text)}(?!\w)", re.IGNORECASE)


def _paragraphs(folder: Folder) -> Iterator[str]:
    files = current(folder, "pages")
    for file in files[:: max(1, len(files) // SAMPLE_FILES)]:
        for page in load_pages(file, ["blocks"]):
            yield from (page.text[start:end] for start, end in paragraphs(page))
