"""Learns a site's templates from a sample of its pages."""

import heapq
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from grazer.extract.from_templates.compounds import Affixes, affixes_of
from grazer.extract.from_templates.data import learn_data
from grazer.extract.from_templates.findings import RecordLayout
from grazer.extract.from_templates.grouping import Part, group_pages
from grazer.extract.from_templates.layouts import learn_layout
from grazer.extract.from_templates.lists import like_siblings
from grazer.extract.from_templates.names import GOOD_NAME
from grazer.extract.from_templates.ranking import log_odds
from grazer.extract.from_templates.record_signs import SiteText, fills_its_pages
from grazer.extract.from_templates.sample import spread_over
from grazer.extract.interpreter import Region, regions
from grazer.extract.pairs import labelled
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import ROOT, Tree
from grazer.records import Page
from grazer.text.digests import digest

# A template on a thirtieth of a site's pages mostly gets the few that it needs. Long pages show more
# each, so their sample ends early, at this many characters.
SAMPLE_PAGES = 128
SAMPLE_TEXT = 500_000
MIN_SAMPLE_PAGES = 20
# A page with so many labelled fields is about one thing, and its cards are "related items".
MIN_OWN_FIELDS = 3
# A page is there for a list only if that holds this share of its text.
MIN_LISTED = 0.2
# So many pages show it.
LISTING_PAGES = 8


class Template(Struct, frozen=True):
    """One kind of page."""

    core: frozenset[Part]
    """What its pages are told by."""
    title: Affixes
    page: RecordLayout
    """Of the record that each page is."""
    lists: tuple[RecordLayout, ...]
    """Of the records that its pages list, as cards or as structured data."""
    is_nameless: bool
    """Whether its pages say nowhere what they are about, so that only the links to them can."""


def sample_of(pages: Iterable[Page]) -> list[Page]:
    """The same pages whatever their order, and mostly the same when there are a few more."""
    sample: list[Page] = []
    size = 0
    for page in heapq.nsmallest(SAMPLE_PAGES, pages, key=lambda page: digest(page.url)):
        if size > SAMPLE_TEXT and len(sample) >= MIN_SAMPLE_PAGES:
            break
        sample.append(page)
        size += len(page.text)
    return sample


def learn_site(sample: Sequence[Page]) -> list[Template]:
    """The templates that two or more of these pages share, the commonest first."""
    templates = []
    for core, pages in group_pages(distinct(sample)):
        with suppress(SelectorError):  # Markup so tangled that a selector gives up costs only its template.
            templates.append(learn_template([Tree(page) for page in pages], core))
    return templates


def distinct(pages: Iterable[Page]) -> list[Page]:
    """Without copies, among which a value would seem to stay as a label does."""
    return list({page.text: page for page in pages if page.text}.values())


def learn_template(trees: Sequence[Tree], core: frozenset[Part] = frozenset()) -> Template:
    page = learn_layout(None, [Region(tree) for tree in trees])
    own, lists = learn_data([tree.page for tree in trees])
    page = replace(page, findings=page.findings | {each.key: each for each in own})
    if not has_own_fields(page, trees):
        lists += filter(None, [_main_list(spread_over(trees, LISTING_PAGES))])
    titles = [tree.page.title for tree in trees]
    is_nameless = page.name_score < GOOD_NAME and 2 * len(set(titles)) <= len(trees)
    return Template(core, affixes_of(titles), page, tuple(lists), is_nameless)


def _main_list(trees: Sequence[Tree]) -> RecordLayout | None:
    """None if no list fills the pages, or its members have no names."""
    text = SiteText(trees)
    sets = (each for each in like_siblings(trees) if len(each.members) > 2 * len(trees))
    signs = {each: text.signs(each) for each in sets if text.share(each) >= MIN_LISTED}
    lists = (each for each in signs if fills_its_pages(signs[each]) >= MIN_LISTED)
    if not (found := max(lists, key=lambda each: log_odds("records", signs[each]), default=None)):
        return None
    rule = found.rule()
    members = [region for tree in trees for region in regions(rule, tree) if tree.string(region.node)]
    layout = learn_layout(rule, members, is_flat=found.is_flat) if members else None
    return layout if layout and layout.names else None


def has_own_fields(layout: RecordLayout, trees: Sequence[Tree]) -> bool:
    sizes = [len(labelled(layout.pairs, tree, ROOT, None)) for tree in trees[:3] if layout.pairs]
    return sum(sizes) >= MIN_OWN_FIELDS * max(1, len(sizes))
