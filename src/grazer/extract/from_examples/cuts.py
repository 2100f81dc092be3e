"""Lists the patterns that cut a value out of a longer text: by what stands around it, or by its own form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from grazer.values.lists import CONJUNCTION

# The words and signs on either side that a pattern may rely on.
MAX_CONTEXT = 3
# A value with more parts than this has no form worth spelling out.
MAX_FORM_TOKENS = 12
# Nobody counts more separators than this.
MAX_SEPARATORS = 8

_NUMBER = r"\d+(?:[.,]\d+)*"
# Not that of an initial.
_FULL_STOP = r"(?<!\b\p{Lu})\.(?!\S)"
_WIDE = dict(zip(":,;()", "：，；（）", strict=True))
_TOKEN = regex.compile(rf"{_NUMBER}|[\p{{LC}}\p{{M}}]+|\p{{L}}{{1,3}}|\S")
_SPECIAL = regex.compile(r"([\\^$.|?*+()\[\]{}])")
_CONTEXT_LENGTH = 60
_SENTENCE = regex.compile(r" \p{Ll}+ \p{Ll}+ [^\n]*[.!?](?:\n|$)")
# Pages are careless with the space between two signs, and before a colon.
_SPACE = regex.compile(r"\s+|(?<=[:：,，;；])(?=[^\w\s])|(?<=\p{L})(?=:)")


class Cut(NamedTuple):
    pattern: str = ""
    words: str = ""
    """Those of the context that it relies on."""
    by_form: bool = False
    is_counted: bool = False


FIRST_LINE = Cut(r"^([^\n]+)")


def forms_of(values: Sequence[str]) -> list[str]:
    """Patterns that most of the values match whole, from the strictest to the loosest."""
    short = [value for value in values if len(_TOKEN.findall(value)) <= MAX_FORM_TOKENS]
    found = Counter(form for value in short for form in dict.fromkeys(_forms(value)))
    return [form for form, count in found.items() if count >= max(len(values) / 2, min(len(values), 2))]


def any_ending(rests: Sequence[str]) -> list[Cut]:
    """For examples that different words or signs follow, as the first of some authors is: any of those."""
    firsts = {token[0] for rest in rests if (token := _TOKEN.search(rest.partition("\n")[0]))}
    if "," in firsts:  # The first of a list of two has no comma after it.
        firsts |= {joint[0].strip() for rest in rests if (joint := CONJUNCTION.search(rest))}
    if not 1 < len(firsts) <= MAX_CONTEXT or any(each[0].isdigit() for each in firsts):
        return []
    endings = [rf"\s{each}\b" if each.isalpha() else _literal(each) for each in sorted(firsts - {"."})]
    return [Cut(rf"(?:{'|'.join([*endings, *stop])}|\n|$)") for stop in ([_FULL_STOP], [])]


def cuts(
    text: str, start: int, end: int, forms: Sequence[str], endings: Sequence[Cut], *, needs_words: bool
) -> Iterator[Cut]:
    """For `text[start:end]`. In a long text, only the words around a value can find it again."""
    value = text[start:end]
    fitting = [form for form in forms if regex.fullmatch(form, value)]
    lefts, rights = list(_lefts(text, start)), [*_rights(text, end), *endings]
    # A sentence may deny or doubt what it says of a name, which no pattern sees. The parser reads those.
    is_announced = text[:start].rstrip().endswith((":", "："))
    if _SENTENCE.match(text, end) and not is_announced and not any(map(str.isdigit, value)):
        return
    anything = ".+?" if "\n" in value else r"[^\n]+?"
    for left in lefts:
        if left.words or not needs_words:
            for right in rights:
                yield Cut(
                    f"{left.pattern}({anything}){right.pattern}", left.words, is_counted=left.is_counted
                )
            yield from (Cut(f"{left.pattern}({form})", left.words, True, left.is_counted) for form in fitting)
    for form in fitting:
        if not needs_words or regex.search(r"(?<!\\p?\{?)\p{L}", form):
            yield Cut(f"({form})", "", True)
        for right in rights:
            if right.words or not needs_words:
                yield Cut(f"({form}){right.pattern}", right.words, True)


def _forms(value: str) -> Iterator[str]:
    tokens = list(_TOKEN.finditer(value))
    gaps = [r"\s*" * (at > 0 and value[token.start() - 1].isspace()) for at, token in enumerate(tokens)]

    def form(number: str | None, word: str | None, sign: str | None = None) -> str:
        parts = []
        for gap, (text,) in zip(gaps, (token.captures() for token in tokens), strict=True):
            if text[0].isdigit():
                parts.append(
                    gap + (number or regex.sub(r"\d+", lambda run: rf"\d{{{len(run[0])}}}", _literal(text)))
                )
            elif text[0].isalpha():
                parts.append(gap + (word or _literal(text)))
            else:
                parts.append(gap + (sign if sign and regex.match(r"\p{Sc}", text) else _literal(text)))
        return "".join(parts)

    if any(token[0][0].isdigit() for token in tokens):
        yield form(_NUMBER, None)
        yield form(_NUMBER, r"\p{L}+", r"\p{Sc}")
        yield rf"(?<!\d){form(None, None)}(?!\d)"
        if regex.fullmatch(f"[-−]?{_NUMBER}", value):
            yield f"[-−]?{_NUMBER}"
    if not any(gaps):
        yield r"\S+"


def _lefts(text: str, start: int) -> Iterator[Cut]:
    before = text[:start].rstrip()
    if not before:
        yield Cut("^")
        return
    if "\n" in text[len(before) : start]:
        lines = before.count("\n") + 1
        yield Cut(r"\n")
        if 1 < lines <= MAX_SEPARATORS:
            yield Cut(rf"^(?:[^\n]*\n){{{lines}}}", is_counted=True)
    offset = max(0, len(before) - _CONTEXT_LENGTH)
    tokens = list(_TOKEN.finditer(before, offset))[-MAX_CONTEXT:]
    # A word is not the start of a longer one, while a number may have a letter after it.
    is_spaced, last = len(before) < start, before[-1]
    gap = (
        r"\w*\s+"
        if is_spaced and last.isdigit()
        else r"\b\s*"
        if is_spaced and last.lower() != last.upper()
        else r"\s*"
    )
    for token in reversed(tokens):
        context = before[token.start() :]
        words = " ".join(regex.findall(r"\p{L}+", context))
        edge = r"\b" if regex.match(r"\p{LC}", context) else ""
        yield Cut(f"{edge}{_loosely(context)}{gap}", words)
        if words and "\n" in context:
            break
    if before[-1] == ".":
        yield Cut(rf"{_FULL_STOP}\s*")
    if not (sign := before[-1]).isalnum():
        yield Cut(rf"^.*{_literal(sign)}\s*", is_counted=True)
        if 1 < (count := before.count(sign)) <= MAX_SEPARATORS and sign != ".":
            yield Cut(rf"^(?:[^{regex.escape(sign)}]*{_literal(sign)}){{{count}}}\s*", is_counted=True)


def _rights(text: str, end: int) -> Iterator[Cut]:
    after = text[end : end + _CONTEXT_LENGTH]
    if not after.strip():
        yield Cut("$")
    if not after.strip() or after.lstrip(" ").startswith("\n"):
        yield Cut(r"(?:\n|$)")
        return
    if after[0] == ".":
        yield Cut(rf"(?:{_FULL_STOP}|\n|$)")
    gap = r"\s+" if after[0].isspace() else ""
    for token in list(_TOKEN.finditer(after))[:2]:
        context = after[: token.end()].lstrip()
        words = " ".join(regex.findall(r"\p{L}+", context))
        yield Cut(rf"(?:{gap}{_loosely(context)}|\n|$)")
        yield Cut(gap + _loosely(context), words)
    if regex.fullmatch(r"\W+", after):
        yield Cut(rf"{gap}{_loosely(after.strip())}$")
    elif regex.fullmatch(r"\s*(\W).*", after) and len(text) - end <= _CONTEXT_LENGTH:
        sign = after.strip()[0]
        yield Cut(rf"{gap}{_literal(sign)}[^{regex.escape(sign)}]*$")


def _loosely(context: str) -> str:
    """With any number, any white space, and in Chinese or Japanese both widths of a sign."""

    def loose(part: regex.Match[str]) -> str:
        signs = next((pair for pair in _WIDE.items() if part[0] in pair), None)
        if signs and regex.search(r"[\p{Han}\p{Kana}\p{Hira}：，；（）“]", context):
            return f"[{''.join(signs)}]"
        return r"[\d.,]+" if part[0][0].isdigit() else _literal(part[0])

    return r"\s*".join(regex.sub(rf"{_NUMBER}|.", loose, word) for word in _SPACE.split(context))


def _literal(text: str) -> str:
    return _SPECIAL.sub(r"\\\1", text)
