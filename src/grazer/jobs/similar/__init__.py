"""The `similar` command: the neighbours of a pair or a path, and why they are neighbours."""

from pathlib import Path

from grazer.jobs.relations import related
from grazer.jobs.similar import backed_off, jobimtext
from grazer.jobs.similar.lookup import Neighbour, PairQuery, find_pair, find_path
from grazer.relations.phrasing import Pair, read_query
from grazer.store.folder import reading
from grazer.store.query import query as connect
from grazer.store.results import current

__all__ = ["Neighbour", "similar"]


def similar(path: Path, query: str, *, limit: int = 10) -> list[Neighbour]:
    """The neighbours of a pair such as "gold::ounce" or a path such as "X acquire Y", the nearest first."""
    typed = read_query(query)
    with reading(path) as folder:
        tables = {name: related(folder, name) for name in ("triples", "paths", "forms")}
        with connect(threads=None, **tables) as db:
            item = find_pair(db, typed) if isinstance(typed, Pair) else find_path(db, typed)
        kind = "pair" if isinstance(item, PairQuery) else "path"
        if features := current(folder, f"{kind}_features"):
            return jobimtext.neighbours(features, item, limit)
        # Each of these has a file for each language, in the order of their codes.
        position = sorted(current(folder, "models")[0].read()["language"].to_pylist()).index(item.language)
        triples, words, vectors = (
            current(folder, name)[position] for name in ("triples", "words", f"{kind}_vectors")
        )
    if isinstance(item, PairQuery):
        return backed_off.pair_neighbours(triples, words, vectors, item, limit)
    return backed_off.path_neighbours(triples, words, vectors, item, limit)
