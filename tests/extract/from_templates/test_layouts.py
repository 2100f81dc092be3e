"""Layouts on a page by itself, and the same among the pages of a template."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pages import page_of
from support.sites import LIGHTS, document, read_alone, read_among

from grazer.extract.from_templates.reader import SiteReader
from grazer.extract.from_templates.site import learn_site

# Each layout has a number and a word that change from page to page.
LAYOUTS = {
    "a line break parts two values": (
        "<table><tr><td>Depth</td><td>{n}<br>45</td></tr>"
        "<tr><td>Wood</td><td><p>{w}</p><p>Ash</p></td></tr></table>",
        {"Depth": ["120", "45"], "Wood": ["Oak", "Ash"]},
    ),
    "a superscript is an exponent, and a linked one a footnote": (
        '<dl><dt>Tank</dt><dd>{n}<sup>4</sup> l</dd><dt>Crew<sup><a href="#a">1</a></sup></dt>'
        '<dd>{n}<sup><a href="#n">2</a></sup></dd></dl>',
        {"Tank": ["120⁴ l"], "Crew": ["120"]},
    ),
    "a dash before degrees is a minus sign": (
        "<dl><dt>Frost</dt><dd>- {n} °C</dd><dt>Wood</dt><dd>- {w}</dd></dl>",
        {"Frost": ["- 120 °C"], "Wood": ["Oak"]},
    ),
    "a hidden sort key is no value": (
        '<table><tr><th>Depth</th><td><span style="display:none">007</span>{n} m</td></tr></table>',
        {"Depth": ["120 m"]},
    ),
    "a header that spans rows stands over the columns beside it": (
        '<table><tr><th rowspan="2">Depth</th><td>North</td><td>South</td></tr>'
        "<tr><td>{n} m</td><td>7{n} m</td></tr></table>",
        {"Depth / North": ["120 m"], "Depth / South": ["7120 m"]},
    ),
    "a header that spans rows stands over their labels": (
        '<table><tr><th rowspan="2">Area</th><th>total</th><td>{n} ha</td></tr>'
        "<tr><th>land</th><td>1{n} ha</td></tr><tr><th>Wood</th><td colspan=2>{w}</td></tr></table>",
        {"Area / total": ["120 ha"], "Area / land": ["1120 ha"], "Wood": ["Oak"]},
    ),
    "a header that spans columns stands over those under it": (
        '<table><tr><th rowspan="2">Wood</th><th colspan="2">Depth</th></tr>'
        "<tr><th>North</th><th>South</th></tr>"
        "<tr><td>{w}</td><td>{n} m</td><td>7{n} m</td></tr></table>",
        {"Wood": ["Oak"], "Depth / North": ["120 m"], "Depth / South": ["7120 m"]},
    ),
    "an inner table lies under its outer row": (
        "<table><tr><td>Size</td><td><table><tr><td>Width</td><td>{n} m</td></tr><tr><td>Length</td>"
        "<td>9{n} m</td></tr></table></td></tr><tr><td>Wood</td><td>{w}</td></tr></table>",
        {"Size / Width": ["120 m"], "Size / Length": ["9120 m"], "Wood": ["Oak"]},
    ),
    "a sub-list holds its item's values": (
        "<ul><li>Materials<ul><li>{w}</li><li>Slate</li></ul></li><li>Floors<ul><li>{n}</li></ul></li></ul>",
        {"Materials": ["Oak", "Slate"], "Floors": ["120"]},
    ),
    "a term may have several definitions": (
        "<dl><dt>Wood</dt><dd>{w}</dd><dd>Ash</dd><dt>Depth</dt><dd>{n} m</dd></dl>",
        {"Wood": ["Oak", "Ash"], "Depth": ["120 m"]},
    ),
    "a header row stands over a row of values": (
        "<table><tr><th>Wood</th><th>Depth</th></tr><tr><td>{w}</td><td>{n} m</td></tr>"
        "<tr><th>Crew</th><th>Range</th></tr><tr><td>{n}</td><td>{n} km</td></tr></table>",
        {"Wood": ["Oak"], "Depth": ["120 m"], "Crew": ["120"], "Range": ["120 km"]},
    ),
    "a cell is known by its row and its column": (
        "<table><tr><th></th><th>Day</th><th>Night</th></tr><tr><th>Range</th><td>{n}</td><td>2{n}</td></tr>"
        "<tr><th>Crew</th><td>3{n}</td><td>4{n}</td></tr></table>",
        {"Range / Day": ["120"], "Range / Night": ["2120"], "Crew / Day": ["3120"], "Crew / Night": ["4120"]},
    ),
    "a header over labels and values is neither": (
        "<table><tr><th>Property</th><th>Value</th></tr><tr><td>Wood</td><td>{w}</td></tr>"
        "<tr><td>Depth</td><td>{n} m</td></tr></table>",
        {"Wood": ["Oak"], "Depth": ["120 m"]},
    ),
    "a row may hold two fields": (
        "<table><tr><th>Wood</th><td>{w}</td><th>Depth</th><td>{n} m</td></tr></table>",
        {"Wood": ["Oak"], "Depth": ["120 m"]},
    ),
    "an empty cell takes nothing from the next row": (
        "<table><tr><th>Fax</th><td></td></tr><tr><th>Wood</th><td>{w}</td></tr>"
        "<tr><th>Crew</th><td>{n}</td></tr><tr><th>Telex</th><td>–</td></tr></table>",
        {"Wood": ["Oak"], "Crew": ["120"]},
    ),
    "inline markup does not split a value or a label": (
        "<p><b>Area (km<sup>2</sup>):</b> about <i>{n}</i>.5 in <a href='x'>{w}</a> Bay</p>",
        {"Area (km²)": ["about 120.5 in Oak Bay"]},
    ),
    "links in a row are a list": (
        "<p><b>Wood:</b> <a href='a'>{w}</a>, <a href='b'>Ash</a> and <a href='c'>Elm</a></p>"
        "<p><b>Crew:</b> {n}</p>",
        {"Wood": ["Oak", "Ash", "Elm"], "Crew": ["120"]},
    ),
    "a line may hold several fields": (
        "<p><b>Wood:</b> {w} <b>Depth:</b> {n} m</p><p>Crew: {n} | Range: {n} km</p>",
        {"Wood": ["Oak"], "Depth": ["120 m"], "Crew": ["120"], "Range": ["120 km"]},
    ),
    "line breaks part fields": (
        "<p>Höhe: {n} m<br>Holz: {w}<br>Geöffnet: 9:30 bis {n}</p>",
        {"Höhe": ["120 m"], "Holz": ["Oak"], "Geöffnet": ["9:30 bis 120"]},
    ),
    "a colon may stand outside its label": (
        "<ul><li><strong>Wood</strong>: {w}</li><li><strong>Depth</strong> : -{n} m</li></ul>",
        {"Wood": ["Oak"], "Depth": ["-120 m"]},
    ),
}


@pytest.mark.parametrize(("markup", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout_on_a_page_by_itself(markup, expected):
    assert read_alone(markup.format(n=120, w="Oak")) == expected


@pytest.mark.parametrize(("markup", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout_in_a_template(markup, expected):
    def make(light):
        n, w = (120, "Oak") if light is LIGHTS[0] else (light.built, light.keeper)
        return document(light.name, f"<h1>{light.name}</h1>{markup.format(n=n, w=w)}")

    assert read_among(make, LIGHTS[:8]) == expected


def test_plain_text_has_a_field_on_each_line():
    text = "Arvik\n\nKeeper: Ada Lind\nHeight: 21 m\nMaterials:\n- Brick\n- Slate\nBuilt: 1803\n"
    assert read_alone(text, "text/plain") == {
        "Keeper": ["Ada Lind"],
        "Height": ["21 m"],
        "Materials": ["Brick", "Slate"],
        "Built": ["1803"],
    }


def test_a_colon_in_a_sentence_makes_no_label():
    assert (
        read_alone("<p>When the storm came the keeper said only this: we stay. See http://a.example</p>")
        == {}
    )


def test_absurd_spans_are_read_like_modest_ones():
    rows = (
        "<tr><th rowspan=0 colspan=9999>Area</th><td>5 ha</td></tr>" + "<tr><td colspan=9999></td></tr>" * 500
    )
    assert read_alone(f"<table>{rows}</table>") == {"Area": ["5 ha"]}


_TAGS = "table tr td th dl dt dd ul li p div b a span h1 h2 h3 sup nav aside thead caption".split()  # noqa: SIM905
_ATTRIBUTES = [
    "",
    "",
    ' class="k"',
    " rowspan=2",
    " colspan=3",
    " rowspan=0",
    ' href="x"',
    " itemscope",
    " itemprop=name",
]
_TEXTS = [
    "Area",
    "Area:",
    ":",
    "a: b | c: d",
    "(x)",
    "(",
    "5 m",
    "{}",
    "{} - {}",
    ", ",
    " ",
    "<br>",
    "::",
    "：",
    "•",
]
_MARKUP = st.recursive(
    st.sampled_from(_TEXTS),
    lambda inner: st.builds(
        lambda tag, attributes, children, times: f"<{tag}{attributes}>{''.join(children)}</{tag}>" * times,
        st.sampled_from(_TAGS),
        st.sampled_from(_ATTRIBUTES),
        st.lists(inner, max_size=4),
        st.sampled_from([1, 1, 1, 3]),
    ),
    max_leaves=25,
)


@given(st.lists(_MARKUP, max_size=5), st.booleans())
def test_any_markup_gives_values_that_are_spans_of_one_line(parts, in_table):
    markup = f"<table><tr><td>{'<td>'.join(parts)}" * 3 if in_table else "".join(parts)
    pages = [
        page_of(markup.replace("{}", light.name), f"http://a.example/{light.slug}") for light in LIGHTS[:4]
    ]
    for reader in (SiteReader([]), SiteReader(learn_site(pages))):
        for record in reader.read(pages[0]):
            for value in record.values:
                text = pages[0].text[value.start : value.end]
                assert 0 <= value.start < value.end <= len(pages[0].text)
                assert value.field
                assert value.kind == "data" or (text == text.strip() and "\n" not in text)


def test_a_sentence_in_which_only_the_pages_name_changes_is_no_field():
    def page(light):
        return document(
            light.name,
            f"<h1>Visiting {light.name}</h1><section><h2>Keeper</h2><p>{light.keeper}</p></section>"
            f"<section><h2>Height</h2><p>{light.height}</p></section>"
            f"<section><h2>Book now</h2><p>Plan your trip to {light.name} with us.</p></section>",
        )

    assert read_among(page).keys() == {"Keeper", "Height"}
