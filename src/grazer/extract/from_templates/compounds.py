"""The words that all values of a field have around them, such as "Kept by " and " | Atlas"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

# The share of a field's values that must have the same affix or joint.
STEADY = 0.8

PART = "@part"

_WORDS = re.compile(r"[^\W_]+|[\W_]")
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")

Affixes = tuple[str, str]


def is_part(field: str) -> bool:
    return field.startswith(PART)


def cut_of_affixes(affixes: Affixes) -> str:
    """A pattern that leaves them out where a value has them; empty if there are none."""
    prefix, suffix = (f"(?:{_escaped(affix)})?" if affix else "" for affix in affixes)
    return f"^{prefix}(.+?){suffix}$" if prefix or suffix else ""


def affixes_of(texts: Sequence[str]) -> Affixes:
    """The words that nearly all texts start with, and end with: ("About ", " | Atlas")."""
    words = [_WORDS.findall(text) for text in dict.fromkeys(texts)]
    needed = max(2, STEADY * len(words))
    prefix, suffix = _shared(words, needed), _shared([each[::-1] for each in words], needed)[::-1]
    # Signs and units are part of a number: "$5", "12 km".
    if 2 * sum(any(word[0].isdigit() for word in each[len(prefix) :][:3]) for each in words) > len(words):
        suffix = suffix if len(suffix) > 4 else []
    while prefix and prefix[-1] not in " \n":
        prefix.pop()
    suffix = suffix[len(list(takewhile(lambda word: word not in " ,:\n", suffix))) :]
    return "".join(prefix), "".join(suffix)


def _shared(texts: Sequence[Sequence[str]], needed: float) -> list[str]:
    """The longest start that so many have, and go on after."""
    shared: list[str] = []
    while True:
        depth = len(shared)
        following = Counter(words[depth] for words in texts if len(words) > depth + 1).most_common(1)
        if not following or following[0][1] < needed:
            return shared
        shared.append(following[0][0])
        texts = [words for words in texts if len(words) > depth and words[depth] == shared[-1]]


def _escaped(text: str) -> str:
    """Spaces stay as they are, for the reader's sake."""
    return _SPECIAL.sub(r"\\\g<0>", text).replace("\n", r"\n")
