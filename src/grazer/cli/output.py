"""Results on stdout, everything else on stderr."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from itertools import chain, islice
from typing import Any

import click

from grazer.text.inert import csv_cell, printable

FORMATS = ("table", "json", "jsonl", "csv")

# A table's columns are sized by its first rows, so that a long one starts at once.
SIZING_ROWS = 1000
MAX_COLUMN_WIDTH = 70


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    click.echo(printable(message), err=True)


def show(text: str = "") -> None:
    """Print a result that is not a listing."""
    click.echo(printable(text))


def emit(rows: Iterable[Any], format: str, *, empty: str, columns: Sequence[str] | None = None) -> None:
    """Print dataclass records. A table shows only `columns`; `empty` says why there are none."""
    rest = iter(rows)
    first = next(rest, None)
    if first is None:
        note(empty)
        if format == "json":
            show("[]")
        return
    rows, names = chain([first], rest), [field.name for field in fields(first)]
    if format == "table":
        show_table(columns or names, ([getattr(row, name) for name in columns or names] for row in rows))
    elif format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(names)
        writer.writerows([csv_cell(_text(getattr(row, name))) for name in names] for row in rows)
    else:
        lines = (to_json({name: getattr(row, name) for name in names}) for row in rows)
        sys.stdout.writelines(_as_array(lines) if format == "json" else (f"{line}\n" for line in lines))
    sys.stdout.flush()


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=sys.stdout.isatty(), default=asdict)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, a row to a line. Long cells are cut, except in the last column."""
    from rich.cells import cell_len, set_cell_size

    lines = ([" ".join(printable(_text(cell, rounded=True)).split()) for cell in row] for row in rows)
    head = [list(header), *islice(lines, SIZING_ROWS)]
    widths = [min(MAX_COLUMN_WIDTH, max(map(cell_len, column))) for column in zip(*head, strict=True)]
    for *cells, last in chain(head, lines):
        fitted = (
            set_cell_size(cell, width) if cell_len(cell) <= width else set_cell_size(cell, width - 1) + "…"
            for cell, width in zip(cells, widths, strict=False)
        )
        sys.stdout.write("  ".join([*fitted, last]).rstrip() + "\n")


def _text(value: object, *, rounded: bool = False) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(_text(member, rounded=rounded) for member in value)
    if isinstance(value, bool):
        return ("yes" if value else "") if rounded else str(value).lower()
    if isinstance(value, float) and rounded:
        return f"{value:.2f}"
    return "" if value is None else str(value)


def _as_array(lines: Iterator[str]) -> Iterator[str]:
    yield "[" + next(lines)
    yield from (f",\n {line}" for line in lines)
    yield "]\n"
