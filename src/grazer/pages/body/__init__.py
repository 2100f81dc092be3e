"""The body of a document: what its author wrote, without what the site or the printer put around it.

In HTML, a logistic regression judges each line by its signs. `benchmarks/main_text.py --fit` makes its
weights. The PDF reader has already told the body from the rest, and plain text is all body.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from grazer.pages.body.lines import TextLine, lines_of
from grazer.pages.body.signs import Signs
from grazer.pages.body.template import template_of
from grazer.pages.main_text import paragraphs
from grazer.records import Mark, Page, Span

# A probability of 0.45. A lost sentence is a little worse than a stray one.
MIN_LOG_ODDS = -0.2


@dataclass(frozen=True, slots=True)
class Body:
    """Spans of the page's text, in page order."""

    prose: Sequence[Span]
    """The paragraphs of running text."""
    lines: Sequence[Span]
    """Those, with the headings and short lines among them."""
    boilerplate: Sequence[Span] = ()
    """The notices and links of the site's template."""


def bodies(pages: Sequence[Page], weights: Mapping[str, float] | None = None) -> list[Body]:
    """Each page's body. Pages need their blocks and nodes, and show each other their site's template."""
    lines = [lines_of(page) if page.media == "html" else [] for page in pages]
    template = template_of(pages, lines)
    found = []
    for page, own in zip(pages, lines, strict=True):
        if own:
            in_template = [(page.site, line.path, line.text) in template for line in own]
            found.append(_body(page, own, in_template, weights or _weights()))
        else:
            prose = list(paragraphs(page))
            found.append(Body(prose, prose))
    return found


def _body(
    page: Page, lines: Sequence[TextLine], in_template: Sequence[bool], weights: Mapping[str, float]
) -> Body:
    signs = Signs(page, lines).columns(in_template)
    log_odds = weights[""] + sum(weights[name] * column for name, column in signs.items())
    is_likely = (log_odds > MIN_LOG_ODDS) & (signs["in notes"] + signs["in a landmark"] == 0)
    kept, boilerplate = [], []
    for line, is_fixed, likely in zip(lines, in_template, is_likely.tolist(), strict=True):
        if is_fixed and (line.is_running or line.marks & Mark.LINK):
            boilerplate.append((line.start, line.end))
        is_cell = not line.is_running and page.nodes[line.holder].tag in ("td", "th")
        if likely and not (is_fixed or is_cell or line.marks & Mark.CODE):
            kept.append(line)
    prose = [(line.start, line.end) for line in kept if line.is_running and not line.marks & Mark.HEADING]
    return Body(prose, [(line.start, line.end) for line in kept], boilerplate)


@cache
def _weights() -> dict[str, float]:
    """By the sign's name. The intercept has none."""
    return dict(json.loads((files(__name__) / "weights.json").read_text("utf-8")))
