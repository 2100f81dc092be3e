"""Which parts of a sentence are negated or hypothetical, and so state no fact."""

from collections.abc import Sequence

from grazer.relations.tree import VERBS, Tree

_MOODS = ("Mood=Sub", "Mood=Cnd")


def doubtful_tokens(tree: Tree, order: Sequence[int], children: Sequence[Sequence[int]]) -> frozenset[int]:
    """`order` has heads before their dependents. Doubt passes to conjuncts and clauses, not to nouns."""
    if tree.sentence.text.endswith("?"):
        return frozenset(order)
    grammar, heads, roles, words, morphs = (
        tree.grammar,
        tree.heads,
        tree.roles,
        tree.words,
        tree.sentence.morphs,
    )
    doubtful: set[int] = set()
    for token, role in enumerate(roles):
        word, head = words[token], heads[token]
        if role == "neg" or word in grammar.negations or "Polarity=Neg" in morphs[token]:
            if words[token + 1 : token + 2] not in (["only"], ["nur"]):
                doubtful.add(head)
        elif tree.pos[token] in VERBS:
            if any(mood in morphs[token] for mood in _MOODS) or (role == "aux" and word in grammar.modals):
                doubtful.add(head if role in ("aux", "passive") else token)
        elif role == "mark" and word in grammar.conditions:
            doubtful.update((head, heads[head]) if roles[head] == "advcl" else (head,))
    for token in order:
        role, head = roles[token], heads[token]
        if role in ("conj", "ccomp"):
            own_clause = role == "conj" and any(roles[c] in ("subj", "patient") for c in children[token])
            if (head in doubtful and not own_clause) or (role == "ccomp" and words[head] in grammar.doubts):
                doubtful.add(token)
        # What someone plans or tries to do may not happen.
        elif role == "xcomp" or (role in ("advcl", "acl") and "VerbForm=Inf" in morphs[token]):
            doubtful.add(token)
    return frozenset(doubtful)
