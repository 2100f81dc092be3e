"""The four ways to say where on a page to look: CSS, XPath, a path into its data, or a table's column.

They run on the stored page rather than on a DOM, so that they also read PDF and JSON, every value has
its span, and the thousands of selectors that learning tries share a few indexes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal

from grazer.extract.selectors.axes import SelectorRun
from grazer.extract.selectors.chains import compile_chain
from grazer.extract.selectors.columns import under_header
from grazer.extract.selectors.css import css_to_xpath
from grazer.extract.selectors.xpath import compile_xpath
from grazer.extract.tree import Tree

Dialect = Literal["css", "xpath", "data", "column", "label"]
"""The interpreter itself looks up a "label", among the extractor's `Pairs`."""


@dataclass(frozen=True, slots=True)
class Selector:
    find: Callable[[SelectorRun, int], list[int]]
    attribute: str | None = None
    """The attribute that it ends in, as "a::attr(href)" and "a/@href" do."""

    def select(self, tree: Tree, record: int, limit: int | None = None) -> list[int]:
        """The nodes in page order. Looking forward stops at `limit`, where the next record starts."""
        return self.find(SelectorRun(tree, limit), record)


@lru_cache(maxsize=2**15)
def selector(dialect: Dialect, text: str) -> Selector:
    """Raises `SelectorError` for one that cannot be read."""
    if dialect == "data":
        return Selector(partial(_in_data, text.split(".")))
    if dialect == "label":
        return Selector(lambda *_: [])
    if dialect == "column":
        return Selector(partial(under_header, text))
    if dialect == "css" and (chain := compile_chain(text)):
        return Selector(chain)
    return Selector(*compile_xpath(css_to_xpath(text) if dialect == "css" else text))


def _in_data(keys: list[str], scope: SelectorRun, record: int) -> list[int]:
    """From the record if that is an item of the data, and else from the top."""
    tree = scope.tree
    nodes = [record if tree.is_data(record) else tree.data_root]
    for key in keys:
        nodes = [child for node in nodes for child in tree.elements_in(node, key)]
    return nodes
