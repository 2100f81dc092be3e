"""The `relate` command: parse the prose, and find its similar pairs, similar paths and relations."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path

import pyarrow as pa

from grazer.errors import NotFoundError, UsageError
from grazer.jobs.pages import page_files, parse_pages
from grazer.jobs.relate.choice import choose_models, named_models
from grazer.jobs.relate.clusters import with_clusters, without_clusters
from grazer.jobs.relate.counts import count_statements, find_statements
from grazer.jobs.relate.jobimtext import salient_features
from grazer.jobs.relate.parses import find_prose, parse_prose
from grazer.jobs.relate.summary import summarise
from grazer.jobs.relate.vectors import index_items, learn_words
from grazer.jobs.stages import Job, start_job
from grazer.store.query import query
from grazer.store.results import Stored
from grazer.store.runs import last_options

METHODS = ("full", "paper")

Source = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class Related:
    documents: int
    """How many were parsed."""
    sentences: int
    statements: int
    """Pairs of nominals with a path between them, a repeated sentence counted once."""
    paths: int
    relations: int
    unparsed: Mapping[str, int]
    """How many documents are in each language that has no model."""
    too_long: int
    """How many sentences were over the length limit."""


def relate(
    path: Path,
    *,
    model: Source | Sequence[Source] | None = None,
    method: str = "full",
    workers: int | None = None,
    cluster: str | None = None,
) -> Related:
    """Find the relations in the pages' prose, and then bring the facts up to date if there are any."""
    if method not in METHODS:
        raise UsageError(f'There is no method "{method}".\nChoose {" or ".join(METHODS)}.')
    sources = [model] if isinstance(model, str | PathLike) else list(model or ())
    named = named_models(path, sources)
    options = {"method": method, "models": [asdict(each) for each in named.values()]}
    with start_job(path, "relate", options, workers, cluster) as job:
        pages = page_files(parse_pages(job))
        prose = find_prose(job, pages)
        if not prose.portions:
            raise NotFoundError(f"The pages of {path} hold no running text.\nAdd or crawl some that do.")
        lengths: Counter[str] = Counter()
        documents: Counter[str] = Counter()
        for portion in prose.portions:
            lengths[portion.language] += portion.length
            documents[portion.language] += portion.documents
        models = choose_models(named, lengths)
        for each in models.values():
            job.engine.require(each.folder)
        parses = parse_prose(job, prose, models)
        languages = [portion.language for portion in prose.portions if portion.language in models]
        tables = _relate(job, parses, languages, method)
        used = job.put("models", pa.Table.from_pylist([asdict(models[each]) for each in sorted(models)]))
        job.publish(pages=pages, parses=parses, models=used, **tables)
        result = Related(
            sum(documents[language] for language in models),
            *_totals(parses, tables),
            unparsed={language: n for language, n in documents.most_common() if language not in models},
            too_long=prose.too_long,
        )
        has_facts = last_options(job.folder, "learn") is not None
    if has_facts:
        from grazer.jobs.learn import learn_again

        learn_again(path, workers=workers, cluster=cluster)
    return result


def _relate(
    job: Job, parses: Sequence[Stored], languages: Sequence[str], method: str
) -> dict[str, list[Stored]]:
    """Each language on its own. A table has a file for each, in the order of their codes."""
    statements = find_statements(job, parses, published=method == "paper")
    tables: dict[str, list[Stored]] = defaultdict(list)
    for language in sorted(set(languages)):
        own = [position for position, each in enumerate(languages) if each == language]
        counts = count_statements(job, language, [statements[position] for position in own])
        made = {"paths": counts.paths, "forms": counts.forms}
        if method == "paper":
            made["triples"] = without_clusters(job, counts)
            made["pair_features"], made["path_features"] = salient_features(job, counts)
        else:
            made["words"] = words = learn_words(job, counts)
            made["pair_vectors"], made["path_vectors"] = index_items(job, counts, words)
            made["centres"], made["triples"] = with_clusters(job, counts, words)
            made["relations"] = summarise(
                job, language, made["triples"], [parses[position] for position in own]
            )
        for name, file in made.items():
            tables[name].append(file)
    return tables


def _totals(parses: Sequence[Stored], tables: Mapping[str, Sequence[Stored]]) -> tuple[int, int, int, int]:
    with query(parses=parses, paths=tables["paths"]) as db:
        sql = "SELECT (SELECT count(*) FROM parses), coalesce(sum(count), 0), count(*) FROM paths"
        sentences, statements, paths = db.execute(sql).fetchall()[0]
    return sentences, statements, paths, sum(len(file.read(["id"])) for file in tables.get("relations", ()))
