"""JSON-LD, flattened into labelled values."""

import html
import json
from collections.abc import Iterable, Iterator

from grazer.pages.walk import Walk


def add_json_ld(walk: Walk, scripts: Iterable[str]) -> None:
    """Append each script's values to the walk's text. Broken JSON is common, and costs only that script."""
    for script in scripts:
        try:
            # Numbers stay as the page spells them.
            items = list(_items(json.loads(script, strict=False, parse_float=str, parse_int=str)))
        except (ValueError, RecursionError):
            continue
        for item in items:
            item_type = next((text for _, text in _values(item.get("@type"), ())), "").rpartition("/")[2]
            for label, text in _values(item, ()):
                walk.append_datum(walk.items, item_type, label, text)
            walk.items += 1


def _items(value: object) -> Iterator[dict[str, object]]:
    if isinstance(value, list):
        for member in value:
            yield from _items(member)
    elif isinstance(value, dict):
        yield from _items(value["@graph"]) if "@graph" in value else [value]


def _values(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, list):
        for member in value:
            yield from _values(member, path)
    elif isinstance(value, dict):
        for key, member in value.items():
            if key == "@value":
                yield from _values(member, path)
            elif not key.startswith("@"):
                yield from _values(member, (*path, _clean(key)))
    elif value is not None:
        yield " / ".join(path), _clean(value) if isinstance(value, str) else json.dumps(value)


def _clean(text: str) -> str:
    """JSON can spell half a surrogate pair, which no file can store."""
    return html.unescape(text).encode("utf-8", "replace").decode()
