"""Markup to a DOM tree, with a guard against the input on which the standard's parser is quadratic."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from grazer.errors import UnreadableError

# Each tag costs the parser a look through the elements that are open. This many take it a second.
MAX_OPEN_TAGS = 10_000

# Every tag but those that have no end tag, or may leave it out.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|tbody|td|th|tr"
    r"|track|wbr)\b)[a-z][^<>]*+(?<!/)>",
    re.IGNORECASE,
)


def parse_html(markup: str) -> LexborHTMLParser:
    if markup.count("<") > MAX_OPEN_TAGS:
        depth = 0
        for closes in _NESTING_TAG.findall(markup):
            depth = max(0, depth - 1) if closes else depth + 1
            if depth > MAX_OPEN_TAGS:
                raise UnreadableError("nested too deeply", f"over {MAX_OPEN_TAGS:,} tags are open at once")
    # Mutation events only mirror form controls, and cost a sixth of the time.
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
