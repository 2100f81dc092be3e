"""How alike two labels are, by their words alone."""

from grazer.text.normal import tokens


def likeness(one: str, other: str) -> float:
    """From 0, with no word in common, to 1."""
    ours, theirs = set(tokens(one)), set(tokens(other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
