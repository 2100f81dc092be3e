"""Where a crawl begins: URLs as the user gives them."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from grazer.crawl.leads import Lead, LeadKind
from grazer.crawl.scope import Scope
from grazer.crawl.secrets import without_secrets
from grazer.crawl.sessions import Session
from grazer.crawl.settings import CrawlSettings
from grazer.crawl.urls import canonical, host_of, route_of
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
_LOGIN = re.compile(r"https?://([^/]*)@")
_FIRST_CELL = re.compile(r"""https?://[^\t"<>]+?(?=[,;]*(?:\s|["<>]|$))""", re.IGNORECASE)


def start_url(written: str, session: Session | None = None) -> str | None:
    """As a browser's address bar would take it. A `session` takes over its password and keys."""
    written = written.strip()
    if bare := _BARE_HOST.fullmatch(written):
        written = f"{'http' if bare[1] else 'https'}://{written}"
    resolved = resolve(written, "") or ""
    login = _LOGIN.match(resolved) if session else None
    if (url := canonical(resolved.replace(f"{login[1]}@", "", 1) if login else resolved)) is None:
        return None
    if session and login:
        session.log_in(url, login[1])
    return (session.secrets.keep(url) if session else url) + route_of(written)


@dataclass(frozen=True, slots=True)
class Outset:
    """What a crawl starts with, besides its settings."""

    session: Session
    typed: Collection[str]
    """The URLs that the user gave one by one. They are fetched whatever the scope and the patterns say."""
    hosts: Collection[str]
    """The hosts where this crawl or an earlier one started."""
    trusted: Collection[str]
    """The hosts that may have a private address."""


class Starts:
    """The start URLs of one call, and the session that takes their secrets."""

    def __init__(self, urls: Iterable[str], settings: CrawlSettings) -> None:
        self._settings = settings
        self._session = Session()
        self._typed = _typed_urls(urls, self._session)
        listed = _urls_in_file(Path(settings.url_file), self._session) if settings.url_file else []
        self.urls = [*self._typed, *listed]
        self._from_table: list[str] = []
        if settings.url_pattern:
            _check_pattern(settings.url_pattern)
        if settings.cookies:
            self._session.add_cookies(Path(settings.cookies))

    def add_table(self, addresses: Iterable[str], names: Iterable[str]) -> None:
        """Start at the addresses in a table's cells too, and at those that the pattern makes of its names."""
        self._from_table += filter(None, map(start_url, addresses))
        if self._settings.url_pattern:
            self.urls += _patterned_urls(self._settings.url_pattern, names, self._session)

    def leads(self) -> list[Lead]:
        return [Lead(url, host_of(url), LeadKind.LISTED, 0, 1.0) for url in (*self.urls, *self._from_table)]

    def outset(
        self, earlier_hosts: Collection[str], earlier_urls: Iterable[str], *, public_only: bool
    ) -> Outset:
        """Headers go to the host that the user named, or else to that of the table or of earlier starts."""
        if self._settings.headers:
            self._session.add_headers(
                self._settings.headers, self.urls or self._from_table or list(earlier_urls)
            )
        scope = Scope(self._settings.scope)
        chosen = (lead.host for lead in self.leads() if lead.url in scope or lead.url in self._typed)
        hosts = {*earlier_hosts, *chosen}
        # A table's addresses may be links that some site chose, so they earn no trust.
        trusted = {*earlier_hosts, *hosts.intersection(map(host_of, self.urls))}
        return Outset(self._session, set(self._typed), hosts, () if public_only else trusted)


def _typed_urls(urls: Iterable[str], session: Session) -> list[str]:
    found = []
    for written in urls:
        if "://" not in written and Path(written).exists():
            raise UsageError(
                f"{written} is a file.\nGive a list of URLs with --url-file, or use `grazer add`."
            )
        if (url := start_url(written, session)) is None:
            raise UsageError(
                f"{without_secrets(written)} is not a public web address.\nGive one such as https://example.org/."
            )
        found.append(url)
    return found


def _urls_in_file(path: Path, session: Session) -> list[str]:
    """One URL a line. Empty lines and those that start with # are passed over."""
    if not path.is_file():
        raise NotFoundError(f"{path} is not a file.\nGive --url-file a text file with one URL a line.")
    found = []
    for number, line in enumerate(decode(path.read_bytes()).splitlines(), 1):
        line = line.strip().strip('",;').strip()
        if line and not line.startswith("#"):
            cell = _FIRST_CELL.search(line)
            if url := start_url(cell[0] if cell else line, session):
                found.append(url)
            else:
                log.warning("%s, line %d: no web address; it is left out.", path, number)
    if not found:
        raise GrazerError(f"{path} holds no web address.\nWrite one a line, such as https://example.org/.")
    return found


def _check_pattern(pattern: str) -> None:
    if "{name}" not in pattern or start_url(pattern.replace("{name}", "name"), Session()) is None:
        raise UsageError(
            f"--url-pattern {without_secrets(pattern)} is not a web address with {{name}} in it.\n"
            "Give one such as 'https://en.wikipedia.org/wiki/{name}'."
        )


def _patterned_urls(pattern: str, names: Iterable[str], session: Session) -> Iterator[str]:
    """In a path, spaces become underscores, as wikis write them."""
    in_query = "?" in pattern.partition("{name}")[0]
    for name in names:
        spelled = quote(name, safe="") if in_query else quote(name.replace(" ", "_"), safe="(),:")
        if url := start_url(pattern.replace("{name}", spelled), session):
            yield url
