"""Reads XPath 1.0, without variables and namespaces, into functions over a `Tree`.

An element's string is its text as a browser shows it, so `.='Price'` needs no `normalize-space`.
"""

import operator
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import fmod, nan
from typing import Any

from msgspec import Struct

from grazer.extract.selectors.axes import ANY_NODE, AXES, SelectorError, SelectorRun, passes
from grazer.extract.tree import ROOT, TEXT, Tree

MAX_LENGTH = 2000
MAX_NESTING = 20

_TOKEN = re.compile(
    r"""\s*('[^']*'|"[^"]*"|\d+(?:\.\d+)?|::|//|\.\.|[!<>]=|[^\W\d][\w.-]*(?::[^\W\d][\w.-]*)?|\S)"""
)
_LEVELS = (("or",), ("and",), ("=", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "div", "mod"))
_LEVEL_OF = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "+": operator.add, "-": operator.sub, "*": operator.mul,
    "div": lambda a, b: a / b if b else nan, "mod": lambda a, b: fmod(a, b) if b else nan,
}  # fmt: skip
# With the least and the most arguments. A first argument that is left out is the node itself.
_ON_STRINGS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "string": (str, 0, 1),
    "normalize-space": (lambda text: " ".join(text.split()), 0, 1),
    "string-length": (lambda text: float(len(text)), 0, 1),
    "contains": (str.__contains__, 2, 2),
    "starts-with": (str.startswith, 2, 2),
    "ends-with": (str.endswith, 2, 2),
    "concat": (lambda *texts: "".join(texts), 2, 99),
    "substring-before": (lambda text, part: text[: max(text.find(part), 0)], 2, 2),
    "substring-after": (lambda text, part: text.partition(part)[2] if part else text, 2, 2),
}

Run = Callable[[SelectorRun, int, int, int], Any]
"""From a node, its position and the number of nodes, to a list of nodes or strings, or a plain value."""


class _Expression(Struct, frozen=True):
    run: Run
    kind: str
    """One of nodes, attributes, string, number and boolean."""
    literal: str | float | None = None
    index: Callable[[Tree], Sequence[int]] | None = None
    """For a test: all the nodes that can pass it, which spares trying the others."""
    is_self: bool = False
    own_attribute: str = ""
    """The name, if it is just an attribute of the node itself."""


def compile_xpath(text: str) -> tuple[Callable[[SelectorRun, int], list[int]], str | None]:
    """The function that finds the nodes, and the attribute that the path ends in."""
    if len(text) > MAX_LENGTH:
        raise SelectorError(f"it is over {MAX_LENGTH:,} characters long")
    attributes = set(re.findall(r"(?:^|/)@([\w:.-]+)\s*(?=$|\|)", text))
    attribute = attributes.pop() if len(attributes) == 1 else None
    if attribute:
        text = re.sub(rf"(^|/)@{re.escape(attribute)}\s*(?=$|\|)", rf"\1self::*[@{attribute}]", text)
    parser = _Parser(text)
    expression = parser.expression()
    parser.expect("")
    if expression.kind != "nodes":
        raise SelectorError("it must select elements or text")
    run = expression.run
    return lambda scope, node: run(scope, node, 1, 1), attribute


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = ["", "", *reversed(_TOKEN.findall(text))]
        self._depth = 0
        self._counts = False
        """Whether the predicate being read asks for a position."""

    def expect(self, token: str) -> None:
        if not self._take(token):
            found = repr(self._tokens[-1]) if self._tokens[-1] else "the end"
            raise SelectorError(f"expected {repr(token) if token else 'the end'}, and found {found}")

    def expression(self, level: int = 0) -> _Expression:
        left = self._union()
        while (found := _LEVEL_OF.get(self._tokens[-1], -1)) >= level:
            left = _binary(self._tokens.pop(), left, self.expression(found + 1))
        return left

    def _take(self, token: str) -> bool:
        is_next = self._tokens[-1] == token
        if is_next and token:
            self._tokens.pop()
        return is_next

    def _nested(self, closing: str) -> list[_Expression]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise SelectorError("it is nested too deeply")
        inner = [] if self._tokens[-1] == closing else [self.expression()]
        while self._take(","):
            inner.append(self.expression())
        self.expect(closing)
        self._depth -= 1
        return inner

    def _one(self, closing: str) -> _Expression:
        if len(inner := self._nested(closing)) != 1:
            raise SelectorError(f"expected one expression before {closing!r}")
        return inner[0]

    def _union(self) -> _Expression:
        parts = [self._operand()]
        while self._take("|"):
            parts.append(self._operand())
        if len(parts) == 1:
            return parts[0]
        if any(part.kind != "nodes" for part in parts):
            raise SelectorError("only elements and text can be joined by |")
        return _Expression(
            lambda scope, *at: sorted(
                {n for part in parts for n in part.run(scope, *at)}, key=scope.tree.order
            ),
            "nodes",
        )

    def _operand(self) -> _Expression:
        token = self._tokens[-1]
        if len(token) > 1 and token[0] in "'\"":
            return _constant(self._tokens.pop()[1:-1])
        if token[:1].isdecimal():
            return _constant(float(self._tokens.pop()))
        if self._take("("):
            inner = self._one(")")
            if inner.kind != "nodes":
                return inner
            return self._path(
                [_step(lambda scope, node, _: inner.run(scope, node, 1, 1), "", self._predicates())]
            )
        if self._tokens[-2] == "(" and token not in ("text", "node"):
            del self._tokens[-2:]
            self._counts |= token in ("position", "last")
            return _function(token, self._nested(")"))
        if token == "." and self._tokens[-2] not in ("/", "//"):
            self._tokens.pop()
            return _SELF
        if token not in ("/", "//"):
            self._tokens.append("/")
            return self._path([])
        # The root stands for the html, head and body elements alike.
        while self._tokens[-2] in ("html", "head", "body") and self._tokens[-3] in ("/", "//", ""):
            del self._tokens[-2:]
        return self._path([lambda scope, nodes: [ROOT]])

    def _path(self, steps: list[Callable[[SelectorRun, list[int]], list[int]]]) -> _Expression:
        attribute = None
        while attribute is None and self._tokens[-1] in ("/", "//"):
            is_deep = self._tokens.pop() == "//"
            if self._take("@"):
                attribute = self._name()
                steps += [_step(AXES["descendant-or-self"], "*", [])] * is_deep
                continue
            axis, test = self._axis_and_test()
            predicates = self._predicates()
            if is_deep and axis == "child" and not any(counts for _, counts in predicates):
                axis = "descendant"
            elif is_deep:
                steps.append(_step(AXES["descendant-or-self"], "*", []))
            if (axis, test, predicates) != ("self", ANY_NODE, []):
                steps.append(_step(_indexed(axis, predicates), test, predicates))

        def nodes(scope: SelectorRun, node: int, position: int, size: int) -> list[int]:
            found = [node]
            for step in steps:
                found = step(scope, found) if found else found
            return found

        if attribute is None:
            return _Expression(nodes, "nodes")
        name = attribute
        return _Expression(
            lambda scope, *at: [
                v for n in nodes(scope, *at) if (v := scope.tree.attribute(n, name)) is not None
            ],
            "attributes",
            own_attribute="" if steps else name,
        )

    def _axis_and_test(self) -> tuple[str, str]:
        if self._tokens[-1] in (".", ".."):
            return "self" if self._tokens.pop() == "." else "parent", ANY_NODE
        axis = "child"
        if self._tokens[-2] == "::":
            if (axis := self._tokens[-1]) not in AXES:
                raise SelectorError(f"there is no axis {axis!r}")
            del self._tokens[-2:]
        test = "*" if self._take("*") else self._name().lower()
        if test in ("text", "node") and self._take("("):
            self.expect(")")
            test += "()"
        return axis, test

    def _name(self) -> str:
        token = self._tokens[-1]
        if not (token[:1].isalpha() or token[:1] == "_"):
            raise SelectorError(f"expected a name, and found {repr(token) if token else 'the end'}")
        return self._tokens.pop()

    def _predicates(self) -> list[tuple[_Expression, bool]]:
        """Each with whether it depends on a node's position."""
        predicates, outer = [], self._counts
        while self._take("["):
            self._counts = False
            predicate = self._one("]")
            predicates.append((predicate, self._counts or predicate.kind == "number"))
        self._counts = outer
        return predicates


def _indexed(
    axis: str, predicates: Sequence[tuple[_Expression, bool]]
) -> Callable[[SelectorRun, int, str], Iterable[int]]:
    index = predicates[0][0].index if predicates else None
    if index is None or not axis.startswith("descendant"):
        return AXES[axis]

    def indexed(scope: SelectorRun, node: int, test: str) -> list[int]:
        tree, near = scope.tree, index(scope.tree)
        if node != ROOT:
            first, last = tree.block_range(node)
            start = bisect_left(near, (first, node), key=tree.order)
            near = near[start : bisect_left(near, (last + 1, 0), start, key=tree.order)]
        return [
            each
            for each in near
            if passes(tree, each, test) and (tree.holds(node, each) if each != node else axis != "descendant")
        ]

    return indexed


def _step(
    axis: Callable[[SelectorRun, int, str], Iterable[int]],
    test: str,
    predicates: Sequence[tuple[_Expression, bool]],
) -> Callable[[SelectorRun, list[int]], list[int]]:
    def from_one(scope: SelectorRun, node: int) -> list[int]:
        found = axis(scope, node, test)
        for predicate, counts in predicates:
            if isinstance(place := predicate.literal, float):
                found = islice(found, max(int(place), 1) - 1, int(place))
            elif counts:
                nodes = list(found)
                scope.spend(len(nodes))
                results = (predicate.run(scope, each, at, len(nodes)) for at, each in enumerate(nodes, 1))
                is_place = predicate.kind == "number"
                found = [
                    nodes[at]
                    for at, result in enumerate(results)
                    if (result == at + 1 if is_place else result)
                ]
            else:
                found = _passing(scope, found, predicate.run)
        nodes = list(found)
        scope.spend(len(nodes) + 1)
        return nodes

    def step(scope: SelectorRun, nodes: list[int]) -> list[int]:
        if len(nodes) == 1 and len(found := from_one(scope, nodes[0])) < 2:
            return found
        each = found if len(nodes) == 1 else {each for node in nodes for each in from_one(scope, node)}
        return sorted(each, key=scope.tree.order)

    return step


def _passing(scope: SelectorRun, nodes: Iterable[int], run: Run) -> Iterable[int]:
    for node in nodes:
        scope.spend(1)
        if run(scope, node, 0, 0):
            yield node


def _constant(value: str | float) -> _Expression:
    return _Expression(lambda *_: value, "string" if isinstance(value, str) else "number", value)


_SELF = _Expression(lambda scope, node, *_: [node], "nodes", is_self=True)


def _strings(expression: _Expression) -> Run:
    """Its value as a list of strings or numbers, one for each node."""
    run = expression.run
    if expression.kind == "nodes":
        return lambda scope, *at: list(map(scope.tree.string, run(scope, *at)))
    return run if expression.kind == "attributes" else lambda *at: [run(*at)]


def _string(expression: _Expression) -> Run:
    strings = _strings(expression)
    return lambda *at: str(next(iter(strings(*at)), ""))


def _number(value: str | float) -> float:
    try:
        return float(value)
    except ValueError:
        return nan


def _binary(sign: str, left: _Expression, right: _Expression) -> _Expression:
    if sign == "and":
        return _Expression(lambda *at: left.run(*at) and right.run(*at), "boolean", index=left.index)
    if sign == "or":
        return _Expression(lambda *at: left.run(*at) or right.run(*at), "boolean", index=_either(left, right))
    apply, ours, theirs = _OPERATORS[sign], _strings(left), _strings(right)
    if sign in _LEVELS[-2] + _LEVELS[-1]:
        first, second = _string(left), _string(right)
        return _Expression(lambda *at: apply(_number(first(*at)), _number(second(*at))), "number")
    if (
        sign == "="
        and isinstance(text := right.literal, str)
        and text
        and left.kind in ("nodes", "attributes")
    ):
        if left.is_self:
            return _Expression(
                lambda scope, node, *_: scope.tree.string(node) == text,
                "boolean",
                index=lambda tree: tree.saying(text),
            )
        if name := left.own_attribute:
            return _Expression(
                lambda scope, node, *_: scope.tree.attribute(node, name) == text,
                "boolean",
                index=lambda tree: tree.having(name, text),
            )
        return _Expression(lambda *at: text in ours(*at), "boolean")
    cast = _number if sign not in ("=", "!=") or "number" in (left.kind, right.kind) else str
    return _Expression(
        lambda *at: any(apply(cast(a), cast(b)) for a in ours(*at) for b in theirs(*at)), "boolean"
    )


def _either(left: _Expression, right: _Expression) -> Callable[[Tree], Sequence[int]] | None:
    one, other = left.index, right.index
    return (lambda tree: sorted({*one(tree), *other(tree)}, key=tree.order)) if one and other else None


def _function(name: str, arguments: Sequence[_Expression]) -> _Expression:
    match name, arguments:
        case "position", []:
            return _Expression(lambda scope, node, position, size: float(position), "number")
        case "last", []:
            return _Expression(lambda scope, node, position, size: float(size), "number")
        case "nth-of-type", [_Expression(literal=float(place))]:
            return _Expression(lambda scope, node, *_: scope.tree.rank(node) == place, "boolean")
        case "name" | "local-name", []:
            return _Expression(lambda scope, node, *_: scope.tree.tag(node), "string")
        case "has-class", [_Expression(literal=str(wanted))]:
            return _Expression(
                lambda scope, node, *_: node < TEXT and wanted in scope.tree.nodes[node].classes.split(),
                "boolean",
                index=lambda tree: tree.classed(wanted),
            )
        case "not", [inner]:
            return _Expression(lambda *at: not inner.run(*at), "boolean")
        case "count", [inner] if inner.kind in ("nodes", "attributes"):
            return _Expression(lambda *at: float(len(inner.run(*at))), "number")
        case "normalize-space" | "string", [] | [_Expression(is_self=True)]:
            return _Expression(_SELF.run, "nodes", is_self=True)
    if name not in _ON_STRINGS:
        raise SelectorError(f"there is no function {name}() with those arguments")
    apply, least, most = _ON_STRINGS[name]
    if not least <= len(arguments) <= most:
        raise SelectorError(f"{name}() has the wrong number of arguments")
    strings = [_string(each) for each in arguments or [_SELF]]
    kind = (
        "number"
        if name == "string-length"
        else "boolean"
        if name.endswith(("with", "contains"))
        else "string"
    )
    return _Expression(lambda *at: apply(*[string(*at) for string in strings]), kind)
