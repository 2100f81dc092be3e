"""The whole loop on a small built-in web."""

import shutil

from grazer.demo.proxy import serving
from grazer.demo.sites import FILES, START, example_web
from grazer.errors import UsageError
from grazer.jobs.run import Ran
from grazer.knowledge_base import KnowledgeBase

TABLE = "moons.csv"


def demo(kb: KnowledgeBase) -> Ran:
    """Run on the example web, and leave its half-empty seed table in the folder."""
    table = kb.path / TABLE
    if not table.exists():
        if kb.path.is_dir() and any(kb.path.iterdir()):
            raise UsageError(
                f"{kb.path} is in use, and the demo would mix moons into it.\nName a new folder."
            )
        kb.path.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(FILES / "table.csv", table)
    with serving(example_web()) as proxy:
        return kb.run([START], seeds=table, reference=FILES / "reference", proxy=proxy, delay=0, workers=1)
