from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grazer.text.ngram import BOUNDARY, DISCOUNT_RANGE, KneserNey, Vocabulary

SIZE = 6
sentences = st.lists(st.lists(st.integers(1, SIZE - 1), min_size=1, max_size=6), max_size=8)
orders = st.integers(1, 4)


def model_of(corpus, order):
    return KneserNey([np.array([*words, BOUNDARY]) for words in corpus], SIZE, order)


def by_the_book(corpus, order, context, word):
    """Interpolated Kneser-Ney with counters, as Chen and Goodman write it."""
    longest = Counter()
    for words in corpus:
        padded = (BOUNDARY, *words, BOUNDARY)
        longest.update(padded[max(0, end - order) : end] for end in range(2, len(padded) + 1))
    counts = {
        n: Counter({gram: c for gram, c in longest.items() if len(gram) == n}) for n in range(1, order + 1)
    }
    for n in range(order, 1, -1):
        counts[n - 1].update(gram[1:] for gram in counts[n])
    probability = 1 / SIZE
    history = (BOUNDARY, *context)
    for n in range(1, min(order, len(history) + 1) + 1):
        before = history[len(history) - n + 1 :]
        after = {gram[-1]: count for gram, count in counts[n].items() if gram[:-1] == before}
        of_counts = Counter(counts[n].values())
        discount = np.clip(of_counts[1] / max(1, of_counts[1] + 2 * of_counts[2]), *DISCOUNT_RANGE)
        if after:
            kept = max(after.get(word, 0) - discount, 0)
            probability = (kept + discount * len(after) * probability) / sum(after.values())
    return probability


@given(sentences, orders, st.lists(st.integers(0, SIZE - 1), max_size=5))
def test_probabilities_sum_to_one_after_any_context(corpus, order, context):
    model = model_of(corpus, order)
    each = [model.probabilities(np.array([*context, word]))[-1] for word in range(SIZE)]
    assert sum(each) == pytest.approx(1)
    assert min(each) > 0


@given(sentences, orders, st.lists(st.integers(1, SIZE - 1), max_size=5), st.integers(0, SIZE - 1))
def test_the_model_equals_its_slow_twin(corpus, order, context, word):
    found = model_of(corpus, order).probabilities(np.array([*context, word]))[-1]
    assert found == pytest.approx(by_the_book(corpus, order, context, word))


def test_ten_short_documents_tell_their_topic_from_another():
    texts = [
        f"The {bird} builds a nest. It lays eggs."
        for bird in ["owl", "jay", "tit", "hen", "emu", "gull", "crow", "lark", "rook", "wren"]
    ]
    vocabulary = Vocabulary(texts)
    model = KneserNey([vocabulary.encode(text) for text in texts], len(vocabulary))
    on, off = (
        model.perplexity(vocabulary.encode(text))
        for text in ("The kite builds a nest.", "The bank gives a loan.")
    )
    assert on < off / 2 < float("inf")
