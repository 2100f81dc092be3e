"""The first stage of `relate`: from stored pages to parsed sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from grazer.jobs.stages import Job, Step
from grazer.relations.models import Model
from grazer.relations.parser import parse_table
from grazer.relations.passages import passages_of
from grazer.store.page_files import load_pages
from grazer.store.results import Stored
from grazer.text.digests import digest

# Some seconds of parsing: little to lose in a kill, and enough tasks to keep every worker busy.
PORTION_LENGTH = 300_000

_PORTIONS = pa.schema(
    [
        ("language", pa.string()),
        ("first", pa.int64()),
        ("rows", pa.int64()),
        ("documents", pa.int64()),
        ("length", pa.int64()),
        ("key", pa.string()),
    ]
)


class Portion:
    """Passages to be parsed together. Their content is their key, so pages added beside them cost nothing."""

    def __init__(
        self, file: Stored, language: str, first: int, rows: int, documents: int, length: int, key: str
    ) -> None:
        self.file = file
        self.language = language
        self.first = first
        self.rows = rows
        self.documents = documents
        self.length = length
        self.key = key


class _Parser:
    """A model as a task's argument, which stays the same when the model's folder moves."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.key = f"{model.name}-{model.version}"


@dataclass(frozen=True, slots=True)
class Prose:
    """The main text of all pages, ready to be parsed."""

    portions: Sequence[Portion]
    too_long: int
    """How many sentences were over the length limit."""


def find_prose(job: Job, pages: Sequence[Stored]) -> Prose:
    files = job.map(_PASSAGES, ((file,) for file in pages))
    return Prose(
        portions=[Portion(file, **row) for file in files for row in file.part("portions").read().to_pylist()],
        too_long=sum(file.part("refused").read()["too_long"][0].as_py() for file in files),
    )


def parse_prose(job: Job, prose: Prose, models: Mapping[str, Model]) -> list[Stored]:
    """The sentences of the languages that have a model, in page order within each language."""
    parsers = {language: _Parser(model) for language, model in models.items()}
    return job.map(_PARSE, ((p, parsers[p.language]) for p in prose.portions if p.language in parsers))


def _passages(pages: Stored) -> tuple[pa.Table, pa.Table, pa.Table]:
    passages, too_long = passages_of(list(load_pages(pages, ["blocks"])))
    portions = []
    for language, group in groupby(enumerate(passages.to_pylist()), lambda pair: pair[1]["language"]):
        cuts: list[list[tuple[int, dict[str, str]]]] = [[]]
        length = 0
        for position, row in group:
            if length >= PORTION_LENGTH:
                cuts.append([])
                length = 0
            cuts[-1].append((position, row))
            length += len(row["text"])
        seen: set[str] = set()
        for cut in cuts:
            new = {row["capture_id"] for _, row in cut} - seen
            seen |= new
            key = digest(*(f"{row['capture_id']} {row['start']} {row['text']}" for _, row in cut))
            length = sum(len(row["text"]) for _, row in cut)
            portions.append((language, cut[0][0], len(cut), len(new), length, key))
    plan = pa.Table.from_pylist([dict(zip(_PORTIONS.names, p, strict=True)) for p in portions], _PORTIONS)
    return passages, plan, pa.table({"too_long": [too_long]})


def _parse(portion: Portion, parser: _Parser) -> pa.Table:
    passages = portion.file.read().slice(portion.first, portion.rows)
    parsed = parse_table(parser.model, passages["text"].to_pylist())
    places = passages.take(parsed["source"])
    columns = {name: places[name] for name in ("capture_id", "url", "site")}
    columns |= {name: parsed[name] for name in parsed.column_names if name != "source"}
    return pa.table(columns | {"start": pc.add(places["start"], parsed["start"])})


_PASSAGES = Step("passages", 1, _passages, parts=("portions", "refused"))
_PARSE = Step("parses", 1, _parse)
