"""A page as a tree that selectors can walk: its elements, their text, its head and its data."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final

from msgspec.structs import replace

from grazer.extract.flat import as_tree
from grazer.pages.scripts import Json, objects_in
from grazer.records import Block, Mark, Node, Page

ROOT: Final = 0
TEXT: Final = 1 << 30
"""A node is a number: an index into `nodes`, or for a run of text, this plus an index into `blocks`."""

STRUCK = ("del", "s", "strike")
# What a list of lists, or a script that is only a list, calls its members.
_MEMBER = "item"


class Tree:
    """Indexes are made when a selector first needs them, since most pages meet only a few selectors."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.text
        """The page's text, then its title, then the values in its scripts once `data_root` is asked for."""
        blocks, nodes = (page.blocks, page.nodes) if page.nodes else as_tree(page.blocks)
        self.blocks, self.nodes = list(blocks), list(nodes)
        self._tagged: dict[str, list[int]] = {}
        self._children: dict[tuple[int, str], list[int]] = {}
        self._valued: dict[str, dict[str | None, list[int]]] = {}
        self._paths: list[int] = []
        if page.title:
            self._add_value(ROOT, "title", *self._append(page.title))
        for element in page.head:
            end = len(self.blocks)
            self.nodes.append(replace(element, first=end, last=end, stop=len(self.nodes) + 1))
        self.nodes[ROOT] = replace(self.nodes[ROOT], stop=len(self.nodes))

    def tag(self, node: int) -> str:
        return "" if node >= TEXT else self.nodes[node].tag

    def parent(self, node: int) -> int:
        """-1 above the root."""
        return self.blocks[node - TEXT].node if node >= TEXT else self.nodes[node].parent

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on up."""
        line = []
        while node >= 0:
            line.append(node)
            node = self.parent(node)
        return line

    def holds(self, outer: int, node: int) -> bool:
        """Whether the node is the outer one, or inside it."""
        if outer >= TEXT:
            return node == outer
        return outer <= (self.parent(node) if node >= TEXT else node) < self.nodes[outer].stop

    def order(self, node: int) -> tuple[int, int]:
        """A key that sorts nodes as they come on the page."""
        return node - TEXT if node >= TEXT else self.nodes[node].first, node

    def block_range(self, node: int) -> tuple[int, int]:
        if node >= TEXT:
            return node - TEXT, node - TEXT + 1
        return self.nodes[node].first, self.nodes[node].last

    def span(self, node: int) -> tuple[int, int]:
        """Of its text; for a node without any, the empty span at which it stands."""
        first, last = self.block_range(node)
        if last > first:
            return self.blocks[first].start, self.blocks[last - 1].end
        end = self.blocks[first - 1].end if first else 0
        return end, end

    def string(self, node: int) -> str:
        """Its text on one line."""
        start, end = self.span(node)
        return self.text[start:end].replace("\n", " ")

    def attribute(self, node: int, name: str) -> str | None:
        if node >= TEXT:
            return None
        element = self.nodes[node]
        if name in ("class", "id"):
            return (element.id if name == "id" else element.classes) or None
        attributes = element.attributes
        return attributes[name] or "" if attributes and name in attributes else None

    def elements_in(self, node: int, tag: str = "*") -> Sequence[int]:
        """Its children with this tag, without text."""
        if (node, tag) not in self._children:
            nodes = self.nodes
            if tag == "*":
                children, child = [], node + 1
                while node < TEXT and child < nodes[node].stop:
                    children.append(child)
                    child = nodes[child].stop
            else:
                children = [child for child in self.elements_in(node) if nodes[child].tag == tag]
            self._children[node, tag] = children
        return self._children[node, tag]

    def siblings(self, node: int) -> Sequence[int]:
        """Its parent's children with its tag, or the runs of text among them."""
        if (parent := self.parent(node)) < 0:
            return [node]
        return self.texts_in(parent) if node >= TEXT else self.elements_in(parent, self.nodes[node].tag)

    def texts_in(self, node: int) -> Sequence[int]:
        """The runs of text that are its own children."""
        if (node, "") not in self._children:
            blocks = self.blocks
            self._children[node, ""] = [
                TEXT + at for at in range(*self.block_range(node)) if blocks[at].node == node
            ]
        return self._children[node, ""]

    def rank(self, node: int) -> int:
        """Its position among the siblings with its tag, counted from 1."""
        return bisect_left(self.siblings(node), node) + 1

    def tagged(self, tag: str) -> Sequence[int]:
        """The page's elements with this tag, in order; all of them for "*"."""
        size = self.nodes[ROOT].stop
        if tag == "*":
            return range(size)
        if tag not in self._tagged:
            self._tagged[tag] = [at for at, node in enumerate(self.nodes[:size]) if node.tag == tag]
        return self._tagged[tag]

    def classed(self, name: str) -> Sequence[int]:
        """The elements with this class, in order."""
        if (key := f".{name}") not in self._tagged:
            self._tagged[key] = [
                at
                for at, node in enumerate(self.nodes)
                if name in node.classes and name in node.classes.split()
            ]
        return self._tagged[key]

    def having(self, name: str, value: str) -> Sequence[int]:
        """The elements whose attribute has this value, in order."""
        if name not in self._valued:
            valued = self._valued[name] = defaultdict[str | None, list[int]](list)
            for at, node in enumerate(self.nodes):
                if node.id or node.classes or node.attributes:
                    valued[self.attribute(at, name)].append(at)
        return self._valued[name].get(value, ())

    def path(self, node: int) -> int:
        """A number that is equal, on any page, for the nodes that have the same tags all the way up."""
        if node >= TEXT:
            return hash((self.path(parent) if (parent := self.parent(node)) >= 0 else 0, ""))
        paths = self._paths
        if node >= len(paths):
            for element in self.nodes[len(paths) :]:
                paths.append(hash((paths[element.parent] if element.parent >= 0 else 0, element.tag)))
        return paths[node]

    def saying(self, text: str) -> Sequence[int]:
        """The nodes whose whole text this is, in order."""
        if (key := f"={text}") not in self._tagged:
            found, at = [], self._one_line.find(text)
            while at >= 0:
                block = self.block_at(at)
                line = self.lineage(TEXT + block) if self.blocks[block].start == at else []
                found += [node for node in reversed(line) if self.span(node) == (at, at + len(text))]
                at = self._one_line.find(text, at + 1)
            self._tagged[key] = found
        return self._tagged[key]

    def block_at(self, offset: int) -> int:
        """The index of the block that holds this offset of the page's text or title."""
        return max(bisect_right(self._starts, offset) - 1, 0)

    def holder(self, start: int, end: int) -> int:
        """The innermost node that holds this span of the page's text."""
        last = self.block_at(end - 1)
        return next(
            node for node in self.lineage(TEXT + self.block_at(start)) if self.block_range(node)[1] > last
        )

    def first_element_after(self, node: int) -> int:
        """The index of the first element that starts after this node ends."""
        if node < TEXT:
            return self.nodes[node].stop
        return bisect_left(self.nodes, node - TEXT + 1, hi=self.nodes[ROOT].stop, key=lambda each: each.first)

    @cached_property
    def struck(self) -> list[tuple[int, int]]:
        """The spans that the page strikes out, as it does a former price."""
        return [self.span(at) for at, node in enumerate(self.page.nodes) if node.tag in STRUCK]

    @cached_property
    def data_root(self) -> int:
        """A node that holds the page's JSON-LD and microdata items, and the objects in its scripts."""
        _ = self._starts, self._one_line  # These cover the page alone, so they are made first.
        root = self._open(-1, "")
        items = defaultdict(list)
        for datum in self.page.data:
            items[datum.item, datum.type].append(datum)
        for (_, type), data in items.items():
            item = self._open(root, _key(type) or "Thing")
            for datum in data:
                *outer, name = map(_key, datum.label.split(" / "))
                path = [item]
                for key in outer:
                    path.append(self._open(path[-1], key))
                self._add_value(path[-1], name, datum.start, datum.end)
                for node in reversed(path[1:]):
                    self._close(node)
            self._close(item)
        texts = [self.text]
        size = len(self.text)
        for name, value in objects_in(self.page.scripts):
            size = self._add_json(root, _key(name), value, texts, size)
        self.text = "\n".join(texts)
        self._close(root)
        return root

    def data_values(self) -> Iterator[int]:
        """The nodes under `data_root` that hold a value."""
        return (at for at in range(self.data_root, len(self.nodes)) if self.is_value(at))

    def is_data(self, node: int) -> bool:
        return self.nodes[ROOT].stop <= node < TEXT

    def is_value(self, node: int) -> bool:
        element = self.nodes[node]
        return element.stop == node + 1 and element.last > element.first

    @cached_property
    def _starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    @cached_property
    def _one_line(self) -> str:
        return self.text.replace("\n", " ")

    def _add_json(self, parent: int, key: str, value: Json, texts: list[str], size: int) -> int:
        """A list becomes several nodes of one name, so that a selector need not know it from one value."""
        if isinstance(value, list):
            for member in value:
                size = self._add_json(
                    parent, key, {_MEMBER: member} if isinstance(member, list) else member, texts, size
                )
        elif isinstance(value, dict):
            node = self._open(parent, key)
            for name, member in value.items():
                size = self._add_json(node, _key(name), member, texts, size)
            self._close(node)
        elif value:
            texts.append(value)
            self._add_value(parent, key, size + 1, size := size + 1 + len(value))
        return size

    def _append(self, text: str) -> tuple[int, int]:
        self.text += f"\n{text}"
        return len(self.text) - len(text), len(self.text)

    def _add_value(self, parent: int, tag: str, start: int, end: int) -> None:
        node = self._open(parent, tag)
        self.blocks.append(Block(start, end, node, -1, Mark.DATA))
        self._close(node)

    def _open(self, parent: int, tag: str) -> int:
        self.nodes.append(Node(parent, tag, "", "", len(self.blocks), 0))
        return len(self.nodes) - 1

    def _close(self, node: int) -> None:
        self.nodes[node] = replace(self.nodes[node], last=len(self.blocks), stop=len(self.nodes))


def _key(name: str) -> str:
    """A dot parts the keys of a selector, so none is left in one."""
    return name.replace(".", "_")
