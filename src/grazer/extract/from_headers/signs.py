"""The signs that a field of a site is a column's. Each is a number, mostly from 0 to 1."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import log1p
from statistics import fmean

from rapidfuzz.distance import Indel

from grazer.extract.from_headers.kinds import kind_of
from grazer.extract.from_headers.meaning import Meaning, bare, spaced, worded
from grazer.extract.from_headers.own_signs import Signs
from grazer.extract.from_headers.portrait import Portrait
from grazer.extract.from_headers.site_fields import SiteField, value_key
from grazer.text.label_encoder import LabelVectors
from grazer.text.normal import tokens
from grazer.text.wording import likeness, words
from grazer.values.shapes import shape

# Further from the name than this, a value needs a label or a rare kind to be looked at.
MIN_NEARNESS = 0.15
# A text that resembles the header more than this is its label.
NAMING = 0.8

_LOOSE = ("words", "mixed", "number")
_WORDED = ("words", "mixed")
_SEVERAL = re.compile(r"[|•·]| [–-] ")


class ColumnSigns:
    """Compares fields with one column: with its header, and with what it holds elsewhere."""

    def __init__(
        self, meaning: Meaning, portrait: Portrait, fields: Sequence[SiteField], is_first: bool
    ) -> None:
        self._meaning, self._portrait = meaning, portrait
        self._known = replace(meaning, synonyms=(*meaning.synonyms, *map(spaced, portrait.labels)))
        values = portrait.values
        self._kinds = list(
            dict.fromkeys([*(k for k, _ in Counter(map(kind_of, values)).most_common()), *meaning.kinds])
        )
        self._telling = {*meaning.kinds[:1], *self._kinds[:1]}
        self._own, self._synonyms = worded(meaning.wording), list(map(worded, meaning.synonyms))
        vocabulary = self._own.union(tokens(meaning.wording), *self._synonyms, *map(worded, portrait.labels))
        self._beginnings = {word[:3] for word in vocabulary}
        self._forms, self._tokens = (
            set(map(_form, values)),
            {each for text in values for each in tokens(text)},
        )
        shown = [each for each in fields if each.distance and each.kinds[0] in self._telling]
        nearest = dict.fromkeys(
            value_key(each.first.text) for each in sorted(shown, key=lambda f: -f.nearness)
        )
        self._order = {key: at for at, key in enumerate(nearest)}
        self._labels_of_the_kind = {each.label for each in shown if each.is_shown and each.first.is_marked}
        labels = {each.label for each in fields if each.is_labelled and each.first.origin != "script"}
        self._likes = {
            each: like
            for each in labels
            if self._may_tell(each) and not self._is_another(each) and (like := self._known.resemblance(each))
        }
        self._is_title = portrait.is_title or words("name") in (self._own, *self._synonyms)
        self._may_be_title = is_first and not meaning.kinds and not portrait.values
        self._length = fmean([log1p(len(each)) for each in values] or [0])
        self._digits = {sum(map(str.isdigit, each)) for each in values}

    def of_none(self) -> Signs:
        """Those that the site does not have the column at all."""
        return {"none": 1, "none, with values": bool(self._portrait.values)}

    def of(self, field: SiteField) -> Signs | None:
        """None if nothing at all speaks for the field."""
        by_words = self._by_words(field)
        if not (named := max(by_words.values(), default=0)) and not self._may_fit(field):
            return None
        typed = self._by_kind(field)
        if not named and {field.label} < self._labels_of_the_kind and field.label:
            # Among values of one kind that have labels, their order says nothing.
            typed |= {"rare kind, near": 0, "first of its kind": 0}
        signs = by_words | typed | (self._by_values(field) if self._portrait.values else {})
        signs["named at all"] = named
        if field.is_labelled and field.first.origin != "script":
            signs |= self._among_labels(field.label)
        signs |= self._as_title(field)
        said = _start(field.first.text) * field.is_shown
        signs["only names the column"] = self._may_tell(said) and self._meaning.resemblance(said) > NAMING
        signs["named, and constant"] = named * (len(field.texts) == 1) * (1 - 1 / len(field.spots))
        exact = by_words.get("label like the header", 0) ** 2
        signs["its very label, and shown"] = exact * field.is_shown
        signs["its very key"] = exact * (field.first.origin in ("schema", "meta"))
        signs["named, near"] = named * field.nearness
        signs["named in the schema"] = named * (field.first.origin in ("schema", "meta"))
        signs["an amount, and bare"] = self._kinds[:1] == ["money"] and field.first.text.isdigit()
        signs["several values"] = fmean(_SEVERAL.search(text) is not None for text in field.texts)
        return signs

    def by_encoder(self, fields: Sequence[SiteField], vectors: LabelVectors) -> list[Signs]:
        """Those that the encoder adds."""
        header, values = [self._meaning.wording.lower()], list(map(_start, self._portrait.values[:4]))
        texts = [list(map(_start, each.texts[:2])) * (each.kinds[0] in _WORDED) for each in fields]
        vectors.nearness(header, [text for own in texts for text in own])  # One batch is quicker.
        found, senses = [], self.translations(fields, vectors)
        shown = {
            each.label: near
            for each, near in zip(fields, senses, strict=True)
            if each.is_shown and each.is_labelled
        }
        for field, own, label in zip(fields, texts, senses, strict=True):
            signs = {"labelled in another sense": field.is_labelled * max(0, 0.7 - label)}
            if field.is_shown and field.is_labelled:
                lead = label - max([0.3, *(near for each, near in shown.items() if each != field.label)])
                signs |= {"label's nearest sense": (lead > 0) * label, "another label's lead": max(0, -lead)}
            if own:
                signs["value's sense"] = float(vectors.nearness(header, own).mean()) - 0.2
            if own and values:
                signs["sense of the values"] = float(vectors.nearness(values, own).max(axis=0).mean()) - 0.4
            found.append(signs)
        return found

    def translations(self, fields: Sequence[SiteField], vectors: LabelVectors) -> list[float]:
        return self._meaning.translations([each.label for each in fields], vectors)

    def _by_words(self, field: SiteField) -> Signs:
        spot, signs = field.first, {}
        label = spot.outer if spot.outer and worded(field.label) <= {"total", "amount"} else field.label
        if self._may_tell(label) and not self._is_another(label):
            own, like = worded(bare(label)), self._meaning.likeness(label)
            signs["label like the header"] = self._known.resemblance(label) * (
                spot.is_marked or len(field.spots) > 1
            )
            signs["label is the header"] = like == 1
            signs["label has the header"] = self._share(own)
            signs["label is a part of the header"] = set(tokens(bare(label))) < set(
                tokens(self._meaning.wording)
            )
            signs["label as elsewhere"] = any(likeness(each, label) == 1 for each in self._portrait.labels)
        classes = [
            each
            for each in " ".join(spot.hooks[:1]).split()
            if self._may_tell(each) and not self._is_another(each)
        ]
        if classes:
            signs["class has the header"] = self._share(worded(" ".join(classes)))
            signs["class like the header"] = max(map(self._known.resemblance, classes))
        if self._may_tell(field.after):
            signs["text after has the header"] = self._share(worded(field.after))
        return signs

    def _as_title(self, field: SiteField) -> Signs:
        """A column may hold the page's subject under the word for its kind, which then mostly comes first."""
        titles = {"the heading": field.is_heading, "in the title": field.in_title}
        if self._is_title or self._own in field.types:
            signs: Signs = {f"named as the title, and {name}": value for name, value in titles.items()}
            return signs | {"a title, but not the page's": not any(titles.values())}
        reason = (
            "first" if self._may_be_title else "no title elsewhere" if self._portrait.labels else "no title"
        )
        return {f"{reason}, and {name}": value for name, value in titles.items()}

    def _among_labels(self, label: str) -> Signs:
        own, best = self._likes.get(label, 0), max(self._likes.values(), default=0)
        return {
            "the label likest the header": own / sum(self._likes.values()) if 0 < own == best else 0,
            "another label is liker": bool(own) * (best - own),
            "another label is like it": (not own) * best,
            "label is initials of the header": _are_initials(label, self._meaning.wording),
        }

    def _is_another(self, name: str) -> bool:
        return self._meaning.is_another(name) and name not in self._portrait.labels

    def _share(self, own: frozenset[str]) -> float:
        """How much of the header these words have."""
        has_synonym = any(each <= own for each in self._synonyms)
        return max((len(own & self._own) / len(self._own)) ** 2, has_synonym / 2)

    def _may_fit(self, field: SiteField) -> bool:
        origin, kind = field.first.origin, field.kinds[0]
        if origin == "script" or (origin == "attribute" and kind not in self._telling - set(_LOOSE)):
            return False
        is_rare = kind in self._kinds and kind not in _LOOSE
        return is_rare or field.is_labelled or field.is_heading or field.nearness > MIN_NEARNESS

    def _may_tell(self, text: str) -> bool:
        """A quick test, which most texts fail."""
        return not self._beginnings.isdisjoint(_beginnings(text))

    def _by_kind(self, field: SiteField) -> Signs:
        if not self._kinds:
            return {}
        # Digits alone may be a year, a code or an amount.
        kinds = [
            "number" if text.isdigit() and kind not in self._kinds else kind
            for text, kind in zip(field.texts, field.kinds, strict=True)
        ]
        telling, possible = (fmean(each in own for each in kinds) for own in (self._telling, self._kinds))
        rare = telling * (kinds[0] not in _LOOSE)
        order = self._order.get(value_key(field.first.text))
        return {
            "telling kind": telling,
            "possible kind": possible - telling,
            "other kind": 1 - possible,
            "no digit": self._kinds[0] not in ("words", "prose", "url", "image", "email")
            and field.kinds[0] == "words",
            "rare kind, near": rare * field.nearness,
            "first of its kind": 0 if order is None else rare / (1 + order),
            "only one of its kind": 0 if order is None else rare / len(self._order),
        }

    def _by_values(self, field: SiteField) -> Signs:
        texts = field.texts
        form = fmean(
            max(Indel.normalized_similarity(_form(text), each) for each in self._forms) for text in texts
        )
        lettered = [word for text in texts for word in tokens(text[:200]) if not word.isdigit()]
        return {
            "form of the values": form - 0.7,
            "very form of the values": form**4 * min(1, len(shape(texts[0])) / 4),
            "words of the values": fmean([each in self._tokens for each in lettered] or [0]),
            "digits as elsewhere": 0
            if len(self._digits) > 1 or self._digits == {0}
            else fmean(sum(map(str.isdigit, each)) in self._digits for each in texts),
            "length as elsewhere": 1 - min(1, abs(fmean(log1p(len(each)) for each in texts) - self._length)),
        }


@lru_cache(maxsize=2**16)
def _beginnings(text: str) -> frozenset[str]:
    return frozenset(word[:3] for word in worded(text))


def _are_initials(label: str, header: str) -> bool:
    """ "W" for "Wins", and "PS/G" for "Points scored per game"."""
    initials = (each[0] for each in tokens(header))
    letters = "".join(tokens(label))
    return label.isupper() and letters[:1] == header[:1].lower() and all(each in initials for each in letters)


def _start(text: str) -> str:
    """As much of a value as tells its sense."""
    return text[:40]


@lru_cache(maxsize=2**16)
def _form(text: str) -> str:
    """ "Aa 99, Aa" for "Room 12, Oslo"."""
    classes = ("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text[:80])
    return re.sub("a+", "a", "".join(classes))
