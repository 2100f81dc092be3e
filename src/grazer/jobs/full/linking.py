"""The steps that link records, a bundle of sites at a time, and observe their values, a file at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from grazer.jobs.pages import Shard
from grazer.jobs.stages import Job, Step
from grazer.link import decisions
from grazer.link.asked import asked_records
from grazer.link.members import TableColumn, members_table
from grazer.link.observations import observations_of
from grazer.link.profiles import profiles_of
from grazer.link.rounds import Round
from grazer.link.vouching import TableSummary
from grazer.store.members import StoredBlocks
from grazer.store.page_files import load_pages
from grazer.store.ranges import MAX_TASK_ROWS, EntityRange, by_range, packed, task_rows
from grazer.store.results import Stored


@dataclass(frozen=True, slots=True)
class Bundle:
    """Whole sites, or one of the `parts` of a site that is too large for a task."""

    files: Sequence[Stored]
    """Of values, with the parts `records` and `anchors`."""
    pages: Sequence[Stored | None]
    values: int
    part: int = 0
    parts: int = 1


class _Decided:
    """The decisions for one file. The cache knows them by their content, and so sees what is unchanged."""

    def __init__(self, file: Stored, row: int, key: str) -> None:
        self.file, self.row, self.key = file, row, key


def bundles_of(
    job: Job,
    shards: Sequence[Shard],
    files: Sequence[Stored],
    column_values: Sequence[Stored],
    columns: Sequence[TableColumn],
) -> list[Bundle]:
    values = iter(files)
    groups: list[list[tuple[Stored, Stored | None]]] = [[(next(values), p) for p in s.files] for s in shards]
    by_site = {site: group for shard, group in zip(shards, groups, strict=True) for site in shard.sites}
    read = [file for file in column_values if file.rows()]
    for file, asked in zip(read, job.map(_ASK, [(file, columns) for file in read]), strict=True):
        by_site[file.read(["site"])["site"][0].as_py()].append((asked, None))
    sizes = {file: file.rows() for group in groups for file, _ in group}
    totals = [sum(sizes[file] for file, _ in group) for group in groups]
    bundles = []
    for run in packed(groups, totals, task_rows(sum(totals))):
        pairs = [pair for group in run for pair in group]
        parts = list(packed(pairs, [sizes[file] for file, _ in pairs], MAX_TASK_ROWS))
        for number, part in enumerate(parts):
            own = [file for file, _ in part]
            bundles.append(
                Bundle(own, [p for _, p in part], sum(map(sizes.__getitem__, own)), number, len(parts))
            )
    return bundles


def link(
    job: Job,
    bundles: Sequence[Bundle],
    known: Sequence[Stored],
    summary: TableSummary,
    before: Sequence[Stored],
    number: int,
    ranges: Sequence[EntityRange],
) -> list[Stored]:
    """One round. `before` has each bundle's result of the last, which the parts of a site share."""
    tasks = []
    for at, bundle in enumerate(bundles):
        shared = before[at - bundle.part :][: bundle.parts]
        tasks.append((bundle.files, bundle.part, known, summary, shared, number, ranges))
    return job.map(_LINK, tasks)


def observe(
    job: Job, bundles: Sequence[Bundle], linked: Sequence[Stored], synonyms: Sequence[Sequence[str]]
) -> list[Stored]:
    tasks = []
    for bundle, result in zip(bundles, linked, strict=True):
        keys = result.part("decisions").read(["key"])["key"].to_pylist()
        for row, (values, pages, key) in enumerate(zip(bundle.files, bundle.pages, keys, strict=True)):
            tasks.append((values, pages, _Decided(result.part("decisions"), row, key), synonyms))
    return job.map(_OBSERVE, tasks)


def _ask(values: Stored, columns: Sequence[TableColumn]) -> tuple[pa.Table, ...]:
    return asked_records(values.read(), columns)


def _link(
    files: Sequence[Stored],
    part: int,
    known: Sequence[Stored],
    summary: TableSummary,
    before: Sequence[Stored],
    number: int,
    ranges: Sequence[EntityRange],
) -> tuple[Iterator[pa.Table], pa.Table, pa.Table, pa.Table]:
    by_file = profiles_of(*([file.part(name).read() for file in files] for name in ("records", "anchors")))
    earlier = decisions.vouched_trials([file.part("templates").read() for file in before])
    done = Round(
        [r for records in by_file for r in records], StoredBlocks(known), summary, earlier, number, part
    )
    decided = decisions.decisions_table(by_file, done)
    progress = decisions.progress_table(
        done, decided, before[part].part("decisions").read() if before else None
    )
    return by_range(members_table(done.members), ranges), decided, decisions.templates_table(done), progress


def _observe(
    values: Stored, pages: Stored | None, decided: _Decided, synonyms: Sequence[Sequence[str]]
) -> tuple[pa.Table, pa.Table]:
    return observations_of(
        values.read(),
        values.part("records").read(),
        decisions.decisions_at(decided.file.read(), decided.row),
        lambda ids: load_pages(pages, ("blocks", "nodes", "data"), ids) if pages else (),
        synonyms,
    )


_ASK = Step("asked_records", 1, _ask, parts=("records", "anchors"), is_quick=True)
_LINK = Step("linked", 11, _link, parts=("decisions", "templates", "progress"))
_OBSERVE = Step("observed", 4, _observe, parts=("readings",), is_quick=True)
