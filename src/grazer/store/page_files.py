"""Pages as Parquet. Text and addresses are plain columns; the structure is packed, for speed."""

from collections.abc import Container, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import pyarrow as pa
from msgspec import msgpack

from grazer.records import Block, Datum, Link, Node, Page
from grazer.schemas import table_of
from grazer.store.folder import Folder
from grazer.store.results import Stored, current

_PLAIN = (
    "capture_id",
    "url",
    "site",
    "fetched",
    "media",
    "title",
    "text",
    "base",
    "language",
    "robots",
    "problem",
)
_PACKED: dict[str, msgpack.Decoder[Any]] = {
    "blocks": msgpack.Decoder(list[Block]),
    "nodes": msgpack.Decoder(list[Node]),
    "links": msgpack.Decoder(list[Link]),
    "data": msgpack.Decoder(list[Datum]),
    "head": msgpack.Decoder(list[Node]),
    "scripts": msgpack.Decoder(list[tuple[str, str]]),
}
_SCHEMA = pa.schema(dict.fromkeys(_PLAIN, pa.string()) | dict.fromkeys(_PACKED, pa.binary()))
STRUCTURE = ("blocks", "nodes", "links", "data")
MARKUP = ("blocks", "nodes", "data", "head", "scripts")
"""What an extractor can read."""


def pages_table(pages: Iterable[Page]) -> pa.Table:
    """Each page is packed as it comes, while its many small objects are still in the processor's cache."""
    plain, packed = attrgetter(*_PLAIN), attrgetter(*_PACKED)
    return table_of([(*plain(page), *map(msgpack.encode, packed(page))) for page in pages], _SCHEMA)


def names_on_pages(folder: Folder, names: Sequence[str]) -> bool:
    """Whether any of the names is in the text, title or address of a page that has been read."""
    from ahocorasick_rs import AhoCorasick

    search = AhoCorasick([name.lower().rpartition("://")[2] or name for name in names])
    files = current(folder, "pages")
    texts = (
        text
        for file in files
        for column in file.read(["url", "title", "text"])
        for text in column.to_pylist()
    )
    return not files or any(search.find_matches_as_indexes(text.lower()) for text in texts)


def load_pages(
    file: Stored, structure: Sequence[str] = STRUCTURE, only: Container[str] | None = None
) -> Iterator[Page]:
    """The pages of a file, or `only` those with these capture ids, with the parts of the structure named."""
    table = file.read([*_PLAIN, *structure])
    if only is not None:
        table = table.filter(pa.array([id in only for id in table["capture_id"].to_pylist()], pa.bool_()))
    for row in table.to_pylist():
        yield Page(**row | {name: _PACKED[name].decode(row[name]) for name in structure})
