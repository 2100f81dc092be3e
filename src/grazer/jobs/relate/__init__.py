"""The `relate` command: parse the prose, and find its statements, relations and terms."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import compress
from os import PathLike
from pathlib import Path

import pyarrow as pa

from grazer.errors import NotFoundError, UsageError
from grazer.jobs.pages import page_files, parse_pages
from grazer.jobs.relate.counts import count_triples, find_features, find_sightings, find_terms
from grazer.jobs.relate.models import named_models
from grazer.jobs.relate.parses import find_prose, parse_prose
from grazer.jobs.relate.statements import relate_statements
from grazer.jobs.relate.vectors import find_families, index_items, learn_words, place_triples
from grazer.jobs.stages import Job, start_job
from grazer.relations.choice import choose_models
from grazer.relations.models import ParserModel
from grazer.store.results import Stored
from grazer.store.runs import last_options
from grazer.store.statements import asserted_count
from grazer.store.triples import row_count

METHODS = ("full", "paper")

Source = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class Related:
    documents: int
    """How many were parsed."""
    sentences: int
    statements: int
    """Those that are asserted, each counted once; with the published method, the triples."""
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
    with start_job(path, "relate", _options(named, method), workers, cluster) as job:
        result = _relate_all(job, named, method)
        has_facts = last_options(job.folder, "learn") is not None
    if has_facts:
        from grazer.jobs.learn import learn_again

        learn_again(path, workers=workers, cluster=cluster)
    return result


def relate_within(job: Job) -> None:
    """The same as a part of another job, which sees to the facts itself."""
    named = named_models(job.folder.path, ())
    with job.within("relate", _options(named, "full")) as own:
        _relate_all(own, named, "full")


def _options(named: Mapping[str, ParserModel], method: str) -> dict[str, object]:
    return {"method": method, "models": [asdict(each) for each in named.values()]}


def _relate_all(job: Job, named: Mapping[str, ParserModel], method: str) -> Related:
    pages = page_files(parse_pages(job))
    prose = find_prose(job, pages)
    if not prose.portions:
        raise NotFoundError(
            f"The pages of {job.folder.path} hold no running text.\nAdd or crawl some that do."
        )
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
    return Related(
        documents=sum(documents[language] for language in models),
        sentences=row_count(parses),
        statements=asserted_count(tables["statements"]) if method == "full" else row_count(tables["triples"]),
        paths=row_count(tables["paths"]),
        relations=row_count(tables["relations"]) if method == "full" else 0,
        unparsed={language: n for language, n in documents.most_common() if language not in models},
        too_long=prose.too_long,
    )


def _relate(
    job: Job, parses: Sequence[Stored], languages: Sequence[str], method: str
) -> dict[str, list[Stored]]:
    """Each language on its own. A table has a file for each, in the order of their codes."""
    sightings = find_sightings(job, parses, published=method == "paper")
    tables: dict[str, list[Stored]] = defaultdict(list)
    for language in sorted(set(languages)):
        own = [each == language for each in languages]
        parsed = list(compress(parses, own))
        counts = count_triples(job, language, list(compress(sightings, own)))
        made = {"paths": counts.paths, "forms": counts.forms, "terms": find_terms(job, counts, parsed)}
        if method == "paper":
            made["triples"] = place_triples(job, counts)
            made["pair_features"], made["path_features"] = find_features(job, counts)
        else:
            made["words"] = words = learn_words(job, counts)
            made["pair_vectors"], made["path_vectors"] = index_items(job, counts, words)
            made["centres"] = centres = find_families(job, counts, words)
            made["triples"] = place_triples(job, counts, words, centres)
            made |= relate_statements(job, counts, parsed, words, centres)
        for name, file in made.items():
            tables[name].append(file)
    return tables
