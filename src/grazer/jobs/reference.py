"""Reference texts and held-out texts, from files of any kind that `add` reads."""

import logging
from pathlib import Path

from grazer.crawl.topic import topic_text
from grazer.errors import GrazerError
from grazer.pages.reading import read_page
from grazer.store.sources import Skipped, find_sources, read_source
from grazer.text.normal import tokens

log = logging.getLogger(__name__)


def read_reference(path: Path) -> list[str]:
    """The main text of the file, or of each file in the folder."""
    texts = []
    for source in find_sources(path):
        for item in read_source(source):
            if isinstance(item, Skipped):
                problem = item.reason
            else:
                page = read_page(item.response)
                text = topic_text(page).strip()
                problem = page.problem or ("" if tokens(text) else "no text")
                texts += [] if problem else [text]
            if problem:
                log.warning("%s is left out: %s.", source.path, problem)
    if not texts:
        raise GrazerError(
            f"{path} holds no text that can be read.\nGive text, HTML or PDF files on the topic."
        )
    return texts
