"""The full method, from saved sites and a seed table to evidence."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest
from support.pdf import pdf_of
from support.sites import LIGHTS, document, fact_page, fields_of, repeat, site, write_seeds

KEEPERS = [("name", "keeper"), *((light.name, light.keeper) for light in LIGHTS[:5])]
NAMES = [("name",), *((light.name,) for light in LIGHTS[:5])]
ALL = {light.name: {label: [value] for label, value in fields_of(light).items()} for light in LIGHTS}
BEACONS = site("beacons.example", lambda light: fact_page(light.name, fields_of(light)))


@pytest.fixture
def learn(kb, write_files, tmp_path):
    def run(files, seeds=KEEPERS):
        kb.add([write_files(files)], workers=1)
        kb.learn(write_seeds(tmp_path / "seeds.csv", seeds), workers=1)
        return sorted(kb.evidence(), key=lambda row: (row.url, row.start))

    return run


def by_entity(evidence, host="", key="label"):
    found = defaultdict(lambda: defaultdict(list))
    for row in evidence:
        if host in row.url and getattr(row, key):
            found[row.entity][getattr(row, key)].append(row.text)
    return found


def entities_by_url(evidence):
    return {row.url.removeprefix("http://"): row.entity_id for row in evidence}


@pytest.mark.parametrize(
    "seeds",
    [KEEPERS, NAMES, [*KEEPERS[:5], (LIGHTS[4].name, LIGHTS[9].keeper)]],
    ids=["facts", "names", "wrong"],
)
def test_five_seeds_open_every_page_of_a_site(learn, seeds):
    index = document("All", "".join(f"<p><a href='{n}.html'>{x.name}</a></p>" for n, x in enumerate(LIGHTS)))
    assert by_entity(learn(BEACONS | {"beacons.example/index.html": index}, seeds)) == ALL


def test_one_site_seeds_the_next_in_another_language(learn):
    def make(light):
        fields = {"Wärter": light.keeper, "Höhe": light.height, "Baujahr": light.built}
        return document(f"Leuchtturm {light.name}", f"<dl>{repeat('<dt>{}</dt><dd>{}</dd>', fields)}</dl>")

    evidence = learn(BEACONS | site("feuer.example", make, LIGHTS[10:]))
    assert {name: fields["keeper"] for name, fields in by_entity(evidence, "feuer", "attribute").items()} == {
        light.name: [light.keeper] for light in LIGHTS[10:]
    }
    assert len({row.entity_id for row in evidence}) == len(LIGHTS)


def test_seeds_show_what_fields_without_labels_hold(learn):
    def make(light):
        others = "".join(f"<li><a href=x>{other.name}</a> <i>{other.keeper}</i></li>" for other in LIGHTS[:3])
        body = f"<h1>{light.name}</h1><p>Kept by {light.keeper}</p><p>{light.built} · {light.coast}</p>"
        return document("Lights", f"{body}<p>{len(light.keeper)} likes</p><ul>{others}</ul>")

    seeds = [("name", "keeper", "year"), *((x.name, f"Keeper: {x.keeper}", x.built) for x in LIGHTS[:5])]
    evidence = learn(site("plain.example", make), seeds)
    assert by_entity(evidence, key="attribute") == {
        x.name: {"keeper": [x.keeper], "year": [x.built]} for x in LIGHTS
    }
    assert {row.label for row in evidence} == {None}


def test_seeds_show_what_the_parts_of_a_field_hold(learn):
    def make(light):
        return fact_page(light.name, {"Built": f"{light.built} by {light.keeper}", "Coast": light.coast})

    seeds = [("name", "keeper", "year"), *((x.name, x.keeper, x.built) for x in LIGHTS[:5])]
    evidence = learn(site("joined.example", make), seeds)
    found = by_entity(evidence, key="attribute")
    assert [(found[x.name]["keeper"], found[x.name]["year"]) for x in LIGHTS] == [
        ([x.keeper], [x.built]) for x in LIGHTS
    ]
    assert {row.label for row in evidence} == {"Built", "Coast", None}


def test_a_header_gives_the_unit_of_the_seeds_that_show_a_field(learn):
    def make(light):
        return document("Lights", f"<h1>{light.name}</h1><p>{light.height}</p><i>Kept by {light.keeper}</i>")

    seeds = [("name", "size (cm)"), *((x.name, round(100 * float(x.height.split()[0]))) for x in LIGHTS[:5])]
    found = by_entity(learn(site("plain.example", make), seeds), key="attribute")
    assert [found[x.name]["size (cm)"] for x in LIGHTS] == [[x.height] for x in LIGHTS]


def test_a_list_of_other_things_stays_one_where_it_has_a_single_row(learn):
    def make(light):
        storms = range(1 + LIGHTS.index(light) % 4)
        body = "".join(f"<tr><td>{1950 + n}<td>{light.coast[:3]}<td>{n + len(light.keeper)}" for n in storms)
        table = f"<table><tr><th>Storm<th>Wind<th>Wrecks{body}</table>"
        return fact_page(light.name, fields_of(light)).replace("</h1>", f"</h1>{table}")

    assert by_entity(learn(site("storms.example", make))) == ALL


def test_a_comparison_gives_an_entity_for_each_column(learn):
    def make(lights):
        body = "".join(
            f"<tr><th>{label}" + "".join(f"<td>{fields_of(x)[label]}" for x in lights)
            for label in fields_of(lights[0])
        )
        return document("Compare", f"<table><tr><th>{''.join(f'<th>{x.name}' for x in lights)}{body}</table>")

    assert by_entity(learn({f"a.example/{n}.html": make(LIGHTS[n : n + 3]) for n in range(0, 24, 3)})) == ALL


def rows(pattern, lights=LIGHTS):
    return "".join(
        pattern.format(light, repeat("<p><b>{}:</b> {}</p>", fields_of(light))) for light in lights
    )


_ROW = "<tr><td>{0.name}</td><td>{0.keeper}</td><td>{0.height}</td><td>{0.built}</td><td>{0.coast}</td></tr>"
_HEADER = "<tr><th>Name</th><th>Keeper</th><th>Height</th><th>Built</th><th>Coast</th></tr>"
LISTS = {
    "table": f"<table>{_HEADER}{rows(_ROW)}</table>",
    "plain-header": f"<table>{_HEADER.replace('th>', 'td>')}{rows(_ROW)}</table>",
    "parts": f"<table>{_HEADER}{rows(_ROW, LIGHTS[:9])}<tr><th colspan=5>Far{rows(_ROW, LIGHTS[9:])}</table>",
    "cards": rows("<div class=card><h3><a href=x>{0.name}</a></h3>{1}<a href=y>More</a></div>"),
    "cards-in-rows": "".join(
        f"<div class=row>{rows('<article><h3>{0.name}</h3>{1}</article>', LIGHTS[n : n + 3])}</div>"
        for n in range(0, 24, 3)
    ),
    "sections": rows("<h2>{0.name}</h2>{1}"),
}


def test_tables_and_cards_give_an_entity_for_each_row(learn):
    evidence = learn({f"{name}.example/all.html": document("All", body) for name, body in LISTS.items()})
    for name in LISTS:
        found = by_entity(evidence, f"//{name}.example")
        assert {e: {k: v for k, v in fields.items() if k != "Name"} for e, fields in found.items()} == ALL, (
            name
        )


def test_a_list_over_several_pages_is_one_template(learn):
    line = "<li><a href=x>{0.name}</a> – {0.keeper}</li>"
    files = {
        f"a.example/{n}.html": document("All", f"<ol>{rows(line, LIGHTS[n : n + 6])}</ol>")
        for n in (0, 6, 12, 18)
    }
    assert by_entity(learn(files), key="attribute") == {
        light.name: {"keeper": [light.keeper]} for light in LIGHTS
    }


def test_json_ld_and_microdata_are_read_but_not_what_they_say_of_the_site(learn):
    def linked(light):
        items = [
            {"@type": "Organization", "name": "Beacons Ltd", "telephone": "555 0100"},
            {"@type": "Place", "name": light.name, "keeper": {"name": light.keeper}, "height": light.height},
        ]
        return document(
            "Beacons", "<p>Welcome</p>", f'<script type="application/ld+json">{json.dumps(items)}</script>'
        )

    def marked(light):
        props = f'<i itemprop="name">{light.name}</i><meta itemprop="keeper" content="{light.keeper}">'
        return document("Beacons", f'<div itemscope itemtype="https://schema.org/Place">{props}</div>')

    evidence = [
        row for row in learn(site("ld.example", linked) | site("micro.example", marked)) if row.kind == "data"
    ]
    assert by_entity(evidence, "ld.") == {
        x.name: {"name": [x.name], "keeper / name": [x.keeper], "height": [x.height]} for x in LIGHTS
    }
    assert by_entity(evidence, "micro.") == {x.name: {"name": [x.name], "keeper": [x.keeper]} for x in LIGHTS}


def test_single_pages_text_and_pdf_are_read_where_they_agree_with_what_is_known(learn):
    def lines(light):
        return f"{light.name}\n\n{repeat('{}: {}' + chr(10), fields_of(light))}"

    evidence = learn(
        {
            "one.example/a.html": fact_page(LIGHTS[0].name, fields_of(LIGHTS[0])),
            "two.example/b.txt": lines(LIGHTS[1]),
            "three.example/c.pdf": pdf_of(lines(LIGHTS[2])),
            "band.example/d.html": fact_page(LIGHTS[3].name, {"Genre": "Folk", "Label": "Tide"}),
            "prose.example/e.html": document(
                LIGHTS[4].name, f"<p>Its last keeper was {LIGHTS[4].keeper}.</p>"
            ),
        }
    )
    markup = [row for row in evidence if row.kind == "markup"]
    assert by_entity(markup) == {light.name: ALL[light.name] for light in LIGHTS[:3]}
    assert [(row.entity, row.text) for row in evidence if row.kind == "prose"] == [
        (LIGHTS[4].name, LIGHTS[4].keeper)
    ]


def test_an_off_topic_site_yields_nothing_though_some_names_match(learn):
    titles = [LIGHTS[0].name, LIGHTS[1].name, LIGHTS[2].name, *(f"Night {n}" for n in range(20))]
    films = {
        f"films.example/{n}.html": fact_page(title, {"Director": f"Ann {n}x", "Length": f"{80 + n} min"})
        for n, title in enumerate(titles)
    }
    assert {row.url.split("/")[2] for row in learn(BEACONS | films)} == {"beacons.example"}


def test_other_kinds_of_things_in_one_template_stay_out(learn):
    ships = {
        f"beacons.example/ship{n}.html": fact_page(
            f"Gull {n}", {"Tonnage": f"{n}00 t", "Flag": f"F{n}", "Built": n}
        )
        for n in range(20)
    }
    assert by_entity(learn(BEACONS | ships)) == ALL


def test_aliases_merge_when_their_facts_agree_and_namesakes_stay_apart(learn):
    renamed = replace(LIGHTS[20], name="Old Grey Tower")
    namesake = replace(LIGHTS[21], keeper="Zed Moor", height="3 m", built="1999", coast="East")
    twin = replace(namesake, name=LIGHTS[0].name, keeper="Yva Dunn", height="4 m", built="1998")
    others = site(
        "other.example", lambda x: fact_page(x.name, fields_of(x)), [renamed, namesake, twin, *LIGHTS[:12]]
    )
    ids = entities_by_url(learn(BEACONS | others))
    assert ids["other.example/0.html"] == ids["beacons.example/20.html"]
    assert ids["other.example/1.html"] != ids["beacons.example/21.html"]
    assert ids["other.example/2.html"] != ids["other.example/3.html"] == ids["beacons.example/0.html"]


def test_a_site_that_differs_from_the_first_makes_no_namesake_if_a_third_fits_both(learn):
    odd = LIGHTS[20]

    def pages(host, labels, lights, differing=()):
        def make(x):
            said = {label: f"{x.name[::-1]}{label}".lower() for label in labels}
            unlike = dict.fromkeys(differing, "Otherwise") if x is odd else {}
            return fact_page(x.name, {"Keeper": "Nobody" if unlike else x.keeper} | said | unlike)

        return site(host, make, lights)

    first = pages("a.example", ["Owner", "Lens", "Rock", "Bay"], LIGHTS)
    second = pages("b.example", ["Owner", "Lens", "Horn", "Boat"], LIGHTS[:-1], ["Owner", "Lens"])
    third = pages("c.example", ["Rock", "Horn", "Boat"], LIGHTS[:-2])
    evidence = learn(first | second | third)
    assert len({row.site for row in evidence if row.entity == odd.name}) == 3
    assert len({row.entity_id for row in evidence}) == len(LIGHTS)


def test_seeds_of_one_name_each_get_their_own_page(learn, kb):
    lights = [replace(LIGHTS[6], name=LIGHTS[0].name), *LIGHTS[:6]]
    seeds = [("name", "keeper"), *((light.name, light.keeper) for light in lights)]
    learn(site("a.example", lambda x: fact_page(x.name, fields_of(x)), lights), seeds)
    keepers = [fact for fact in kb.facts(LIGHTS[0].name) if fact.attribute == "keeper"]
    assert [(fact.seed, fact.sources) for fact in keepers] == [(True, 1)] * 2


def test_a_code_finds_the_seed_whose_name_is_spelled_otherwise(learn):
    seeds = [("name", "code"), *((f"Phare no {n}", light.code) for n, light in enumerate(LIGHTS[:4]))]
    evidence = learn(site("a.example", lambda x: fact_page(x.name, fields_of(x) | {"Code": x.code})), seeds)
    assert set(by_entity(evidence)) == {name for name, _ in seeds[1:]} | {light.name for light in LIGHTS[4:]}


def test_values_in_other_units_vouch_for_a_field(learn):
    def make(light):
        return document(
            light.name, f"<h1>{light.name}</h1><div class=h>{int(light.height[:-2]) * 100} cm</div>"
        )

    seeds = [("name", "height"), *((light.name, light.height) for light in LIGHTS[:5])]
    assert by_entity(learn(site("a.example", make), seeds), key="attribute")["Yarnick"] == {
        "height": ["9000 cm"]
    }


def test_links_name_the_pages_that_do_not_name_themselves(learn):
    index = document("All", "".join(f"<p><a href='{n}.html'>{x.name}</a></p>" for n, x in enumerate(LIGHTS)))
    pages = site(
        "a.example", lambda light: document("Light", repeat("<p><b>{}:</b> {}</p>", fields_of(light)))
    )
    assert by_entity(learn(pages | {"a.example/index.html": index})) == ALL


def test_a_shop_that_words_its_names_and_sets_its_prices_otherwise_is_read(learn):
    def make(light):
        price = f"<span class=cost>${int(light.built) % 97 * 11 + 52}.99</span>"
        body = f"<h1>{light.name} {light.code} scale model, boxed</h1><p class=by>{light.keeper}</p>{price}"
        return document("Shop", body)

    seeds = [(f"{x.name} {x.code} Model", x.keeper, f"${int(x.built) % 97 * 11 + 50}.00") for x in LIGHTS[:6]]
    found = by_entity(
        learn(site("shop.example", make), [("name", "maker", "price"), *seeds]), key="attribute"
    )
    assert len(found) == len(LIGHTS)
    assert all(fields.keys() == {"maker", "price"} for fields in found.values())
