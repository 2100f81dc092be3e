"""robots.txt, by RFC 9309, and the robots directives of a page."""

import re

from protego import Protego

from grazer.text.decoding import decode

AGENT = "grazer"

# RFC 9309 asks that at least 500 KiB be read (2.5), five redirects followed (2.3.1.2), and the rules
# kept for a day at most (2.4).
MAX_ROBOTS_BYTES = 512 * 2**10
MAX_ROBOTS_REDIRECTS = 5
ROBOTS_SECONDS = 24 * 3600

_AGENT_LINE = re.compile(r"(\s*user-agent\s*:\s*)([a-z_-]+).*", re.IGNORECASE)
_DIRECTIVE_WITH_VALUE = re.compile(r"max-|unavailable_after")


class Robots:
    """The rules of one origin. An empty file allows everything."""

    def __init__(self, body: bytes = b"") -> None:
        lines = decode(body[:MAX_ROBOTS_BYTES], "text/plain; charset=utf-8").splitlines()
        # A rule that was cut short could allow more than its writer meant.
        whole = lines[:-1] if len(body) > MAX_ROBOTS_BYTES else lines
        self._rules = Protego.parse("\n".join(map(_by_product_token, whole)))
        self.delay = self._rules.crawl_delay(AGENT) or 0.0
        self.sitemaps = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)


def _by_product_token(line: str) -> str:
    """Protego would take a group for "graze" as ours, and miss one for "grazer/1.0" (RFC 9309, 2.2.1)."""
    named = _AGENT_LINE.fullmatch(line)
    return named[1] + (AGENT if named[2].lower() == AGENT else "other") if named else line


def directives(meta: str, headers: tuple[tuple[str, str], ...]) -> set[str]:
    """What a page's robots meta tags and X-Robots-Tag headers ask of this crawler."""
    written = [meta]
    for name, value in headers:
        if name.lower() == "x-robots-tag":
            agent, colon, rest = value.lower().partition(":")
            if not colon or "," in agent or _DIRECTIVE_WITH_VALUE.search(agent):
                written.append(value.lower())
            elif agent.strip() == AGENT:
                written.append(rest)
    found = set(re.split(r"[,\s]+", re.sub(r":\s*", ":", ",".join(written))))
    return found | {"noindex", "nofollow"} if "none" in found else found
