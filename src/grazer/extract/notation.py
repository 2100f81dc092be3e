"""Extractors as TOML, for people to read and edit."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, get_args

import msgspec
import regex

from grazer.errors import UsageError
from grazer.extract.interpreter import pattern
from grazer.extract.language import Extractor, FieldRule, Pairs, Rule
from grazer.extract.selectors import Dialect, selector
from grazer.extract.selectors.axes import SelectorError

# The user vouches for a rule of their own, but the page may still be wrong.
USERS_TRUST = 0.99

_DIALECTS: tuple[Dialect, ...] = get_args(Dialect)
_OPTIONS = ("read", "cut", "all", "join")
_PARTS = ("table", "pages", "records", "fields", "pairs")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_NOT_LITERAL = re.compile(r"['\x00-\x1f\x7f]")


def dumps(extractors: Sequence[Extractor], remarks: Sequence[Mapping[str, str]] = ()) -> str:
    """`remarks` has for each extractor a comment on its fields, by their names, and on itself under ""."""
    padded = [*remarks, *[{}] * len(extractors)]
    return "\n".join(
        "\n".join(_lines(each, own)) + "\n" for each, own in zip(extractors, padded, strict=False)
    )


@lru_cache(maxsize=2**12)
def written(rule: Rule) -> str:
    options = msgspec.to_builtins(rule)
    return _toml(
        {rule.dialect: rule.selector} | {name: options[name] for name in _OPTIONS if name in options}
    )


def loads(text: str, source: str = "the extractor") -> list[Extractor]:
    """Raises `UsageError`, with the line, for anything that would not run."""
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(
            f"{source} is not TOML: {error}.\nPut a pattern that has backslashes in single quotes."
        ) from None
    tables = document.get("extractor", [document])
    starts = [match.start() for match in re.finditer(r"(?m)^\s*\[\[\s*extractor\s*]]", text)]
    found = []
    for at, table in enumerate(tables if isinstance(tables, list) else [tables]):
        try:
            found.append(_extractor(table))
        except _FaultError as fault:
            key, reason = fault.args
            start = starts[at] if at < len(starts) else 0
            place = re.compile(rf"""(?m)^[ \t]*["']?{re.escape(key)}["']?\s*=""").search(text, start)
            line = text.count("\n", 0, place.start() if place else start) + 1
            raise UsageError(
                f"{source}, line {line}: {key}: {reason}.\nMend it, and load it again."
            ) from None
    return found


class _FaultError(Exception):
    """Has the key that is at fault, and the reason."""


def _lines(extractor: Extractor, remarks: Mapping[str, str]) -> Iterator[str]:
    def remark(name: str) -> str:
        return f"  # {_toml(remarks[name])[1:-1]}" if name in remarks else ""

    yield f"[[extractor]]{remark('')}"
    if extractor.table:
        yield f"table = {_toml(extractor.table)}"
    yield f"pages = {_toml(extractor.pages)}"
    if records := extractor.records:
        yield f"records = {_toml(records.selector) if records.dialect == 'css' else written(records)}"
    if extractor.pairs:
        yield f"pairs = {_toml(msgspec.to_builtins(extractor.pairs))}"
    yield "\n[extractor.fields]"
    for name, layouts in extractor.fields.items():
        rules = ", ".join(written(each.rule) for each in layouts)
        yield f"{_key(name)} = {rules if len(layouts) == 1 else f'[{rules}]'}{remark(name)}"
        for rival in layouts[0].rivals:
            yield f"#   or {written(rival.rule)}  ({rival.weight:.0%} likely)"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_toml(member)}" for key, member in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, str) and "\\" in value and not _NOT_LITERAL.search(value):
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _toml(name)


def _extractor(table: Any) -> Extractor:
    if not isinstance(table, dict) or not isinstance(table.get("fields"), dict) or not table["fields"]:
        raise _FaultError(
            "fields", "an extractor needs fields, of which the first is the name or the address"
        )
    for key, value in table.items():
        if key not in _PARTS:
            raise _FaultError(key, f"an extractor has only {', '.join(_PARTS)}")
        if key in ("table", "pages") and not isinstance(value, str):
            raise _FaultError(key, "it must be text in quotes")
    fields = {
        name: tuple(
            FieldRule(_rule(name, each), trust=USERS_TRUST)
            for each in (given if isinstance(given, list) else [given])
        )
        for name, given in table["fields"].items()
    }
    records = _rule("records", table["records"]) if "records" in table else None
    pairs = _pairs(table["pairs"]) if "pairs" in table else None
    for name, layouts in fields.items():
        if not layouts:
            raise _FaultError(name, "the list has no rule; write one, or delete the field")
        if not pairs and any(each.rule.dialect == "label" for each in layouts):
            raise _FaultError(name, "a label needs the extractor's pairs, which say what the labels are")
    return Extractor(table.get("pages", "*"), fields, records, table.get("table", ""), pairs)


def _rule(key: str, given: object) -> Rule:
    options = {"css": given} if isinstance(given, str) else given
    if not isinstance(options, dict):
        raise _FaultError(key, 'write a rule as { css = "h1" }')
    dialects = [name for name in _DIALECTS if name in options]
    if len(dialects) > 1 or options.keys() - {*_DIALECTS, *_OPTIONS}:
        raise _FaultError(
            key, f"a rule has one of {', '.join(_DIALECTS)}, and may have {', '.join(_OPTIONS)}"
        )
    place = {"dialect": dialects[0], "selector": options[dialects[0]]} if dialects else {}
    try:
        rule = msgspec.convert(options | place, Rule)
        selector(rule.dialect, rule.selector)
        pattern(rule.cut)
    except msgspec.ValidationError as error:
        raise _FaultError(key, str(error)) from None
    except SelectorError as error:
        raise _FaultError(key, f"the selector cannot be read: {error}") from None
    except (regex.error, RecursionError) as error:
        raise _FaultError(key, f"the pattern cannot be read: {error}") from None
    return rule


def _pairs(given: object) -> Pairs:
    try:
        pairs = msgspec.convert(given, Pairs)
    except msgspec.ValidationError as error:
        raise _FaultError("pairs", str(error)) from None
    for css in (*(each.css for each in pairs.labels), *pairs.ignore):
        _rule("pairs", css)
    return pairs
