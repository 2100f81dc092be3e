"""Which of the rules that fit the examples the other records choose."""

from support.filling import NAMES, column_from, detail_pages, filled_rows, framed

from grazer.extract.language import Extractor, FieldRule, Rule

DAYS = [f"{at + 3} May {2001 + at}" for at in range(12)]
CODES = [f"K{4711 + 37 * at}" for at in range(12)]
KEEPERS = [f"Ann {name}by" for name in reversed(NAMES)]


def found_rows(pages, header, names, values):
    return filled_rows(pages, [("Name", header), *zip(names[:3], values, strict=False)], new_entities=True)


def test_a_second_value_is_no_other_notation_of_the_first():
    pages = detail_pages(f"<time>{day}</time><p>Fine.</p><time>Seen: {DAYS[0]}</time>" for day in DAYS)
    assert column_from(pages, DAYS) == DAYS


def test_copied_examples_are_not_read_from_data_that_every_page_has():
    data = '<script type="application/ld+json">{"@type": "Article", "dateModified": "%d-05-%02d"}</script>'
    shown = [day * (at < 3 or at % 2) for at, day in enumerate(DAYS)]
    pages = detail_pages(
        [f"<p class=changed>{day}</p>" for day in shown], [data % (2001 + at, at + 3) for at in range(12)]
    )
    assert column_from(pages, shown) == shown


def test_equal_examples_of_a_varied_field_are_no_chance():
    years = ["2010"] * 3 + [str(1990 + at) for at in range(9)]
    assert column_from(detail_pages(f"<p><b>Ano:</b> {year}</p>" for year in years), years) == years


def test_a_list_may_be_joined_in_another_language():
    members = [KEEPERS[at : at + 1 + (at in (1, 5, 7, 8))] for at in range(12)]
    pages = detail_pages(f"<p>{' e '.join(f'<a href=/k>{each}</a>' for each in own)}</p>" for own in members)
    lists = ["; ".join(own) for own in members]
    assert column_from(pages, lists) == lists


def test_the_first_of_two_ends_where_the_first_of_more_does():
    pages = detail_pages(
        f"<p class=by>{keeper}{', Bo Lind, and Cy Roe' if at < 6 else ' and Bo Lind'}</p>"
        for at, keeper in enumerate(KEEPERS)
    )
    assert column_from(pages, KEEPERS) == KEEPERS


def test_a_label_may_have_a_space_before_its_colon():
    pages = detail_pages(
        f"{'<p><b>Note</b> old</p>' * (at % 3)}<p><b>Code{' ' * (at % 2)}:</b> {code}</p>"
        for at, code in enumerate(CODES)
    )
    assert column_from(pages, CODES) == CODES


def test_an_empty_field_does_not_take_a_label_without_a_colon():
    kinds = [keeper * (at < 3 or at % 2) for at, keeper in enumerate(KEEPERS)]
    row = "<div><div class=key>{}</div><div class=value>{}</div></div>"
    pages = detail_pages(row.format("Keeper", kind) + row.format("Soil", "clay") for kind in kinds)
    assert column_from(pages, kinds, "Keeper") == kinds


def test_a_badge_beside_a_name_is_no_part_of_it():
    cards = "".join(
        f"<li><p class=top>{'<i>New</i> ' * (at > 2 and at % 2)}<a href=/{at}>{name}</a></p><u>{code}</u>"
        for at, (name, code) in enumerate(zip(NAMES, CODES, strict=True))
    )
    rows = found_rows({"/trees.html": framed(f"<ul>{cards}</ul>")}, "Code", NAMES, CODES)
    assert [name for name, _ in rows] == NAMES


def test_a_name_that_a_breadcrumb_or_a_list_cuts_short_makes_no_row():
    names = [name if at < 3 else f"{name} of the northern woodlands" for at, name in enumerate(NAMES)]
    pairs = list(zip(names, CODES, strict=True))
    pages = {
        f"/tree/{at}.html": framed(f"<p><span class=here>{name[:22]}</span></p><h1>{name}</h1><u>{code}</u>")
        for at, (name, code) in enumerate(pairs)
    }
    cards = "".join(f"<li><a href=/>{name[:24]}</a><u>{code}</u>" for name, code in pairs)
    pages["/trees.html"] = framed(f"<ul>{cards}</ul>")
    assert sorted(found_rows(pages, "Code", names, CODES)) == list(map(list, pairs))


def test_examples_of_one_group_do_not_give_their_heading_to_the_others():
    groups = {"The 8th Tree Fair": range(4), "Regular stock": range(4, 8), "Seedlings": range(8, 12)}
    body = "".join(
        f"<p>{heading}:</p><ul>{''.join(f'<li>{NAMES[at]}' for at in own)}</ul>"
        for heading, own in groups.items()
    )
    headings = [heading for heading, own in groups.items() for _ in own]
    found = column_from({"/trees.html": framed(body)}, headings)
    assert all(cell in ("", heading) for cell, heading in zip(found, headings, strict=True))


def test_a_record_that_lacks_its_last_field_does_not_give_its_name():
    codes = [code * (at < 3 or at % 2) for at, code in enumerate(CODES)]
    cards = "".join(
        f"<li><span>{name}</span>{f'<span>{code}</span>' * bool(code)}"
        for name, code in zip(NAMES, codes, strict=True)
    )
    assert column_from({"/trees.html": framed(f"<ul>{cards}</ul>")}, codes) == codes


def test_a_value_with_lost_letters_stays_out():
    keepers = [each.replace("Gorse", "G\N{REPLACEMENT CHARACTER}rse") for each in KEEPERS]
    found = column_from(detail_pages(f"<p><b>Keeper:</b> {each}" for each in keepers), keepers)
    assert found == [each * ("Gorse" not in each) for each in KEEPERS]


def test_a_record_that_lacks_a_field_does_not_give_a_part_of_another():
    firms = ["Northwind Traders", "Contoso Works", "Fabrikam Labs", "Tailspin Toys", "", "Wingtip Mills"]
    days = [f"{at + 3} May ({'MTWTFS'[at]})" for at in range(6)]
    pages = detail_pages(
        f"<p>Speaker {at}{f' ({firm})' * bool(firm)}</p>{'<p>Tutorial</p>' * (at % 2)}<p>{day}</p>"
        for at, (firm, day) in enumerate(zip(firms, days, strict=True))
    )
    rows = [*zip(NAMES[:3], firms, days, strict=False), *((name, "", "") for name in NAMES[3:6])]
    assert [row[1] for row in filled_rows(pages, [("Name", "Firm", "Day"), *rows])] == firms


def test_numbers_under_the_headers_label_may_be_shorter_than_the_examples():
    numbers = ["33", "29", "14", "4", "15", "35", "16", "20", "9", "17", "25", "11"]
    pages = detail_pages(
        f"<p>Annual Rings: {each}<br>Group: {at + 10}</p>" for at, each in enumerate(numbers)
    )
    assert column_from(pages, numbers, "Annual rings") == numbers


def test_one_rule_for_all_the_examples_goes_before_two_layouts():
    topics = [f"Growing {name}s" for name in reversed(NAMES)]
    film = "<div class=film><a class=video href=/film>{} - Ann</a></div>"
    pages = detail_pages(
        f"<h2>H{at}: {topic}</h2>{film.format(topic + ' part one' * (at > 2)) * (at != 1)}"
        for at, topic in enumerate(topics)
    )
    assert column_from(pages, topics) == topics


def test_a_count_in_brackets_has_any_length():
    counts = [str(131 * at + 27) * (at < 3 or at % 3 > 0) for at in range(12)]
    names = [
        name if count else f"{name} {210 + at}"
        for at, (name, count) in enumerate(zip(NAMES, counts, strict=True))
    ]
    cards = "".join(
        f"<li><div class=info>{f'<p>({count})</p>' * bool(count)}<a href=/{at}>{name}</a></div>"
        for at, (name, count) in enumerate(zip(names, counts, strict=True))
    )
    assert column_from({"/trees.html": framed(f"<ul>{cards}</ul>")}, counts, names=names) == counts


def test_a_badge_under_a_name_in_its_cell_is_no_part_of_it():
    badge = "<div class=tag>NC</div>"
    rows = "".join(
        f"<tr><td><a class=symbol href=/{at}>{name}</a>{badge * (at > 2 and at % 2)}<td>{code}"
        for at, (name, code) in enumerate(zip(NAMES, CODES, strict=True))
    )
    pages = {"/all.html": framed(f"<table><tr><th>Name<th>Code{rows}</table>")}
    assert [row[0] for row in found_rows(pages, "Code", NAMES, CODES)] == NAMES


def test_a_number_is_not_cut_from_the_name_where_no_example_is():
    first_number = FieldRule(Rule("css", "main", cut=r"(\d+)"), by="examples")
    extractor = Extractor("*", {"Name": (FieldRule(Rule("css", "h1")),), "Votes": (first_number,)})
    rows = [("Alder", "127"), ("Birch", "158"), ("Cedar", "189"), ("Fir", "220"), ("Ivy 360", "")]
    pages = {f"/{name}": framed(f"<p>{votes}</p><h1>{name}</h1>") for name, votes in rows}
    table = [("Name", "Votes"), *rows[:3], ("Fir", ""), rows[4]]
    assert [row[1] for row in filled_rows(pages, table, pinned=[extractor])[3:]] == ["220", ""]
