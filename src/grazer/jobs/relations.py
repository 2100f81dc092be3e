"""Reads the relations that `relate` found, for the `relations` command and for other jobs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import log1p
from pathlib import Path

from grazer.errors import NotFoundError
from grazer.relations.notation import wording
from grazer.store.folder import Folder, reading
from grazer.store.query import query as connect
from grazer.store.results import Stored, current
from grazer.text.language import stopwords
from grazer.text.normal import tokens


@dataclass(frozen=True, slots=True)
class Quote:
    """A sentence, which is `page.text[start:end]`."""

    text: str
    url: str
    capture_id: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.text} <{self.url}>"


@dataclass(frozen=True, slots=True)
class Relation:
    id: str
    name: str
    attribute: str | None
    """The attribute of the facts that its wordings state, if they state one."""
    language: str
    count: int
    """How many statements it has."""
    paths: tuple[str, ...]
    pairs: tuple[str, ...]
    sentences: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class Edge:
    """Two terms that the prose relates, with a sentence that says so."""

    x: str
    y: str
    relation: str
    """The relation's name, or the wording if it belongs to none. In both, X stands for `x`."""
    relation_id: str | None
    wording: str
    count: int
    quote: str
    url: str
    capture_id: str
    start: int
    end: int


def relations(path: Path, query: str | None = None, *, limit: int | None = 50) -> list[Relation]:
    """The relations, the largest first; or those with the words of `query` in a name, path or pair."""
    with reading(path) as folder:
        related(folder, "triples")
        found = _relations(folder)
    if wanted := {*tokens(query or "")} - {"x", "y"}:
        ranks = {
            each.id: rank
            for each in found
            for rank, text in reversed([*enumerate([each.id, each.name, *each.paths, *each.pairs])])
            if wanted <= {*tokens(text)}
        }
        found = sorted((each for each in found if each.id in ranks), key=lambda each: ranks[each.id])
    return found[:limit]


def relation(path: Path, id: str) -> Relation:
    for each in relations(path, limit=None):
        if each.id == id:
            return each
    raise NotFoundError(f"There is no relation {id}.\nList them with `grazer relations`.")


def related_terms(path: Path, term: str, *, limit: int = 30) -> list[Edge]:
    """The graph around a term: the commonest edge to each of the terms that it is most often related to."""
    around = """
        SELECT * FROM triples WHERE asserted > 0 AND lower($term) IN (lower(x), lower(y))
        QUALIFY row_number() OVER (
            PARTITION BY if(lower(x) = lower($term), y, x) ORDER BY asserted DESC, length(path), path, x
        ) = 1
        ORDER BY asserted DESC, length(path), x, y LIMIT $limit
    """
    with reading(path) as folder:
        related(folder, "triples")
        return list(_edges(folder, around, term=" ".join(term.split()), limit=limit))


def relation_edges(folder: Folder) -> Iterator[Edge]:
    """Every asserted triple that belongs to a relation; none if `relate` has not run."""
    if current(folder, "relations"):
        yield from _edges(folder, "SELECT * FROM triples WHERE asserted > 0 AND relation IS NOT NULL")


def domain_phrases(folder: Folder, limit: int = 500) -> list[tuple[str, float]]:
    """The terms of the relations' typical pairs, with weights up to 1, for the crawler to steer by."""
    weights: Counter[str] = Counter()
    for each in _relations(folder):
        for term in dict.fromkeys(term for pair in each.pairs for term in pair.split("::")):
            if term.lower() not in stopwords(each.language):
                weights[term] += each.count
    top = weights.most_common(limit)
    return [(term, log1p(weight) / log1p(top[0][1])) for term, weight in top]


def related(folder: Folder, table: str) -> list[Stored]:
    """The files of a table that every run of `relate` publishes."""
    if files := current(folder, table):
        return files
    raise NotFoundError(f"{folder.path} has no relations yet.\nFind them with `grazer relate`.")


def _relations(folder: Folder) -> list[Relation]:
    attributes = {
        row["relation"]: row["attribute"]
        for file in current(folder, "prose")[:1]
        for row in file.part("names").read().to_pylist()
    }
    found = []
    for row in (row for file in current(folder, "relations") for row in file.read().to_pylist()):
        attribute = attributes.get(row["id"])
        row |= {
            "attribute": attribute,
            "name": f"{attribute}: {row['name']}" if attribute else row["name"],
            "paths": tuple(row["paths"]),
            "pairs": tuple(row["pairs"]),
            "sentences": tuple(Quote(**q, end=q["start"] + len(q["text"])) for q in row["sentences"]),
        }
        found.append(Relation(**row))
    return sorted(found, key=lambda each: (each.attribute is None, -each.count, each.id))


def _edges(folder: Folder, triples: str, **parameters: object) -> Iterator[Edge]:
    names = {each.id: each.name for each in _relations(folder)}
    sql = f"""
        SELECT x, y, path, relation, flipped, asserted, text, url, capture_id, start
        FROM parses JOIN ({triples}) USING (capture_id, start) ORDER BY asserted DESC, x, y, path, capture_id
    """
    with connect(triples=current(folder, "triples"), parses=current(folder, "parses")) as db:
        db.execute(sql, parameters)
        while rows := db.fetchmany(10_000):
            for x, y, path, id, flipped, count, text, url, capture, start in rows:
                said = wording(path)
                if id in names and flipped:
                    x, y, said = y, x, wording(path, True)
                name, id = (names[id], id) if id in names else (said, None)
                yield Edge(x, y, name, id, said, count, text, url, capture, start, start + len(text))
