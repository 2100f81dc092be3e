"""`entails`: a score for each pair of a text and a hypothesis."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grazer.answers.entail.pairs import Pair, batches, checked_pair
from grazer.answers.entail.reading import reading_of
from grazer.answers.entail.scoring import Comparison, compare
from grazer.jobs.lexicon import language_of_call, lexicon_of
from grazer.jobs.relate.models import model_for
from grazer.relations.parser import parse
from grazer.store.folder import Folder, reading
from grazer.text.encoder import load_encoder


def entails(path: Path, pairs: Iterable[Pair]) -> list[float]:
    """For each (text, hypothesis), from 0 to 1: how likely the hypothesis is true if the text is."""
    checked = [checked_pair(pair, number) for number, pair in enumerate(pairs, 1)]
    with reading(path) as folder:
        return [each.score() if each else 0.0 for each in comparisons(folder, checked)]


def comparisons(folder: Folder, pairs: Sequence[Pair]) -> Iterator[Comparison | None]:
    """None stands for a pair in which one side has no word."""
    if not pairs:
        return
    language = language_of_call(folder, map(" ".join, pairs))
    model, lexicon, encoder = (
        model_for(folder, language),
        lexicon_of(folder, language),
        load_encoder(language),
    )
    for batch in batches(pairs):
        texts = list(dict.fromkeys(text for pair in batch for text in pair))
        readings = {
            text: reading_of(own, language) for text, own in zip(texts, parse(model, texts), strict=True)
        }
        for text, hypothesis in ((readings[a], readings[b]) for a, b in batch):
            spoken = text.spoken.any() and hypothesis.spoken.any()
            yield compare(text, hypothesis, lexicon, encoder) if spoken else None
