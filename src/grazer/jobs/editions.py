"""Keeps what each run of `fill`, `learn` and `extract` read, for `changes` and for mending extractors."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grazer.fill.history.editions import Circumstances, rows_extracted, rows_read, sure_columns, table_rows_in
from grazer.fill.history.memory import memory_of
from grazer.fill.history.shown import Shown
from grazer.fill.lessons import lesson_of
from grazer.fill.report import Cell
from grazer.jobs.columns import pinned_extractors
from grazer.jobs.refit import sentences_on
from grazer.store.column_files import stored_extractors, stored_records
from grazer.store.editions import last_circumstances, save_edition, save_facts_edition
from grazer.store.fill_facts import typed_cells
from grazer.store.folder import Folder, reading
from grazer.store.past import revised_sites
from grazer.store.refits import stored_refits
from grazer.store.results import current
from grazer.store.seeds import SeedTable, seed_tables, table_rows

if TYPE_CHECKING:
    from grazer.jobs.extract import Extracted


def note_filled(
    path: Path, name: str, cells: Sequence[Cell], *, new_entities: bool, unlike: Sequence[str] = ()
) -> None:
    with reading(path) as folder:
        table = next(each for each in seed_tables(folder) if each.name == name)
        _note(folder, table, "fill", cells, new_entities=new_entities, unlike=unlike)


def note_learned(folder: Folder) -> None:
    """An edition of each table that has or had extractors. Without such a table, one of all facts."""
    read = {name for name, *_ in stored_extractors(folder)}
    lasts = [(table, last_circumstances(folder, table.name)) for table in seed_tables(folder)]
    tables = [(table, last) for table, last in lasts if table.name in read or last.memory]
    for table, last in tables:
        _note(folder, table, "learn", (), new_entities=last.asked is None, unlike=last.unlike)
    if not tables:
        save_facts_edition(folder, [*current(folder, "facts"), *current(folder, "evidence")])


def note_extracted(path: Path, table: "Extracted") -> None:
    name = table.site if table.kind == 1 else f"{table.site} (kind {table.kind})"
    rows = rows_extracted(table.cells, table.header[0])
    with reading(path) as folder:
        save_edition(folder, name, "extract", rows, Circumstances({table.site: list(table.extractors)}))


def shown_earlier(folder: Folder, table: str) -> dict[str, Shown]:
    """For each site whose pages have changed, the texts that the table's given cells were taken from."""
    revised = revised_sites(folder)
    memory = last_circumstances(folder, table).memory if revised else {}
    return {site: each.shown for site, each in memory.items() if site in revised}


def _note(
    folder: Folder,
    table: SeedTable,
    job: str,
    cells: Sequence[Cell],
    *,
    new_entities: bool,
    unlike: Sequence[str],
) -> None:
    name, seeds = table.name, table_rows(folder, table.name)
    records = stored_records(folder, name)
    extractors = {site: own for _, site, own in stored_extractors(folder, name)}
    lesson = lesson_of(name, table.key, table.columns, seeds, typed_cells(folder)[name])
    pinned = pinned_extractors(folder, name)
    rows = table_rows_in(seeds)
    shown = shown_earlier(folder, name)
    seen = rows_read(rows, table.columns, records, shown, cells, new_entities=new_entities, unlike=unlike)
    filled = sure_columns(seen)
    by_site = defaultdict(list)
    for record in records:
        by_site[record.site].append(record)
    earlier = last_circumstances(folder, name).memory
    memories = {
        site: memory_of(lesson, pinned, extractors[site], own, filled, earlier.get(site))
        for site, own in by_site.items()
    }
    # A site that gives nothing today, as during an outage, is still remembered.
    memory = earlier | {site: e for site, e in memories.items() if e.known}
    notes = [sentence for report in stored_refits(folder, name) for sentence in sentences_on(report)]
    asked = None if new_entities else [row.names[0] for row in rows]
    save_edition(folder, name, job, seen, Circumstances(extractors, asked, list(unlike), memory, notes))
