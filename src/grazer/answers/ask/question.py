"""Reads a question: its language, its terms, and the kind of answer that it calls for."""

import re
from dataclasses import dataclass
from typing import Literal

from grazer.answers.words import stem
from grazer.text.language import stopwords
from grazer.text.normal import normal

Expected = Literal["number", "time", "person", "place", "name", "reason", "anything"]

# Folded, as `normal` gives them. The earliest match in a question decides, and then the first listed.
_ASKING: dict[str, dict[Expected, str]] = {
    "en": {
        "number": "how (?:many|much)|how (?=long|old|far|tall|high|large|big|fast|often|deep|wide|heavy)"
        "|what (?:is |was )?(?:the )?(?=percent|proportion|number|amount|population|size|age)",
        "time": "^when|when(?= did| was| were| is| does| will|$)|(?:what|which) (?:year|date|day|month)"
        "|(?:what|which) (?=century|decade|time|years)",
        "person": "who|whom|whose",
        "place": "^where|where(?= did| was| were| is| are| do|$)"
        "|(?:what|which) (?=country|countries|city|town|state|region|river|nation|continent)",
        "name": "what (?:is|was) the name",
        "reason": "why",
        "anything": "what|which|how",
    },
    "de": {
        "number": "wie ?viel\\w*|wie (?=lang|alt|weit|hoch|gross|schnell|oft|tief|breit|schwer|haufig)"
        "|welche\\w? (?=prozent|anteil|anzahl|alter)",
        "time": "wann|welche\\w? (?:jahr|datum|tag|monat)|welche\\w? (?=jahrhundert|jahrzehnt|zeit|jahren)",
        "person": "wer|wen|wem|wessen",
        "place": "wo|woher|wohin|welche\\w? (?=land|stadt|staat|region|fluss|kontinent)",
        "name": "wie (?:heisst|hiess|heissen|hiessen|lautete? der name)",
        "reason": "warum|weshalb|wieso",
        "anything": "was|welche\\w?|wie|wor?(?:an|auf|aus|bei|durch|fur|in|mit|nach|uber|um|von|zu)",
    },
}
_PATTERNS = {
    language: re.compile("|".join(rf"(?P<{kind}>\b(?:{cue})\b)" for kind, cue in cues.items()))
    for language, cues in _ASKING.items()
}


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    stem: str
    stop: bool


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    language: str
    terms: tuple[Term, ...]
    """Its words in order, without those that do the asking."""
    expects: Expected
    gap: int
    """How many terms come before the words that do the asking."""


def read_question(text: str) -> Question:
    plain = normal(text)
    language = _language(text, plain.split())
    expects: Expected = "anything"
    before, after = "", plain
    if asking := _PATTERNS[language].search(plain):
        expects = next(kind for kind in _ASKING[language] if asking[kind] is not None)
        before, after = plain[: asking.start()], plain[asking.end() :]
    stops = stopwords(language)
    terms = tuple(
        Term(word, stem(word, language), word in stops or (len(word) == 1 and word.isalpha()))
        for word in f"{before} {after}".split()
    )
    return Question(text, language, terms, expects, len(before.split()))


def _language(text: str, words: list[str]) -> str:
    """By stopwords, since a detector is slow to load and misled by the names in so short a text."""

    def evidence(language: str) -> float:
        opens = _PATTERNS[language].match(" ".join(words)) is not None
        return sum(word in stopwords(language) for word in words) + 1.5 * opens

    return max(_ASKING, key=evidence)
