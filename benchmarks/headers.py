"""Fits the weights that match a column to a site's field, and checks them on sites that it leaves out.

    python benchmarks/headers.py collect JOBS... --cache DIR --tools TOOLS [--skip SITE ...]
    python benchmarks/headers.py fit --cache DIR [--errors] [--write]
    python benchmarks/headers.py blank JOBS... -o DIR [--skip SITE ...]

JOBS are folders of jobs, each with `table.csv`, `truth.jsonl` and `sites`. `collect` notes the fields of a
few records of every site, and which of them give each column's true cells. `fit` sets each column several
tasks: by its header alone, or in other words; with what other sites hold under such a header; with its true
fields taken away; and on a site that lacks it. `blank` writes the jobs without examples, for score-jobs.
"""

import argparse
import csv
import json
import pickle
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ranking import pages_of, truth_of
from scipy import sparse
from scipy.optimize import minimize

from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.from_examples.sightings import Finder
from grazer.extract.from_headers import MIN_TRUST
from grazer.extract.from_headers.meaning import meaning_of
from grazer.extract.from_headers.own_signs import own_signs
from grazer.extract.from_headers.portrait import Portrait, portrait_of
from grazer.extract.from_headers.rows import choose_rows, views_of_rows
from grazer.extract.from_headers.scoring import guesses, labels_of, score, signs_by_field, with_encoder
from grazer.extract.from_headers.signs import ColumnSigns
from grazer.extract.from_headers.site_fields import fields_in
from grazer.extract.tree import Tree
from grazer.text.label_encoder import load_label_vectors
from grazer.text.normal import tokens
from grazer.text.wording import words
from grazer.values.copies import copy_key, is_address

REGULARISATION = 0.25
FOLDS = 3
LEVELS = sorted({0.5, 0.7, MIN_TRUST})
# How much each sort of task counts. A column's own values flatter it, so they count little.
WORTH = {
    "header": 1,
    "reworded": 1,
    "other site": 1,
    "other subject": 0.4,
    "own values": 0.25,
    "lacking": 0.3,
}
TAKEN_AWAY = 0.12
PRIVATE = ["Notes", "Owner", "My rating", "Checked by", "Budget", "Next step", "Comment", "Deadline"]


class Site(NamedTuple):
    name: str
    subject: str
    own: dict
    """The signs of each field."""
    cells: dict
    """By column, the accepted answers of each record."""
    right: dict
    """By column, the records and texts that are one of them."""


class Task(NamedTuple):
    site: Site
    header: str
    sort: str
    portrait: Portrait


def jobs_in(paths, kinds):
    """One for each site, of the last of these kinds that it has."""
    return {
        f"{job.name.partition('-')[2]}-{path.name}": job
        for kind in kinds
        for path in paths
        for job in path.glob(f"{kind}-*")
    }


def scorer(tools):
    """The scorer's own test of a cell."""
    scope = {}
    exec((tools / "score-jobs").read_text("utf-8").rpartition("\nmain()")[0], scope)
    return scope["same"]


def sites_of(job, same):
    key, truth = truth_of(job)
    by_site = defaultdict(list)
    for page in pages_of(job):
        by_site[page.site].append(replace(page, url=page.url.removesuffix("index.html")))
    for host, pages in by_site.items():
        name = (
            job.name.partition("-")[2]
            if len(by_site) == 1
            else host.removesuffix(".example").replace("-", " ")
        )
        names, ids = choose_rows(list(truth), pages, by_address=is_address(next(iter(truth))))[:2]
        if site := site_of(name, key, truth, names, [each for each in pages if each.capture_id in ids], same):
            yield site._replace(subject=job.name.split("-")[1])


def site_of(name, key, truth, names, pages, same):
    lesson = Lesson("", key, (), (), names, is_address(next(iter(truth))))
    if not (view := next(views_of_rows(lesson, [Finder(Tree(page)) for page in pages]), None)):
        return print(name, "has no records")
    records = [given.region for _, given in view.examples]
    fields = fields_in(records, {given.region: given.value for _, given in view.examples})
    truth = {copy_key(name): cells for name, cells in truth.items()}
    rows = [truth.get(copy_key(example.names[0]), {}) for example, _ in view.examples]
    cells = {column: [row.get(column) for row in rows] for row in rows for column in row}
    texts = {(at, spot.text) for field in fields for at, spot in field.spots.items()}
    right = {
        column: {
            (at, t) for at, t in texts if any(_may_be(each, t) and same(each, t) for each in own[at] or ())
        }
        for column, own in cells.items()
    }
    return Site(name, "", own_signs(fields, records), cells, right)


def _may_be(answer, text):
    """A quick test. The scorer takes "527 992" for "527992", and a value with a remark for the value."""
    is_near = len(answer) / 3 - 5 < len(text) < 2 * len(answer) + 15
    return is_near and bool(text) and not _beginnings(answer).isdisjoint(_beginnings(text))


@cache
def _beginnings(text):
    return {each[0] for each in tokens(text)}


def portrait(site, column):
    cells = {at: own[0] for at, own in enumerate(site.cells[column]) if own}
    return portrait_of(list(site.own), cells | dict(sorted(site.right[column], key=lambda each: each[1])))


def tasks_of(sites):
    chosen = random.Random(0)
    lines = Path(__file__).with_name("reworded_headers.tsv").read_text("utf-8").splitlines()
    reworded = dict(line.split("\t") for line in lines[1:])
    portraits = {(site.name, column): portrait(site, column) for site in sites for column in site.cells}

    subjects = {site.name: site.subject for site in sites}

    def sense(header):
        meaning = meaning_of(header)
        return frozenset(map(words, (meaning.wording, *meaning.synonyms)))

    for site in sites:
        for column in site.cells:
            yield Task(site, column, "header", Portrait())
            if (other := reworded.get(column)) and len(site.cells[column]) > 2:
                renamed = site._replace(cells={other: site.cells[column]}, right={other: site.right[column]})
                yield Task(renamed, other, "reworded", Portrait())
            others = [key for key in portraits if key[0] != site.name and sense(key[1]) == sense(column)]
            kin = [key for key in others if subjects[key[0]] == site.subject]
            kin = chosen.sample(kin, min(2, len(kin)))
            for key in kin or chosen.sample(others, min(1, len(others))):
                yield Task(site, column, "other site" if kin else "other subject", portraits[key])
            if len(values := portraits[site.name, column].values) > 4:
                yield Task(site, column, "own values", Portrait(values[-3:]))
        # A header is taken for lacking only if no word of it is anywhere near a value of the site.
        said = {word for each in site.own for word in words(f"{each.label} {' '.join(each.first.hooks[:1])}")}
        said |= {word for column in site.cells for wording in sense(column) for word in wording}
        strange = [
            key
            for key in portraits
            if not said & words(key[1]) and key[1] not in ("Image", "Photo", "Фото", "Title")
        ]
        yield Task(site, chosen.choice(PRIVATE), "lacking", Portrait())
        for at, key in enumerate(chosen.sample(strange, 3)):
            yield Task(site, key[1], "lacking", portraits[key] if at else Portrait())


def trials(task, signs):
    """For some records, how much each counts, the fields that compete, and those that are right."""
    site, fields = task.site, list(signs)
    answers = (
        site.cells.get(task.header) if task.sort != "lacking" else [[]] * len(next(iter(site.cells.values())))
    )
    records = [at for at, own in enumerate(answers) if own is not None][:5]
    right = site.right.get(task.header, ()) if task.sort != "lacking" else ()
    # A field that is right in one record by luck is not the column's.
    hits = [{at for at, spot in each.spots.items() if (at, spot.text) in right} for each in fields]
    for at in records:
        worth = WORTH[task.sort] / len(records) * (0.7 if len(answers) < 3 else 1)
        present = [n for n, each in enumerate(fields) if at in each.spots]
        good = [n for n in present if at in hits[n] and 2 * len(hits[n]) >= len(fields[n].spots)]
        lucky = {n for n in present if at in hits[n]} - set(good)
        # Where the true value is no field's, a part of it or a line around it is no reason to find nothing.
        yield worth * (1 if good or not answers[at] else 0.5), [n for n in present if n not in lucky], good
        if good and at == records[0]:
            keys = [re.sub(r"\W", "", each).casefold() for each in answers[at]]
            texts = {n: re.sub(r"\W", "", fields[n].spots[at].text).casefold() for n in present}
            rest = [
                n
                for n in present
                if at not in hits[n] and not any(k in texts[n] or texts[n] in k for k in keys)
            ]
            labels = {fields[n].label.lower() for n in good} - {""}
            yield (
                WORTH[task.sort] * TAKEN_AWAY,
                [n for n in rest if fields[n].label.lower() not in labels],
                [],
            )


def bounds(sign):
    """Keeps a sign to the direction that its meaning gives it, which so few sites could reverse."""
    if sign.startswith("cut "):
        # The scorer accepts many a list's first member, but a user wants all.
        return None, -3 if "lines" in sign else -1.5
    if re.search("another (label|sense)|^only names|but not|^no title", sign):
        return None, 0
    if re.search("the header|as elsewhere|'s .*sense|of the values|very |^named|too$|before more", sign):
        return 0, None
    return None, None


class Fitter:
    """A conditional logit: in each trial, the right fields against all of them and none."""

    def __init__(self, entries):
        self.names = sorted(
            {name for _, none, signs in entries for each in (none, *signs.values()) for name in each}
        )
        index, rows, members, self.trials = {name: at for at, name in enumerate(self.names)}, [], [], []
        for task, none, signs in entries:
            first = len(rows) + 1
            rows += [none, *signs.values()]
            for worth, present, good in trials(task, signs):
                number = len(self.trials)
                self.trials.append((task.site.name, worth))
                members += [(number, first - 1, not good), *((number, first + n, n in good) for n in present)]
        cells = [
            (at, index[name], value) for at, row in enumerate(rows) for name, value in row.items() if value
        ]
        at, column, value = np.array(cells).T
        self.matrix = sparse.csr_matrix(
            (value, (at.astype(int), column.astype(int))), (len(rows), len(index))
        )
        self.trial, self.row, self.good = np.array(members).T

    def fit(self, without=(), start=None):
        worth = np.array([worth * (site not in without) for site, worth in self.trials])

        def loss(weights):
            odds = np.exp(np.clip(self.matrix @ weights, -60, 60))[self.row]
            every, good = np.bincount(self.trial, odds), np.bincount(self.trial, odds * self.good)
            pull = odds * ((worth / every)[self.trial] - self.good * (worth / good)[self.trial])
            slope = self.matrix.T @ np.bincount(self.row, pull, self.matrix.shape[0])
            return worth @ np.log(
                every / good
            ) + REGULARISATION * weights @ weights, slope + 2 * REGULARISATION * weights

        first = np.array([(start or {}).get(name, 0.0) for name in self.names])
        found = minimize(
            loss,
            first,
            jac=True,
            method="L-BFGS-B",
            bounds=list(map(bounds, self.names)),
            options={"ftol": 1e-5},
        ).x
        return dict(zip(self.names, found.tolist(), strict=True))


def check(entries, errors):
    """Prints each sort's precision and recall by weights from other sites, and gives the weights from all."""
    fitter = Fitter(entries)
    weights = fitter.fit()
    sites = sorted({task.site.name.split("-")[0] for task, *_ in entries})
    counts = defaultdict(Counter)
    for fold in range(FOLDS):
        left = {task.site.name for task, *_ in entries if task.site.name.split("-")[0] in sites[fold::FOLDS]}
        own = fitter.fit(left, weights)
        for task, none, signs in (each for each in entries if each[0].site.name in left):
            scores = {field: score(each, own) for field, each in signs.items()}
            answers = task.site.cells[task.header] if task.sort != "lacking" else [[]]
            sort, shown = (
                task.sort + ", a page or two" * (len(answers) < 3 and task.sort == "header"),
                not errors,
            )
            for at in (at for at, each in enumerate(answers) if each is not None):
                guess = next(guesses(scores, score(none, own), at), None)
                is_right = (
                    bool(guess and answers[at]) and (at, guess.spot.text) in task.site.right[task.header]
                )
                for least in LEVELS:
                    is_written = bool(guess) and guess.probability >= least
                    share = {
                        "right": is_right and is_written,
                        "written": is_written,
                        "true": bool(answers[at]),
                        "all": 1,
                    }
                    counts[sort, least].update({name: value / len(answers) for name, value in share.items()})
                is_written = bool(guess) and guess.probability >= MIN_TRUST
                if (
                    not shown
                    and task.sort in errors
                    and (is_written != is_right or (answers[at] and not is_right))
                ):
                    shown, spot = True, guess and guess.spot
                    said = (
                        guess
                        and f"{guess.probability:.2f} {spot.text[:40]!r} {spot.origin} {spot.label[:25]!r}"
                    )
                    there = any(each == at for each, _ in task.site.right.get(task.header, ()))
                    verdict = (
                        "weak" if is_right else "WRONG" if is_written else "missed" if there else "no field"
                    )
                    print(" ", verdict, task.sort, task.site.name, task.header, said, str(answers[at])[:45])
    for sort in sorted({sort for sort, _ in counts}):
        figures = [
            f"{n['written'] / n['all']:.3f} written"
            if sort == "lacking"
            else f"{n['right'] / (n['written'] or 1):.2f}/{n['right'] / n['true']:.2f}"
            for (each, _), n in counts.items()
            if each == sort
        ]
        print(f"{sort:22} precision/recall from {LEVELS}:", *figures, flush=True)
    return weights


def fit(folder, errors, write):
    sites = [site for path in sorted(folder.glob("*.sites")) for site in pickle.loads(path.read_bytes())]
    tasks, vectors, kept = list(tasks_of(sites)), load_label_vectors(), folder / "vectors"

    def entry(task, meaning):
        column = ColumnSigns(
            meaning, task.portrait, list(task.site.own), task.header == next(iter(task.site.cells))
        )
        return column, signs_by_field(column, task.site.own)

    made = [entry(task, meaning_of(task.header)) for task in tasks]
    print(f"{len(sites)} sites, {sum(len(site.cells) for site in sites)} columns. Without the encoder:")
    plain = check(
        [(task, c.of_none(), signs) for task, (c, signs) in zip(tasks, made, strict=True)],
        () if vectors else errors,
    )
    if not vectors:
        return
    vectors.known = pickle.loads(kept.read_bytes()) if kept.exists() else {}
    entries = []
    for task, (column, signs) in zip(tasks, made, strict=True):
        if (
            meaning := meaning_of(task.header, vectors).translated(labels_of(task.site.own), vectors)
        ) != meaning_of(task.header):
            column, signs = entry(task, meaning)
        entries.append((task, column.of_none(), with_encoder(column, signs, plain, vectors)))
    kept.write_bytes(pickle.dumps(vectors.known))
    print("With it:")
    full = check(entries, errors)
    if write:
        lines = (
            f"{name}\t{plain.get(name, 0):.2f}\t{full.get(name, 0):.2f}\n" for name in sorted(plain | full)
        )
        Path(str(files("grazer.extract.from_headers") / "weights.tsv")).write_text("".join(lines))


def blank(job, out):
    """The job with its given cells moved to the truth."""
    key, truth = truth_of(job)
    columns = next(csv.reader((job / "table.csv").read_text("utf-8").splitlines()))[1:]
    (folder := out / f"headers-{job.name}").mkdir(parents=True, exist_ok=True)
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[key, *columns], *([name] + [""] * len(columns) for name in truth)])
    lines = (json.dumps({"key": name, "cells": cells}) + "\n" for name, cells in truth.items())
    (folder / "truth.jsonl").write_text("".join(lines))
    sites = (job.resolve().parent / "sites" / site for site in (job / "sites").read_text().split())
    (folder / "sites").write_text("\n".join(map(str, sites)))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["collect", "fit", "blank"])
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("-o", "--out", type=Path)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--tools", type=Path, help="the folder of score-jobs")
    parser.add_argument("--skip", nargs="*", default=[])
    parser.add_argument("--errors", nargs="*", default=[], help="show those of these sorts of task")
    parser.add_argument("--write", action="store_true", help="replace the weights that grazer uses")
    args = parser.parse_args()
    if args.action == "fit":
        return fit(args.cache, args.errors, args.write)
    for site, job in sorted(jobs_in(args.paths, ("transfer", "headers", "names", "links")).items()):
        if site.rpartition("-")[0] in args.skip:
            continue
        if args.action == "blank":
            blank(job, args.out)
        elif not (args.cache / f"{site}.sites").exists():
            args.cache.mkdir(parents=True, exist_ok=True)
            (args.cache / f"{site}.sites").write_bytes(pickle.dumps(list(sites_of(job, scorer(args.tools)))))
    return None


if __name__ == "__main__":
    main()
