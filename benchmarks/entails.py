"""Levy/Holt and RTE 1 to 3, on their development sets.

The shipped weights were fitted on these sets, so each figure is also given held out: the same signs, with
weights and thresholds fitted on four fifths and scored on the rest. Each knowledge base given is measured,
and one that has learned nothing. GRAZER_ENCODER=off leaves the encoder out.

    python benchmarks/entails.py DATA REUTERS_KB
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
from answer_sets import levy_holt, rte, with_empty_base
from common import arguments
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from grazer.answers.entail.scoring import Comparison
from grazer.jobs.entails import comparisons
from grazer.store.folder import reading

FOLDS = 5


def folds_of(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """Shuffled, as Levy/Holt is sorted by label. A pair and its reverse fall in one fold."""
    return np.array([crc32("\n".join(sorted(pair)).encode()) % FOLDS for pair in pairs])


def design(each: Comparison) -> list[float]:
    """What the weights are multiplied by."""
    rewording = [(1 - each.passage_share) * each.signs[name] for name in each.weights.rewording]
    return rewording + [each.passage_share * each.signs[name] for name in each.weights.passage]


def best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    return max(scores, key=lambda threshold: np.mean((scores >= threshold) == truth))


def figures(
    compared: Sequence[Comparison], truth: np.ndarray, sets: np.ndarray, folds: np.ndarray
) -> Iterator[str]:
    shipped = np.array([each.score() for each in compared])
    rows = np.array([design(each) for each in compared])
    held_out, said = np.zeros(len(truth)), np.zeros(len(truth), bool)
    for fold in range(FOLDS):
        fit, test = folds != fold, folds == fold
        model = LogisticRegression(C=30, max_iter=1000, fit_intercept=False).fit(rows[fit], truth[fit])
        scores = model.decision_function(rows)
        held_out[test] = scores[test]
        for own in (sets == name for name in set(sets) if name.startswith("rte")):
            said[own & test] = scores[own & test] >= best_threshold(scores[own & fit], truth[own & fit])
    own = sets == "levy_holt"
    precisions = (average_precision_score(truth[own], scores[own]) for scores in (shipped, held_out))
    yield "Levy/Holt AP {:.3f} (held out {:.3f})".format(*precisions)
    accuracies = [
        (
            np.mean((shipped[own] >= best_threshold(shipped[own], truth[own])) == truth[own]),
            np.mean(said[own] == truth[own]),
        )
        for own in (sets == f"rte{number}" for number in (1, 2, 3))
    ]
    yield "RTE accuracy {:.1f} (held out {:.1f})".format(*100 * np.mean(accuracies, axis=0))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("bases", type=Path, nargs="*", help="knowledge bases on which relate has run")
    options = parser.parse_args()
    data = options.data / "relations"
    sets = {f"rte{n}": rte(data / "rte" / f"rte{n}_dev.xml") for n in (1, 2, 3)}
    sets["levy_holt"] = levy_holt(data / "levy_holt" / "dev_s.txt")
    rows = [(name, pair, label) for name, own in sets.items() for pair, label in own]
    names, pairs, truth = zip(*rows, strict=True)
    for name, kb in with_empty_base(options.bases):
        with reading(kb) as folder:
            compared = list(comparisons(folder, pairs))
        print(
            f"{name}:",
            "; ".join(figures(compared, np.array(truth), np.array(names), folds_of(pairs))),
            flush=True,
        )


if __name__ == "__main__":
    main()
