"""Fits the weights by which `extract` chooses records, names and columns, and checks them on sites left out.

    python benchmarks/no_table.py collect JOBS... -o signs.pickle
    python benchmarks/no_table.py fit signs.pickle... [--write]

JOBS are folders of jobs, each with `truth.jsonl` and `sites`. For every site, `collect` notes the signs of
all that could be its records, their name and their columns, and how well each agrees with the truth.
"""

import argparse
import json
import pickle
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
from ranking import pages_of
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from grazer.extract.from_templates.field_signs import column_signs, name_signs
from grazer.extract.from_templates.kinds import propose
from grazer.extract.from_templates.sources import try_layout
from grazer.values.copies import copy_key, is_address

# What one would expect. A few dozen sites are too few to fit every weight freely.
PRIORS = {
    "records": {
        "pages": 6, "pages of a list": -3, "pages labels": 0.5, "pages repeating": -1, "titled": 2,
        "flat": -1, "under a header": 1.5, "number": 0.5, "few": -2, "copies": -2, "share of the site": 1.5,
        "share of its pages": 1, "on titled pages": -0.5, "on a page": 0.3, "singled out": -1, "short": -3,
        "uneven": -1, "fields": 1.5, "one field": -1, "regular": 1, "complete": 1, "repeating": -2,
        "named": 1, "named by a heading": 1, "named by a link": 0.5, "named in bold": 0.5, "furniture": -1,
        "opens as elsewhere": -1, "few pages": -6,
    },
    "name": {
        "filled": 6, "distinct": 2, "worded": 1.5, "heading": 2, "bold": 0.5, "linked": 1, "links away": -2,
        "in the title": 3, "said again": 0.5, "early": 1.5, "called a name": 1, "part": -1.5,
        "cited title": 3, "long": -1.5, "short": -2, "members": -2, "ragged": -2, "attribute": -1.5,
        "furniture": -1, "title": -1, "in a card": -2,
    },
    "column": {
        "always": -1, "filled": 1.5, "distinct": 0.2, "constant": -2.5, "alike": 1.5, "label": 1, "look": -1,
        "part": -1, "of a list": -1, "trimmed": -0.5, "part of the name": -0.5, "attribute": -1, "title": -1,
        "address": -2, "first address": 1.5, "link of the name": 2.5, "image": 1, "far from the name": -0.7,
        "before the name": -1, "repeats the name": -2.5, "names another": -3, "in a card": -3, "ragged": -2,
        "furniture": -1,
    },
}  # fmt: skip
REGULARISATION = {"records": 0.5, "name": 1, "column": 4}
# A choice that is this much worse than the best counts as right to the degree 1/e.
TOLERANCE = 0.1


def words(text):
    return "".join(re.findall(r"[^\W_]", text.casefold()))


def agreement(found, truth):
    """F1 of a set of records, if each true one is matched to the member that has most of its values."""
    texts = [
        words(
            tree.text[tree.blocks[first].start : tree.blocks[last - 1].end] + tree.page.title * found.is_pages
        )
        for tree, _, first, last in found.members
    ]
    held = {}
    for name, values in truth:
        holders = (at for at, text in enumerate(texts) if name in text and at not in held)
        shares = {at: (1 + sum(v in texts[at] for v in values)) / (1 + len(values)) for at in holders}
        if shares and (name or max(shares.values()) > 0.5):
            held[max(shares, key=shares.get)] = max(shares.values())
    return sum(held.values()) * (len(held) / len(set(texts))) ** 0.5


def is_same(answers, text):
    figures = re.findall(r"\d+", text)
    return any(words(each) == words(text) or (each.isdigit() and [each] == figures) for each in answers)


def contests(job, pages):
    """(question, the signs of each choice, how right each is from 0 to 1)."""
    lines = [json.loads(line) for line in (job / "truth.jsonl").read_text("utf-8").splitlines()]
    truth = {line["key"]: line["cells"] for line in lines if line["cells"]}
    texts = [
        (
            words(key) * (not is_address(key)),
            [words(v[0]) for v in cells.values() if v and not is_address(v[0])],
        )
        for key, cells in truth.items()
    ][:300]
    proposals = list(propose(pages))
    scores = np.array([agreement(each.records, texts) for each in proposals])
    if not scores.any():
        return
    yield "records", [each.signs for each in proposals], scores / scores.max()
    found = proposals[scores.argmax()].records
    layout = try_layout(found.rule(), found.trees, is_flat=found.is_flat)
    rows = {copy_key(line["key"]): line["cells"] for line in lines}
    hits = {
        field: len({copy_key(text) for text in field.texts.values()} & rows.keys()) for field in layout.fields
    }
    name = max(hits, key=hits.get)
    names = dict(name_signs(layout))
    if name in names and hits[name]:
        yield "name", list(names.values()), np.array([hits[each] / hits[name] for each in names])
    known = {at: cells for at, text in name.texts.items() if (cells := rows.get(copy_key(text)))}
    columns = dict(column_signs(layout, name))
    wanted = np.zeros(len(columns))
    for header in next(iter(known.values()), ()):
        right = np.array(
            [
                sum(
                    is_same(cells[header], field.texts[at])
                    for at, cells in known.items()
                    if at in field.texts
                )
                for field in columns
            ]
        )
        if 2 * right.max() > sum(bool(cells[header]) for cells in known.values()):
            wanted[right.argmax()] = 1
    if wanted.any():
        yield "column", list(columns.values()), wanted


def fitted(question, contests, names):
    prior = np.array([PRIORS[question].get(name, 0.0) for name in names])
    stiffness = REGULARISATION[question]

    def loss(weights):
        total, slope = stiffness * (weights - prior) @ (weights - prior), 2 * stiffness * (weights - prior)
        for matrix, right in contests:
            odds = matrix @ weights
            if question == "column":  # Each column is wanted or not. Otherwise one choice wins.
                total += np.logaddexp(0, odds).sum() - odds @ right
                slope += (expit(odds) - right) @ matrix
            else:
                good = odds - (1 - right) / TOLERANCE
                total += logsumexp(odds) - logsumexp(good)
                slope += (softmax(odds) - softmax(good)) @ matrix
        return total, slope

    return minimize(loss, prior, jac=True, method="L-BFGS-B").x


def success(question, odds, right):
    if question == "column":
        return right[np.argsort(-odds)[:30]].sum() / right.sum()
    return right[odds.argmax()]


def fit(found, write):
    lines = []
    for question, prior in PRIORS.items():
        own = [
            (site, [each | {"always": 1} for each in signs], right)
            for site, asked, signs, right in found
            if asked == question
        ]
        names = sorted({name for _, signs, _ in own for each in signs for name in each} | prior.keys())
        sites = [site for site, *_ in own]
        cases = [
            (np.array([[e.get(n, 0) for n in names] for e in signs], float), right) for _, signs, right in own
        ]
        results = {}
        for fold in range(10):
            weights = fitted(question, [each for at, each in enumerate(cases) if at % 10 != fold], names)
            for site, (matrix, right) in list(zip(sites, cases, strict=True))[fold::10]:
                results[site] = success(question, matrix @ weights, right)
        misses = ", ".join(f"{site} {result:.2f}" for site, result in results.items() if result < 0.8)
        print(f"{question}: {np.mean(list(results.values())):.3f} on {len(sites)} sites left out. {misses}")
        weights = zip(names, fitted(question, cases, names), strict=True)
        lines += (f"{question}\t{name}\t{weight:.2f}\n" for name, weight in weights if round(weight, 2))
    if write:
        Path(str(files("grazer.extract.from_templates") / "weights.tsv")).write_text("".join(lines))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["collect", "fit"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("-o", "--out", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the weights that grazer uses")
    args = parser.parse_args()
    if args.action == "fit":
        return fit([each for path in args.paths for each in pickle.loads(path.read_bytes())], args.write)
    # One job for each site, by rows where there is one.
    jobs = {
        job.name.partition("-")[2]: job
        for kind in ("names", "rows")
        for path in args.paths
        for job in path.glob(f"{kind}-*")
    }
    found = [
        (site, *each) for site, job in sorted(jobs.items()) for each in contests(job, list(pages_of(job)))
    ]
    args.out.write_bytes(pickle.dumps(found))
    return None


if __name__ == "__main__":
    main()
