"""Records as they are compared: their names, and the short texts of their fields."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa
from msgspec import Struct, msgpack

from grazer.extract.from_templates.names import ANCHORS
from grazer.extract.from_templates.records import Form, Record
from grazer.link.names import words_of
from grazer.text.normal import tokens
from grazer.values.copies import address_key

# Longer texts are prose, which two sites do not share unless one copies the other.
MAX_TEXT = 150
MAX_TEXTS = 6
# A text with fewer spaces is no sentence.
MIN_SENTENCE_GAPS = 5

_PARTS = re.compile(r"[;:()\[\]/|&]|,(?!\d{3})|\s[-–]\s")
_NUMBER = re.compile(r"\d(?:[\d,.'’ -]*\d)?")
_NOT_DIGIT = re.compile(r"\D")
_CODE = re.compile(r"(?=(?:\D*\d){5})\w{8,}(?<!000)")

Marks = frozenset[str]

_TEXT = pa.string()
RECORDS = pa.schema(
    dict.fromkeys(("capture_id", "url", "site", "fetched", "problem", "template", "form"), _TEXT)
    | {"names": pa.map_(_TEXT, _TEXT), "fields": pa.binary()}
)
VALUES = pa.schema(
    {"record": pa.int32()}
    | dict.fromkeys(("field", "label", "doubt", "kind", "text"), _TEXT)
    | dict.fromkeys(("start", "end"), pa.int32())
)
ANCHOR_TEXTS = pa.schema({"url": _TEXT, "text": _TEXT})


class Fields(Struct, frozen=True, array_like=True):
    texts: dict[str, list[str]]
    doubts: dict[str, str]
    """The group of each field that is in doubt."""


class Profile:
    """A record. Its fields are unpacked only if they are looked at."""

    def __init__(
        self, url: str, template: str, form: Form, names: dict[str, str], packed: bytes, table: str = ""
    ) -> None:
        self.url, self.template, self.form, self.names = url, template, form, names
        self.address = "" if form == "listed" else address_key(url)
        """The key of its URL, if it has the page to itself."""
        self.table = table
        """The table whose extractor read it, if no template did."""
        self.confirmed: frozenset[str] = frozenset()
        """The tables whose extractors read its page as one record."""
        self.size = len(packed)
        """The bytes of its fields."""
        self._fields: Fields | bytes = packed
        self._marks: dict[str, Marks] = {}

    @property
    def fields(self) -> Fields:
        if isinstance(self._fields, bytes):
            self._fields = _DECODER.decode(self._fields)
        return self._fields

    def names_at(self, sources: Sequence[str]) -> list[str]:
        """The distinct names in these sources of names, or fields."""
        found = (self.names.get(each) or "".join(self.fields.texts.get(each, ())[:1]) for each in sources)
        return [name for name in dict.fromkeys(found) if words_of(name)]

    def marks(self, field: str) -> Marks:
        if (found := self._marks.get(field)) is None:
            texts = self.fields.texts.get(field, ())
            found = marks_of(texts[0]) if len(texts) == 1 else Marks().union(*map(marks_of, texts))
            self._marks[field] = found
        return found


def pack_fields(text: str, record: Record) -> bytes:
    fields = Fields({}, {})
    for value in record.values:
        texts = fields.texts.setdefault(value.field, [])
        if value.end - value.start <= MAX_TEXT and len(texts) < MAX_TEXTS:
            texts.append(text[value.start : value.end])
        if value.doubt:
            fields.doubts[value.field] = value.doubt
    return msgpack.encode(fields)


def profiles_of(records: Sequence[pa.Table], anchors: Sequence[pa.Table]) -> list[list[Profile]]:
    """For each table of records. Of the texts that link to a page, the least used is one of its names."""
    pairs = {pair for table in anchors for pair in zip(*table.to_pydict().values(), strict=True)}
    targets = Counter(text for _, text in pairs)
    linked: dict[str, tuple[int, int, str]] = {}
    for url, text in pairs:
        if (merit := (targets[text], len(text), text)) <= linked.get(url, merit):
            linked[url] = merit

    def profile(url: str, template: str, form: Form, names: list[tuple[str, str]], *rest: Any) -> Profile:
        anchor = form != "listed" and (linked.get(url) or linked.get(url.removesuffix("index.html")))
        return Profile(url, template, form, dict([(ANCHORS, anchor[-1]), *names] if anchor else names), *rest)

    wanted = ("url", "template", "form", "names", "fields", "table")
    return [
        list(map(profile, *(table[name].to_pylist() for name in wanted if name in table.column_names)))
        for table in records
    ]


def is_sentence(text: str) -> bool:
    return len(text) > MAX_TEXT or (text[-1] in ".!?:" and text.count(" ") >= MIN_SENTENCE_GAPS)


def is_labelled(field: str) -> bool:
    return not field.startswith("@")


@lru_cache(maxsize=2**17)
def marks_of(text: str) -> Marks:
    """What two spellings of a value have in common: a part's words in any order, or a number's digits.

    Only the first number counts, since later ones are mostly years and ranks.
    """
    marks = set()
    number = _NUMBER.search(text)
    if number and len(digits := _NOT_DIGIT.sub("", number[0])) > 2:
        marks.add(digits)
    for part in _PARTS.split(text if number is None else text.partition("(")[0], MAX_TEXTS):
        if words := tokens(part):
            marks.add(" ".join(sorted(words)))
    return frozenset(marks)


def is_code(mark: str) -> bool:
    """Whether it is long enough, as an ISBN or a telephone number is, for no two things to share it."""
    return _CODE.fullmatch(mark) is not None


_DECODER = msgpack.Decoder(Fields)
