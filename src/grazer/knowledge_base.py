"""The public face: one short method for each command."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

_JOBS = {
    "add": "add", "crawl": "crawl", "compare": "compare", "learn": "learn", "explain": "explain",
    "facts": "listings", "evidence": "listings", "correct": "correct", "fill": "fill", "export": "export",
    "relate": "relate", "relations": "relations", "similar": "similar", "ask": "ask", "search": "search",
    "classify": "classify", "entails": "entails", "status": "status", "run": "run",
}  # fmt: skip


class KnowledgeBase:
    """A knowledge base folder."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).resolve()

    def __getattr__(self, name: str) -> Any:
        if name not in _JOBS:
            raise AttributeError(name)
        job = getattr(import_module(f"grazer.jobs.{_JOBS[name]}"), name)
        return lambda *arguments, **options: job(self.path, *arguments, **options)
