"""The crawl evaluation of the Remus paper (§4.1): which harvest models held-out text of the topic best?"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from grazer.crawl.topic import topic_text
from grazer.errors import NotFoundError, UsageError
from grazer.jobs.compare_plot import Panel, svg_of
from grazer.jobs.pages import load_page
from grazer.jobs.reference import read_reference
from grazer.progress import tracked
from grazer.store.captures import latest_capture
from grazer.store.folder import reading
from grazer.store.visits import reference_texts, urls_in_order
from grazer.text.ngram import BOUNDARY, Ids, KneserNey, Vocabulary

log = logging.getLogger(__name__)

FIRST_SIZE = 25
# A document with this share of a held-out text's phrases is a copy of it, such as its PDF edition. A model
# that has read the test measures nothing.
PHRASE_WORDS = 8
COPIED_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Measurement:
    """How well a model of a knowledge base's first documents predicts the held-out text. Lower is better."""

    kb: str
    documents: int
    tokens: int
    perplexity: float


def compare(
    path: Path,
    others: Iterable[Path] = (),
    *,
    held_out: Path,
    sizes: Sequence[int] = (),
    plot: Path | None = None,
) -> list[Measurement]:
    """Measure each knowledge base at these numbers of documents; by default at 25, 50, 100 and so on."""
    paths = list(dict.fromkeys([path, *(Path(other).resolve() for other in others)]))
    if min(sizes, default=1) < 1:
        raise UsageError("A size is a number of documents.\nGive 1 or more.")
    if plot and Path(plot).suffix.lower() != ".svg":
        raise UsageError(f"The plot is an SVG file.\nName it {Path(plot).with_suffix('.svg')}.")
    tests, references = read_reference(held_out), _references(paths)
    # Perplexities compare only over one vocabulary. With the held-out text's own, none of it is unknown, so
    # a harvest cannot gain by being full of unknown words.
    vocabulary = Vocabulary(tests)
    test = vocabulary.encode("\n".join(tests))
    test_phrases = [_phrases(vocabulary.encode(text)) for text in tests]
    topic = Vocabulary(references or tests)
    topic_model = KneserNey([topic.encode(text) for text in references or tests], len(topic))
    measurements, histories = [], {}
    for each in paths:
        name = each.name if [other.name for other in paths].count(each.name) == 1 else str(each)
        harvest: list[Ids] = []
        seen: set[str] = set()
        histories[name] = history = list[tuple[float, float]]()
        for url, text in _texts(each, max(sizes, default=None)):
            ids = vocabulary.encode(text, seen)
            if _holds_one_of(ids, test_phrases):
                log.warning("%s in %s holds held-out text, so no model is trained on it.", url, name)
                ids = ids[:0]
            harvest.append(ids)
            if plot and len(encoded := topic.encode(text)):
                history.append((len(harvest), topic_model.perplexity(encoded)))
        for size in _sizes(sizes, len(harvest)):
            tokens = sum(int((ids != BOUNDARY).sum()) for ids in harvest[:size])
            perplexity = KneserNey(harvest[:size], len(vocabulary)).perplexity(test)
            measurements.append(Measurement(name, size, tokens, perplexity))
    if plot:
        growth = {
            name: [(float(row.documents), row.perplexity) for row in measurements if row.kb == name]
            for name in histories
        }
        panels = [Panel("Held-out perplexity as the crawl grows", growth, joined=True)]
        panels += [
            Panel(f"Each document's perplexity: {name}", {name: histories[name]}) for name in histories
        ]
        Path(plot).write_text(svg_of(panels), "utf-8")
    return measurements


def _phrases(ids: Ids) -> Ids:
    """A hash of each distinct run of words."""
    words = ids[ids != BOUNDARY]
    runs = max(0, len(words) - PHRASE_WORDS + 1)
    hashes = np.zeros(runs, np.int64)
    for offset in range(PHRASE_WORDS):
        hashes = hashes * 1_000_003 + words[offset : offset + runs]
    return np.unique(hashes)


def _holds_one_of(ids: Ids, texts: Sequence[Ids]) -> bool:
    found = set(_phrases(ids).tolist())
    possible = (phrases for phrases in texts if len(found) > COPIED_SHARE * len(phrases))
    return any(len(found.intersection(each.tolist())) > COPIED_SHARE * len(each) for each in possible)


def _references(paths: Sequence[Path]) -> list[str]:
    """The first that any of the knowledge bases has, so that all are plotted on one scale."""
    found = []
    for path in paths:
        with reading(path) as folder:
            found.append(reference_texts(folder))
    return next(filter(None, found), [])


def _texts(path: Path, limit: int | None) -> Iterator[tuple[str, str]]:
    with reading(path) as folder:
        urls = list(islice(urls_in_order(folder), limit))
        if not urls:
            raise NotFoundError(f"{path} holds no documents.\nFill it with `grazer crawl` or `grazer add`.")
        for url in tracked(urls, path.name, len(urls)):
            if capture := latest_capture(folder, url):
                yield url, topic_text(load_page(capture))


def _sizes(asked: Sequence[int], total: int) -> list[int]:
    wanted = asked or [FIRST_SIZE * 2**step for step in range(total.bit_length())]
    return sorted({min(size, total) for size in wanted})
