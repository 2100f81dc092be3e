"""What a knowledge base holds, and what became of the rest."""

from dataclasses import dataclass
from pathlib import Path

from grazer.jobs.crawl_report import CrawlReport, crawl_report
from grazer.jobs.learn_report import LearnReport, learn_report
from grazer.store.archive import archive_bytes
from grazer.store.captures import documents_by_site, totals_by_media
from grazer.store.folder import Folder, reading
from grazer.store.query import query
from grazer.store.results import current
from grazer.store.runs import seconds_by_job, skips_by_reason

# The published tables whose sizes tell a user something.
_COUNTED = {
    "seeds": "seeds",
    "entities": "entities",
    "attributes": "attributes",
    "facts": "facts",
    "evidence": "evidence",
    "sentences": "parses",
    "relations": "relations",
}


@dataclass(frozen=True, slots=True)
class Documents:
    media: str
    count: int
    bytes: int


@dataclass(frozen=True, slots=True)
class Status:
    documents: list[Documents]
    sites: int
    archive_bytes: int
    seconds: dict[str, float]
    """Spent in each kind of job, over all runs."""
    skipped: dict[str, int]
    """Documents that were offered and not stored, by reason."""
    unreadable: dict[str, int]
    """Stored documents without text, by reason. Known after `learn` or `relate`."""
    results: dict[str, int]
    crawl: CrawlReport | None
    learning: LearnReport | None


def status(path: Path) -> Status:
    with reading(path) as folder:
        return Status(
            documents=[Documents(*row) for row in totals_by_media(folder)],
            sites=len(documents_by_site(folder)),
            archive_bytes=archive_bytes(folder),
            seconds=seconds_by_job(folder),
            skipped=skips_by_reason(folder),
            unreadable=_unreadable(folder),
            results=_results(folder),
            crawl=crawl_report(folder),
            learning=learn_report(folder),
        )


def _unreadable(folder: Folder) -> dict[str, int]:
    if not (pages := current(folder, "pages")):
        return {}
    with query(pages=pages) as db:
        reasons = "SELECT split_part(problem, ':', 1), count(*) FROM pages WHERE problem <> ''"
        return dict(db.sql(f"{reasons} GROUP BY 1 ORDER BY 2 DESC, 1").fetchall())


def _results(folder: Folder) -> dict[str, int]:
    tables = {name: files for name, table in _COUNTED.items() if (files := current(folder, table))}
    with query(threads=None, **tables) as db:
        return {name: db.table(name).count("*").fetchall()[0][0] for name in tables}
