import numpy as np

from grazer.answers.classify import kernel
from grazer.answers.classify.kernel import features_of, label_scores


def blobs(count):
    random = np.random.default_rng(0)
    labels = np.arange(count) % 3
    views = [
        {
            "bag": [str(random.integers(5))],
            "vector": (np.eye(6)[label] + random.normal(0, 0.1, 6)).astype("f4"),
        }
        for label in labels
    ]
    return features_of(views, {"bag": 0.2, "vector": 1}, count), labels


def test_closed_form_equals_leaving_each_example_out():
    features, labels = blobs(12)
    targets = np.eye(3, dtype="f4")[labels]
    fast, _ = kernel._regress(features, targets, features[:1])
    rows = np.hstack([features.bags.toarray(), features.vectors])
    gram = np.exp(-((rows[:, None] - rows) ** 2).sum(axis=2) / 2)
    ridge = (kernel.RIDGE + kernel.SMALL_SET_RIDGE / 100) * np.eye(11)
    for row in range(12):
        rest = np.arange(12) != row
        slow = gram[row, rest] @ np.linalg.solve(gram[rest][:, rest] + ridge, targets[rest] - 1 / 3) + 1 / 3
        assert np.allclose(fast[row], slow, atol=1e-4)


def test_large_set_is_learned_in_parts(monkeypatch):
    monkeypatch.setattr(kernel, "MAX_PART", 50)
    features, labels = blobs(230)
    assert (
        label_scores(features[:200], labels[:200], features[200:])[1].argmax(axis=1) == labels[200:]
    ).all()
