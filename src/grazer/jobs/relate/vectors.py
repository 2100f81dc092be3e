"""The third stage of `relate`: vectors for words, and for the pairs and paths that can be neighbours."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
from threadpoolctl import threadpool_limits

from grazer.jobs.relate.counts import Counts, with_language
from grazer.jobs.stages import Job, Step
from grazer.relations.notation import end_edges
from grazer.relations.similar_pairs import PAIR_TRIPLES, pair_vectors
from grazer.relations.similar_paths import PATH_TRIPLES, path_contexts, path_vectors
from grazer.relations.space import EDGE_DIMENSIONS, RARE_NAME, Space
from grazer.relations.words import packed, word_vectors
from grazer.store.query import query
from grazer.store.results import Stored

# These caps, always on the commonest, are what keeps time and memory level as the corpus grows.
MAX_WORDS = 40_000
MAX_CONTEXTS = 60_000
MAX_CELLS = 3_000_000
MAX_PAIRS = 30_000
MAX_PATHS = 15_000
# A word seen in fewer links has no vector of its own.
MIN_WORD_LINKS = 3
# Once, even synonyms may stand side by side, as in a contract.
MIN_CONTRAST_SENTENCES = 2

_CELLS = f"""
    WITH counted AS MATERIALIZED (
        SELECT head, label, word, count(DISTINCT sentence) AS n
        FROM links WHERE label <> 'or' GROUP BY ALL
    ), cells AS MATERIALIZED (
        SELECT head AS word, label || '>' || word AS context, n FROM counted
        UNION ALL SELECT word, if(label = 'and', 'and>', '<' || label || ' ') || head, n
        FROM counted WHERE word <> ''
        -- Which edges a word has at all says much, even where their other ends are rare.
        UNION ALL SELECT head, label || '>*', sum(n) FROM counted GROUP BY ALL
    ), words AS (
        SELECT word FROM cells GROUP BY word HAVING sum(n) >= {MIN_WORD_LINKS} * 2
        ORDER BY sum(n) DESC, word LIMIT {MAX_WORDS}
    ), contexts AS (
        SELECT context FROM cells GROUP BY context HAVING count(*) > 1
        ORDER BY count(*) DESC, context LIMIT {MAX_CONTEXTS}
    )
    SELECT coalesce(words.word, '{RARE_NAME}') AS word, context, sum(n)::BIGINT AS count
    FROM cells SEMI JOIN contexts USING (context) LEFT JOIN words ON words.word = cells.word
    WHERE words.word IS NOT NULL OR cells.word IN (SELECT head FROM counted WHERE label = 'name')
    GROUP BY ALL ORDER BY count DESC, word, context LIMIT {MAX_CELLS}
"""

_CONTRASTS = f"""
    SELECT least(head, word) AS word, greatest(head, word) AS other FROM links
    WHERE label = 'or' AND head <> links.word
    GROUP BY ALL HAVING count(DISTINCT sentence) >= {MIN_CONTRAST_SENTENCES} ORDER BY ALL
"""

_PATH_TRIPLES = f"""
    SELECT x, path, y, count FROM triples SEMI JOIN (SELECT path FROM paths LIMIT {MAX_PATHS}) USING (path)
    QUALIFY row_number() OVER (
        PARTITION BY path ORDER BY count DESC, capture_id, start, x, y
    ) <= {PATH_TRIPLES}
    ORDER BY path, count DESC, x, y
"""

_PAIR_TRIPLES = f"""
    WITH turned AS (SELECT least(x, y) AS a, greatest(x, y) AS b, * FROM triples),
    pairs AS (
        SELECT a, b, sum(count)::BIGINT AS total FROM turned GROUP BY ALL
        ORDER BY total DESC, a, b LIMIT {MAX_PAIRS}
    )
    SELECT a AS x, path, b AS y, count, a <> turned.x AS flipped, total FROM turned JOIN pairs USING (a, b)
    QUALIFY row_number() OVER (PARTITION BY a, b ORDER BY count DESC, path, turned.x) <= {PAIR_TRIPLES}
    ORDER BY a, b, count DESC, path, flipped
"""


def learn_words(job: Job, counts: Counts) -> Stored:
    """The word vectors, with the parts `edges` and `contrasts`."""
    links = [file.part("links") for file in counts.statements]
    return job.one(_WORDS, counts.language, links, counts.paths)


def index_items(job: Job, counts: Counts, words: Stored) -> tuple[Stored, Stored]:
    """The vectors of the commonest pairs, and those of the commonest paths."""
    pairs = job.one(_PAIRS, counts.language, counts.triples, words)
    return pairs, job.one(_PATHS, counts.language, counts.triples, counts.paths, words)


def load_space(words: Stored) -> Space:
    return Space(words.read(), words.part("edges").read()["edge"].to_pylist())


def _words(language: str, links: Sequence[Stored], paths: Stored) -> tuple[pa.Table, pa.Table, pa.Table]:
    with query(threads=1, links=links, paths=paths) as db:
        cells = db.sql(_CELLS).to_arrow_table()
        contrasts = db.sql(_CONTRASTS).to_arrow_table()
        uses: Counter[str] = Counter()
        for path, count in db.execute(f"SELECT path, count FROM paths LIMIT {MAX_PATHS}").fetchall():
            for edge in end_edges(path):
                uses[edge] += count
    edges = pa.array([edge for edge, _ in uses.most_common(EDGE_DIMENSIONS)], pa.string())
    # Threads would add in another order, and so change the last digits from one machine to the next.
    with threadpool_limits(1):
        return with_language(word_vectors(cells), language), pa.table({"edge": edges}), contrasts


def _pairs(language: str, triples: Stored, words: Stored) -> pa.Table:
    with query(threads=1, triples=triples) as db:
        db.register("rows", rows := db.sql(_PAIR_TRIPLES).to_arrow_table())
        items = db.sql("SELECT DISTINCT x, y, total AS count FROM rows ORDER BY x, y").to_arrow_table()
    vectors = packed(pair_vectors(load_space(words), rows))
    return with_language(items.append_column("vector", vectors), language)


def _paths(language: str, triples: Stored, paths: Stored, words: Stored) -> tuple[pa.Table, pa.Table]:
    with query(threads=1, triples=triples, paths=paths) as db:
        rows = db.sql(_PATH_TRIPLES).to_arrow_table()
        items = db.sql(
            f"SELECT path, count FROM (FROM paths LIMIT {MAX_PATHS}) ORDER BY path"
        ).to_arrow_table()
    vectors = packed(path_vectors(load_space(words), rows))
    return with_language(items.append_column("vector", vectors), language), path_contexts(rows)


_WORDS = Step("words", 3, _words, parts=("edges", "contrasts"))
_PAIRS = Step("pair-vectors", 1, _pairs)
_PATHS = Step("path-vectors", 1, _paths, parts=("contexts",))
