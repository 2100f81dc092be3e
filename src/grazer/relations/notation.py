"""How paths are written.

A path is words and edges in turn, from X to Y: `X <subj acquire obj> Y`. As in Figure 1 of Remus, an arrow
points from a head to its dependent, so `<label` climbs the tree and `label>` descends it.
"""

# Dependents with these labels are said before their head.
_BEFORE = frozenset({"subj", "nsubj", "nsubjpass", "csubj", "sb", "poss", "compound", "nmod", "amod"})
_OBJECTS = frozenset({"obj", "dobj", "oa", "attr", "pd", "iobj", "dative", "da"})
_SPOKEN = {"and": "and", "conj": "and", "cj": "und", "appos": ",", "app": ",", "poss": "'s", "iobj": "to"}


def place(label: str) -> int:
    """Where a dependent is said, relative to its head at 0."""
    if label in _BEFORE or label.startswith("cop_"):
        return -1
    return 1 if label in _OBJECTS and label != "iobj" else 2


def inverse(path: str) -> str:
    """The same path, walked from Y to X."""
    parts = path.split(" ")[::-1]
    parts[0], parts[-1] = "X", "Y"
    parts[1::2] = map(_turned, parts[1::2])
    return " ".join(parts)


def wording(path: str, flipped: bool = False, /) -> str:
    """The path as a person would type it: "X acquire Y", or `flipped`, "Y acquire X"."""
    parts = path.split(" ")
    if flipped:
        parts[0], parts[-1] = "Y", "X"
    words, edges = parts[::2], parts[1::2]
    top = apex(edges)
    sides = [
        (edges[top - 1 :: -1] if top else [], words[top - 1 :: -1] if top else []),
        (edges[top:], words[top + 1 :]),
    ]
    branches = []
    for side_edges, side_words in sides:
        if side_edges:
            labels = [edge.strip("<>") for edge in side_edges]
            said = side_words[-1]
            for word, label in zip(side_words[-2::-1], labels[:0:-1], strict=True):
                said = _said(word, [(label, said)], nested=True)
            branches.append((labels[0], said))
    return _said(words[top], branches, nested=False).replace("_", " ").replace(" ,", ",").replace(" 's", "'s")


def apex(edges: list[str]) -> int:
    """The position, among the words, of the one that heads the others."""
    return next((position for position, edge in enumerate(edges) if edge[0] != "<"), len(edges))


def main_word(path: str) -> str:
    """The word at the top of the path; without one, its preposition or label."""
    parts = path.split(" ")
    words, edges = parts[::2], parts[1::2]
    if len(edges) == 1:
        return edges[0].strip("<>").removeprefix("prep_").removeprefix("cop_")
    return words[min(max(apex(edges), 1), len(edges) - 1)]


def inner_words(path: str) -> list[str]:
    return path.split(" ")[2:-1:2]


def roles(path: str) -> tuple[str, str]:
    """The labels by which the main word has X's side of the path, and Y's."""
    edges = path.split(" ")[1::2]
    top = min(max(apex(edges), 1), len(edges) - 1)
    return edges[max(top - 1, 0)].strip("<>"), edges[top].strip("<>")


def end_edges(path: str) -> tuple[str, str]:
    """The edge at X and the edge at Y, each written as if the path began there."""
    parts = path.split(" ")
    return parts[1], _turned(parts[-2])


def _turned(edge: str) -> str:
    return f"{edge[1:]}>" if edge[0] == "<" else f"<{edge[:-1]}"


def _said(head: str, branches: list[tuple[str, str]], *, nested: bool) -> str:
    before, after = [], []
    for label, said in sorted(branches, key=lambda branch: (place(branch[0]), branch[0])):
        marker = _SPOKEN.get(label) or label.partition("_")[2]
        if nested and label.startswith("cop_"):
            after.append(said)
        elif place(label) < 0:
            before += [said, marker]
        else:
            after += [marker, said]
    return " ".join(filter(None, [*before, head, *after]))
