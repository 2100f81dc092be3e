"""What sentences say: pairs of nominals with the path between them, and the words' own contexts."""

from collections.abc import Iterator

import pyarrow as pa

from grazer.relations.graph import Graph, graph_of, plain_graph_of
from grazer.relations.nominals import head_word
from grazer.relations.paths import collapsed_walks, published_walks
from grazer.relations.sentences import sentences_of
from grazer.schemas import table_of
from grazer.text.digests import digest
from grazer.text.normal import normal

STATEMENTS = pa.schema(
    [
        # The same for every copy of a sentence, which is how a repeated one counts once.
        ("sentence", pa.int64()),
        ("x", pa.string()),
        ("path", pa.string()),
        ("y", pa.string()),
        ("asserted", pa.bool_()),
    ]
)
LINKS = pa.schema(
    [("sentence", pa.int64()), ("head", pa.string()), ("label", pa.string()), ("word", pa.string())]
)
FORMS = pa.schema([("form", pa.string()), ("lemma", pa.string())])

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})


def sentence_key(text: str) -> int:
    return int(digest(normal(text))[:15], 16)


def statements_of(parses: pa.Table, *, published: bool) -> tuple[pa.Table, pa.Table, pa.Table]:
    """The `STATEMENTS`, each with the place of its sentence; the `LINKS`; and the inflected `FORMS`."""
    statements, rows, links, seen = [], [], [], set()
    forms: set[tuple[str, str]] = set()
    for row, sentence in enumerate(sentences_of(parses)):
        key = sentence_key(sentence.text)
        if key in seen:
            continue
        seen.add(key)
        graph = plain_graph_of(sentence) if published else graph_of(sentence)
        nominals, doubtful = graph.nominals, graph.doubtful
        for path, tokens in published_walks(graph) if published else collapsed_walks(graph):
            x, y = nominals[tokens[0]].phrase, nominals[tokens[-1]].phrase
            statements.append((key, x, path, y, doubtful.isdisjoint(tokens)))
            rows.append(row)
        if not published:
            links += [(key, *link) for link in _links(graph)]
        forms.update(zip(graph.tree.forms, sentence.lemmas, strict=True))
    inflected = {(form.lower(), lemma.lower()) for form, lemma in forms if form.isalpha()}
    places = parses.select(["capture_id", "start"]).take(pa.array(rows, pa.int32()))
    found = table_of(statements, STATEMENTS)
    for name in places.column_names:
        found = found.append_column(name, places[name])
    return found, table_of(links, LINKS), table_of(sorted(f for f in inflected if f[0] != f[1]), FORMS)


def _links(graph: Graph) -> Iterator[tuple[str, str, str]]:
    words, pos = list(graph.words), graph.tree.pos
    for token, nominal in graph.nominals.items():
        words[token] = head_word(nominal.phrase)
        if nominal.is_name:
            yield words[token], "name", ""
        if nominal.first < token:
            yield from ((words[token], "mod", word) for word in graph.words[nominal.first : token])
    for head, label, token in graph.edges:
        if pos[token] in _CONTENT and label != "clause":
            yield words[head], label, words[token]
            # "Buy or sell", "gains and losses": side by side, which no slip of the parser gives.
            if label == "and" and token == head + 2 and pos[head + 1] == "CCONJ":
                yield words[head], "or", words[token]
