"""grazer's speed beside its peers, in CPU time with all workers counted. Needs pandas and Scrapy."""

import json
import os
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import duckdb
from common import Timed, arguments, grazer, scratch, served, timed
from generated import TOWN_COLUMNS, town, town_page, write_table, write_warcs

from grazer.relations.models import get_model
from grazer.store.folder import reading
from grazer.store.results import current

CRAWL_START = "http://encyclopedia.example/wiki/Africa.html"
CRAWL_PAGES = 2000


def report(name: str, run: Timed, beside: Timed | None = None) -> Timed:
    ratio = (
        f"  {run.cpu / beside.cpu:.2f} of the CPU time, {run.wall / beside.wall:.2f} of the wall"
        if beside
        else ""
    )
    print(f"{name:34} {run.cpu:7.2f} CPU-s {run.wall:6.1f} s {run.peak_mb:5.0f} MB{ratio}", flush=True)
    return run


def job_rows(folder: Path, most: Path, rest: Path, job: str, *options: object) -> Timed:
    """A full run with one worker and with two, then a run after the rest of the input is added."""
    one, two = folder / f"{job}-one", folder / f"{job}-two"
    grazer("add", one, most)
    shutil.copytree(one, two)
    full = report(f"{job}, one worker", grazer(job, one, *options, "--workers", 1))
    report(f"{job}, two workers", grazer(job, two, *options, "--workers", 2), full)
    grazer("add", one, rest)
    report(f"{job}, after 1% more", grazer(job, one, *options, "--workers", 1), full)
    return full


def learn(data: Path, tools: Path, folder: Path) -> None:
    pages = shutil.copytree(data / "countries/pages", folder / "most")
    (folder / "rest/atlas-b.example/countries").mkdir(parents=True)
    for page in sorted(pages.glob("atlas-b.example/countries/*.html"))[::8][:24]:
        page.rename(folder / "rest" / page.relative_to(pages))
    full = job_rows(folder, pages, folder / "rest", "learn", "--seeds", data / "countries/seeds.csv")
    report("pandas.read_html", timed(sys.executable, tools / "peer", "read-html", pages), full)


def relate(data: Path, tools: Path, folder: Path) -> None:
    stories = (data / "relations/reuters.jsonl").read_text("utf-8").splitlines(keepends=True)
    hundredth = len(stories) // 100
    parts = {"most": stories[:-hundredth], "rest": stories[-hundredth:], "tenth": stories[: 10 * hundredth]}
    for name, lines in parts.items():
        (folder / f"{name}.jsonl").write_text("".join(lines), "utf-8")
    full = job_rows(folder, folder / "most.jsonl", folder / "rest.jsonl", "relate")
    report("spaCy's bare parse", timed(sys.executable, __file__, folder / "most.jsonl", "--bare-parse"), full)
    grazer("add", folder / "tenth", folder / "tenth.jsonl")
    report("relate, a tenth of the text", grazer("relate", folder / "tenth", "--workers", 1), full)


def bare_parse(stories: Path) -> None:
    """The same model without its entity recogniser, keeping nothing."""
    import spacy

    pipeline = spacy.load(get_model("en").folder(), exclude=["ner"])
    with stories.open(encoding="utf-8") as lines:
        for _ in pipeline.pipe((json.loads(line)["text"] for line in lines), batch_size=64):
            pass


def crawl(data: Path, tools: Path, folder: Path) -> None:
    with served(tools, data / "encyclopedia/pages") as (proxy, _):
        scrapy = report("Scrapy", timed(sys.executable, tools / "peer", "scrapy", CRAWL_START, proxy))
        options = (CRAWL_START, "--max-pages", CRAWL_PAGES, "--delay", 0, "--proxy", proxy)
        topic = ("--reference", data / "countries/reference")
        report("crawl, breadth-first", grazer("crawl", folder / "plain", *options), scrapy)
        with patch.dict(os.environ, GRAZER_ENCODER="off"):
            report("crawl, focused", grazer("crawl", folder / "focused", *options, *topic), scrapy)
        report(
            "crawl, focused, with the encoder", grazer("crawl", folder / "encoder", *options, *topic), scrapy
        )


def lookup(data: Path, tools: Path, folder: Path) -> None:
    """The fused tables of 1,000 invented towns, copied under new names up to 10 million rows of evidence."""
    kb = folder / "kb"
    grazer("add", kb, write_warcs(folder / "warcs", (town_page("towns.example", n) for n in range(1000))))
    grazer("learn", kb, "--seeds", write_table(folder / "seeds.csv", TOWN_COLUMNS, map(town, range(20))))
    numbered = "lpad(copy::VARCHAR, 4, '0') || entity_id AS entity_id"
    changes = {
        "entities": f"{numbered}, name || copy AS name, [names[1] || copy] AS names",
        "facts": f"{numbered}, entity || copy AS entity",
        "evidence": f"{numbered}, entity || copy AS entity",
    }
    with reading(kb) as opened, duckdb.connect() as db:
        for name, change in changes.items():
            (file,) = current(opened, name)
            db.register("rows", file.read())
            sql = f"""SELECT * EXCLUDE copy REPLACE ({change})
                FROM range(?, ?) AS copies(copy), rows ORDER BY entity_id"""
            file.write(
                db.sql(sql, params=[first, first + 50]).to_arrow_table() for first in range(0, 2000, 50)
            )
    runs = (grazer("facts", kb, f"{town(7)[0]}1234") for _ in range(5))
    print(report("facts of one entity", min(runs, key=lambda run: run.cpu)).output)


def start(data: Path, tools: Path, folder: Path) -> None:
    print(f"grazer --help {min(grazer('--help').cpu for _ in range(5)):.2f} CPU-s")


if __name__ == "__main__":
    cases = {case.__name__: case for case in (start, lookup, learn, crawl, relate)}
    parser = arguments(__doc__)
    parser.add_argument("--case", choices=cases, action="append", help="by default, all")
    parser.add_argument("--bare-parse", action="store_true", help="only parse the JSON Lines file DATA")
    given = parser.parse_args()
    if given.bare_parse:
        bare_parse(given.data)
    else:
        for name in given.case or cases:
            with scratch() as temporary:
                cases[name](given.data, given.tools, temporary)
