"""Fusion on observations that a test dictates, through the real stages and store."""

import csv
import random

import pyarrow as pa

from grazer import schemas
from grazer.jobs.extraction import Extraction, gather, name, sow
from grazer.jobs.fusion import fuse
from grazer.jobs.seeds import import_seeds
from grazer.jobs.stages import start_job
from grazer.link.members import EntityMember, members_table
from grazer.store.knowledge import knowledge
from grazer.store.ranges import EntityRange
from grazer.store.seed_rows import seed_rows
from grazer.tables.seeds import seed_id
from grazer.text.digests import digest

_random = random.Random(4)


def _word():
    return "".join(_random.choice("bdklmnrstv") + _random.choice("aeiou") for _ in range(4)).title()


ISLANDS = [_word() for _ in range(24)]
FIRST, LAST = ISLANDS[0], ISLANDS[-1]
PORT, WRONG_PORT, PEAK = ({name: _word() for name in ISLANDS} for _ in range(3))
AREA = {name: _random.randrange(1_000, 3_000_000) for name in ISLANDS}


def site(islands=ISLANDS, **fields):
    """A page for each island. A field is a dict by island or a function of it, and None leaves it out."""
    return {
        name: {label: field(name) if callable(field) else field.get(name) for label, field in fields.items()}
        for name in islands
    }


def table(kb, columns, examples=8, name="seeds.csv"):
    """A seed table of all islands, with the first few rows filled in."""
    path = kb.path.parent / name
    rows = site(**columns)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["name", *columns]]
            + [
                [each, *(cell if at < examples else "" for cell in rows[each].values())]
                for at, each in enumerate(rows)
            ]
        )
    return path


def learn(kb, sites, seeds=None, *, prose=(), mirrors=(), hints=None, ids=seed_id, workers=1):
    """`sites` is {site: {entity: {label: text or texts}}}. Only `mirrors` share a layout.

    A label that starts with @ names a field without one. In a `prose` site, a label is the attribute.
    """
    files = [
        _observations(name, pages, name in prose, 3 if name in mirrors else 4 + at, hints or {}, ids)
        for at, (name, pages) in enumerate(sites.items())
    ]
    with start_job(kb.path, "learn", {}, workers) as job:
        if seeds:
            import_seeds(job.folder, seeds)
        seeded, ranges = seed_rows(job.folder, united=True), [EntityRange()]
        names = {name for pages in sites.values() for name in pages}
        tables = list(seeded.counts)
        members = members_table(
            (ids(name), EntityMember("site", "1", [name], tables, None)) for name in names
        )
        known = gather(job, [*sow(job, seeded, ranges), job.put("members", members)], ranges)
        entities, cells = name(job, known, seeded)
        observations = [job.put("observations", file) for file in files]
        job.publish(**fuse(job, Extraction(entities, [*observations, *cells], seeded.columns, {})))
    return kb


def _observations(name, pages, is_prose, gap, hints, ids):
    rows = []
    for entity, fields in pages.items():
        url, end = f"http://{name}/{entity}", 0
        page = {
            "entity_id": ids(entity),
            "site": name,
            "url": url,
            "capture_id": digest(url),
            "fetched": "2026",
        }
        for label, texts in fields.items():
            for text in map(str, texts if isinstance(texts, list) else [texts] * (texts is not None)):
                start, end = end + gap, end + gap + len(text)
                rows.append(
                    {
                        **page,
                        "field": label,
                        "label": None if is_prose or label.startswith("@") else label,
                        "attribute": label if is_prose else hints.get(label),
                        "kind": "prose" if is_prose else "markup",
                        "text": text,
                        "start": start,
                        "end": end,
                    }
                )
    return pa.Table.from_pylist(rows, schemas.OBSERVATIONS)


def rows(kb, name):
    """A published table, as dicts by its first column."""
    with knowledge(kb.path) as db:
        return {next(iter(row.values())): row for row in db.sql(f"FROM {name}").to_arrow_table().to_pylist()}


def labels(kb):
    """Each attribute's labels."""
    return {name: set(row["labels"]) for name, row in rows(kb, "attributes").items()}


def best(kb, entity, attribute):
    (fact,) = kb.facts(entity, attribute=attribute, best=True)
    return fact
