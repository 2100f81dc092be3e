import shlex
from itertools import islice
from pathlib import Path

import click

from grazer.cli.options import PATH
from grazer.cli.output import note, show, show_table
from grazer.cli.run import show_ran
from grazer.knowledge_base import KnowledgeBase


@click.command()
@click.argument("folder", metavar="[KB]", type=PATH, default="demo-kb")
def demo(folder: Path) -> None:
    """Run the whole loop on a small built-in web about moons.

    The web is served on this machine. KB is demo-kb unless you name another.

    \b
    grazer demo
    """
    from grazer import demo

    kb = KnowledgeBase(folder)
    note("Crawling six small example sites, with two short texts and a half-empty table of ten moons.")
    ran = demo.demo(kb)
    show_ran(ran)

    show("\nThe table had only Miranda's name, and one site is wrong about its discoverer:\n")
    show_table(
        ("attribute", "value", "confidence", "sources", "best"),
        (
            (f.attribute, f"{f.value} {f.unit or ''}", f.confidence, f.sources, f.best)
            for f in kb.facts("Miranda")
        ),
    )
    if ran.related:
        show("\nRelations in the prose:\n")
        show_table(
            ("name", "paths", "pairs"),
            ((r.name, r.paths[:3], r.pairs[:2]) for r in islice(kb.relations(), 4)),
        )

    name, table = shlex.quote(str(folder)), shlex.quote(str(folder / demo.TABLE))
    show("\nTry next:\n")
    show(f"  grazer fill {name} {table} -o filled.csv")
    show(f"  grazer evidence {name} Titan")
    show(f'  grazer ask {name} "Who discovered Triton?"')
    show(f"  grazer serve {name}")
