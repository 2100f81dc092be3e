"""Finds the pair or the path that a typed query means."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from grazer.errors import NotFoundError
from grazer.relations.nominals import head_word
from grazer.relations.notation import inverse
from grazer.relations.phrasing import Pair, Phrase, agreement, bag_of, readings

SHOWN_CONTEXTS = 5


@dataclass(frozen=True, slots=True)
class Neighbour:
    item: str
    score: float
    count: int
    """How many statements it has."""
    shared: tuple[str, ...]
    """What it has in common with the query: paths for a pair, pairs for a path."""


@dataclass(frozen=True, slots=True)
class PairQuery:
    language: str
    x: str
    y: str


@dataclass(frozen=True, slots=True)
class PathQuery:
    language: str
    path: str
    flipped: bool
    """Whether the user's X is the path's Y."""


def find_pair(db: DuckDBPyConnection, pair: Pair) -> PairQuery:
    """The pair as typed, in any case or inflection; or else the same terms, seen apart."""
    xs, ys = (_spellings(db, term) for term in (pair.x, pair.y))
    rows = db.execute(
        """SELECT language, x, y, sum(count) AS n FROM triples
           WHERE list_contains($all, lower(x)) OR list_contains($all, lower(y))
           GROUP BY ALL ORDER BY n DESC, language, x, y""",
        {"all": xs + ys},
    ).fetchall()
    turned = [(language, *terms) for language, a, b, _ in rows for terms in ((a, b), (b, a))]
    if together := [row for row in turned if row[1].lower() in xs and row[2].lower() in ys]:
        return PairQuery(*min(together, key=lambda row: xs.index(row[1].lower()) + ys.index(row[2].lower())))
    found = []
    for typed, spellings in ((pair.x, xs), (pair.y, ys)):
        if not (seen := [row for row in turned if row[1].lower() in spellings]):
            raise NotFoundError(
                f'"{typed}" is in no pair.\nTry a noun or a name, such as `grazer relations` lists.'
            )
        found.append(min(seen, key=lambda row: spellings.index(row[1].lower())))
    return PairQuery(found[0][0], found[0][1], found[1][1])


def find_path(db: DuckDBPyConnection, phrase: Phrase) -> PathQuery:
    """Of the paths with the typed words, the commonest that has them most nearly in the typed order."""
    if phrase.path:
        sql = "SELECT language, path FROM paths WHERE path IN (?, ?) ORDER BY count DESC, language LIMIT 1"
        for language, path in db.execute(sql, [phrase.path, inverse(phrase.path)]).fetchall():
            return PathQuery(language, path, path != phrase.path)
    lemmas = _lemmas(db, phrase.words)
    languages = [language for (language,) in db.execute("SELECT DISTINCT language FROM paths").fetchall()]
    wanted: dict[tuple[str, str], list[str]] = {}
    for language in languages:
        for reading in readings(phrase.words, language, lemmas):
            wanted.setdefault((language, bag_of(reading, language)), reading)
    sql = "SELECT language, bag, path, wording, count FROM paths WHERE list_contains(?, bag)"
    matches = []
    for language, bag, path, said, count in db.execute(sql, [[bag for _, bag in wanted]]).fetchall():
        if (language, bag) in wanted:
            fit, flipped = agreement(wanted[language, bag], said, language)
            # A reading that the corpus hardly has yields to one that is nearly as close and common.
            matches.append((fit + count.bit_length() / 4, count, path, language, flipped))
    if not matches:
        raise _no_path(db, phrase, [lemma for word in phrase.words for lemma in (word, *lemmas[word])])
    *_, path, language, flipped = max(matches)
    return PathQuery(language, path, flipped)


def _spellings(db: DuckDBPyConnection, term: str) -> list[str]:
    """As typed, without an article, with its last word's lemma, and its head alone."""
    typed = term.lower()
    start, space, last = typed.removeprefix("the ").rpartition(" ")
    lemmas = _lemmas(db, [last])[last]
    forms = [typed, *(start + space + word for word in (last, *lemmas)), head_word(typed), *lemmas]
    forms.append(typed.removesuffix("s"))  # A plural that the texts never use.
    return list(dict.fromkeys(forms))


def _lemmas(db: DuckDBPyConnection, words: Sequence[str]) -> dict[str, list[str]]:
    lemmas = defaultdict(list)
    sql = "SELECT form, lemma FROM forms WHERE list_contains(?, form) ORDER BY count DESC, lemma"
    for form, lemma in db.execute(sql, [list(words)]).fetchall():
        lemmas[form].append(lemma)
    return lemmas


def _no_path(db: DuckDBPyConnection, phrase: Phrase, words: Sequence[str]) -> NotFoundError:
    near = db.execute(
        """SELECT wording FROM (
               SELECT *, list_sum([length(w) FOR w IN list_intersect(string_split(bag, ' '), ?)]) AS overlap
               FROM paths
           ) WHERE overlap > 0 ORDER BY overlap DESC, count DESC, wording LIMIT 3""",
        [list(words)],
    ).fetchall()
    advice = (
        "Try " + " or ".join(f'"{said}"' for (said,) in near) if near else "`grazer relations` lists some"
    )
    return NotFoundError(f'No sentence has the path "{" ".join(phrase.words)}".\n{advice}.')
