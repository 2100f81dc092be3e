"""JSON Lines as a table: an object is a row, and its keys are the header."""

import json
from collections.abc import Iterator
from pathlib import Path

from grazer.errors import GrazerError
from grazer.tables.table import Row, within_limits

# Joins the members of an array in one cell.
SEPARATOR = "; "


def read_json_lines(path: Path, text: str) -> list[Row]:
    """The header, with the keys in the order of their first use, then the rows."""
    keys: dict[str, None] = {}

    def row(record: dict[str, object]) -> Row:
        keys.update(dict.fromkeys(record))
        return [_cell(record.get(key)) for key in keys]

    rows = within_limits(path, map(row, read_records(path, text)))
    return [list(keys), *rows]


def read_records(path: Path, text: str) -> Iterator[dict[str, object]]:
    """Objects one after another, on one line each or not, or in one array."""
    decoder, end = json.JSONDecoder(), 0
    while (start := _skip_space(text, end)) < len(text):
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _bad_line(path, text, start, f"not JSON ({getattr(error, 'msg', error)})") from None
        for record in found if isinstance(found, list) else [found]:
            if not isinstance(record, dict):
                raise _bad_line(path, text, start, "not an object")
            yield record


def _skip_space(text: str, at: int) -> int:
    while text[at : at + 1].isspace():
        at += 1
    return at


def _bad_line(path: Path, text: str, at: int, problem: str) -> GrazerError:
    line = text.count("\n", 0, at) + 1
    return GrazerError(
        f'{path.name}, line {line}: {problem}.\nA line looks like {{"name": "Mars", "moons": 2}}.'
    )


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list):
        return SEPARATOR.join(filter(None, map(_cell, value)))
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can escape half of a surrogate pair, which no file or database accepts.
    return text if text.isascii() else text.encode(errors="replace").decode()
