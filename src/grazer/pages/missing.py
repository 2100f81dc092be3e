"""Pages that answer with status 200 and say that there is no such page."""

import re
from itertools import islice, takewhile

from grazer.records import Mark, Page

# A notice is a short line. A longer one is a title that speaks of missing pages.
MAX_NOTICE_LENGTH = 60

_NOTICE = re.compile(
    r"^(?:error |fehler |erreur )?404(?: error)?$|not (?:be )?found|no longer (?:available|exists)"
    r"|does ?n.t exist|does not exist|(?:can.t|couldn.t|cannot|could not) find|nicht gefunden|introuvable"
    r"|non trouvée?|no encontrad|não encontrad|non trovat|niet gevonden|nie znaleziono|не найден"
    r"|見つかりません|不存在|未找到|찾을 수 없",
    re.IGNORECASE,
)
_TITLE_PART = re.compile(r"\s+[-|–—·:]\s+")


def says_missing(page: Page, before: int) -> bool:
    """Whether a part of its title is such a notice, or one of its first headings up to this offset.

    What such a page suggests instead comes after the notice. A later one is about something else, as
    "Reviews not found" is.
    """
    blocks = takewhile(lambda block: block.start <= before, page.blocks)
    headings = (page.text[block.start : block.end] for block in blocks if block.marks & Mark.HEADING)
    texts = [*_TITLE_PART.split(page.title), *islice(headings, 3)]
    return any(len(text) <= MAX_NOTICE_LENGTH and _NOTICE.search(text) and _is_plain(text) for text in texts)


def _is_plain(text: str) -> bool:
    """A bug's title that says what was not found has a number, a quotation or a symbol. An advert asks."""
    return not re.search(r"[\d\"“`_(/?]|::", text.replace("404", ""))
