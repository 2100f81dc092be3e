"""How well a crawl keeps to its topic: from a table, in one language, and with learning between rounds."""

import csv
import json
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

from common import arguments, grazer, scratch, served

from grazer.jobs.crawl import crawl
from grazer.jobs.learn import learn
from grazer.text.language import language_of

STRATEGIES = ("focused", "breadth-first")


def joined(folder: Path, data: Path, sets: Iterable[str], without: str = "") -> list[str]:
    """Put the sets' sites side by side, and give their roots."""
    folder.mkdir()
    for site in (site for name in sets for site in (data / name / "pages").iterdir() if site.name != without):
        (folder / site.name).symlink_to(site.resolve())
    return sorted(f"http://{site.name}/" for site in folder.iterdir())


def stored_urls(kb: Path) -> list[str]:
    with closing(sqlite3.connect(kb / "catalog.sqlite")) as db:
        return [url for (url,) in db.execute("SELECT url FROM visits ORDER BY seq")]


def from_table(data: Path, tools: Path, folder: Path) -> None:
    roots = joined(folder / "web", data, ("countries", "encyclopedia", "books", "german"))
    sites = {site.name for site in (data / "countries/pages").iterdir()}
    with (data / "countries/seeds.csv").open(encoding="utf-8") as file:
        articles = {f"/wiki/{row['name'].replace(' ', '_')}.html" for row in csv.DictReader(file)}
    for strategy in STRATEGIES:
        with served(tools, folder / "web") as (proxy, _):
            options = ("--strategy", strategy, "--max-pages", 1500, "--delay", 0, "--proxy", proxy)
            grazer("crawl", folder / strategy, *roots, "--seeds", data / "countries/seeds-20.csv", *options)
        urls = [urlsplit(url) for url in stored_urls(folder / strategy)]
        wanted = sum(url.hostname in sites or unquote(url.path) in articles for url in urls)
        print(
            f"table, {strategy}: {wanted / len(urls):.3f} of {len(urls)} pages are on the topic", flush=True
        )


def in_german(data: Path, tools: Path, folder: Path) -> None:
    roots = joined(folder / "web", data, ["german"], without="faq.example")
    for number, page in enumerate(sorted((data / "german/pages/faq.example").iterdir())):
        half = folder / ("held-out" if number % 2 else "reference")
        half.mkdir(exist_ok=True)
        shutil.copy(page, half)
    strategies = (*STRATEGIES, "perplexity")
    for strategy in strategies:
        with served(tools, folder / "web") as (proxy, _):
            options = ("--strategy", strategy, "--max-pages", 800, "--delay", 0, "--proxy", proxy)
            topic = ("--reference", folder / "reference", "--language", "de")
            print(strategy, grazer("crawl", folder / strategy, *roots, *topic, *options).output, flush=True)
    sizes = ("--size", 200, "--size", 400, "--size", 800)
    print(
        grazer(
            "compare", *(folder / name for name in strategies), "--held-out", folder / "held-out", *sizes
        ).output
    )
    grazer("export", folder / "focused", "corpus", "--language", "de", "-o", folder / "corpus.jsonl")
    with (folder / "corpus.jsonl").open(encoding="utf-8") as file:
        lines = [line for row in file for line in json.loads(row)["text"].splitlines()]
    german = sum(len(line) for line in lines if language_of(line) == "de") / sum(map(len, lines))
    print(f"German paragraphs hold {german:.3f} of the exported characters")


def with_learning(data: Path, tools: Path, folder: Path) -> None:
    roots = joined(folder / "web", data, ("countries", "encyclopedia", "books", "german"))
    for steered in (True, False):
        kb = folder / f"steered-{steered}"

        def after_round(last: bool, kb: Path = kb, steered: bool = steered) -> None:
            if steered or last:
                learn(kb, workers=1)

        with served(tools, folder / "web") as (proxy, _):
            seeds = data / "countries/seeds-20.csv"
            done = crawl(kb, roots, seeds=seeds, max_pages=800, delay=0, proxy=proxy, after_round=after_round)
        rows = [json.loads(line) for line in grazer("evidence", kb, "--format", "jsonl").output.splitlines()]
        facts, pages = len({row["fact_id"] for row in rows}), len({row["url"] for row in rows})
        print(f"steered {steered}: {facts / done.stored:.1f} facts a page, from {pages} pages")


if __name__ == "__main__":
    parts = {"table": from_table, "german": in_german, "learning": with_learning}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts)
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        with scratch() as work:
            parts[name](given.data, given.tools, work)
