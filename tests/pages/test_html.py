import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pages import page_of

from grazer.pages.main_text import main_text
from grazer.pages.reading import MAX_MARKUP_BYTES


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<table><td>120<br>45<td><p>Oak</p><p>Ash</p>", "120\n45\nOak\nAsh"),
        ("<li>Materials<ul><li>Brick<li>Slate</ul>", "Materials\nBrick\nSlate"),
        ("<p>Gr<b>az</b>er <i>is</i>\n  here&nbsp;now", "Grazer is here now"),
        ("<p>10<sup>4</sup> l, 10<sup>-3</sup> m, 1<sup>st</sup>", "10⁴ l, 10⁻³ m, 1st"),
        ('<p>350<sup><a href="#n">2</a></sup>, 7<a href="#n"><sup>3</sup></a>, 8<sup>[a]</sup>', "350, 7, 8"),
        ('<p><span style="display: none">0042</span>42<span hidden>x</span>', "42"),
        ('<div style="display:none">A folded section</div>', "A folded section"),
        ("<p>a<script>b()</script><style>c{}</style><!-- d --></p>", "a"),
        ("<pre>Height: 3 m\nWidth:  <b>4</b> m\n</pre>", "Height: 3 m\nWidth: 4 m"),
        ('<?xml version="1.0" encoding="UTF-8"?><html><table><tr><td>a</td><td>b</td></tr></table>', "a\nb"),
    ],
)
def test_text_reads_as_a_browser_shows_it(markup, text):
    assert page_of(markup).text == text


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('<meta charset="iso-8859-1"><p>Höhe: 12 m'.encode("latin-1"), "text/html"),
        ('<meta charset="utf-8"><p>Höhe: 12 m'.encode("latin-1"), "text/html; charset=latin-1"),
        (
            '<?xml version="1.0" encoding="ISO-8859-1"?><p>Höhe: 12 m'.encode("latin-1"),
            "application/xhtml+xml",
        ),
        ("<p>Höhe: 12 m".encode("utf-16"), "text/html; charset=utf-8"),
        ("Höhe: 12 m\r\n".encode("utf-8-sig"), "text/plain"),
        ("Höhe: 12 m".encode("cp1252"), "text/plain"),
    ],
)
def test_every_encoding_gives_the_same_text(body, content_type):
    assert page_of(body, content_type=content_type).text == "Höhe: 12 m"


def test_links_keep_their_anchor_and_base():
    page = page_of('<base href="/docs/"><p>See <a href="b" rel="NoFollow">the <b>other</b> page</a>.')
    (link,) = page.links
    assert (page.base, link.href, link.nofollow) == ("http://site.example/docs/", "b", True)
    assert page.text[link.start : link.end] == "the other page"


def test_structured_data_are_spans_of_the_text():
    page = page_of("""
        <script type="application/ld+json">{broken</script>
        <script type="application/ld+json">
          {"@graph": [{"@type": "Book", "price": 7.50, "author": [{"name": "A &amp; B"}]}]}</script>
        <div itemscope itemtype="https://schema.org/Movie"><h1 itemprop="name">Dune</h1>
          <p itemprop="director" itemscope><meta itemprop="name" content="Lynch"></p></div>""")
    assert [(each.type, each.label, page.text[each.start : each.end]) for each in page.data] == [
        ("Movie", "name", "Dune"),
        ("Movie", "director / name", "Lynch"),
        ("Book", "price", "7.50"),
        ("Book", "author / name", "A & B"),
    ]


@pytest.mark.parametrize(
    ("markup", "problem"),
    [
        ('<div id="root"></div><script src="app.js"></script>', "empty shell for JavaScript"),
        ('<a href="/">Home</a><div id="app"></div><script></script>', "empty shell for JavaScript"),
        ("<div>" * 600 + "deep", "nested too deeply"),
        ("<ul>" * 500_000 + "</ul>" * 500_000, "nested too deeply"),
        (b" " * (MAX_MARKUP_BYTES + 1), "too large"),
    ],
    ids=["shell", "shell with a menu", "deep", "very deep", "large"],
)
def test_an_unreadable_page_is_refused_by_name(markup, problem):
    assert page_of(markup).problem.startswith(problem)


def test_a_long_table_without_end_tags_is_not_taken_for_nesting():
    assert page_of("<table>" + "<tr><td>a<br>" * 12_000).text.count("a") == 12_000


def test_main_text_leaves_out_menus_labels_and_code():
    page = page_of("""
        <nav>This bar holds a whole sentence too.</nav><h1>A long heading, which has many words in it</h1>
        <p><a href="a">One two three four five</a> <a href="b">six seven eight nine</a></p>
        <p>Io orbits <a href="j">Jupiter</a>.</p><p>Size: 3 km</p><pre>print(one, two, three).</pre>""")
    assert main_text(page) == "Io orbits Jupiter."


def test_hard_wrapped_text_is_joined_and_fields_are_not():
    text = "The mill was built beside the river, by the town,\nin 1871.\n\nHeight: 12 m\nWidth: 4 m"
    assert page_of(text, content_type="text/plain").text.splitlines() == [
        "The mill was built beside the river, by the town, in 1871.",
        "Height: 12 m",
        "Width: 4 m",
    ]


TAGS = [
    "p",
    "b",
    "a href=x",
    "td colspan=x",
    "tr",
    "table",
    "sup",
    "pre",
    "br",
    "i itemprop=a",
    "div itemscope",
]
SOUP = st.lists(
    st.sampled_from([f"<{tag}>" for tag in TAGS] + [f"</{tag.split()[0]}>" for tag in TAGS] + ["<!---->"])
    | st.text("a1 \n\xa0", max_size=4),
    max_size=40,
).map("".join)


@given(SOUP)
def test_blocks_cover_the_text_and_nodes_hold_their_blocks(markup):
    page = page_of(markup)
    assert not page.problem
    spans = [page.text[block.start : block.end] for block in page.blocks]
    assert all(span and span == span.strip() for span in spans)
    assert "".join("".join(spans).split()) == "".join(page.text.split())
    for index, block in enumerate(page.blocks):
        assert page.nodes[block.node].first <= index < page.nodes[block.node].last
    assert all(node.parent < index for index, node in enumerate(page.nodes))
