"""The live display of a crawl, on a terminal only."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from grazer.crawl.hosts import Host
from grazer.jobs.crawl.ledger import Ledger


@contextmanager
def live_display(ledger: Ledger, hosts: Mapping[str, Host], max_pages: int) -> Iterator[Callable[[], None]]:
    """Gives the function that brings the display up to date."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    with Progress("pages", *columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=max_pages, completed=ledger.spent.stored)

        def show() -> None:
            parts = [
                *([] if ledger.relevance is None else [f"relevance {ledger.relevance:.2f}"]),
                f"hosts {sum(host.stored > 0 for host in hosts.values()):,}",
                f"errors {sum(host.failed - host.forgiven for host in hosts.values()):,}",
                f"skipped {ledger.skipped.total():,}",
            ]
            progress.update(task, completed=ledger.spent.stored, description="  ".join(parts))

        yield show
