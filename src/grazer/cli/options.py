"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from grazer.cli.output import FORMATS
from grazer.knowledge_base import KnowledgeBase

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator, in the order given."""

    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


kb_argument = click.argument("kb", type=PATH, callback=lambda context, parameter, path: KnowledgeBase(path))

format_option = click.option(
    "--format", type=click.Choice(FORMATS), default="table", show_default=True, help="How to print the rows."
)

engine_options = together(
    click.option(
        "--workers", type=click.IntRange(1), metavar="N", help="Local processes.  [default: all cores]"
    ),
    click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address instead."),
)
