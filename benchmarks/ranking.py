"""Fits the weights that rank rival rules, and checks them on sites that it leaves out.

    python benchmarks/ranking.py collect JOBS... -o signs.pickle [--draws N] [--skip SITE ...]
    python benchmarks/ranking.py fit signs.pickle... [--write]

JOBS are folders of jobs, each with `table.csv`, `truth.jsonl` and `sites`. For every site, `collect`
draws three example rows several times, and notes for each column the signs of the rules that fit them and how
many of the other rows each rule gets right.
"""

import argparse
import csv
import json
import pickle
import random
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from grazer.extract.from_examples import columns_in, name_field
from grazer.extract.from_examples.candidates import text_of
from grazer.extract.from_examples.fields import groups_for, learn_field
from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_examples.sample import choose_pages
from grazer.extract.from_examples.sightings import Finder
from grazer.extract.from_examples.signs import signs_of
from grazer.extract.from_examples.views import views_of
from grazer.extract.interpreter import read
from grazer.extract.language import URL, Rule
from grazer.extract.tree import Tree
from grazer.pages.reading import read_page
from grazer.records import Response
from grazer.values.copies import copy_key, is_address

# The draws have no wrong examples, no other notations and no pages of other kinds, so these are not fitted.
FIXED = {
    "examples misread": -3.5,
    "examples converted": -2.0,
    "is the header": 3.0,
    "misses a plain value": -1.2,
}
# What one would expect. A few dozen sites are too few to fit every weight freely.
PRIOR = {
    "examples unread": -2, "examples verbatim": 1, "blanks filled": -1, "by column": 1, "by hook": 0.5,
    "rules": 0.5, "uncut": 1, "ambiguous": -0.5, "like the header": 3, "odd ends": -1, "odd shape": -1,
    "odd members": -2, "filled": 2, "odd for a plain value": -1, "part of a plain value": -1,
    "consensus": 2, "constant": -2, "cut short": -1, "shared": -2, "names rows": 2, "names missed": -2,
    "repeats names": -0.5, "odd splits": -2.5, "whole lists": 2.5, "odd label": -1.2, "one place": -3,
    "leans on a cell": -1.5, "odd wording": -3, "cut from unshown": -1.5,
}  # fmt: skip
# No amount of data makes these a virtue.
FLAWS = ("odd", "misses", "cut short", "ambiguous", "examples unread", "shared")
REGULARISATION = 2


def pages_of(job):
    for site in (job / "sites").read_text().split():
        root = job.parent / "sites" / site
        for file in sorted(each for each in root.rglob("*") if each.is_file()):
            url = f"http://{file.relative_to(root).as_posix()}"
            yield read_page(Response(url, "2026-01-01T00:00:00Z", "text/html", file.read_bytes()))


def truth_of(job):
    """The header of the names, and each row's accepted answers by column."""
    with (job / "table.csv").open(encoding="utf-8", newline="") as file:
        (key, *columns), *rows = csv.reader(file)
    truth = {
        row[0]: {c: [v] if v else [] for c, v in zip(columns, row[1:], strict=True)}
        for row in rows
        if any(row[1:])
    }
    lines = map(json.loads, (job / "truth.jsonl").read_text("utf-8").splitlines())
    return key, truth | {line["key"]: line["cells"] for line in lines if line["cells"]}


def contest(field, answers):
    """The signs of each group of rules, and its right cells less its wrong ones."""
    groups = groups_for(field)
    gains = [
        sum(
            (1 if copy_key(text_of(reading)) in accepted else -1) * bool(reading)
            for reading, accepted in zip(group.on_sample, answers, strict=True)
            if accepted is not None
        )
        for group in groups
    ]
    if len(set(gains)) > 1:
        signs = signs_of(groups, field.header, field.given, field.sample, field.names)
        yield signs, gains, sum(each is not None for each in answers)


def contests(job, draws):
    key, truth = truth_of(job)
    cells = {copy_key(name): own for name, own in truth.items()}
    pages, trees, chosen = list(pages_of(job)), {}, random.Random(job.name)
    filled = [name for name, own in truth.items() if any(own.values())]
    for draw in range(draws):
        # People often give three rows that follow each other, and so have their group in common.
        first = chosen.randrange(len(filled) - 2)
        drawn = chosen.sample(filled, 3) if draw % 3 else filled[first : first + 3]
        examples = tuple(Example((name,), {c: v[0] for c, v in truth[name].items() if v}) for name in drawn)
        lesson = Lesson(
            "",
            key,
            tuple(truth[drawn[0]]),
            examples,
            tuple(drawn if draw % 2 else truth),
            is_address(drawn[0]),
        )
        ids, names = choose_pages(lesson, pages, insists=True), set(map(copy_key, lesson.names))
        used = [trees.setdefault(page.url, Finder(Tree(page))) for page in pages if page.capture_id in ids]
        finders = {finder.tree: finder for finder in used}
        view = next(views_of(lesson, used, names), None)
        if view is None:
            continue
        name = Rule(read=URL)
        if view.is_listed or not lesson.by_address:
            field = name_field(lesson, view, names)
            for signs, gains, size in contest(field, [cells.keys()] * len(field.sample)):
                yield job.name, key, signs, gains, size
            if not (layouts := learn_field(field)):
                continue
            name = layouts[0].rule
        for field in columns_in(lesson, view, name, finders, names):
            rows = [cells.get(copy_key(text_of(tuple(read(name, region)))), {}) for region in field.sample]
            answers = [set(map(copy_key, row[field.header])) if field.header in row else None for row in rows]
            for signs, gains, size in contest(field, answers):
                yield job.name, field.header, signs, gains, size


def fitted(contests, names):
    prior = np.array([(PRIOR | FIXED).get(name, 0.0) for name in names])
    bounds = [(FIXED[n],) * 2 if n in FIXED else (None, 0 if n.startswith(FLAWS) else None) for n in names]
    matrix = np.vstack([each[1] for each in contests])
    sizes = [len(each[1]) for each in contests]
    starts = np.cumsum([0, *sizes[:-1]])
    # A rule counts as right to the degree that it has no more wrong cells than the best.
    handicap = 3 * np.sqrt(np.concatenate([each[2] for each in contests]))

    def softmax(scores):
        totals = np.logaddexp.reduceat(scores, starts)
        return totals.sum(), np.exp(scores - np.repeat(totals, sizes))

    def loss(weights):
        (every, shares), (good, wanted) = softmax(matrix @ weights), softmax(matrix @ weights - handicap)
        drift = weights - prior
        return every - good + REGULARISATION * drift @ drift, (
            shares - wanted
        ) @ matrix + 2 * REGULARISATION * drift

    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 200}).x


def fit(paths, write):
    found = [each for path in paths for each in pickle.loads(path.read_bytes())]
    names = sorted(
        {name for _, _, signs, _, _ in found for each in signs for name in each} | FIXED.keys() | PRIOR.keys()
    )
    contests = [
        (
            job.partition("-")[2],
            np.array([[each.get(name, 0) for name in names] for each in signs], float),
            max(gains) - np.array(gains),
            size,
        )
        for job, _, signs, gains, size in found
    ]
    sites = sorted({site for site, *_ in contests})
    losses = []
    for fold in range(5):
        weights = fitted([each for each in contests if sites.index(each[0]) % 5 != fold], names)
        for site, matrix, regret, size in contests:
            if sites.index(site) % 5 == fold:
                losses.append(regret[np.argmax(matrix @ weights)] / max(size, 1))
    print(f"{len(contests)} columns of {len(sites)} sites, each ranked by weights fitted on other sites:")
    print(
        f"the best rule comes first in {np.mean(np.array(losses) == 0):.3f}; mean loss {np.mean(losses):.4f}"
    )
    if write:
        lines = (
            f"{name}\t{weight:.2f}\n" for name, weight in zip(names, fitted(contests, names), strict=True)
        )
        Path(str(files("grazer.extract.from_examples") / "weights.tsv")).write_text("".join(lines))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["collect", "fit"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("-o", "--out", type=Path)
    parser.add_argument("--draws", type=int, default=4)
    parser.add_argument("--skip", nargs="*", default=[])
    parser.add_argument("--write", action="store_true", help="replace the weights that grazer uses")
    args = parser.parse_args()
    if args.action == "fit":
        return fit(args.paths, args.write)
    # One job for each site, by names where there is one.
    jobs = {
        job.name.partition("-")[2]: job
        for kind in ("links", "names")
        for path in args.paths
        for job in path.glob(f"{kind}-*")
    }
    found = []
    for site, job in sorted(jobs.items()):
        if site not in args.skip:
            found += contests(job, args.draws)
            args.out.write_bytes(pickle.dumps(found))
            print(site, len(found), flush=True)
    return None


if __name__ == "__main__":
    main()
