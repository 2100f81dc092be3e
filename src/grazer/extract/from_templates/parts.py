"""The fields within a text: what stands between the joints that most values share, and known figures.

"Born 1902 in Kiel" has the joints "Born" and "in". Each part is read by a pattern, the `cut` of a rule.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from grazer.extract.from_templates.compounds import STEADY

# A longer text is prose, and has no parts.
MAX_LENGTH = 200
MIN_VALUES = 4

Form = Literal[
    "between joints", "of a list", "figure", "beside a figure", "measure", "cited title", "citation"
]

_DATE = (
    r"\d{1,4}[-./]\d\d?[-./]\d{2,4}|\d{4}年\d+月\d+日"
    r"|(?:\d\d?\w{0,2}\.? [^\W\d]{3,}\.?|[^\W\d]{3,}\.? \d\d?\w{0,2}),? \d{4}"
)
_NUMBER = r"\d+(?:[.,]\d+| \d{3}\b)*"
_FIGURES = {
    "Date": rf"\b({_DATE})",
    "Time": r"\b(\d\d?:\d\d(?: ?[-–] ?\d\d?:\d\d)?(?: ?[apAP][mM]\b)?)",
    "Year": r"(?a)\b((?:1[5-9]|20)\d\d)\b",
    "Price": rf"(\p{{Sc}} ?{_NUMBER}|{_NUMBER} ?\p{{Sc}})",
    "Number": r"^(?:#|(?=\d+[.)] ))(\d+)",
}
_WHOLE = re.compile(rf"\W*(?:{_DATE}|\W*{_NUMBER} ?\S{{0,8}}|[!-~]+)\W*")
_BESIDE_A_FIGURE = (
    r"^[^\W\d]+(\d.*)",
    r"^(?:#\d+|\d+[.)]) (.+)",
    r"^(\p{Lu}+ ?\d\S*) ",
    r"^\p{Lu}+ ?\d\S* (.+?)(?: \(|$)",
)
_BRACKETS = (r"[(（]([^()（）]+)[)）]\W*$", r"^(.+?)[(（][^()（）]+[)）]\W*$")
# The comma of a date or a number is no joint, nor is a dash or a slash within a word.
_SIGNS = (
    r"\n",
    r"[|•·]",
    r" [-–—] ",
    r"/(?<!\d/(?=\d))",
    r"; ",
    r": |：",
    r", (?!\d{4}\b)",
    r"[，、]",
    r"[(（]",
    r"[)）]",
    r"\. ",
)
_JOINT = re.compile("|".join([_DATE, *(f"({sign})" for sign in _SIGNS), r"(?<!\S)([^\W\d]+)(?![^\s:,])"]))
_LIST_SIGNS = _SIGNS[:8]
_OPENING, _CLOSING = '[“"「]', '[”"」]'
_QUOTED = rf"{_OPENING}\s*(.{{8,}}?)[,.]?\s*{_CLOSING}"
# That of an initial is none.
_FULL_STOP = r"(?<!\b\w)\."
_MEASURE = re.compile(r"(?<![\w.,])\d[\d.,]*\s?([^\W\d_]+)(?: ([^\W\d_]{3,}))?")


class Parting(NamedTuple):
    pattern: str
    form: Form
    name: str = ""


def cuts_of(texts: Sequence[str]) -> Iterator[Parting]:
    """Patterns for what may be parts of these values. Not all of them will match."""
    if _are_whole(texts):
        return
    for name, cut in (cuts_of_citation(texts) or _cuts_of_reference(texts)).items():
        yield Parting(cut, "cited title" if name == "Title" else "citation", name)
    if fmean(map(len, texts)) <= MAX_LENGTH:
        is_dated = 2 * sum(re.search(_DATE, text) is not None for text in texts) > len(texts)
        yield from (
            Parting(cut, "measure", name[0].upper() + name[1:])
            for name, cut in _cuts_of_measures(texts).items()
        )
        yield from (
            Parting(cut, "figure", name)
            for name, cut in _FIGURES.items()
            if not (is_dated and name in ("Year", "Number"))
        )
        yield from cuts_at_joints(texts)
        yield from (Parting(cut, "beside a figure") for cut in _BESIDE_A_FIGURE if not is_dated)


def cuts_at_joints(values: Sequence[str]) -> Iterator[Parting]:
    """A joint is a closing bracket, or the first, second or further use of a sign or word that most have."""
    texts = list(dict.fromkeys(values))
    if len(texts) < MIN_VALUES or fmean(map(len, texts)) > MAX_LENGTH or _are_whole(texts):
        return
    if sum(re.search(_BRACKETS[0], text) is not None for text in texts) >= len(texts) / 2:
        yield from (Parting(cut, "between joints") for cut in _BRACKETS)
    places: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
    for text in texts:
        uses = Counter[str]()
        for match in _JOINT.finditer(text):
            if group := match.lastindex:
                joint = _SIGNS[group - 1] if group <= len(_SIGNS) else rf"\b{match[0]}\b"
                uses[joint] += 1
                places[joint, uses[joint]].append(match.start() / len(text))
    needed = max(MIN_VALUES, STEADY * len(texts))
    # A word that some values have once more is a common word, and no joint.
    steady = [
        (joint, use)
        for (joint, use), found in list(places.items())
        if len(found) >= needed
        and (joint in _SIGNS or not len(texts) - needed < len(places[joint, use + 1]) < needed)
    ]
    joints = sorted(steady, key=lambda each: fmean(places[each]))
    lists = [
        joint
        for joint, use in joints
        if joint in _LIST_SIGNS and len(texts) - needed < len(places[joint, use + 1]) < needed
    ]
    form: Form = "between joints"
    if lists and lists[0] == joints[0][0]:  # Of a list, only the first members and the last have a meaning.
        form, joints = "of a list", [(lists[0], 1), (lists[0], 2)]
        yield Parting(f".*(?:{lists[0]})(.+)", form)
    for joint, _ in joints[:1]:
        yield Parting(f"^(.+?)(?:{joint}{'|$' * (form == 'of a list')})", form)
    for (joint, use), (following, _) in pairwise([*joints, *[("", 0)] * (form != "of a list")]):
        start = f"^(?>.*?(?:{joint})){{{use}}}" if use > 1 else f"(?:{joint})"
        yield Parting(start + (f"(.*?)(?:{following}|$)" if following else "(.+)"), form)


def cuts_of_citation(texts: Sequence[str]) -> dict[str, str]:
    """By name, patterns for the title in quotes that most of these have, and for what stands around it."""
    if sum(re.search(_QUOTED, text) is not None for text in texts) < max(MIN_VALUES, len(texts) / 2):
        return {}
    return {
        "Title": _QUOTED,
        "Before": rf"^(.+?)[\s,.:，：]*{_OPENING}",
        "After": rf"{_CLOSING}[\s,.，]*([^”\"」]+)$",
    }


def _cuts_of_reference(texts: Sequence[str]) -> dict[str, str]:
    """The same for "Ann Lee and J. Roy. A title. Where it appeared", if nearly all start with people."""
    starts = [match[1].split() for text in texts if (match := re.match(rf"(.+?){_FULL_STOP} ", text))]
    named = sum(1 < len(words) < 1.5 * sum(word[0].isupper() for word in words) + 1 for words in starts)
    is_listed = any(word.endswith(",") for words in starts for word in words)
    if not is_listed or named < max(MIN_VALUES, STEADY * len(texts)):
        return {}
    before = rf"^(?>.+?{_FULL_STOP} )"
    return {
        "Title": rf"{before}(.+?)(?:{_FULL_STOP} |\.?$)",
        "Before": rf"^(.+?){_FULL_STOP} ",
        "After": rf"{before}.+?{_FULL_STOP} (.+)",
    }


def _cuts_of_measures(texts: Sequence[str]) -> dict[str, str]:
    """By name, a pattern for each figure that most values have amid other text, known by the words after it.

    "6 GB RAM, 6.5 inches" has "RAM" and "inches".
    """
    found = [_MEASURE.findall(text) for text in texts]
    needed = max(MIN_VALUES, len(texts) / 2)
    pairs = Counter(pair for each in found for pair in set(each) if pair[1])
    named = {word: rf"(\d[\d.,]*\s?\w+) {word}\b" for (_, word), count in pairs.items() if count >= needed}
    units = Counter(unit for each in found for unit in {unit for unit, word in each if word not in named})
    return named | {unit: rf"(\d[\d.,]*\s?{unit})\b" for unit, count in units.items() if count >= needed}


def _are_whole(texts: Sequence[str]) -> bool:
    """Whether most are one thing each: a date, an amount or a code."""
    return 2 * sum(_WHOLE.fullmatch(text) is not None for text in texts) > len(texts)
