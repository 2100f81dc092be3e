"""The orders in which a crawl can take its links. `focus` has the default one."""

from collections.abc import Sequence
from dataclasses import dataclass

from grazer.crawl.documents import Document


@dataclass(frozen=True, slots=True)
class Verdict:
    priorities: Sequence[float]
    """From 0 to 1, for each of the document's links."""
    relevance: float | None = None
    perplexity: float | None = None


class Ranking:
    """Breadth-first, which judges nothing. The other strategies refine it."""

    patience = 0.0
    """See `Schedule`."""
    skims = True
    """Whether it can do without the structure of pages."""
    memory = 0
    """How many of the last documents it wants to read again when a crawl resumes."""

    def read(self, document: Document, hops: int, *, wanted: bool = True) -> Verdict:
        """Judge a fetched document, which is not `wanted` if it is a repeat or in another language."""
        return Verdict([1 / (2 + hops)] * len(document.links))

    def listed(self, urls: Sequence[str], hops: int) -> Sequence[float]:
        """The priorities of the pages in a sitemap."""
        return [1 / (2 + hops)] * len(urls)

    def recall(self, urls: Sequence[str]) -> None:
        """Hear of links that were queued before the documents in its memory."""

    def missed(self, url: str, *, blamed: bool = True) -> None:
        """Hear that a link gave no document, and whether that says something of links like it."""

    def redirected(self, url: str, target: str) -> None:
        """Hear that a link's document is at another address."""

    def revisions(self) -> Sequence[tuple[float, str]]:
        """New priorities for URLs that are already queued."""
        return ()
