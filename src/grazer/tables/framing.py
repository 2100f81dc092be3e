"""Finds the table among a file's rows: below its title, and without its totals."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from grazer.tables.table import Row
from grazer.values.labels import label_notation

log = logging.getLogger(__name__)

# The header is sought among the first rows that hold anything, and judged by those that follow.
TITLE_ROWS = 20
SAMPLE_ROWS = 200

_REMARK = ("# ", "//", "```")
_NO_UNIT = ("", "-", "–")
_UNITS = re.compile(r"(units?|einheit(en)?|-)?:?", re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt(summe)?|insgesamt):?", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]{4}")


class Frame(NamedTuple):
    header_row: int
    header: list[str]
    body: range


def frame_of(rows: Sequence[Row]) -> Frame | None:
    """None if the rows hold nothing."""
    top = _header_row(rows)
    if top is None:
        return None
    header, start = rows[top], top + 1
    if start < len(rows) and (joined := _with_second_line(header, rows[start])):
        header, start = joined, start + 1
    end = next(index for index in reversed(range(len(rows))) if _holds_data(rows[index]) or index == top)
    name, *others = [cell.strip() for cell in rows[end] if cell.strip()]
    if end > start and _TOTAL.fullmatch(name) and others and not any(map(_LETTERS.search, others)):
        log.info('Row %d, "%s", is taken for a sum and not an entity.', end + 1, name)
        end -= 1
    return Frame(top, distinct_names(header), range(start, end + 1))


def distinct_names(header: Row) -> list[str]:
    seen = Counter[str]()
    names = []
    for cell in header:
        name = " ".join(cell.split())
        seen[name] += 1
        names.append(f"{name} #{seen[name]}" if name and seen[name] > 1 else name)
    return names


def _holds_data(row: Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return bool(cells) and not (len(cells) == 1 and cells[0].startswith(_REMARK))


def _header_row(rows: Sequence[Row]) -> int | None:
    """The first row that names most of the columns in use, unless it looks like a title."""
    used = (index for index, row in enumerate(rows) if _holds_data(row))
    sample = {index: [cell for cell in rows[index] if cell.strip()] for index in islice(used, SAMPLE_ROWS)}
    widest = max(map(len, sample.values()), default=0)
    for index, cells in islice(sample.items(), TITLE_ROWS):
        is_title = index + 1 not in sample or cells[0].endswith(":") or cells[0].startswith("# ")
        # The corner above the names may be empty; a header that stops short of the last column is suspect.
        is_whole = len(cells) == widest or (len(cells) == widest - 1 and not rows[index][0].strip())
        if is_whole or (2 * len(cells) > widest and not is_title and not cells[-1].strip()[0].isdigit()):
            return index
    return next(iter(sample), None)


def _with_second_line(header: Row, row: Row) -> Row | None:
    """The header with the row below it, if that holds its units, or the parts of a heading over several."""
    pairs = [(above.strip(), below.strip()) for above, below in zip_longest(header, row, fillvalue="")]
    pairs_used = [pair for pair in pairs if any(pair)]
    (_, corner), *others = pairs_used
    if not _UNITS.fullmatch(corner) or not any(below for _, below in others):
        return None
    units = [below.strip("()[]") for _, below in others if below not in _NO_UNIT]
    if not units or any(label_notation(f"({unit})").unit for unit in units):
        if any(unit[:1].isdigit() for unit in units):
            return None
        return [f"{a} ({b.strip('()[]')})" if b not in (*_NO_UNIT, corner) else a for a, b in pairs]
    if all(above for above, _ in others):
        return None
    names, heading = [], ""
    for above, below in pairs:
        heading = above or heading
        names.append(f"{heading} / {below}" if below else above)
    return names
