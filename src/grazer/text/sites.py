"""Which site a URL belongs to."""

from functools import cache, lru_cache
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

# The site of documents that came from files, with no address on the web.
LOCAL = "local"


def site_of(url: str) -> str:
    """The registrable domain. A host without one, such as an IP address, counts once per port."""
    return _site_at(urlsplit(url).netloc.rpartition("@")[2].lower())


@lru_cache(maxsize=100_000)
def _site_at(authority: str) -> str:
    host = urlsplit(f"//{authority}").hostname
    if not host:
        return LOCAL
    if ":" in host or host.rpartition(".")[2].isdigit():
        return authority
    return _suffixes().privatesuffix(host) or authority


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=True, only_icann=False)
