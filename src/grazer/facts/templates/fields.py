"""Labelled values, less those that belong to the site or to other things than the record's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from grazer.facts.layout.outline import Cue, Outline
from grazer.facts.layout.reader import Field
from grazer.facts.layout.spans import labelled_spans
from grazer.facts.templates.records import Value
from grazer.records import Mark
from grazer.text.normal import normal

# A label that comes back with other values on this share of its pages heads reviews, photos or offers.
MAX_REPEATING = 0.3
# Without other pages to go by, so many appearances on one page say the same.
MAX_REPEATS = 2
CONSTANT = 0.95
MOSTLY_LINKS = 0.7


class FieldRules(Struct, frozen=True):
    silent: frozenset[str] = frozenset()
    """Headings that tell no fields apart, and are left out of the labels under them."""
    dropped: frozenset[str] = frozenset()
    dropped_slots: frozenset[int] = frozenset()
    doubtful: frozenset[str] = frozenset()
    """Labels over links, which may be facts or "related items"."""


def labelled_values(outline: Outline, fields: Sequence[Field], rules: FieldRules | None) -> list[Value]:
    """Without `rules`, every value is in doubt, together with those whose labels look like its own."""
    repeats = _repeats(fields)
    values, shape = [], 0
    for each in fields:
        piece = each.piece
        if len(each.path) == 1 or not shape:
            shape = piece.shape
        if not each.values or (rules and piece.slot in rules.dropped_slots):
            continue
        if repeats[each.path] > MAX_REPEATS:
            continue
        for path, start, end in labelled_spans(outline, each):
            label = _label(path, rules.silent) if rules else " / ".join(path)
            if rules is None:
                doubt = label if _link_share(each) > MOSTLY_LINKS and not piece.cue else f"~{shape:x}"
            elif label in rules.dropped:
                continue
            elif label in rules.doubtful:
                doubt = label
            else:
                doubt = f"~{piece.shape:x}" if piece.marks & Mark.FURNITURE else ""
            values.append(Value(label, label, start, end, doubt))
    return values


@dataclass(slots=True)
class _Seen:
    example: Field
    values: Counter[str] = field(default_factory=Counter)
    """One for each record that has the field."""
    repeating: int = 0
    links: float = 0
    titles: int = 0

    @property
    def records(self) -> int:
        return self.values.total()

    @property
    def is_constant(self) -> bool:
        return self.records > 1 and max(self.values.values()) >= CONSTANT * self.records

    @property
    def is_links(self) -> bool:
        return self.links >= MOSTLY_LINKS * self.records


def learn_fields(sample: Sequence[tuple[Sequence[Field], str]]) -> FieldRules:
    """From the fields of each record, and its page's title."""
    silent = _silent_headings([fields for fields, _ in sample])
    seen: dict[str, _Seen] = {}
    for fields, title in sample:
        repeats = _repeats(fields)
        for path, each in {each.path: each for each in fields if each.values}.items():
            label = _label(path, silent)
            stats = seen.get(label) or seen.setdefault(label, _Seen(each))
            stats.values[text := " ".join(piece.text for piece in each.values)] += 1
            stats.repeating += repeats[path] > 1
            stats.links += _link_share(each)
            stats.titles += len(text) < 100 and not each.piece.cue and normal(text) in title
    by_shape, by_slot = defaultdict(list), defaultdict(list)
    for label, stats in seen.items():
        by_shape[stats.example.piece.shape].append((label, stats))
        by_slot[stats.example.piece.slot].append(label)

    dropped, doubtful = set(), set()
    for peers in by_shape.values():
        changing = [stats for _, stats in peers if not stats.is_constant]
        plain = sum(not stats.is_links for stats in changing)
        for label, stats in peers:
            piece = stats.example.piece
            if (
                (stats.repeating > 1 and stats.repeating >= MAX_REPEATING * stats.records)
                # "Language: English" is a fact among changing fields, and "Phone: ..." alone is the site's.
                or (stats.is_constant and (2 * len(changing) < len(peers) or stats.example.is_heading))
                # The site's name over the page's, or "Map of" before it.
                or (not piece.cue and len(peers) == 1 and stats.titles >= 0.8 * stats.records)
            ):
                dropped.add(label)
            elif stats.is_links and (not plain or (stats.example.is_heading and piece.cue != Cue.TERM)):
                doubtful.add(label)
    slots = {slot for slot, labels in by_slot.items() if len(labels) > 1 and dropped.issuperset(labels)}
    return FieldRules(silent, frozenset(dropped), frozenset(slots), frozenset(doubtful))


def _silent_headings(sample: Sequence[Sequence[Field]]) -> frozenset[str]:
    headings = defaultdict(set)
    for fields in sample:
        for each in fields:
            if each.is_heading and each.has_children:
                headings[each.piece.shape].add(each.path[-1])
    return frozenset(label for labels in headings.values() if len(labels) == 1 for label in labels)


def _label(path: Sequence[str], silent: frozenset[str]) -> str:
    if len(path) == 1:
        return path[0]
    return " / ".join([*(label for label in path[:-1] if label not in silent), path[-1]])


def _repeats(fields: Sequence[Field]) -> Counter[tuple[str, ...]]:
    """How often each label starts anew. Two rows "Author" in a row are one list; a copy is no repeat."""
    starts: dict[tuple[tuple[str, ...], str], None] = {}
    path, end = None, 0
    for each in fields:
        if each.values:
            if each.path != path or each.piece.first != end:
                starts[each.path, each.values[0].text] = None
            path, end = each.path, each.values[-1].last
    return Counter(path for path, _ in starts)


def _link_share(field: Field) -> float:
    """By lines that start with a link, since a teaser's words follow its link."""
    lines = {piece.line: piece for piece in reversed(field.values) if piece is not field.piece}
    return sum(piece.marks & Mark.LINK for piece in lines.values()) / (len(lines) or 1)
