"""The Wikipedia importer (§7.2.1): facts from the infobox, names from the title and first sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from urllib.parse import urlsplit

from grazer.records import Mark, Node, Page
from grazer.text.normal import normal

# Classes that say how a box looks or which microformat it has, not what it describes.
_NO_TYPE = re.compile(
    r"infobox|v(card|event)|h(card|product|recipe|audio|media)|.*(list|table|box|collaps|border|print|wrap).*|.*[-_].*"
)
_DISAMBIGUATION = re.compile(r" \([^()]+\)$")
# After two small letters or digits, so that neither initials nor "St." end the sentence.
_SENTENCE_END = re.compile(r"(?<=[a-zäöüß\d)]{2})[.!?] (?=[A-ZÄÖÜ])")
_BULLETS = "•·-–— "
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class Article:
    name: str
    aliases: Sequence[str]
    type: str | None
    facts: Sequence[tuple[str, str]]


def wiki_host(host_or_url: str) -> str:
    return urlsplit(host_or_url if "//" in host_or_url else f"//{host_or_url}").netloc.lower()


def is_on_host(url: str, host: str) -> bool:
    """Whether the URL is on this host or on one below it."""
    return f".{wiki_host(url)}".endswith(f".{wiki_host(host)}")


def read_article(page: Page) -> Article | None:
    """The entity that a page describes, if it has an infobox with facts."""
    nodes = page.nodes
    boxes = [node for node in nodes if "infobox" in f"{node.classes} {node.id}".lower()]
    facts = list(dict.fromkeys(_facts(page, boxes))) if boxes else []
    heading = next((node for node in nodes if node.tag == "h1"), None)
    name = " ".join(_lines(page, heading.first, heading.last)) if heading else page.title
    if not facts or not normal(name):
        return None
    names = {normal(each): each for each in (*_bold_names(page), _DISAMBIGUATION.sub("", name))}
    aliases = [each for key, each in names.items() if key and key != normal(name)]
    kinds = (word for word in boxes[0].classes.split() if not _NO_TYPE.fullmatch(word))
    return Article(name, aliases, next(kinds, None), facts)


def _facts(page: Page, boxes: Sequence[Node]) -> Iterator[tuple[str, str]]:
    """A fact for each row of a label and a value. A bulleted label belongs to the row that heads it."""
    head, done = "", 0
    # The coordinates' cell also holds a copy of them, which the style sheet moves to the page's corner.
    copies = [node.first for node in page.nodes if node.id == "coordinates"]
    for cells in _rows(page, boxes):
        if cells[0].first < done or cells[0].first == cells[0].last:
            continue  # A row of a table within a value, or one without a label.
        written = " ".join(_lines(page, cells[0].first, cells[0].last))
        label = written.lstrip(_BULLETS).rstrip(": ")
        is_part = written.startswith(tuple(_BULLETS))
        is_label = written.endswith(":") or is_part or _is_bold(page, cells[0])
        if is_label and not is_part:
            head = label
        # A second header cell makes the row the head of two columns.
        if is_label and len(cells) == 2 and cells[1].tag == "td" and _LETTER.search(label):
            done = cells[1].last
            last = next((copy for copy in copies if cells[1].first < copy < done), done)
            if normal(value := _joined(_lines(page, cells[1].first, last))):
                yield f"{head} / {label}" if is_part and head else label, value


def _rows(page: Page, boxes: Sequence[Node]) -> list[list[Node]]:
    """The cells of each row within the boxes."""
    shown = {block for box in boxes for block in range(box.first, box.last)}
    rows = defaultdict(list)
    for node in page.nodes:
        if node.tag in ("th", "td") and page.nodes[node.parent].first in shown:
            rows[node.parent].append(node)
    return list(rows.values())


def _bold_names(page: Page) -> Iterator[str]:
    """By Wikipedia's style, an article's first sentence sets each of its subject's names in bold."""
    nodes, boxed = page.nodes, set[int]()
    for index, node in enumerate(nodes):
        if node.tag in ("table", "aside", "figure") or node.parent in boxed:
            boxed.add(index)
        elif node.tag == "p" and any(
            block.marks & Mark.BOLD for block in page.blocks[node.first : node.last]
        ):
            blocks = page.blocks[node.first : node.last]
            for is_bold, group in groupby(blocks, lambda block: bool(block.marks & Mark.BOLD)):
                run = list(group)
                if is_bold:
                    yield page.text[run[0].start : run[-1].end].strip(' ,"“”')
                elif _SENTENCE_END.search(page.text, run[0].start, run[-1].end + 2):
                    break
            return


def _is_bold(page: Page, node: Node) -> bool:
    return bool(page.blocks[node.first].marks & Mark.BOLD)


def _lines(page: Page, first: int, last: int) -> Iterator[str]:
    for _, group in groupby(page.blocks[first:last], attrgetter("line")):
        blocks = list(group)
        yield page.text[blocks[0].start : blocks[-1].end].replace("\ufeff", "")


def _joined(lines: Iterator[str]) -> str:
    """Lines are the members of a list, unless their punctuation says that they run on."""
    text = next(lines, "")
    for line in lines:
        runs_on = text.endswith((",", ";", ":", "/", "–", "-", "&")) or line.startswith(("(", "/", "–", "&"))
        text += (" " if runs_on else ", ") + line
    return text
