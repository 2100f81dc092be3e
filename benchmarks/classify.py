"""SemEval-2010 Task 8 and SemEval-2007 Task 4: each training sentence, labelled by learning from the others.

Each knowledge base given is measured, and one that has learned nothing.
GRAZER_ENCODER=off leaves the encoder out.

    python benchmarks/classify.py DATA REUTERS_KB
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from answer_sets import semeval_2007, semeval_2010, with_empty_base
from common import arguments
from sklearn.metrics import f1_score

from grazer.answers.classify.decision import choose, numbered
from grazer.answers.classify.kernel import label_scores
from grazer.answers.classify.marks import unmark
from grazer.jobs.classify import describe
from grazer.store.folder import reading

# The weights were fitted on this many of SemEval-2010's shuffled sentences, so those are not scored.
FITTED_ON = 3200


def left_out_scores(kb: Path, examples: Sequence[tuple[str, str]]) -> np.ndarray:
    marked = [unmark(sentence, "A sentence") for sentence, _ in examples]
    with reading(kb) as folder:
        features = describe(folder, marked, len(marked))
    return label_scores(features, numbered([label for _, label in examples]), features[:1])[0]


def official_f1(truth: Sequence[str], said: Sequence[str]) -> float:
    """The mean over the nine relations, without Other. A wrong direction is an error."""
    scores = []
    for relation in {label.partition("(")[0] for label in truth} - {"Other"}:
        right = sum(a == b and a.startswith(relation) for a, b in zip(truth, said, strict=True))
        scores.append(2 * right / sum(label.startswith(relation) for label in [*truth, *said]))
    return fmean(scores)


def yes_or_no(kb: Path, data: Path) -> str:
    rows = []
    for file in sorted((data / "semeval2007").glob("relation-*-train.txt")):
        examples = semeval_2007(file)
        truth = np.array([label == "true" for _, label in examples])
        scores = left_out_scores(kb, examples)
        said = np.array(choose(scores, list(truth), scores))
        rows.append((f1_score(truth, said), np.mean(truth == said), f1_score(truth, np.ones_like(truth))))
    return "F {:.1f}, accuracy {:.1f} (always true: F {:.1f})".format(*100 * np.mean(rows, axis=0))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("bases", type=Path, nargs="*", help="knowledge bases on which relate has run")
    options = parser.parse_args()
    data = options.data / "relations"
    examples = semeval_2010(data / "semeval2010" / "TRAIN_FILE.TXT")
    labels = [label for _, label in examples]
    for name, kb in with_empty_base(options.bases):
        scores = left_out_scores(kb, examples)
        said = choose(scores[:FITTED_ON], labels[:FITTED_ON], scores[FITTED_ON:])
        score = official_f1(labels[FITTED_ON:], said)
        print(
            f"{name}: SemEval-2010 macro-F1 {100 * score:.1f}; SemEval-2007 {yes_or_no(kb, data)}", flush=True
        )


if __name__ == "__main__":
    main()
