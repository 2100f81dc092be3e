"""What the benchmarks share: their arguments, and running a command against the clock."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

GRAZER = (sys.executable, "-m", "grazer")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with the unpacked data sets")
    parser.add_argument("--tools", type=Path, help="the folder with the scorers, serve-web and peer")
    return parser


@dataclass(frozen=True, slots=True)
class Timed:
    output: str
    cpu: float
    """User and system seconds, with all workers counted."""
    wall: float
    peak_mb: float
    """Of the largest single process."""


def timed(*command: object) -> Timed:
    """Run a command to its end. Needs a POSIX system, which reports the CPU time of children."""
    before, began, peak = os.times(), time.monotonic(), 0
    with TemporaryFile("w+", encoding="utf-8") as output:
        process = psutil.Popen([str(part) for part in command], stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in family))
                process.wait(0.25)
        wall, after = time.monotonic() - began, os.times()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Timed(output.read(), cpu, wall, peak / 2**20)


def grazer(*arguments: object) -> Timed:
    return timed(*GRAZER, *arguments)


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="grazer-benchmark-") as folder:
        yield Path(folder)


@contextmanager
def served(tools: Path, pages: Path) -> Iterator[tuple[str, Path]]:
    """Serve saved sites through a loopback proxy. Gives its URL, and the log of the URLs it served."""
    with scratch() as folder, (folder / "served").open("w") as log:
        server = subprocess.Popen([sys.executable, tools / "serve-web", pages], stdout=log)
        try:
            while not (first := (folder / "served").read_text()).endswith("\n"):
                if server.poll() is not None:
                    sys.exit("serve-web did not start")
                time.sleep(0.05)
            yield first.strip(), folder / "served"
        finally:
            server.terminate()
            server.wait()
