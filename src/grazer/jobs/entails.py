"""`entails`: a score for each pair of a text and a hypothesis."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grazer.answers.entail.reading import reading_of
from grazer.answers.entail.scoring import Comparison, compare
from grazer.errors import UsageError
from grazer.jobs.lexicon import language_of_call, lexicon_of
from grazer.jobs.relate.choice import model_for
from grazer.relations.parser import parse
from grazer.store.folder import Folder, reading
from grazer.text.encoder import load_encoder

# About 3,000 words and 300. Every word of the one is compared with every word of the other.
MAX_TEXT_LENGTH = 20_000
MAX_HYPOTHESIS_LENGTH = 2000
BATCH_PAIRS = 1000

Pair = tuple[str, str]


def entails(path: Path, pairs: Iterable[Pair]) -> list[float]:
    """For each (text, hypothesis), from 0 to 1: how likely the hypothesis is true if the text is."""
    checked = [_checked(pair, number) for number, pair in enumerate(pairs, 1)]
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
    for first in range(0, len(pairs), BATCH_PAIRS):
        batch = pairs[first : first + BATCH_PAIRS]
        texts = list(dict.fromkeys(text for pair in batch for text in pair))
        readings = {
            text: reading_of(own, language) for text, own in zip(texts, parse(model, texts), strict=True)
        }
        for text, hypothesis in ((readings[a], readings[b]) for a, b in batch):
            spoken = text.spoken.any() and hypothesis.spoken.any()
            yield compare(text, hypothesis, lexicon, encoder) if spoken else None


def _checked(pair: Sequence[str], number: int) -> Pair:
    match pair:
        case str(text), str(hypothesis):
            if len(text) <= MAX_TEXT_LENGTH and len(hypothesis) <= MAX_HYPOTHESIS_LENGTH:
                return text, hypothesis
            raise UsageError(
                f"Pair {number} is too long: a text may have {MAX_TEXT_LENGTH:,} characters and a hypothesis "
                f"{MAX_HYPOTHESIS_LENGTH:,}.\nCut texts into paragraphs, and hypotheses into sentences."
            )
    raise UsageError(f"Pair {number} is not two strings.\nGive a list of (text, hypothesis) pairs.")
