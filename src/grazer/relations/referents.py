"""What the names, short names and pronouns of one document stand for, where it leaves no doubt."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from grazer.relations.arguments import Argument, Arguments
from grazer.relations.lemmas import is_common_word, is_term
from grazer.relations.tree import NOUNS
from grazer.relations.vocabulary import LEGAL_FORMS, country_named
from grazer.text.normal import normal

# A longer phrase is a description, which no other sentence will share.
MAX_NODE_TOKENS = 9
MAX_PERSON_WORDS = 4

_YEAR_OR_CENTURY = re.compile(r"\d{3}|\d (?:BC|AD|CE|[vn]\.)|\d\S* (?:centur|Jahrh)")


@dataclass(frozen=True, slots=True)
class Referent:
    text: str
    key: str
    """The same for all spellings and inflections of it."""
    kind: str
    """One of "name", "noun", "date" or "amount"."""
    type: str | None = None
    is_vague: bool = False
    """Whether only the text around it says what it is: "the offer", "last year"."""
    is_resolved: bool = False
    """Whether the sentence has a pronoun or a description in its place."""


def referent_key(name: str) -> str:
    """Alike for "U.S." and "US", and for "Acme" and "Acme Corp"."""
    words = normal(name.replace(".", "")).split()
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        words.pop()
    return " ".join(words)


def keys_of(typed: str) -> list[str]:
    """The keys that a node of this name or phrase may have."""
    countries = filter(None, (country_named(typed, language) for language in ("en", "de")))
    return [" ".join(typed.lower().split()), normal(typed), *map(referent_key, (typed, *countries))]


class Referents:
    """Is shown a document's sentences in order: `read` each one, ask for its nodes, and then `leave` it."""

    def __init__(self) -> None:
        self.topic: Referent | None = None
        """The subject of the first sentence, if that defines it or it is a company."""
        self._by_short_form: dict[str, dict[str, Referent]] = defaultdict(dict)
        self._firms: set[str] = set()
        self._seen: set[str] = set()
        self._focus: Referent | None = None
        self._rivals: set[str] = set()

    def read(self, arguments: Arguments) -> None:
        self._arguments, self._tree, self._vocabulary = arguments, arguments.tree, arguments.vocabulary
        self._names = []
        for token, nominal in sorted(arguments.graph.nominals.items()):
            if nominal.is_name and (argument := arguments.at(token)).kind == "name":
                self._names.append(node := self._name(argument))
                self._firms.update([node.key] * (node.type == "company"))
                # A name that stood alone before is no short form: "Munich", and later "Bayern Munich".
                for short in self._short_forms(node):
                    if short not in self._seen or node.type == "company" or short in self._by_short_form:
                        self._by_short_form[short].setdefault(node.key, node)
                self._seen.add(node.key)

    def leave(self, subject: Referent | None, head: int) -> None:
        """The subject of the main clause is what a pronoun in the next sentence may stand for."""
        tree = self._tree
        self._focus = subject if subject and not subject.is_vague else None
        self._rivals = {
            "person"
            for node in self._names
            if self.may_be_person(node) and subject and node.key != subject.key
        }
        if head >= 0 and self._arguments.graph.dependents(head, "det"):  # No person's name has an article.
            self._rivals.add("person")
        for token, role in enumerate(tree.roles):
            is_other = (
                token != head and tree.pos[token] in NOUNS and "Plur" not in tree.sentence.morphs[token]
            )
            if is_other and role in ("subj", "patient", "obj"):
                self._rivals.add("thing")

    def node(self, argument: Argument, *, is_subject: bool = False) -> Referent:
        if argument.kind == "name":
            return self._name(argument)
        found = self._phrase(argument)
        if is_subject and (meant := self._antecedent(argument)):
            return replace(meant, is_resolved=True)
        if self.topic and found.key == self.topic.key:
            return replace(found, is_vague=False)
        return found

    def _antecedent(self, argument: Argument) -> Referent | None:
        tree, topic, focus = self._tree, self.topic, self._focus
        word, morph = tree.forms[argument.head].lower(), tree.sentence.morphs[argument.head]
        if argument.kind != "pronoun":
            if not topic or argument.last != argument.first + 1 or not self._is_definite(argument.first):
                return None
            is_firm = tree.words[argument.head] in self._vocabulary.firms and self._firms == {topic.key}
            in_focus = focus is not None and focus.key == topic.key and "Plur" not in morph
            described = tree.words[argument.head] == (topic.type or "").lower() or (
                topic.type == "company" and tree.words[argument.head] in self._vocabulary.firms
            )
            return topic if is_firm or (described and in_focus) else None
        # A name earlier in the sentence may be the one that is meant.
        earlier = any(
            tree.pos[token] == "PROPN" and token not in self._arguments.dates
            for token in range(argument.head)
        )
        if not focus or earlier or "PronType=Prs" not in morph or "Person=3" not in morph or "Plur" in morph:
            return None
        is_topic = topic is not None and focus.key == topic.key
        if word in self._vocabulary.personal and topic and is_topic and topic.type == "person":
            return topic
        if word in self._vocabulary.personal and not self._arguments.is_german:
            is_clear = self.may_be_person(focus) and "person" not in self._rivals
            return replace(focus, type="person") if is_clear else None
        is_clear = (is_topic or focus.type == "company") and "thing" not in self._rivals and word != "es"
        return focus if is_clear and focus.type != "person" else None

    def _name(self, argument: Argument) -> Referent:
        tree, language = self._tree, self._tree.sentence.language
        first, last, type = argument.first, argument.last, None
        titles = [
            t for t in range(first, last) if tree.forms[t].lower().rstrip(".") in self._vocabulary.titles
        ]
        if titles and tree.forms[titles[-1] + 1][0].isupper():
            first, type = titles[-1] + 1, "person"
        text = self._arguments.name(first, last)
        if self._arguments.is_german:
            text = self._nominative(text, first, last, argument)
        if country := country_named(text, language):
            return Referent(country, referent_key(country), "name", "place")
        key = referent_key(text)
        if key != normal(text.replace(".", "")):
            type = "company"
        longer = self._by_short_form.get(key, {})
        if text.istitle() and (self._has_article(argument) or "Plur" in tree.sentence.morphs[last]):
            longer = {key: each for key, each in longer.items() if each.type == "company"}
        if self.topic and self.topic.key in (key, *longer):
            return self.topic
        is_place = tree.roles[argument.head] in ("prep_in", "prep_at", "prep_near")
        if len(longer) == 1 and (not is_place or text.isupper()):
            return next(iter(longer.values()))
        # "The Council", or a surname that several have.
        is_common = first == last and text.istitle() and is_common_word(text, language)
        is_vague = is_common and (self._has_article(argument) or self._arguments.is_german)
        if first == last and type == "person":
            text = self._arguments.name(titles[-1], last)
        return Referent(text, key, "name", type, is_vague or len(longer) > 1 or len(text) < 2)

    def _nominative(self, text: str, first: int, last: int, name: Argument) -> str:
        """Gives "Deutsche Bank" for "der Deutschen Bank", and "Polen" for "Polens"."""
        tree, morph = self._tree, self._tree.sentence.morphs[last]
        if "Case=Gen" in morph and text.endswith("s") and not self._has_article(name):
            return text[:-1]
        for noun in (first, last):
            if tree.pos[noun] == "NOUN" and "Case=Gen|" in morph and "Plur" not in tree.sentence.morphs[noun]:
                text = text.replace(tree.forms[noun], tree.sentence.lemmas[noun])
        ending = "e" if "Plur" in morph or "Fem" in morph else "es" if "Neut" in morph else "er"
        for form in (tree.forms[token] for token in range(first, last) if tree.roles[token] == "adj"):
            if form.endswith(("e", "en", "em")):
                text = text.replace(f"{form} ", f"{form.rpartition('e')[0]}{ending} ")
        return text

    def _short_forms(self, name: Referent) -> list[str]:
        words = name.key.split()
        initials = "".join(word[0] for word in name.text.split() if word[0].isupper()).lower()
        found = [initials] * (len(initials) > 2)
        if name.type == "company":
            found += [" ".join(words[:length]) for length in range(1, len(words) + 1)]
        elif " " in name.text and len(words) > 1 and self.may_be_person(name):
            surname = words[-2] if name.text[-2:].isupper() else words[-1]  # Not "KBE" or "II".
            found += [surname, f"{words[0]} {surname}"]
        return found

    def may_be_person(self, name: Referent) -> bool:
        if name.type in ("person", "company", "place") or name.kind != "name":
            return name.type == "person"
        words = name.text.split()
        is_plain = not words[0].isupper() and len(words) <= MAX_PERSON_WORDS
        language = self._tree.sentence.language
        is_made_of_words = len(words) > 1 and all(is_common_word(word, language) for word in words)
        return is_plain and self._vocabulary.place_words.isdisjoint(name.key.split()) and not is_made_of_words

    def _phrase(self, argument: Argument) -> Referent:
        tree, arguments, morphs = self._tree, self._arguments, self._tree.sentence.morphs
        first, last, head, language = argument.first, argument.last, argument.head, tree.sentence.language
        tokens = range(first, last + 1)
        is_definite = self._is_definite(first) or (first > 0 and tree.sentence.tags[first - 1] == "APPRART")
        text = arguments.text(first, last)
        lemmas = [
            tree.words[t] if t == head or (arguments.is_german and t < head) else tree.forms[t]
            for t in tokens
            if "PronType=Art" not in morphs[t] or t > head
        ]
        if argument.kind == "date":
            is_vague = not _YEAR_OR_CENTURY.search(text)
        else:
            is_anchored = any(tree.pos[t] == "PROPN" and t not in arguments.dates for t in tokens)
            # "The bottom of the trench".
            ends_open = (
                last > head and self._is_definite(last - 1) and not is_term(tree.forms[last], language)
            )
            is_vague = argument.kind == "pronoun" or (
                not is_anchored and (ends_open or (is_definite and last <= head))
            )
        is_vague = is_vague or self.points_outside(tokens) or len(tokens) > MAX_NODE_TOKENS
        kind = "noun" if argument.kind == "pronoun" else argument.kind
        return Referent(text, normal(" ".join(lemmas)), kind, is_vague=is_vague)

    def points_outside(self, tokens: Iterable[int]) -> bool:
        tree = self._tree
        return any(
            tree.pos[token] != "PROPN"
            and (
                not self._vocabulary.pointers.isdisjoint((tree.words[token], tree.forms[token].lower()))
                or (tree.pos[token] == "PRON" and "Poss=Yes" not in tree.sentence.morphs[token])
            )
            for token in tokens
        )

    def _is_definite(self, token: int) -> bool:
        return "Definite=Def" in self._tree.sentence.morphs[token]

    def _has_article(self, argument: Argument) -> bool:
        return bool(self._arguments.graph.dependents(argument.head, "det"))
