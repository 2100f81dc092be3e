"""The second stage of `relate`: from parsed sentences to counted triples of two terms and a path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from grazer.jobs.stages import Job, Step
from grazer.relations.notation import wording
from grazer.relations.phrasing import bag_of
from grazer.relations.statements import statements_of
from grazer.store.query import query
from grazer.store.results import ROW_GROUP_ROWS, Stored

# A modifier belongs to a term if they were seen together this often, and in this share of its uses:
# "crude oil" is a term, and "large company" is a company.
MIN_TERM_SENTENCES = 2
MIN_TERM_SHARE = 0.15

_TERMS = f"""
    CREATE TEMP TABLE terms AS
    WITH phrases AS (
        SELECT phrase, string_split(phrase, ' ') AS words, count(DISTINCT sentence) AS n
        FROM (SELECT unnest([x, y]) AS phrase, sentence FROM statements)
        WHERE contains(phrase, ' ') AND phrase = lower(phrase) GROUP BY phrase
    ), endings AS (
        SELECT phrase, n, words[i] AS modifier, array_to_string(words[i:], ' ') AS ending
        FROM (SELECT *, unnest(range(1, len(words))) AS i FROM phrases)
    ), shares AS (
        SELECT phrase, ending, sum(n) OVER (PARTITION BY ending) AS together,
               sum(n) OVER (PARTITION BY modifier) AS uses
        FROM endings
    )
    SELECT phrase, coalesce(
        arg_max(ending, length(ending))
            FILTER (together >= {MIN_TERM_SENTENCES} AND together >= {MIN_TERM_SHARE} * uses),
        string_split(phrase, ' ')[-1]
    ) AS term
    FROM shares GROUP BY phrase
"""

_TRIPLES = """
    WITH firsts AS (
        SELECT sentence, min(capture_id || lpad(start::VARCHAR, 10, '0')) AS place
        FROM statements GROUP BY ALL
    ), once AS (
        SELECT coalesce(a.term, x) AS x, path, coalesce(b.term, y) AS y, sentence,
               bool_or(asserted) AS asserted
        FROM statements LEFT JOIN terms a ON a.phrase = x LEFT JOIN terms b ON b.phrase = y GROUP BY ALL
    ), counted AS (
        -- The example is an asserted sentence if there is one.
        SELECT x, path, y, count(*)::INT AS count, count_if(asserted)::INT AS asserted,
               coalesce(min(sentence) FILTER (asserted), min(sentence)) AS sentence
        FROM once WHERE x <> y GROUP BY ALL
    )
    SELECT x, path, y, count, asserted, place[:-11] AS capture_id, place[-10:]::INT AS start
    FROM counted JOIN firsts USING (sentence) ORDER BY path, count DESC, sentence, x, y
"""


@dataclass(frozen=True, slots=True)
class Counts:
    """The tables of one language."""

    language: str
    statements: Sequence[Stored]
    triples: Stored
    """Ordered by path, and within it from the commonest."""
    paths: Stored
    forms: Stored


def find_statements(job: Job, parses: Sequence[Stored], *, published: bool) -> list[Stored]:
    return job.map(_STATEMENTS, ((file, published) for file in parses))


def count_statements(job: Job, language: str, statements: Sequence[Stored]) -> Counts:
    triples = job.one(_COUNT, statements)
    forms = job.one(_FORMS, language, [file.part("forms") for file in statements])
    return Counts(language, statements, triples, job.one(_PATHS, language, triples), forms)


def batches(db: DuckDBPyConnection, sql: str, rows: int = ROW_GROUP_ROWS) -> Iterator[pa.Table]:
    """The rows of a query, in at least one table."""
    reader = db.sql(sql).to_arrow_reader(rows)
    yield reader.schema.empty_table()
    yield from (pa.Table.from_batches([batch]) for batch in reader)


def with_language(table: pa.Table, language: str) -> pa.Table:
    return table.append_column("language", pa.repeat(pa.scalar(language), len(table)))


def _statements(parses: Stored, published: bool) -> tuple[pa.Table, pa.Table, pa.Table]:
    return statements_of(parses.read(), published=published)


def _count(statements: Sequence[Stored]) -> Iterator[pa.Table]:
    with query(threads=1, statements=statements) as db:
        db.execute(_TERMS)
        yield from batches(db, _TRIPLES)


def _paths(language: str, triples: Stored) -> Iterator[pa.Table]:
    sql = """
        SELECT path, sum(count)::BIGINT AS count, count(*) AS pairs FROM triples
        GROUP BY path ORDER BY count DESC, path
    """
    with query(threads=1, triples=triples) as db:
        for table in batches(db, sql):
            wordings = [wording(path) for path in table["path"].to_pylist()]
            table = table.append_column("wording", pa.array(wordings, pa.string()))
            bags = pa.array([bag_of(each.split(), language) for each in wordings], pa.string())
            yield with_language(table.append_column("bag", bags), language)


def _forms(language: str, forms: Sequence[Stored]) -> pa.Table:
    with query(threads=1, forms=forms) as db:
        sql = "SELECT form, lemma, count(*) AS count FROM forms GROUP BY ALL ORDER BY form, count DESC, lemma"
        return with_language(db.sql(sql).to_arrow_table(), language)


_STATEMENTS = Step("statements", 2, _statements, parts=("links", "forms"))
_COUNT = Step("counted-triples", 1, _count)
_PATHS = Step("paths", 1, _paths)
_FORMS = Step("forms", 1, _forms)
