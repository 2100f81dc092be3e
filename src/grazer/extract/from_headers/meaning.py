"""What a column's header means: other words for it, and the kinds of value that it takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from grazer.text.label_encoder import LabelVectors
from grazer.text.wording import likeness, words
from grazer.values.labels import label_notation
from grazer.values.units import unit_named

# A header in another language is a property if the encoder finds it this near the property's own words.
MIN_TRANSLATION = 0.8
# Another word for the header is not quite the header.
SYNONYM_WORTH = 0.9
# The encoder is slow, so it reads only so many labels.
MAX_LABELS = 48

_ONE_LATIN_WORD = re.compile("[a-zäöüß]+")
_IN_UNIT = re.compile(r"(?<=.) in .*")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@dataclass(frozen=True, slots=True)
class Meaning:
    wording: str
    """The header without its unit or remark."""
    synonyms: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    """As `kind_of` names them, the most telling first. Empty if the header does not say."""

    def likeness(self, label: str) -> float:
        """From 0 to 1, by words alone."""
        return likeness(spaced(self.wording), spaced(bare(label)))

    def synonymy(self, label: str) -> float:
        return max((likeness(each, spaced(bare(label))) for each in self.synonyms), default=0)

    def is_another(self, label: str) -> bool:
        """Whether the label is that of another property, as "rating count" is for "Rating"."""
        own = worded(bare(label))
        return (
            words(self.wording) in _wordings()
            and own in _wordings()
            and own not in map(words, (self.wording, *self.synonyms))
        )

    def resemblance(self, label: str) -> float:
        """From 0 to 1, by words and synonyms. Few words in common count for little."""
        return max(self.likeness(label) ** 2, SYNONYM_WORTH**2 * self.synonymy(label) ** 4)

    def translated(self, labels: Sequence[str], vectors: LabelVectors) -> "Meaning":
        """With the label that translates the header among its synonyms. Where a label shares a word with the
        header, the encoder finds it near whatever else it says."""
        strange = [each for each in labels[:MAX_LABELS] if not self.likeness(each)]
        near, label = max(zip(self.translations(strange, vectors), strange, strict=True), default=(0, ""))
        is_new = near >= MIN_TRANSLATION and not self.is_another(label)
        return replace(self, synonyms=(*self.synonyms, bare(label))) if is_new else self

    def translations(self, labels: Sequence[str], vectors: LabelVectors) -> list[float]:
        """How near the encoder finds each label to the header, or to another word for it."""
        # The encoder takes many a word with a capital for a name, but knows German nouns only so.
        ours, lower = (
            [spaced(bare(each)) for each in own] for own in ((self.wording, *self.synonyms), labels)
        )
        cased = [each.capitalize() if _ONE_LATIN_WORD.fullmatch(each) else each for each in lower]
        near = np.maximum(vectors.nearness(ours, lower), vectors.nearness(ours, cased))
        near[1:] *= SYNONYM_WORTH
        return [float(own) * bool(each) for each, own in zip(labels, near.max(axis=0), strict=True)]


@lru_cache(maxsize=2**16)
def bare(label: str) -> str:
    return _BRACKETS.sub("", label).strip() or label


@lru_cache(maxsize=2**10)
def meaning_of(header: str, vectors: LabelVectors | None = None) -> Meaning:
    unit = unit_named(symbol := label_notation(header).unit)
    wording = _IN_UNIT.sub("", bare(header)) if unit else bare(header)
    own = words(wording)
    # A property's own name goes before its other wordings, which several may share.
    known = [each for each in _properties() if words(each.wording) == own] or [
        each for each in _properties() if own in map(words, each.synonyms)
    ]
    # "Total price" is a price, and "Date opened" a date, but not just any.
    broader = [each for each in _properties() if words(each.wording) < own]
    if vectors and not known and not broader:
        # The encoder knows words, and not abbreviations.
        names = [
            spaced(each.synonyms[0] if each.wording.isupper() else each.wording) for each in _properties()
        ]
        near = vectors.nearness([spaced(wording)], names)[0]
        known = [_properties()[near.argmax()]] if near.max() >= MIN_TRANSLATION else []
    stated = ("percent" if symbol == "%" else unit.dimension, "number") if unit else ()
    synonyms = dict.fromkeys(spaced(name) for each in known for name in (each.wording, *each.synonyms))
    kinds = dict.fromkeys(kind for each in known or broader for kind in each.kinds)
    return Meaning(wording, tuple(each for each in synonyms if words(each) != own), stated or tuple(kinds))


@lru_cache(maxsize=2**16)
def spaced(key: str) -> str:
    """ "date published" for datePublished or date_published."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_:.-]", " ", key).lower().split())


@lru_cache(maxsize=2**16)
def worded(key: str) -> frozenset[str]:
    """The words of a label, key or class; none for an empty one."""
    return words(spaced(key)) if key else frozenset()


@cache
def _wordings() -> frozenset[frozenset[str]]:
    return frozenset(words(name) for each in _properties() for name in (each.wording, *each.synonyms))


@cache
def _properties() -> Sequence[Meaning]:
    lines = files(__package__).joinpath("properties.tsv").read_text("utf-8").splitlines()
    rows = ([*line.split("\t"), ""] for line in lines if not line.startswith("#"))
    return [
        Meaning(name, tuple(filter(None, others.split(", "))), tuple(kinds.split()))
        for name, kinds, others, *_ in rows
    ]
