"""Learns facts: from the archive and the seed tables, through one method, to fused facts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from grazer.errors import NotFoundError, UsageError
from grazer.jobs.editions import note_learned
from grazer.jobs.extraction import Extraction
from grazer.jobs.fusion import fuse
from grazer.jobs.pages import Shard, page_files, parse_pages
from grazer.jobs.prose import prose_observations
from grazer.jobs.seeds import current_seeds, import_seeds
from grazer.jobs.stages import Job, start_job
from grazer.store.folder import is_knowledge_base, reading
from grazer.store.results import Stored, current
from grazer.store.runs import last_options
from grazer.store.seeds import INFOBOXES, seed_tables
from grazer.tables.reading import TableSource
from grazer.tables.synonyms import read_synonyms

Method = Literal["full", "paper"]
AfterColumns = Callable[[Job, Sequence[Stored], Sequence[Stored]], None]
"""Gets the job, the files of pages, and those of the values that the tables' extractors have read."""


@dataclass(frozen=True, slots=True)
class Learned:
    """What the knowledge base holds after a run."""

    method: Method
    pages: int
    seeds: int
    """Entities in the seed tables."""
    entities: int
    """Seeded and discovered."""
    facts: int
    evidence: int
    """Values seen on pages."""


@dataclass(frozen=True, slots=True)
class _Settings:
    """What the log of runs keeps, so that a run can be repeated."""

    method: Method = "full"
    infoboxes: str | None = None
    synonyms: Sequence[Sequence[str]] = ()
    rounds: int | None = None
    pages_per_entity: int | None = None


def learn(
    path: Path,
    seeds: TableSource | None = None,
    *,
    method: Method = "full",
    infoboxes: str | None = None,
    synonyms: str | PathLike[str] | None = None,
    table_name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    entity_columns: Sequence[str] = (),
    alias_column: str | None = None,
    type_column: str | None = None,
    rounds: int | None = None,
    pages_per_entity: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    needs_seeds: bool = False,
) -> Learned:
    """Learn from all pages and all seed tables. Tables, `infoboxes` and `synonyms` stay for later runs.

    Without any table, every site's records are read, unless the caller `needs_seeds`.
    """
    if method not in ("full", "paper"):
        raise UsageError(f"There is no method {method!r}.\nChoose full or paper.")
    if method != "paper" and (rounds, pages_per_entity) != (None, None):
        raise UsageError("--rounds and --pages-per-entity limit the paper's method.\nAdd --method paper.")
    if seeds is None and (table_name or sheet or encoding or entity_columns or alias_column or type_column):
        raise UsageError("--sheet and the column options say how to read a table.\nName it with --seeds.")
    last = _last_settings(path)
    settings = _Settings(
        method,
        infoboxes or last.infoboxes,
        last.synonyms if synonyms is None else read_synonyms(Path(synonyms)),
        rounds,
        pages_per_entity,
    )
    with start_job(path, "learn", asdict(settings), workers, cluster) as job:
        if seeds is not None:
            import_seeds(
                job.folder,
                seeds,
                table_name=table_name,
                sheet=sheet,
                encoding=encoding,
                entity_columns=entity_columns,
                alias_column=alias_column,
                type_column=type_column,
            )
        learned = _learn(job, settings, needs_seeds=needs_seeds or method == "paper")
        note_learned(job.folder)
        return learned


def learn_again(
    path: Path,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    after_columns: AfterColumns | None = None,
) -> Learned:
    """Repeat the last run, method included, on the pages, seeds and parses that are there now.

    With `after_columns` the method is the full one, since only that reads the tables' columns.
    """
    settings = _last_settings(path)
    if after_columns:
        settings = _Settings("full", settings.infoboxes, settings.synonyms)
    with start_job(path, "learn", asdict(settings), workers, cluster) as job:
        return _learn(job, settings, after_columns)


def _last_settings(path: Path) -> _Settings:
    if not is_knowledge_base(path):
        return _Settings()
    with reading(path) as folder:
        options: Mapping[str, Any] = last_options(folder, "learn") or {}
        has_infoboxes = any(table.name.startswith(INFOBOXES) for table in seed_tables(folder))
    # Otherwise a table of infoboxes that was forgotten would be imported again.
    return _Settings(**options) if has_infoboxes else replace(_Settings(**options), infoboxes=None)


def _learn(
    job: Job, settings: _Settings, after_columns: AfterColumns | None = None, *, needs_seeds: bool = False
) -> Learned:
    if needs_seeds and not settings.infoboxes and not seed_tables(job.folder):
        raise NotFoundError(
            f"{job.folder.path} has no seeds to learn from.\n"
            "Give a table with --seeds (a column of names is enough), or a wiki with --infoboxes."
        )
    shards = parse_pages(job)
    if settings.infoboxes:
        from grazer.jobs.infoboxes import import_infoboxes

        import_infoboxes(job, shards, settings.infoboxes)
    seeds = current_seeds(job)
    found = _extract(job, shards, seeds, settings, after_columns)
    fused = fuse(job, found, partial(prose_observations, job) if current(job.folder, "parses") else None)
    job.publish(pages=page_files(shards), seeds=seeds, **found.reports, **fused)
    return Learned(
        settings.method,
        pages=sum(shard.pages for shard in shards),
        seeds=_rows([seeds]),
        entities=_rows(fused["entities"]),
        facts=_rows(fused["facts"]),
        evidence=_rows(fused["evidence"]),
    )


def _extract(
    job: Job, shards: Sequence[Shard], seeds: Stored, settings: _Settings, after_columns: AfterColumns | None
) -> Extraction:
    if settings.method == "full":
        from grazer.jobs.columns import read_columns
        from grazer.jobs.full import learn_by_templates

        columns = read_columns(job, shards)
        if after_columns:
            after_columns(job, page_files(shards), columns.values)
        found = learn_by_templates(job, shards, synonyms=settings.synonyms, column_values=columns.values)
        return replace(found, reports={**found.reports, **columns.published})
    from grazer.jobs.paper import learn_by_paper

    return learn_by_paper(
        job,
        shards,
        seeds,
        synonyms=settings.synonyms,
        rounds=settings.rounds,
        pages_per_entity=settings.pages_per_entity,
        infoboxes=settings.infoboxes,
    )


def _rows(files: Sequence[Stored]) -> int:
    return sum(file.rows() for file in files)
