"""What an extractor is: which pages it is for, where their records are, and how to read each field."""

from msgspec import Struct

from grazer.extract.selectors import Dialect

TEXT, URL = "text", "url"


class Rule(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """One way to read a value from a record."""

    dialect: Dialect = "xpath"
    selector: str = "."
    read: str = TEXT
    """`TEXT`, the name of an attribute, or `URL` for the page's own address."""
    cut: str = ""
    """A regular expression. Its first group, or else all that it matches, is the value."""
    all: bool = False
    """Whether every match is a member of the value. Otherwise the first one that gives a value counts."""
    join: str | None = None
    """What stands between the members and the lines of a value."""


class Rival(Struct, frozen=True):
    """A rule that fits the examples too, and reads some other record differently."""

    rule: Rule
    weight: float
    """The probability that it is the right one."""


class FieldRule(Struct, frozen=True, omit_defaults=True):
    """How one field is read in one layout."""

    rule: Rule
    rivals: tuple[Rival, ...] = ()
    trust: float = 1.0
    """The probability that the field is the column's at all."""
    by: str = "user"
    """What it was learned from: "examples", "header" or "other sites". The user's own is "user"."""


class LabelRule(Struct, frozen=True, omit_defaults=True):
    """Which texts of a record are labels."""

    css: str
    mark: str = ""
    """The sign that ends a label within the element, as ":" does. Without it, the element is the label."""
    only: tuple[str, ...] = ()
    """If given, no other wording is a label here."""
    skip: tuple[str, ...] = ()
    """Labels that end the value before them, but whose own value is not the record's."""


class Pairs(Struct, frozen=True, omit_defaults=True):
    """The labels of a layout. Each governs what follows it within its element, up to the next of its kind.

    A rule of the dialect "label" reads what one governs. A label under another is "Area / total".
    """

    labels: tuple[LabelRule, ...]
    ignore: tuple[str, ...] = ()
    """CSS for the text that is part of no value, such as a tooltip or a "more" link."""
    every: bool = False
    """Whether each label that a record has is a field too, under its own wording."""


class Extractor(Struct, frozen=True, omit_defaults=True):
    pages: str
    """A pattern for the address without its scheme, in which * stands for anything."""
    fields: dict[str, tuple[FieldRule, ...]]
    """The record's name or address comes first. Of a field's rules, the first that gives a value counts."""
    records: Rule | None = None
    """Selects the element that each record is, or begins with. Without it, the page is the record."""
    table: str = ""
    pairs: Pairs | None = None
    doubted: tuple[tuple[str, str, str], ...] = ()
    """The record's name, the field and the text of each reading that contradicts what was known before."""
