"""The views of a marked sentence: bags of words and paths, and vectors from the corpus and the encoder."""

from collections.abc import Sequence

import numpy as np

from grazer.answers.classify.marks import Instance, ancestors
from grazer.answers.lexicon import Lexicon
from grazer.text.encoder import Encoder
from grazer.text.vectors import Vectors, unit

# With fewer letters than this in common, two verbs are different words.
VERB_LETTERS = 6

_LINKING = ("ADP", "PART", "SCONJ")
_CONTENT = ("NOUN", "VERB", "ADJ")


def word_views(instance: Instance) -> dict[str, list[str]]:
    sentence, between, (x, y) = instance.sentence, instance.between, instance.heads
    lemmas, pos = [lemma.lower() for lemma in sentence.lemmas], sentence.pos
    first, second = ("X", "Y") if x <= y else ("Y", "X")
    words = [first, *(word.lower() for word in sentence.words[between.start : between.stop]), second]
    nominals = {
        name: lemmas[span.start : span.stop] for name, span in (("e1", instance.e1), ("e2", instance.e2))
    }
    governors = [
        next((lemmas[t] for t in ancestors(sentence, head) if pos[t] == "VERB"), "") for head in (x, y)
    ]
    return {
        "path": [*_runs(instance.path.split(), 3), instance.path],
        "between": _runs(words, 2),
        "links": [first + lemmas[t] for t in between if pos[t] in _LINKING] or [first],
        "verbs": [lemmas[t][:VERB_LETTERS] for t in instance.on_path if pos[t] not in ("ADP", "AUX")] or [""],
        "governors": [f"{side} {verb}" for side, verb in enumerate(governors) if verb] or [""],
        "e1": [*nominals["e1"], *_shape(lemmas[x], sentence.tags[x])],
        "e2": [*nominals["e2"], *_shape(lemmas[y], sentence.tags[y])],
        "e1 letters": _letters(lemmas[x]),
        "e2 letters": _letters(lemmas[y]),
        "nominals": nominals["e1"] + nominals["e2"],
        "around": _around(instance, lemmas),
        "topic": [lemma for lemma, tag in zip(lemmas, pos, strict=True) if tag in _CONTENT],
    }


def corpus_views(instance: Instance, lexicon: Lexicon) -> dict[str, Vectors]:
    return _pooled("corpus", instance, lexicon.vectors(instance.sentence.lemmas))


def encoder_views(instance: Instance, encoder: Encoder) -> dict[str, Vectors]:
    encoded = encoder.words(instance.sentence.words)
    return _pooled("encoder", instance, encoded.inner) | {
        "encoder gist": unit(encoded.last[instance.on_path].sum(axis=0))
    }


def _pooled(source: str, instance: Instance, rows: Vectors) -> dict[str, Vectors]:
    """A nominal's head counts twice."""
    parts = {
        "e1": [*instance.e1, instance.heads[0]],
        "e2": [*instance.e2, instance.heads[1]],
        "between": list(instance.between),
        "path": instance.on_path,
    }
    return {
        f"{source} {name}": unit(rows[np.array(tokens, int)].sum(axis=0)) for name, tokens in parts.items()
    }


def _around(instance: Instance, lemmas: Sequence[str]) -> list[str]:
    """The two words on either side of the pair, and the edges at each nominal."""
    sentence = instance.sentence
    padded = ["", "", *lemmas, "", ""]
    start, stop = min(instance.e1.start, instance.e2.start), max(instance.e1.stop, instance.e2.stop)
    outer = [*padded[start : start + 2], *padded[stop + 2 : stop + 4]]
    found = [f"{place}: {word}" for place, word in enumerate(outer)]
    for side, head in enumerate(instance.heads):
        edges = [(f"<{sentence.labels[head]}", sentence.heads[head])]
        edges += [(f"{sentence.labels[t]}>", t) for t, own in enumerate(sentence.heads) if own == head != t]
        found += [f"{side} {label} {word}" for label, token in edges for word in ("", lemmas[token])]
    return found


def _shape(lemma: str, tag: str) -> list[str]:
    return [f"head {lemma}", f"tag {tag}", f"-{lemma[-2:]}", f"-{lemma[-3:]}"]


def _letters(word: str) -> list[str]:
    return [run for run in _runs(f"<{word}>", 5) if len(run.split()) >= 3]


def _runs(items: Sequence[str], longest: int) -> list[str]:
    return [" ".join(items[i : i + n]) for n in range(1, longest + 1) for i in range(len(items) - n + 1)]
