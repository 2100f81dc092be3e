"""Learns a table's extractors for a site on which it has no examples.

Every value of a few records is weighed as each column's: by the meaning of the header, and by what the
column holds on other sites. The values that win are the examples from which the rules are then learned.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean

from msgspec.structs import replace

from grazer.extract.from_examples import MAX_GIVEN, assembled, learn_name
from grazer.extract.from_examples.candidates import Given, RuleReader
from grazer.extract.from_examples.fields import Field, learn_field
from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.from_examples.sightings import Finder, Sighting
from grazer.extract.from_examples.views import View
from grazer.extract.from_headers.meaning import meaning_of
from grazer.extract.from_headers.own_signs import Signs, own_signs
from grazer.extract.from_headers.portrait import Portrait
from grazer.extract.from_headers.rows import views_of_rows
from grazer.extract.from_headers.scoring import (
    Guess,
    Weights,
    guesses,
    labels_of,
    score,
    signs_by_field,
    stored_weights,
    with_encoder,
)
from grazer.extract.from_headers.signs import ColumnSigns
from grazer.extract.from_headers.site_fields import SiteField, fields_in, value_key
from grazer.extract.from_headers.spots import Spot
from grazer.extract.interpreter import joined, read
from grazer.extract.language import Extractor, FieldRule
from grazer.extract.tree import Tree
from grazer.records import LIKELY, Page
from grazer.text.label_encoder import load_label_vectors
from grazer.values.copies import copy_key

# Raise this with any change to what is learned, so that stored extractors are made again.
VERSION = 3

HEADER, OTHER_SITES, OFFERED = "header", "other sites", "offered"
"""What `FieldRule.by` says of these rules. An offered field fills no cell until the user confirms it."""

# Of the fields that are this likely, nine in ten were right on sites that the weights were not fitted to.
MIN_TRUST = 0.6
# A field that is less likely than this is not worth the user's look.
MIN_OFFERED = 0.08
OFFERS = 2
NAMING_LENGTH = 40
# The encoder is not asked about a column that words alone make this sure.
SURE = 0.95
# A field may be the very thing that a header says, and still not what the user means by it.
MAX_TRUST = 0.9

_Rules = dict[str, tuple[FieldRule, ...]]
_Guesses = dict[int, list[Guess]]
"""By the position of a record, its likeliest values."""


class _Pointer(Finder):
    """Finds a spot's value at that spot alone."""

    def __init__(self, tree: Tree, spot: Spot) -> None:
        super().__init__(tree)
        self._spot = spot

    def sightings(self, value: str) -> list[Sighting]:
        return [self._spot.sighting] if value == self._spot.text else super().sightings(value)


def match_extractors(
    lesson: Lesson, portraits: Mapping[str, Portrait], pages: Sequence[Page]
) -> list[Extractor]:
    """For those of the lesson's columns that a field of this site very likely holds, and then one with the
    fields that are offered for the others."""
    finders = [Finder(Tree(page)) for page in pages]
    names, columns = set(map(copy_key, lesson.names)), list(lesson.columns)

    def extractor(view: View, fields: _Rules) -> Extractor | None:
        key = learn_name(lesson, view, names) if fields else ()
        trees = [each.tree for each in finders]
        return assembled(lesson, view, {lesson.key: key} | fields, trees, names) if key else None

    extractors: list[Extractor | None] = []
    first: tuple[View, _Matcher] | None = None
    for view in views_of_rows(lesson, finders):
        matcher = _Matcher(columns, portraits, view)
        first = first or (view, matcher)
        extractors.append(own := extractor(view, matcher.matched()))
        if not (columns := [column for column in columns if not own or column not in own.fields]):
            break
    if first:
        view, matcher = first
        extractors.append(
            extractor(view, {name: rules for each in columns for name, rules in matcher.offered(each)})
        )
    return list(filter(None, extractors))


def offered_for(field: str) -> tuple[str, str]:
    """The column's header and the field's own name, from the name of an offered field."""
    header, _, name = field.rpartition("=")
    return header, name


class _Matcher:
    """Matches columns to the fields of one view of the rows."""

    def __init__(self, columns: Sequence[str], portraits: Mapping[str, Portrait], view: View) -> None:
        self._view, self._portraits = view, portraits
        self._records = records = [given.region for _, given in view.examples]
        fields = fields_in(records, {given.region: given.value for _, given in view.examples})
        own = own_signs(fields, records)
        self._guessed = {
            each: _guess(each, portraits.get(each, Portrait()), own, len(records), each == columns[0])
            for each in columns
        }
        self._taken: set[tuple[int, Sighting]] = set()

    def matched(self) -> _Rules:
        """A value goes to one column only: the surest."""
        found = {}
        for column in sorted(self._guessed, key=lambda each: -_sureness(self._guessed[each])):
            best = {at: own[0] for at, own in self._guessed[column].items() if self._is_free(at, own[0])}
            rules = self._rules(column, best, LIKELY)
            by = OTHER_SITES if column in self._portraits else HEADER
            if sure := tuple(replace(each, by=by) for each in rules if each.trust >= MIN_TRUST):
                self._taken |= {(at, guess.spot.sighting) for at, guess in best.items()}
                found[column] = sure
        return {column: found[column] for column in self._guessed if column in found}

    def offered(self, column: str) -> Iterator[tuple[str, tuple[FieldRule, ...]]]:
        """The likeliest fields that no column has, each under the name "HEADER=NAME"."""
        by_field: dict[SiteField, dict[int, Guess]] = defaultdict(dict)
        for at, own in self._guessed[column].items():
            for guess in own:
                if self._is_free(at, guess):
                    by_field[guess.field][at] = guess
        worth = {field: sum(each.probability for each in own.values()) for field, own in by_field.items()}
        labels = {""}
        for field in sorted(worth, key=lambda each: -worth[each])[:OFFERS]:
            if worth[field] < MIN_OFFERED * len(self._records):
                break
            label = field.label * field.is_labelled
            name = f"like {field.first.text[:NAMING_LENGTH].strip()}" if label in labels else label
            labels.add(label)
            # Below one half, its values become no facts.
            rules = self._rules(column, by_field[field], 0)
            if weak := tuple(replace(each, trust=each.trust / 2, by=OFFERED) for each in rules[:1]):
                yield f"{column}={name.replace('=', ' ')}", weak

    def _is_free(self, at: int, guess: Guess) -> bool:
        return (at, guess.spot.sighting) not in self._taken

    def _rules(self, column: str, guessed: Mapping[int, Guess], least: float) -> list[FieldRule]:
        """The values that are at least so likely are the examples. Each rule is trusted as far as all the
        values that it reads were."""
        unread = {self._records[at]: guess for at, guess in guessed.items()}
        sure = {region: guess.spot for region, guess in unread.items() if guess.probability >= least}
        given = [Given(spot.text, region, _Pointer(region.tree, spot)) for region, spot in sure.items()]
        sample = [region for region in self._view.records if region not in sure][:MAX_GIVEN]
        rules = []
        for each in learn_field(Field(column, given, sample, RuleReader(), is_pointed_at=True)):
            texts = {
                region: joined(found, each.rule.join)
                for region in unread
                if (found := read(each.rule, region))
            }
            chances = [
                (guess := unread.pop(region)).probability * (value_key(text) == value_key(guess.spot.text))
                for region, text in texts.items()
            ]
            rules.append(replace(each, trust=round(min(fmean(chances or [0]), MAX_TRUST), 3)))
        return rules


def _guess(
    header: str, portrait: Portrait, own: Mapping[SiteField, Signs], size: int, is_first: bool
) -> _Guesses:
    def likeliest(column: ColumnSigns, signs: Mapping[SiteField, Signs], weights: Weights) -> _Guesses:
        scores, none = {each: score(signs[each], weights) for each in signs}, score(column.of_none(), weights)
        return {
            at: found for at in range(size) if (found := list(islice(guesses(scores, none, at), 2 * OFFERS)))
        }

    plain, full = stored_weights()
    column = ColumnSigns(meaning_of(header), portrait, list(own), is_first)
    found = likeliest(column, signs := signs_by_field(column, own), plain)
    if _sureness(found) >= SURE * size or not (vectors := load_label_vectors()):
        return found
    if (meaning := meaning_of(header, vectors).translated(labels_of(own), vectors)) != meaning_of(header):
        signs = signs_by_field(column := ColumnSigns(meaning, portrait, list(own), is_first), own)
    return likeliest(column, with_encoder(column, signs, plain, vectors), full)


def _sureness(guessed: _Guesses) -> float:
    return sum(own[0].probability for own in guessed.values())
