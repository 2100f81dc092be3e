"""The `grazer` command. Each module here holds one command, a thin call of `KnowledgeBase`."""

import logging
import os
import signal
import sys
from importlib import import_module
from types import FrameType

import click

from grazer.cli.output import note
from grazer.engine.tuning import ONE_THREAD, collect_garbage_seldom, keep_pandas_out
from grazer.errors import GrazerError, UsageError

# fmt: off
COMMANDS = (
    "demo", "fill", "extract", "changes", "tables", "extractors", "run", "crawl", "add", "learn", "relate",
    "facts", "evidence", "correct", "relations", "terms", "similar", "ask", "search", "status", "explain",
    "export", "compare", "serve",
)
# fmt: on


class _Commands(click.Group):
    """Lists the commands in the order of use, and imports only the one that is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"grazer.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            note("Stopped. Nothing is lost: run the same command to go on.")
            sys.exit(130)
        except BrokenPipeError:
            # Python flushes stdout once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)
        except (GrazerError, OSError) as error:
            note("error: " + str(error).replace("\n", "\n       "))
            sys.exit(2 if isinstance(error, UsageError) else 1)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="grazer")
def grazer() -> None:
    """Fill a spreadsheet from websites, with the archived page behind every cell.

    \b
    grazer demo
    grazer fill kb table.csv -o filled.csv --from https://shop.example/
    grazer extract kb https://shop.example/ -o products.xlsx
    """


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def _interrupt(number: int, frame: FrameType | None) -> None:
    """The first Ctrl-C stops cleanly, the second at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def main() -> None:
    os.environ.update(ONE_THREAD | os.environ)
    collect_garbage_seldom()
    keep_pandas_out()
    logger = logging.getLogger("grazer")
    logger.addHandler(_Notes())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    signal.signal(signal.SIGINT, _interrupt)
    # A file or pipe gets UTF-8 on every system, so that no page's text can fail to print.
    sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")  # type: ignore[union-attr]
    grazer(prog_name="grazer")
