"""What template reading finds for one kind of record, and the extractor that this amounts to."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from grazer.extract.language import TEXT, URL, Extractor, FieldRule, Pairs, Rule

Role = Literal["label", "place", "look", "part", "data", "address", "heading", "title"]
"""A field is known by its label or header; by its place alone; by a look that other elements share; as a part
of another; from structured data; as a link or an image; as the heading over a group; or as the title."""

TEMPLATE = "the template"
"""What `FieldRule.by` says of these rules."""
OWN_ADDRESS = Rule(read=URL)


class Finding(Struct, frozen=True):
    rule: Rule
    role: Role
    name: str = ""
    """What the page calls it, if anything does."""
    is_prose: bool = False
    whole: str = ""
    """For a part, the key of the field that it is a part of."""

    @property
    def key(self) -> str:
        """The same for this field in every run, and on every page of its site."""
        rule = self.rule
        if self.role == "label":
            return self.name
        words = ("part" * (self.role == "part"), rule.selector, rule.read.removeprefix(TEXT), rule.cut)
        return "@" + " ".join(filter(None, words))


class RecordLayout(Struct, frozen=True):
    """How the records of one kind are set."""

    records: Rule | None
    pairs: Pairs | None
    findings: dict[str, Finding]
    """By their keys, in page order. The labels of `pairs` need none."""
    names: tuple[str, ...] = ()
    """The fields that may hold a record's name, the likeliest first."""
    doubts: dict[str, str] = {}
    """By wording, the group of a label that counts only once known facts are found under it."""
    name_score: float = 0
    """How much the first of `names` looks like one."""


def extractor_of(layout: RecordLayout, rules: Mapping[str, Iterable[Rule]], pages: str = "*") -> Extractor:
    fields = {name: tuple(FieldRule(rule, by=TEMPLATE) for rule in each) for name, each in rules.items()}
    return Extractor(pages, fields, layout.records, pairs=layout.pairs)
