"""Where a crawl begins: URLs as the user gives them."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from grazer.crawl.urls import canonical
from grazer.errors import GrazerError, NotFoundError, UsageError
from grazer.pages.links import resolve
from grazer.text.decoding import decode

log = logging.getLogger(__name__)

NO_START = """There is nowhere to start. Supply one of these:
- start URLs: grazer crawl KB https://example.org/
- a file with one URL a line: --url-file urls.txt
- a seed table with a column of URLs: --seeds table.csv
- a seed table and an address for its names: --url-pattern 'https://en.wikipedia.org/wiki/{name}'"""

_BARE_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(:\d+)?(?:[/?]\S*)?")
_FIRST_CELL = re.compile(r"""https?://[^\t"<>]+?(?=[,;]*(?:\s|["<>]|$))""", re.IGNORECASE)


def start_url(written: str) -> str | None:
    """As a browser's address bar would take it."""
    written = written.strip()
    if bare := _BARE_HOST.fullmatch(written):
        written = f"{'http' if bare[1] else 'https'}://{written}"
    resolved = resolve(written, "")
    return canonical(resolved) if resolved else None


def given_urls(urls: Iterable[str]) -> list[str]:
    found = []
    for written in urls:
        if "://" not in written and Path(written).exists():
            raise UsageError(
                f"{written} is a file.\nGive a list of URLs with --url-file, or use `grazer add`."
            )
        if (url := start_url(written)) is None:
            raise UsageError(
                f"{written} is not a public web address.\n"
                "Give one such as https://example.org/, with no password."
            )
        found.append(url)
    return found


def urls_in_file(path: Path) -> list[str]:
    """One URL a line. Empty lines and those that start with # are passed over."""
    if not path.is_file():
        raise NotFoundError(f"{path} is not a file.\nGive --url-file a text file with one URL a line.")
    found = []
    for number, line in enumerate(decode(path.read_bytes()).splitlines(), 1):
        line = line.strip().strip('",;').strip()
        if line and not line.startswith("#"):
            cell = _FIRST_CELL.search(line)
            if url := start_url(cell[0] if cell else line):
                found.append(url)
            else:
                log.warning("%s, line %d: no web address; it is left out.", path, number)
    if not found:
        raise GrazerError(f"{path} holds no web address.\nWrite one a line, such as https://example.org/.")
    return found


def check_pattern(pattern: str) -> None:
    if "{name}" not in pattern or start_url(pattern.replace("{name}", "name")) is None:
        raise UsageError(
            f"--url-pattern {pattern} is not a web address with {{name}} in it.\n"
            "Give one such as 'https://en.wikipedia.org/wiki/{name}'."
        )


def patterned_urls(pattern: str, names: Iterable[str]) -> Iterator[str]:
    """In a path, spaces become underscores, as wikis write them."""
    in_query = "?" in pattern.partition("{name}")[0]
    for name in names:
        spelled = quote(name, safe="") if in_query else quote(name.replace(" ", "_"), safe="(),:")
        if url := start_url(pattern.replace("{name}", spelled)):
            yield url
