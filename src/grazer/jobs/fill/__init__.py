"""Gives the user their table back, filled in. The table is also the seeds, so it is learned from first."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Unpack

from grazer.errors import UsageError
from grazer.extract.language import Extractor
from grazer.extract.learning import in_place_of
from grazer.extract.records import PageRecord, records_on_pages
from grazer.fill.filled import Filled, filled_of, source_rows
from grazer.fill.lessons import lesson_of
from grazer.fill.plan import MIN_CONFIDENCE, Plan, Wishes, plan_fill, wishes_for
from grazer.jobs.columns import pinned_extractors, read_in_memory
from grazer.jobs.documents import map_batches
from grazer.jobs.editions import note_filled, shown_earlier
from grazer.jobs.pages import pages_at_hand
from grazer.jobs.refit import in_force
from grazer.jobs.seeds import GivenTable, given_table, store_table, stored_name
from grazer.options import FetchOptions, StrPath
from grazer.store.column_files import stored_extractors, stored_records
from grazer.store.fill_facts import facts_for, typed_cells
from grazer.store.folder import Folder, reading, writing
from grazer.store.outputs import check_outputs
from grazer.store.page_files import names_on_pages
from grazer.store.refits import stored_refits
from grazer.store.tables import mark_to_fill, undone_if_refused
from grazer.tables.copying import check_copy, sources_file, write_copy
from grazer.tables.reading import TableSource
from grazer.tables.table import Table


def fill(
    path: Path,
    table: TableSource | Table,
    out: StrPath | None = None,
    *,
    table_name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    entity_columns: Sequence[str] = (),
    alias_column: str | None = None,
    type_column: str | None = None,
    matches: Mapping[str, str | None] | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    new_columns: int = 0,
    new_entities: bool = False,
    unlike: Sequence[str] = (),
    learn: bool = True,
    workers: int | None = None,
    cluster: str | None = None,
    from_urls: str | Sequence[str] = (),
    from_links: bool = False,
    **fetching: Unpack[FetchOptions],
) -> Filled:
    """Fill the table's empty cells, and write a copy to `out` if that is given.

    `matches` names the attribute of a column, or None to leave it alone. Without `learn`, the table is
    filled from what is known already, and the knowledge base is not written to. Pages are fetched
    first only with `from_urls` or `from_links`.
    """
    if unknown := fetching.keys() - FetchOptions.__optional_keys__:
        raise TypeError(f"fill() got an unexpected keyword argument {min(unknown)!r}")
    given = given_table(
        table, table_name, sheet, encoding, entity_columns, alias_column, type_column, gains_rows=new_entities
    )
    if learn and not new_entities:
        given.check_rows()
    wishes = Wishes(matches or {}, min_confidence, new_columns, new_entities, unlike)
    wishes = wishes_for(given.table, given.layout, wishes)
    copy = None if out is None else Path(out)
    if copy:
        check_copy(given.file, copy)
        check_outputs(path, copy, sources_file(copy), inputs=[given.file] if given.file else [])
    crawled = None
    if from_urls or from_links:
        from grazer.jobs.crawl.for_table import fetch_pages

        if not learn:
            raise UsageError("--no-learn would leave the fetched pages unread.\nLeave out one of the two.")
        urls = [from_urls] if isinstance(from_urls, str) else from_urls
        crawled = fetch_pages(path, given, wishes, urls, from_links, **fetching)
    with undone_if_refused(path) if learn else nullcontext():
        if learn:
            _learn(path, given, wishes, workers, cluster)
        filled, plan = _from_stored(path, given, wishes, copy, workers)
    if learn:
        note_filled(path, filled.name, filled.cells, new_entities=new_entities, unlike=unlike)
    if copy:
        write_copy(given.table, copy, plan.changes, source_rows(plan))
    return replace(filled, crawled=crawled)


def preview(
    path: Path, given: GivenTable, wishes: Wishes, pinned: Sequence[Extractor] | None = None
) -> Filled:
    """What `fill` would give, learned in memory from the pages that are there now. Nothing is stored.

    The columns that the `pinned` extractors hold are not learned again. None means the table's own.
    """
    wishes = wishes_for(given.table, given.layout, wishes)
    with reading(path) as folder:
        name = stored_name(folder, given)
        lesson = lesson_of(name, given.key, given.columns, given.seeds, typed_cells(folder)[name])
        kept = pinned_extractors(folder, name) if pinned is None else pinned
        return _planned(
            folder, name, given, wishes, *read_in_memory(lesson, kept, pages_at_hand(folder)), None
        )[0]


def _learn(path: Path, given: GivenTable, wishes: Wishes, workers: int | None, cluster: str | None) -> None:
    from grazer.jobs.fill.prose import relate_if_needed
    from grazer.jobs.learn import learn_again

    with writing(path) as folder:
        mark_to_fill(folder, name := store_table(folder, given).name)
    after_columns = partial(relate_if_needed, given, name, wishes.matches)
    learn_again(path, workers=workers, cluster=cluster, after_columns=after_columns)


def _from_stored(
    path: Path, given: GivenTable, wishes: Wishes, out: Path | None, workers: int | None
) -> tuple[Filled, Plan]:
    with reading(path) as folder:
        name = stored_name(folder, given)
        extractors = [each for *_, own in stored_extractors(folder, name) for each in own]
        pinned = in_force(folder, name, pinned_extractors(folder, name))
        if any(each not in extractors for each in pinned):
            in_use = in_place_of(pinned, extractors)
            records = chain.from_iterable(
                map_batches(folder, partial(records_on_pages, in_use), workers=workers)
            )
            return _planned(folder, name, given, wishes, in_use, list(records), out)
        return _planned(folder, name, given, wishes, extractors, stored_records(folder, name), out)


def _planned(
    folder: Folder,
    name: str,
    given: GivenTable,
    wishes: Wishes,
    extractors: Sequence[Extractor],
    records: Sequence[PageRecord],
    out: Path | None,
) -> tuple[Filled, Plan]:
    lost = {report.site: report.lost for report in stored_refits(folder, name)}
    wishes = replace(wishes, shown=shown_earlier(folder, name), lost=lost)
    with facts_for(folder, name) as facts:
        plan = plan_fill(given.table, given.layout, wishes, records, facts)
    return filled_of(
        name, given.table, plan, extractors, out, lambda names: names_on_pages(folder, names)
    ), plan
