"""`classify`: learn a relation between marked nominals from examples, and label other sentences."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from grazer.answers.classify.decision import PLAIN, WITH_ENCODER, Label, decide, views_of
from grazer.answers.classify.kernel import Features, features_of
from grazer.answers.classify.marks import Marked, instance_of, unmark
from grazer.errors import UsageError
from grazer.jobs.lexicon import language_of_call, lexicon_of
from grazer.jobs.relate.models import model_for
from grazer.relations.parser import parse
from grazer.store.folder import Folder, reading
from grazer.text.encoder import load_encoder


def classify(path: Path, examples: Iterable[tuple[str, Label]], sentences: Iterable[str]) -> list[Label]:
    """One of the examples' labels for each sentence."""
    marked, labels = [], []
    for number, example in enumerate(examples, 1):
        if isinstance(example, str) or len(example) != 2:
            raise UsageError(f"Example {number} is not a pair.\nGive (marked sentence, label) pairs.")
        marked.append(unmark(example[0], f"Example {number}"))
        labels.append(example[1])
    if not labels:
        raise UsageError("There are no examples to learn from.\nGive (marked sentence, label) pairs.")
    if isinstance(sentences, str):
        raise UsageError("The sentences are one string.\nGive a list of marked sentences.")
    asked = [unmark(sentence, f"Sentence {number}") for number, sentence in enumerate(sentences, 1)]
    with reading(path) as folder:
        if not asked:
            return []
        features = describe(folder, marked + asked, len(labels))
    return decide(features[: len(labels)], labels, features[len(labels) :])


def describe(folder: Folder, marked: Sequence[Marked], examples: int) -> Features:
    """The features of each sentence. The first `examples` of them are those to learn from."""
    texts = [each.text for each in marked]
    language = language_of_call(folder, texts[:examples])
    lexicon, encoder = lexicon_of(folder, language), load_encoder(language)
    instances = map(instance_of, marked, parse(model_for(folder, language), texts))
    views = [views_of(instance, lexicon, encoder) for instance in instances]
    return features_of(views, WITH_ENCODER if encoder else PLAIN, examples)
