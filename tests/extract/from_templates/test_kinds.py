"""A site's kinds of record, with no example given."""

import json

import pytest
from support.pages import page_of
from support.sites import LIGHTS, document, fact_page, fields_of, repeat

from grazer.extract.from_templates.kinds import find_kinds
from grazer.extract.from_templates.rows import merged, records_on
from grazer.extract.interpreter import run
from grazer.extract.notation import dumps, loads
from grazer.extract.tree import Tree

NAMES = [light.name for light in LIGHTS]


def pages_of(files):
    return [page_of(markup, f"http://a.example/{path}") for path, markup in files.items()]


def table(files, kind=0):
    """The header, and the rows by name."""
    pages = pages_of(files)
    chosen = find_kinds(pages)[kind]
    rows = merged(record for page in pages for record in records_on(page, chosen))
    texts = [{name: cell.text for name, cell in row.items()} for row in rows]
    assert len({row["Name"] for row in texts}) == len(texts)
    return [field.name for field in chosen.fields], {row.pop("Name"): row for row in texts}


def each(pattern, lights=LIGHTS):
    return "".join(map(pattern.format, lights))


def one_page(body):
    return {"index.html": document("Lights", f"<h1>All lights</h1>{body}")}


def details(make, lights=LIGHTS):
    return {f"lights/{light.slug}.html": make(light) for light in lights}


CARD = (
    '<div class=card><img src="/{0.slug}.jpg"><h3><a href="/lights/{0.slug}.html">{0.name}</a></h3>'
    "<p class=keeper>{0.keeper}</p><p class=css-1x9f3k>${0.built}.00</p><a href=/basket>Buy</a></div>"
)


def test_cards_on_one_page_are_rows_with_names_links_and_images():
    header, rows = table(one_page(each(CARD)))
    assert header[0] == "Name"
    assert list(rows) == NAMES
    assert rows["Arvik"] == {
        "Keeper": LIGHTS[0].keeper,
        "Price": "$1803.00",
        "Link": "http://a.example/lights/arvik.html",
        "Image": "http://a.example/arvik.jpg",
    }


def test_a_table_has_its_headers_and_the_heading_over_each_group():
    def part(coast):
        body = each("<tr><td>{0.name}<td>{0.height}<td>{0.built}", [x for x in LIGHTS if x.coast == coast])
        return f"<h2>{coast}</h2><table><tr><th>Light<th>Height<th>Built{body}</table>"

    _, rows = table(one_page("".join(map(part, ("North", "West", "South")))))
    assert rows == {x.name: {"Height": x.height, "Built": x.built, "Group": x.coast} for x in LIGHTS}


def test_a_heading_and_the_paragraphs_after_it_are_a_record():
    _, rows = table(one_page(each("<h2>{0.name}</h2><p>Keeper: {0.keeper}</p><p>Built: {0.built}</p>")))
    assert rows == {x.name: {"Keeper": x.keeper, "Built": x.built} for x in LIGHTS}


def test_a_list_and_its_detail_pages_give_one_row():
    files = details(lambda x: fact_page(x.name, fields_of(x)), LIGHTS[:20]) | one_page(each(CARD))
    header, rows = table(files)
    assert sorted(rows) == NAMES
    assert sorted(header) == ["Built", "Coast", "Height", "Image", "Keeper", "Link", "Name", "Price"]
    assert rows["Arvik"].items() >= (fields_of(LIGHTS[0]) | {"Price": "$1803.00"}).items()
    assert rows["Yarnick"].keys() == {"Keeper", "Price", "Link", "Image"}


def test_related_items_and_other_pages_are_no_rows():
    def make(light):
        return fact_page(light.name, fields_of(light), each(CARD, LIGHTS[LIGHTS.index(light) + 1 :][:9]))

    about = {"lights/about.html": document("About", "<center><h1>About us</h1><pre>We like lights.</pre>")}
    _, rows = table(details(make, LIGHTS[:12]) | about)
    assert rows == {
        x.name: fields_of(x) | {"Link": f"http://a.example/lights/{x.slug}.html"} for x in LIGHTS[:12]
    }


@pytest.mark.parametrize("count", [2, 4])
def test_the_fields_of_a_detail_page_are_no_list(count):
    def make(light):
        fields = dict(list(fields_of(light).items())[:count])
        body = repeat("<div><i>{}</i> <span class=v>{}</span></div>", fields)
        return document(light.name, f"<h1>{light.name}</h1>{body}")

    _, rows = table(details(make))
    assert sorted(rows) == NAMES
    assert rows["Arvik"]["Height"] == "21 m"


def test_another_kind_can_be_chosen():
    ships = "".join(f"<li><b>Gull {x.code}</b> <i class=port>{x.keeper}</i></li>" for x in LIGHTS[:8])
    files = details(lambda x: fact_page(x.name, fields_of(x))) | {"ships.html": f"<ol>{ships}</ol>"}
    assert sorted(table(files)[1]) == NAMES
    assert table(files, 1)[1] == {f"Gull {x.code}": {"Port": x.keeper} for x in LIGHTS[:8]}


def test_columns_come_from_structured_data_and_from_the_words_after_a_figure():
    def make(light):
        item = json.dumps({"@type": "Product", "name": light.name, "offers": {"price": light.built}})
        body = f"<h1>{light.name}</h1><p>{light.built[1:]} W lamp, {light.height} tower</p>"
        return document(light.name, body, f'<script type="application/ld+json">{item}</script>')

    row = table(details(make))[1]["Arvik"]
    assert (row["Price"], row["Lamp"], row["Tower"]) == ("1803", "803 W", "21 m")


def test_the_extractors_can_be_written_down_and_read_the_same():
    pages = pages_of(details(lambda x: fact_page(x.name, fields_of(x))))
    [extractor] = loads(text := dumps(find_kinds(pages)[0].extractors))
    assert 'Keeper = { label = "Keeper" }' in text
    [(_, found)] = run(extractor, Tree(pages[0]))
    assert {name: found[name].text for name in fields_of(LIGHTS[0])} == fields_of(LIGHTS[0])


def test_prose_has_no_records():
    assert not find_kinds(pages_of({"a.html": "<p>The keeper left in the spring.</p>"}))


def test_a_changing_word_before_the_colon_of_a_heading_is_no_label():
    entry = "<dt><h3>{0.coast}: <span>{0.name}</span></h3><dd><p>Keeper: {0.keeper}<p>Built: {0.built}"
    header, rows = table(one_page(f"<dl>{each(entry)}</dl>"))
    assert {name: row["Keeper"] for name, row in rows.items()} == {
        f"{x.coast}: {x.name}": x.keeper for x in LIGHTS
    }
    assert not {"North", "Group"} & set(header)


def test_pages_with_one_title_and_no_heading_are_named_by_their_first_bold_words():
    def make(light):
        more = "".join(f"<font><b>Note {n}</b></font><br>" for n in range(len(light.name) % 5))
        fields = repeat("<tr><td><b>{}:</b><td>{}", fields_of(light))
        return document("Lights", f"<font><b>{light.name}</b></font><br><table>{fields}</table>{more}")

    assert sorted(table(details(make))[1]) == NAMES


def test_one_page_of_a_small_site_lists_references_under_bold_lines():
    def part(coast):
        item = "<li>{0.keeper}, Ann B. Lee and Jo Roy. How the lamp of {0.name} was lit.</li>"
        return (
            f"<p><strong>{coast}</strong></p><ul>{each(item, [x for x in LIGHTS if x.coast == coast])}</ul>"
        )

    bodies = {
        "Papers": "".join(map(part, ("North", "West", "South"))),
        "Venue": "<p>We meet at the harbour.</p><ul><li>Take the bus</ul>",
        "Welcome": f"<p>{'All keepers may come. ' * 90}</p>",
    }
    frame = "<div class=top>Lamp Days</div><div class=main><article class=text><h1>{}</h1>{}</article></div>"
    _, rows = table({f"{name}.html": document(name, frame.format(name, x)) for name, x in bodies.items()})
    assert {name: (row["Before"], row["Group"]) for name, row in rows.items()} == {
        f"How the lamp of {x.name} was lit": (f"{x.keeper}, Ann B. Lee and Jo Roy", x.coast) for x in LIGHTS
    }


@pytest.mark.parametrize(
    "body",
    [
        each("<b>{0.name}</b><br>Built: {0.built}<br>{0.keeper}<br><br>"),
        each("<p><b>{0.name}</b></p><p>Built: {0.built}</p><p>{0.keeper}</p>"),
        "<nav>" + each("<article><h3>{0.name}</h3><p>Built: {0.built}<p>{0.keeper}</article>") + "</nav>",
        "".join(
            f"<h2>Stretch {n}</h2><ul>"
            + each("<li><h3>{0.name}</h3><p>Built: {0.built}<p>{0.keeper}", LIGHTS[n : n + 3])
            + "</ul>"
            for n in range(0, len(LIGHTS), 3)
        ),
    ],
    ids=["line breaks", "bold paragraphs", "in a nav", "in small groups"],
)
def test_records_are_found_however_they_are_set(body):
    _, rows = table(one_page(body))
    assert list(rows) == NAMES
    assert all({x.built, x.keeper} <= set(rows[x.name].values()) for x in LIGHTS)


def test_a_line_is_split_at_the_words_and_signs_that_all_records_have():
    _, rows = table(one_page(each("<div><h3>{0.name}</h3><p>{0.keeper} at {0.code} ({0.coast})</div>")))
    assert all({x.keeper, x.code, x.coast} <= set(rows[x.name].values()) for x in LIGHTS)


def test_equally_many_tags_on_every_card_are_one_column():
    tags = ["stone", "white", "round", "manned", "listed"]
    cards = "".join(
        f"<div class=card><h3>{light.name}</h3><p class=keeper>{light.keeper}</p><div class=tags>"
        + "".join(f"<p class=tag>{tags[(at + step) % 5]}</p>" for step in range(3))
        + "</div></div>"
        for at, light in enumerate(LIGHTS)
    )
    _, rows = table(one_page(cards))
    assert set(rows["Arvik"].values()) == {LIGHTS[0].keeper, "stone; white; round"}
