"""All that is particular to a language: its parser's labels, and a few closed classes of words."""

from collections.abc import Mapping
from dataclasses import dataclass


def _roles(**labels: str) -> dict[str, str]:
    return {label: role for role, names in labels.items() for label in names.split()}


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Each table gives the role that `tree` and `graph` know a label by. Other labels play no part.
# fmt: off
CLEAR_NLP = _roles(
    subj="nsubj csubj", patient="nsubjpass", obj="dobj", iobj="dative", pred="attr acomp", prep="prep",
    agent="agent", pobj="pobj pcomp", of="poss", appos="appos", conj="conj", compound="compound nmod",
    adj="amod", adv="advmod npadvmod", num="nummod", det="det", relcl="relcl", acl="acl", xcomp="xcomp",
    ccomp="ccomp", advcl="advcl", aux="aux", passive="auxpass", neg="neg", particle="prt", mark="mark",
    prep_as="oprd",
)
TIGER = _roles(
    subj="sb", obj="oa og", iobj="da", pred="pd", prep="mnr op pg cvc", agent="sbp", of="ag", appos="app",
    conj="cj", cc="cd", compound="pnc", kernel="nk", adv="mo", num="nmc", relcl="rc", ccomp="oc", neg="ng",
    particle="svp", mark="cp", aux="pm", case="cm",
)
UNIVERSAL = _roles(
    subj="nsubj csubj", patient="nsubj:pass", obj="obj", iobj="iobj", agent="obl:agent", case="case",
    adv="advmod obl obl:arg obl:mod obl:tmod", of="nmod nmod:poss", appos="appos", conj="conj",
    compound="compound compound:nn flat flat:name", adj="amod", num="nummod", det="det", relcl="acl:relcl",
    acl="acl", xcomp="xcomp", ccomp="ccomp", advcl="advcl", aux="aux aux:tense cop", passive="aux:pass",
    particle="compound:prt", mark="mark",
)
# fmt: on


@dataclass(frozen=True, slots=True)
class Grammar:
    roles: Mapping[str, str]
    be: str = "be"
    of: str = "of"
    by: frozenset[str] = frozenset()
    """Prepositions that mark the agent of a passive."""
    fillers: frozenset[str] = frozenset()
    """Articles and auxiliaries, which a person types and a path does not have."""
    negations: frozenset[str] = frozenset()
    """These, and adjectives such as "former", deny the word that they modify."""
    modals: frozenset[str] = frozenset()
    conditions: frozenset[str] = frozenset()
    doubts: frozenset[str] = frozenset()
    """Verbs that do not commit the writer to the clause under them."""


_ENGLISH = Grammar(
    CLEAR_NLP,
    by=_words("by"),
    fillers=_words("a an the be is are was were been being which that who"),
    negations=_words("no not never neither nor hardly former formerly proposed alleged allegedly perhaps"),
    modals=_words("would could might may should will shall can must"),
    conditions=_words("if unless whether"),
    doubts=_words(
        "deny doubt claim believe think hope suppose assume imagine suggest propose wish expect fear"
    ),
)
_GERMAN = Grammar(
    TIGER,
    be="sein",
    of="von",
    by=_words("von durch"),
    fillers=_words(
        "der die das den dem des ein eine einen einem einer eines sein ist sind war waren "
        "werden wird wurde wurden worden hat haben hatte sich"
    ),
    negations=_words("kein nicht nie niemals weder kaum ehemalig ehemals angeblich vielleicht"),
    modals=_words("können sollen wollen dürfen müssen mögen"),
    conditions=_words("wenn falls ob sofern"),
    doubts=_words(
        "bestreiten bezweifeln behaupten glauben denken hoffen vermuten annehmen erwarten fürchten"
    ),
)
_OTHER = Grammar(UNIVERSAL)


def grammar_of(language: str) -> Grammar:
    """spaCy's other models follow Universal Dependencies, where features mark negation and mood."""
    return {"en": _ENGLISH, "de": _GERMAN}.get(language, _OTHER)
