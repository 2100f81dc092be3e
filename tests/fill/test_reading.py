"""Where on a page a column's values may be."""

import json

import pytest
from support.filling import NAMES, SITE, column_from, detail_pages, filled_rows, framed, planned

CODES = [f"K{4711 + 37 * at}-{'xyz'[at % 3]}" for at in range(12)]


def each_code(template):
    return [template.replace("CODE", code) for code in CODES]


@pytest.mark.parametrize(
    "template",
    [
        '<div class="item" data-sku="CODE">A tree.</div>',
        '<p>Since <time datetime="CODE">spring</time></p>',
        '<table><tr><td>Code<td><img src="/mark.png" alt="CODE"></table>',
        '<script type="application/json" id="state">{"item": {"sku": "CODE", "other": 1}}</script>',
        "<script>var item = {sku: 'CODE', shown: true};</script>",
        '<script type="application/ld+json">{"@type": "WebPage",'
        ' "mainEntity": {"@type": "Product", "sku": "CODE"}}</script>',
        '<script type="application/ld+json">//<![CDATA[\n{"@type": "Product", "sku": "CODE"}\n//]]></script>',
        '<script type="application/ld+json">{"@type": "Product", "sku": {"@list": ["CODE"]}}</script>',
        '<script type="application/ld+json">{"@graph": [{"@type": "Product", "offers": {"@id": "#o"}},'
        ' {"@id": "#o", "sku": "CODE"}]}</script>',
        '<div itemscope itemtype="schema.org/Product"><data itemprop="sku" value="CODE">x</data></div>',
        "<p>1900/CODE/Tamm</p>",
        "<p><b>CODE</b> CRITICAL</p>",
        "<ul><li>Code-CODE</li><li>Colour-Red</li></ul>",
        '<p><span>Code</span><span class="tip" title="What is this?">?</span> <span>CODE</span></p>',
        "<p>Shop: Central</p><p>Code: CODE</p><p>Delivery: free</p>",
    ],
)
def test_a_value_is_found_wherever_it_hides(template):
    assert column_from(detail_pages(each_code(template)), CODES) == CODES


def test_a_label_may_be_in_the_plural():
    labels = ["Codes:" if at % 4 == 3 else "Code:" for at in range(12)]
    bodies = [
        f"{'<p><b>Note:</b> old</p>' * (at % 2)}<p><b>{labels[at]}</b> {CODES[at]}</p>" for at in range(12)
    ]
    assert column_from(detail_pages(bodies), CODES, "Code") == CODES


def test_open_graph_can_be_a_column():
    pages = detail_pages([""] * 12, each_code('<meta property="og:description" content="CODE">'))
    assert column_from(pages, CODES) == CODES


@pytest.mark.parametrize("template", ['<a href="../doc/CODE">Sheet</a>', '<img src="/doc/CODE">'])
def test_addresses_come_out_absolute(template):
    addresses = [f"{SITE}/doc/{code}" for code in CODES]
    assert column_from(detail_pages(each_code(template)), addresses) == addresses


def test_evidence_of_an_attribute_points_to_its_element():
    pages = detail_pages(each_code('<p>Get the <a href="/doc/CODE">data sheet</a>.</p>'))
    rows = [
        (name, f"{SITE}/doc/{code}" * (at < 3))
        for at, (name, code) in enumerate(zip(NAMES, CODES, strict=True))
    ]
    cell = planned(pages, [("Name", "Sheet"), *rows]).cells[0]
    assert (cell.quote, cell.end - cell.start) == (cell.value, len("data sheet"))
    assert 'read = "href"' in cell.rule


def test_a_struck_price_is_not_the_price():
    prices = [f"${20 + at}.50" for at in range(12)]
    pages = detail_pages(
        f'<p class="price">{"<del>$34.30</del> " * (at % 4 == 3)}<span>{price}</span></p>'
        for at, price in enumerate(prices)
    )
    assert column_from(pages, prices, "Price") == prices


def test_lines_are_joined_as_the_examples_show():
    lines = [(f"{3 + at} Mill Lane", f"Town{'abcdefghijkl'[at]}", f"N{at} 4AB") for at in range(12)]
    pages = detail_pages(f"<address>{'<br>'.join(each)}</address>" for each in lines)
    values = [", ".join(each) for each in lines]
    assert column_from(pages, values, "Address") == values


def test_parts_in_separate_places_are_joined():
    parts = [(f"{3 + at} Mill Lane", f"Town{'abcdefghijkl'[at]}") for at in range(12)]
    pages = detail_pages(
        f"<dl><dt>Street<dd class='street'>{street}<dt>Tel<dd>555 01{at}<dt>Town<dd class='town'>{town}</dl>"
        for at, (street, town) in enumerate(parts)
    )
    values = [", ".join(each) for each in parts]
    assert column_from(pages, values, "Address") == values


def test_a_value_that_most_pages_share_is_a_value():
    values = ["High"] * 10 + ["Low", "High"]
    pages = detail_pages(f"<p>Severity: <b>{value}</b></p>" for value in values)
    assert column_from(pages, values, "Severity") == values


def test_an_unlabelled_text_is_read_at_any_length():
    texts = [
        " ".join(f"{name} grows {n} feet in year {n}." for n in range(5 + 40 * at))
        for at, name in enumerate(NAMES)
    ]
    pages = detail_pages(f'<div class="text"><p>{text}</p></div><p>Share this.</p>' for text in texts)
    assert column_from(pages, texts, "Abstract") == texts


def test_a_heading_is_a_column_of_the_rows_below_it():
    groups = {"North": NAMES[0::3], "South": NAMES[1::3], "West": NAMES[2::3]}
    body = "".join(
        f"<h2>{g}</h2><ul>{''.join(f'<li>{name}</li>' for name in own)}</ul>" for g, own in groups.items()
    )
    values = list(groups) * 4
    assert column_from({"/all.html": framed(body)}, values, "Region") == values


def cards(prices):
    body = "".join(
        f'<div class="card"><h3>{name}</h3><span>{price}</span></div>' for name, price in prices.items()
    )
    return {"/list.html": framed(body)}


def test_each_row_gets_its_own_card():
    prices = {
        "Phone B": "$150",
        "Phone C": "$275",
        "Phone D": "$399",
        "Phone A (8 GB)": "$520",
        "Phone A": "$480",
    }
    assert column_from(cards(prices), list(prices.values()), "Price", list(prices)) == list(prices.values())


def test_records_in_json_are_rows():
    items = [{"title": name, "sku": code} for name, code in zip(NAMES, CODES, strict=True)]
    pages = {
        "/": framed(f'<script type="application/json" id="data">{json.dumps({"items": items})}</script>')
    }
    rows = filled_rows(pages, [("Name", "Code"), *zip(NAMES[:3], CODES, strict=False)], new_entities=True)
    assert rows == [list(each) for each in zip(NAMES, CODES, strict=True)]


def test_lines_of_plain_text_are_rows():
    pages = {
        "/": framed("<p>" + "<br>".join(f"{n} – {c}" for n, c in zip(NAMES, CODES, strict=True)) + "</p>")
    }
    assert column_from(pages, CODES) == CODES


def test_a_page_that_says_not_found_gives_nothing_for_its_address():
    pages = detail_pages(each_code('<div class="item"><b class="code">CODE</b></div>'))
    pages["/item/gone.html"] = framed(
        '<h1>Page not found</h1><p>You may like:</p><div class="item"><b class="code">K9999-x</b></div>',
        "Oops",
    )
    rows = [(SITE + path, CODES[at] if at < 3 else "") for at, path in enumerate(pages)]
    assert [cell for _, cell in filled_rows(pages, [("Link", "Code"), *rows])] == [*CODES, ""]


def test_a_list_and_its_detail_pages_give_one_row():
    prices = {name: f"${31 + 7 * at}" for at, name in enumerate(NAMES)}
    pages = cards(prices) | detail_pages(each_code("<p>Code: CODE</p>"))
    expected = [[name, price, code] for (name, price), code in zip(prices.items(), CODES, strict=True)]
    assert (
        sorted(filled_rows(pages, [("Name", "Price", "Code"), *expected[:3]], new_entities=True)) == expected
    )


@pytest.mark.parametrize("folders", [("speakers", "talks"), ("p", "p")])
def test_new_rows_are_only_of_the_tables_kind(folders):
    def page(name, text, label, value):
        return framed(f"<h1>{name}</h1><p class='about'>{text}</p><dl><dt>{label}<dd>{value}</dl>", name)

    abouts = [f"{name} has worked on forests for many years." for name in NAMES]
    pages = {
        f"/{folders[0]}/{at}.html": page(name, abouts[at], "Employer", f"Firm {at}")
        for at, name in enumerate(NAMES)
    }
    pages |= {
        f"/{folders[1]}/t{at}.html": page(
            f"On {name}", f"This talk is about {name} wood.", "Room", f"Hall {at}"
        )
        for at, name in enumerate(NAMES)
    }
    rows = filled_rows(pages, [("Name", "About"), *zip(NAMES[:3], abouts, strict=False)], new_entities=True)
    assert sorted(name for name, _ in rows) == NAMES


def test_a_site_with_two_layouts_is_read_in_both():
    layouts = ('<p class="old">CODE</p>', "<table><tr><th>Number<td>CODE</table>")
    pages = detail_pages(layouts[at % 2].replace("CODE", code) for at, code in enumerate(CODES))
    assert column_from(pages, CODES) == CODES


def test_a_wrong_example_is_outvoted_and_reported():
    pages = detail_pages(each_code("<p>Code: <b>CODE</b></p>"))
    rows = [(name, code * (at < 3)) for at, (name, code) in enumerate(zip(NAMES, CODES, strict=True))]
    plan = planned(pages, [("Name", "Code"), (NAMES[0], "K1111-q"), *rows[1:]])
    assert [(cell.status, cell.value) for cell in plan.cells] == [("contradicted", CODES[0])] + [
        ("filled", code) for code in CODES[3:]
    ]


def test_where_equally_good_rules_disagree_the_row_is_asked_for():
    bodies = [
        f'<p class="a">{code}</p><p class="b">{code if at != 7 else "K1-x"}</p>'
        for at, code in enumerate(CODES)
    ]
    bodies[7] = bodies[7].replace("K1-x", "K5000-z")
    rows = [(name, code * (at < 3)) for at, (name, code) in enumerate(zip(NAMES, CODES, strict=True))]
    plan = planned(detail_pages(bodies), [("Name", "Code"), *rows])
    assert plan.ask[0] == 7
    assert [cell.row for cell in plan.cells if cell.confidence < 0.9] == [7]
    rows[7] = (NAMES[7], "K5000-z")
    assert planned(detail_pages(bodies), [("Name", "Code"), *rows]).ask == []


def test_related_items_on_a_things_page_are_no_rows():
    def card(name, at):
        return f'<li class="card"><a href="/item/{at}.html">{name}</a> <b>{CODES[at % 12]}</b></li>'

    pages = detail_pages(
        f"<p>Code: <b>{code}</b></p><ul>{card(NAMES[at - 1], at - 1)}{card(f'Gift {NAMES[at]}', at + 5)}</ul>"
        for at, code in enumerate(CODES)
    )
    rows = filled_rows(pages, [("Name", "Code"), *zip(NAMES[:3], CODES, strict=False)], new_entities=True)
    assert sorted(rows) == [list(each) for each in zip(NAMES, CODES, strict=True)]


def test_the_tables_of_one_page_are_no_list():
    def table(label, value):
        return f'<table class="box"><tr><td><b>{label}:</b> {value}</table>'

    owners = [name if at < 3 else f"Firm {at}" for at, name in enumerate(NAMES)]
    pages = {
        f"/plot/{at}.html": framed(table("Plot", name) + table("Owner", owner) + table("Code", code))
        for at, (name, owner, code) in enumerate(zip(NAMES, owners, CODES, strict=True))
    }
    rows = filled_rows(pages, [("Plot", "Code"), *zip(NAMES[:3], CODES, strict=False)], new_entities=True)
    assert sorted(rows) == [list(each) for each in zip(NAMES, CODES, strict=True)]


def test_a_name_ends_where_the_examples_do_though_its_markup_takes_in_more():
    def speaker(at):
        link = f"<a href='/{at}'>{NAMES[at]}"
        return f"{link}</a> (Firm {at})" if at < 5 else f"{link} (Firm {at})</a>"

    body = "".join(f"<tr><td>{speaker(at)}<td>{code}" for at, code in enumerate(CODES))
    pages = {"/talks.html": framed(f"<table><tr><th>Speaker<th>Code{body}</table>")}
    rows = filled_rows(pages, [("Speaker", "Code"), *zip(NAMES[:3], CODES, strict=False)], new_entities=True)
    assert [name for name, _ in rows] == NAMES


def test_a_value_that_all_examples_share_is_not_taken_for_the_next_ones_label():
    body = "".join(
        f"<tr><td>{name}<td>{'Dwarf' if at > 2 and at % 2 else 'Tall'}<td>{code}"
        for at, (name, code) in enumerate(zip(NAMES, CODES, strict=True))
    )
    assert column_from({"/trees.html": framed(f"<table>{body}</table>")}, CODES) == CODES


def test_another_field_that_has_one_example_is_no_second_layout():
    ports = [CODES[2] if at == 2 else f"P{at}00-q" for at in range(12)]
    pages = detail_pages(
        f"<div><i>Port</i><u>{port}</u></div><h2>More</h2>"
        + f"<p><b>Code:</b> {code}</p>" * (at not in (2, 7))
        + "<p>The end</p>"
        for at, (code, port) in enumerate(zip(CODES, ports, strict=True))
    )
    assert column_from(pages, CODES, "Code")[7] == ""


@pytest.mark.parametrize("heading", ["Can't find your size?", "Reviews not found"])
def test_a_notice_beside_the_record_does_not_make_its_page_missing(heading):
    pages = detail_pages(each_code(f"<p>Code: <b>CODE</b></p><h3>{heading}</h3>"))
    assert column_from(pages, CODES) == CODES


def test_an_empty_field_does_not_take_the_next_label():
    codes = [code * (at != 7) for at, code in enumerate(CODES)]
    pages = detail_pages(f"<p><b>Code:</b> {code}</p><p><b>Wood:</b> soft</p>" for code in codes)
    assert column_from(pages, codes, "Code") == codes


def test_an_icon_may_be_all_the_label_that_a_value_has():
    pages = detail_pages(
        f"<ul>{f'<li><i class=post></i> P{at}00-q' * (at % 2)}<li><i class=tag></i> {code}"
        f"{f'<li><i class=room></i> R{at}00-q' * (at % 3)}</ul>"
        for at, code in enumerate(CODES)
    )
    assert column_from(pages, CODES) == CODES


def test_a_row_across_a_table_heads_the_rows_below():
    woods = ["Soft wood", "Hard wood", "Soft wood", "Fruit wood"] * 3
    body = "".join(
        f"<tr><td colspan=2>{wood}"
        + "".join(f"<tr><td>{name}<td>tree" for name, own in zip(NAMES, woods, strict=True) if own == wood)
        for wood in dict.fromkeys(woods)
    )
    assert column_from({"/trees.html": framed(f"<table>{body}</table>")}, woods) == woods


def test_a_term_has_all_its_definitions():
    lists = ["; ".join(CODES[at : at + 1 + at % 3]) for at in range(12)]
    pages = detail_pages(
        f"<dl><dt>Codes<dd>{own.replace('; ', '<dd>')}<dt>Soil<dd>clay</dl>" for own in lists
    )
    assert column_from(pages, lists, "Codes") == lists


TREES = [[name, f"{10 + 3 * at} m", f"{1900 + 7 * at}"] for at, name in enumerate(NAMES[:8])]


def all_trees(pages):
    return filled_rows(pages, [("Name", "Height", "Planted"), *TREES[:3]], new_entities=True)


def test_a_sentence_that_repeats_a_pages_values_does_not_make_the_page_a_list():
    parts = ["wood", "bark", "leaves", "roots"]

    def page(at, name, height, year):
        note = f"{name} was planted in {year} and stands {height} tall." if at < 3 else "Nothing is known."
        remarks = "".join(f"<p>Remark {each} on {parts[(at + each) % 4]}.</p>" for each in range(2 + at % 3))
        facts = f"<h2>{name}</h2><div class=f><b>{height}</b> <i>{year}</i></div>"
        return framed(f"{facts}<div class=n><p>{note}</p>{remarks}</div>", "Trees")

    assert all_trees({f"/{at}": page(at, *tree) for at, tree in enumerate(TREES)}) == TREES


def test_headings_that_differ_from_page_to_page_do_not_tell_kinds_apart():
    topics = [
        "Bark Roots Seeds",
        "Bark Uses Pests",
        "Myths Timber Sap",
        "Range Soil Frost",
        "Buds Fruit Shade",
    ]
    pages = detail_pages(
        f"<p class=h>{height}</p><p class=y>{year}</p>"
        + "".join(f"<h3>{topic}:</h3><p>Something on {topic} of it.</p>" for topic in own.split())
        for (_, height, year), own in zip(TREES, topics, strict=False)
    )
    assert all_trees(pages) == TREES[:5]
