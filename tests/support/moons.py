"""The demo's web as files, for tests of the whole product."""

from grazer.demo.sites import FILES, example_web

SEEDS = FILES / "table.csv"


def moon_files():
    named = {url.removeprefix("http://"): body for url, body in example_web().items()}
    return {name + "index.html" * name.endswith("/"): body for name, body in named.items()}


def everything_known(kb):
    return list(kb.facts()), list(kb.evidence()), list(kb.relations())
