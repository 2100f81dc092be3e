"""Decides which attribute a question asks for, once the names in it are set aside."""

from collections.abc import Mapping, Sequence

from grazer.answers.ask.mentions import Mention, asked_terms, without_kind
from grazer.answers.ask.question import Question, Term
from grazer.answers.words import form_likeness, stem
from grazer.text.language import stopwords
from grazer.text.normal import normal, tokens

# Below this, the question says something that the attribute does not: "the first capital of Chile".
MIN_FIT = 0.75

# Questions ask with a verb or an adjective for what tables name with a noun.
_NOUNS = {
    "en": {
        "big large": "area size",
        "people inhabitants residents live": "population",
        "high tall": "height elevation altitude",
        "long": "length",
        "deep": "depth",
        "wide": "width",
        "heavy weigh": "weight mass",
        "wrote written write": "author",
        "speak spoken": "language",
        "cost": "price",
        "born": "birth",
        "die died": "death",
    },
    "de": {
        "gross": "flache grosse area",
        "menschen leute einwohner leben": "einwohner einwohnerzahl bevolkerung population",
        "hoch": "hohe",
        "lang": "lange",
        "schwer wiegt": "gewicht masse",
        "schrieb geschrieben": "autor verfasser",
        "spricht gesprochen": "sprache amtssprache",
        "kostet": "preis",
        "geboren": "geburt geburtsdatum geburtsort",
    },
}


def best_attribute(
    question: Question, mention: Mention, labels: Mapping[str, Sequence[str]]
) -> tuple[str | None, float]:
    """The attribute that is asked for, if any, and how well it fits. Of equals, the first wins."""
    asked = asked_terms(question, mention)
    for terms in (asked, without_kind(question, asked)):
        fits = {name: _fit(terms, [name, *own], question.language) for name, own in labels.items()}
        best = max(fits, key=fits.__getitem__, default=None)
        if best is not None and fits[best] >= MIN_FIT:
            return best, fits[best]
    return None, 0.0


def _fit(terms: Sequence[Term], wordings: Sequence[str], language: str) -> float:
    """From 0 to 1: how fully the best wording says what the terms ask, and how little else it says."""
    readings = [_readings(term, language) for term in terms]
    stops = stopwords(language)
    best = 0.0
    for wording in wordings:
        words = tokens(wording)
        stems = [stem(word, language) for word in words]
        if not stems or not readings:
            continue
        grid = [[max(form_likeness(a, b) for a in reading) for b in stems] for reading in readings]
        asked = min(map(max, grid))
        said = [
            max(column)
            for word, column in zip(words, zip(*grid, strict=True), strict=True)
            if word not in stops or any(column)
        ]
        best = max(best, asked * (0.6 + 0.4 * sum(said) / max(len(said), 1)))
    return best


def _readings(term: Term, language: str) -> set[str]:
    nouns = [nouns for words, nouns in _NOUNS[language].items() if term.word in words.split()]
    return {term.stem, *(stem(noun, language) for noun in " ".join(nouns).split())}


def quoted_span(text: str, label: str | None, start: int, end: int, reach: int = 200) -> tuple[int, int]:
    """A value's line of the page, and the line before it if that is where its label stands."""
    opening = text.rfind("\n", 0, start) + 1
    closing = text.find("\n", end)
    closing = len(text) if closing < 0 else closing
    own = normal((label or "").rpartition(" / ")[2])
    earlier = text.rfind("\n", 0, max(opening - 1, 0)) + 1
    if own and own not in normal(text[opening:start]) and own in normal(text[earlier:opening]):
        opening = earlier
    return opening if start - opening <= reach else start, closing if closing - end <= reach else end
