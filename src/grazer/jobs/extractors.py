"""Shows, saves and pins extractors."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grazer.errors import NotFoundError, UsageError
from grazer.extract.coverage import remarks_on
from grazer.extract.language import Extractor
from grazer.extract.learning import in_place_of
from grazer.extract.notation import dumps, loads
from grazer.extract.records import PageRecord
from grazer.jobs.columns import pinned_extractors
from grazer.jobs.refit import in_force
from grazer.options import StrPath
from grazer.store.column_files import stored_extractors, stored_records
from grazer.store.folder import Folder, reading, writing
from grazer.store.outputs import check_outputs
from grazer.store.seeds import seed_tables
from grazer.store.tables import pin, pinned_texts, table_named
from grazer.tables.writing import replacing
from grazer.text.decoding import decode


def extractors(
    path: Path,
    out: StrPath | None = None,
    *,
    table: str | None = None,
    load: StrPath | None = None,
    unpin: bool = False,
    site: str | None = None,
    kind: int = 1,
) -> str:
    if out is not None:
        check_outputs(path, Path(out))
    if load is not None:
        pin_extractors(path, _read(Path(load)), table)
    with reading(path) as folder:
        pinned = pinned_texts(folder)
        names = [table_named(folder, table)] if table else [*dict.fromkeys([*_imported(folder), *pinned])]
        if unpin:
            pin(folder, dict.fromkeys(names, ""))
        text = "\n".join(filter(None, (_shown(folder, name) for name in names)))
    if site or not (text or table or load or unpin):
        text = _of_site(path, site, kind)
    if out is not None:
        if not text:
            raise NotFoundError(f"{path} has no extractors to save.\nRun `grazer fill` with some rows given.")
        with replacing(Path(out)) as draft:
            draft.write_text(text, "utf-8")
    return text


def pin_extractors(path: Path, given: list[Extractor], table: str | None = None) -> None:
    """For the `table`, or else the one that each names, or else the only one."""
    with writing(path) as folder:
        imported = _imported(folder)
        by_table = defaultdict(list)
        for extractor in given:
            name = table or extractor.table or (imported[0] if len(imported) == 1 else "")
            if not name:
                raise UsageError(
                    'The extractor names no table.\nAdd a line table = "NAME.csv", or give --table.'
                )
            with suppress(NotFoundError):  # A table may be given its extractors before it is first filled.
                name = table_named(folder, name)
            by_table[name].append(replace(extractor, table=name))
        pin(folder, {name: dumps(own) for name, own in by_table.items()})


def _of_site(path: Path, site: str | None, kind: int) -> str:
    """Those that a site's own regularity gives, which `extract` runs."""
    from grazer.jobs.extract import site_table

    try:
        return site_table(path, site=site, kind=kind).rules
    except NotFoundError:
        if site:
            raise
        return ""


def _imported(folder: Folder) -> list[str]:
    return [table.name for table in seed_tables(folder)]


def _read(file: Path) -> list[Extractor]:
    if not file.is_file():
        raise NotFoundError(f"{file} is not a file.\nSave one with `grazer extractors KB -o {file.name}`.")
    return loads(decode(file.read_bytes(), "text/plain"), file.name)


def _shown(folder: Folder, table: str) -> str:
    """A pinned extractor that has not run yet has no counts."""
    records = defaultdict(list)
    for record in stored_records(folder, table):
        records[record.site, record.extractor].append(record)
    read: dict[str, list[PageRecord]] = defaultdict(list)
    stored: dict[str, Extractor] = {}
    for _, site, own in stored_extractors(folder, table):
        for number, extractor in enumerate(own):
            stored[repr(extractor)] = extractor
            read[repr(extractor)] += records[site, number]
    shown = in_place_of(in_force(folder, table, pinned_extractors(folder, table)), list(stored.values()))
    return dumps(shown, [remarks_on(each, read[repr(each)]) if repr(each) in read else {} for each in shown])
