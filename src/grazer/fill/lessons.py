"""From a table's rows to what they teach."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.link.names import turned
from grazer.values.copies import is_address

# Enough that each site of a subject has some of them.
MAX_EXAMPLES = 200
MAX_NAMES = 2000
# A column that few rows have still gets this many examples.
MIN_EXAMPLES_A_COLUMN = 10


def lesson_of(
    table: str, key: str, columns: Sequence[str], seeds: pa.Table, typed: Sequence[tuple[str, str, str]] = ()
) -> Lesson:
    """`seeds` is of `schemas.SEEDS`. `typed` has the name, header and text of the user's corrections."""
    examples = {each.names[0]: each for each in _examples(seeds, columns)}
    for name, header, text in reversed(typed):
        known = examples.pop(name, Example(_names(name, ()), {}))
        examples = {name: Example(known.names, known.cells | {header: text}), **examples}
    names = seeds["name"].slice(0, MAX_NAMES).to_pylist()
    by_address = 2 * sum(map(is_address, names)) > len(names)
    return Lesson(table, key, tuple(columns), tuple(examples.values()), tuple(names), by_address)


def _examples(seeds: pa.Table, columns: Sequence[str]) -> Iterator[Example]:
    """Those of the rarest columns first, so that every column has some among the first few."""
    facts = pc.list_flatten(seeds["facts"])
    if not len(facts):
        return
    rows, headers = pc.list_parent_indices(seeds["facts"]), pc.struct_field(facts, "attribute")
    having = sorted((rows.filter(pc.equal(headers, column)) for column in columns), key=len)
    firsts = [own.slice(0, MIN_EXAMPLES_A_COLUMN).to_pylist() for own in having]
    turns = [own[at] for at in range(MIN_EXAMPLES_A_COLUMN) for own in firsts if at < len(own)]
    chosen = list(dict.fromkeys([*turns, *rows.unique().slice(0, MAX_EXAMPLES).to_pylist()]))
    for row in seeds.take(chosen).to_pylist():
        cells: dict[str, str] = {}
        for fact in row["facts"]:
            earlier = cells.get(fact["attribute"])
            cells[fact["attribute"]] = f"{earlier}; {fact['value']}" if earlier else fact["value"]
        yield Example(_names(row["name"], row["aliases"]), cells)


def _names(name: str, aliases: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([name, name if is_address(name) else turned(name), *aliases]))
