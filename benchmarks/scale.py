"""`learn` on a generated web, with a Dask scheduler and separately started workers on this machine.

python benchmarks/scale.py FOLDER --pages 100000 1000000

Each site has 100 pages on one of four kinds of entity, in its own layout, with its own choice of fields,
labels and units, and a few mistakes. There are five pages to an entity, and one in a hundred is a seed.

The figures are saved in FOLDER/PAGES as the run goes. The same command resumes, and adds the attempts up.
With --compare, one local worker and two learn from copies, and must give the cluster's digest.
"""

import argparse
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import psutil
from common import GRAZER, grazer, scratch
from distributed import Client
from generated import write_table, write_warcs

from grazer import KnowledgeBase
from grazer.engine.cluster import ALONE
from grazer.engine.tuning import ONE_THREAD
from grazer.jobs.seeds import import_seeds
from grazer.store.folder import writing
from grazer.store.knowledge import knowledge

SITE_PAGES, ENTITY_PAGES, SEEDED = 100, 5, 100
# Dask watches itself many times a second, which is CPU time that goes by the clock and not by the pages.
QUIET = {
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "30s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__GIL__ENABLED": "False",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
}
KINDS = {
    "town": ("Mayor|Led by", "River|Waterway", "Population|Residents", "Founded|Since", "Height|Altitude"),
    "ship": ("Captain|Master", "Yard|Built at", "Tonnage|Burden", "Launched|Year", "Length|Overall"),
    "firm": ("Founder|Started by", "Seat|Head office", "Staff|Employees", "Formed|Set up", "Frontage|Front"),
    "cave": ("Explorer|Found by", "Range|Massif", "Visitors|Guests", "Opened|First tour", "Depth|Drop"),
}
LAYOUTS = (
    ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    ("<div class=facts>{}</div>", "<p><b>{}:</b> {}</p>"),
    ("<ul class=facts>{}</ul>", "<li><span class=key>{}</span> <span class=value>{}</span></li>"),
)


@cache
def entity(number: int) -> tuple[str, str, str, int, int, int]:
    draw = random.Random(number)

    def word() -> str:
        return "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(5)).title()

    numbers = draw.randrange(500, 900_000), draw.randrange(1500, 2000), draw.randrange(20, 900)
    return word(), f"{word()} {word()}", word(), *numbers


def site(number: int, entities: int) -> Iterator[tuple[str, str]]:
    draw, kind = random.Random(f"site {number}"), number % len(KINDS)
    labels = [draw.choice(each.split("|")) for each in list(KINDS.values())[kind]]
    (frame, row), in_feet, shown = draw.choice(LAYOUTS), draw.random() < 0.2, draw.sample(range(5), 4)
    # Each entity is sure of one site, and the other pages are drawn at random.
    pool, sure = range(kind, entities, len(KINDS)), SITE_PAGES // ENTITY_PAGES
    subjects = dict.fromkeys([*pool[number // len(KINDS) * sure :][:sure], *draw.sample(pool, SITE_PAGES)])
    for subject in list(subjects)[:SITE_PAGES]:
        name, person, place, count, year, metres = entity(subject)
        size = f"{metres / 0.3048:.0f} ft" if in_feet else f"{metres} m"
        values = (person, place, f"{count:,}", year + (draw.random() < 0.03), size)
        facts = frame.format("".join(row.format(labels[at], values[at]) for at in shown))
        head = f"<title>{name} | Site {number}</title><nav><a href='/'>Home</a></nav><h1>{name}</h1>"
        yield f"http://site{number}.example/{name.lower()}.html", head + facts


def prepare(folder: Path, pages: int) -> Path:
    entities, kb = pages // ENTITY_PAGES, folder / "kb"
    if (folder / "prepared").exists():
        return kb
    shutil.rmtree(folder / "warcs", ignore_errors=True)
    web = (page for number in range(pages // SITE_PAGES) for page in site(number, entities))
    added = grazer("add", kb, write_warcs(folder / "warcs", web), "--in-place")
    print(f"  add: {added.cpu:.0f} CPU-s, {added.peak_mb:.0f} MB")
    for at, (kind, labels) in enumerate(KINDS.items()):
        rows = (entity(number)[:2] for number in range(at, entities, len(KINDS) * SEEDED))
        with writing(KnowledgeBase(kb).path) as opened:
            import_seeds(opened, write_table(folder / f"{kind}.csv", ("name", labels[0].split("|")[0]), rows))
    (folder / "prepared").touch()
    return kb


@contextmanager
def cluster(workers: int) -> Iterator[tuple[str, dict[str, psutil.Popen]]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ("--host", "127.0.0.1", "--no-dashboard")
    local += ("--dashboard-address", "127.0.0.1:0")
    commands = {"scheduler": ("scheduler", "--port", str(port), *local)}
    commands |= {
        f"worker {n + 1}": ("worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0", *local)
        for n in range(workers)
    }
    with ExitStack() as stack:
        started = {}
        for name, (program, *options) in commands.items():
            started[name] = psutil.Popen(
                [sys.executable, "-m", f"distributed.cli.dask_{program}", *options],
                stderr=subprocess.DEVNULL,
                env=os.environ | ONE_THREAD | QUIET,
                start_new_session=True,
            )
            stack.callback(started[name].wait)  # Or the next timed command is charged with its CPU time.
            stack.callback(started[name].kill)
        with Client(address, timeout=120) as client:
            client.wait_for_workers(workers)
        yield address, started


def attempt(kb: Path, workers: int, figures: Path) -> int:
    """Run `learn` on a new cluster, and give its exit status. Reads peak memory as Linux reports it."""
    with cluster(workers) as (address, processes):
        before = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
        processes["client"] = client = psutil.Popen([*GRAZER, "learn", kb, "--cluster", address])
        seen, began = {"cpu": {}, "peak": {}, "alone": 0}, time.monotonic()
        is_running = True
        while is_running:
            time.sleep(0.5)
            is_running = client.status() != psutil.STATUS_ZOMBIE
            for name, process in processes.items():
                seen["cpu"][name] = sum(process.cpu_times()[:2]) - before.get(name, 0)
                if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    seen["peak"][name] = int(peak[1]) / 1024
            seen["wall"] = time.monotonic() - began
            figures.write_text(json.dumps(seen))
        with Client(address) as watcher:
            busy = watcher.run_on_scheduler(
                lambda dask_scheduler: {
                    name: each.all_durations["compute"] for name, each in dask_scheduler.task_prefixes.items()
                }
            )
        working = sum(cpu for name, cpu in seen["cpu"].items() if "worker" in name)
        seen["alone"] = working * busy.get(ALONE, 0) / (sum(busy.values()) or 1)
        figures.write_text(json.dumps(seen))
        return client.wait()


def measure(kb: Path, workers: int) -> None:
    if not (done := kb.with_name("learned")).exists():
        if attempt(kb, workers, kb.with_name(f"attempt-{time.time():.0f}.json")):
            sys.exit("`learn` failed. The same command resumes it.")
        done.touch()
    attempts = [json.loads(file.read_text()) for file in kb.parent.glob("attempt-*.json")]
    cpu = Counter()
    for each in attempts:
        cpu.update(each["cpu"])
    for name in cpu:
        peak = max(each["peak"].get(name, 0) for each in attempts)
        print(f"  {name:10} {cpu[name]:8.1f} CPU-s {peak:6.0f} MB")
    wall, alone = (sum(each[name] for each in attempts) for name in ("wall", "alone"))
    serial = (cpu["client"] + cpu["scheduler"] + alone) / cpu.total()
    print(f"  {cpu.total():.0f} CPU-s in {wall:.0f} s. Attempts: {len(attempts)}")
    print(f"  {serial:.1%} serial: the client, the scheduler, and {alone:.1f} s of single tasks")


def check(kb: Path, pages: int) -> None:
    with knowledge(kb.absolute()) as db:
        ((read, names, entities, attributes, digest),) = db.sql(
            """SELECT count(DISTINCT capture_id), count(DISTINCT entity), count(DISTINCT entity_id),
                count(DISTINCT attribute), hash(sum(hash(evidence)), (SELECT sum(hash(facts)) FROM facts))
            FROM evidence"""
        ).fetchall()
    found = f"{entities:,} entities of {names:,} names, {attributes} attributes"
    print(f"  {read / pages:.2%} read: {found}, digest {digest:x}", flush=True)


def compare(kb: Path, pages: int) -> None:
    for workers in (1, 2):
        with scratch() as folder:
            copy = shutil.copytree(kb, folder / "kb", ignore=shutil.ignore_patterns("*.parquet"))
            local = grazer("learn", copy, "--workers", workers)
            print(f"  --workers {workers}: {local.cpu:.0f} CPU-s in {local.wall:.0f} s")
            check(copy, pages)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the knowledge bases are made")
    parser.add_argument("--pages", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--compare", action="store_true")
    given = parser.parse_args()
    for count in given.pages:
        print(f"{count:,} pages", flush=True)
        measure(made := prepare(given.folder / str(count), count), given.workers)
        check(made, count)
        if given.compare:
            compare(made, count)
