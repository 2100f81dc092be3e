import csv
import json
import os
from dataclasses import replace
from itertools import count

import pytest
from support.sites import LIGHTS, document, fact_page, fields_of, repeat, write_seeds

from grazer.errors import NotFoundError, UsageError
from grazer.store.departures import retire
from grazer.store.editions import last_look
from grazer.store.folder import reading

THINGS = LIGHTS[:12]
HEADER = ("Name", "Keeper", "Height", "Built")


def as_table(light):
    return fact_page(light.name, fields_of(light))


def as_cards(light):
    fields = dict(reversed(fields_of(light).items()))
    spans = repeat('<div><b>{}:</b> <span class="v">{}</span></div>', fields)
    return document(f"Beacons: {light.name}", f"<section><h2>{light.name}</h2>{spans}</section>")


def pages(lights=THINGS, make=as_table, folder=""):
    return {f"{folder}{light.slug}.html": make(light) for light in lights}


def listing(lights, order=("keeper", "height", "built", "code")):
    rows = "".join(
        f"<tr><td>{each.name}</td>{''.join(f'<td>{getattr(each, at)}</td>' for at in order)}</tr>"
        for each in lights
    )
    return {"all.html": document("All", f"<table>{rows}</table>")}


def changed(lights, **by_name):
    return [replace(light, **by_name.get(light.name, {})) for light in lights]


def row_of(light):
    return [light.name, light.keeper, light.height, light.built]


def brief(changes):
    return [
        (each.change, each.entity, *((each.attribute, each.old, each.new) if each.attribute else ()))
        for each in changes
    ]


class Watch:
    """A user who keeps one table of one site."""

    def __init__(self, kb, folder):
        self.kb, self._folder, self._days = kb, folder, count(1)
        self.table = folder / "lights.csv"
        self.give(THINGS[:3])

    def give(self, examples, others=THINGS[3:]):
        write_seeds(
            self.table, [HEADER, *map(row_of, examples), *([each.name, "", "", ""] for each in others)]
        )

    def see(self, files, gone=()):
        moment = 1_700_000_000 + 86400 * next(self._days)
        for name, content in files.items():
            path = self._folder / "pages" / "beacons.example" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, "utf-8")
            os.utime(path, (moment, moment))
        self.kb.add(self._folder / "pages", workers=1)
        with reading(self.kb.path) as folder:
            retire(
                folder.db,
                [(f"http://beacons.example/{name}", "status 404") for name in gone],
                last_look(folder),
            )
        for name in gone:
            (self._folder / "pages" / "beacons.example" / name).unlink()

    def fill(self, files=None, gone=(), **options):
        if files is not None:
            self.see(files, gone)
        return self.kb.fill(self.table, workers=1, **options).rows


@pytest.fixture
def watch(kb, tmp_path):
    return Watch(kb, tmp_path)


def test_new_gone_and_changed_come_with_dates_and_pages(watch, command):
    watch.give(THINGS[:3], ())
    watch.fill(pages(), new_entities=True)
    assert "only one run" in watch.kb.changes().notes[0]
    later = changed([*THINGS[:-1], LIGHTS[20]], Eskeby={"height": "99 m"}, Arvik={"keeper": "Ole Nyman"})
    rows = watch.fill(pages(later), gone=pages(THINGS[-1:]), new_entities=True)
    assert sorted(rows[3:]) == sorted(map(row_of, later[3:]))
    output = command("changes", watch.kb.path, "--exit-code", "--format", "jsonl", status=3).stdout
    new, gone, *cells = map(json.loads, output.splitlines())
    assert (new["change"], new["entity"], new["old_url"]) == ("new", "Ulmsby", "")
    assert (gone["change"], gone["entity"], gone["new_url"]) == ("gone", "Lundry", "")
    assert "Height: 54 m" in gone["old"]
    assert [(each["entity"], each["attribute"], each["old"], each["new"]) for each in cells] == [
        ("Arvik", "Keeper", THINGS[0].keeper, "Ole Nyman"),
        ("Eskeby", "Height", "33 m", "99 m"),
    ]
    assert cells[1]["old_url"] == cells[1]["new_url"] == "http://beacons.example/eskeby.html"
    assert cells[1]["old_date"] < cells[1]["new_date"]
    assert (
        len(list(csv.DictReader(command("changes", watch.kb.path, "--format", "csv").stdout.splitlines())))
        == 4
    )


def test_the_run_before_is_the_last_look_or_the_same_command(watch):
    watch.fill(pages())
    watch.see(pages(changed(THINGS, Eskeby={"height": "99 m"})))
    assert "newer than its last run" in watch.kb.changes().notes[0]
    watch.kb.learn(workers=1)
    expected = [("changed", "Eskeby", "Height", "33 m", "99 m")]
    assert brief(watch.kb.changes(table="lights")) == expected
    watch.fill()
    assert brief(watch.kb.changes()) == expected
    watch.fill()
    assert not watch.kb.changes()
    assert brief(watch.kb.changes(since="2000-01-01")) == expected


def test_an_edit_of_the_table_is_no_change_even_when_every_page_differs(watch):
    watch.give(THINGS[:3], THINGS[3:8])
    watch.fill(pages())
    watch.give([replace(each, built=each.coast) for each in THINGS[:3]], THINGS[5:])
    rows = watch.fill(pages(make=lambda light: fact_page(light.name, fields_of(light), "<p>Tuesday</p>")))
    assert [row[3] for row in rows[3:]] == [each.coast for each in THINGS[5:]]
    assert not watch.kb.changes()


@pytest.mark.parametrize("pads_all", [False, True])
def test_an_added_zero_is_a_change_unless_the_whole_column_got_one(watch, pads_all):
    versions = [replace(each, built=f"{at + 1}.1") for at, each in enumerate(THINGS)]
    watch.give(versions[:3])
    watch.fill(pages(versions))
    watch.fill(
        pages(
            replace(each, built=f"{each.built}0") if pads_all or each.name == "Eskeby" else each
            for each in versions
        )
    )
    assert brief(watch.kb.changes()) == ([] if pads_all else [("changed", "Eskeby", "Built", "5.1", "5.10")])


def test_a_column_survives_a_change_of_all_its_values(watch):
    watch.fill(pages())
    for step in (100, 200):
        later = [replace(each, height=f"{step + at} m") for at, each in enumerate(THINGS)]
        assert watch.fill(pages(later))[3:] == list(map(row_of, later[3:]))
        changes = watch.kb.changes()
        assert ({each.attribute for each in changes}, len(changes), changes.notes) == ({"Height"}, 12, [])


def test_a_redesign_is_learned_from_known_values_when_the_examples_are_gone(watch, caplog):
    watch.fill(pages())
    later = changed(THINGS[3:], Eskeby={"height": "99 m"})
    assert watch.fill(pages(later, as_cards, "new/"), gone=pages())[3:] == list(map(row_of, later))
    assert "was learned again" in caplog.text
    changes = watch.kb.changes()
    assert "redesigned" in changes.notes[0]
    assert brief(changes) == [
        *(("gone", each.name) for each in THINGS[:3]),
        ("changed", "Eskeby", "Height", "33 m", "99 m"),
    ]
    assert watch.fill()[3:] == list(map(row_of, later))


def test_a_redesign_is_noticed_where_values_run_into_their_labels(watch):
    def as_badges(light):
        badges = repeat("<span><b>{}</b><i>{}</i></span>", fields_of(light))
        return document(light.name, f"<h2>{light.name}</h2><p>{badges}</p>")

    watch.fill(pages())
    assert watch.fill(pages(THINGS[3:], as_badges, "new/"), gone=pages())[3:] == list(map(row_of, THINGS[3:]))


def test_a_relearned_cell_that_contradicts_a_value_still_on_the_page_stays_empty(watch):
    def with_deputy(light):
        page, own = as_cards(light), f'<span class="v">{light.keeper}</span>'
        return (
            page.replace(own, f'<span class="v">Ole Nyman</span><p>{light.keeper}</p>')
            if light is THINGS[7]
            else page
        )

    watch.fill(pages())
    expected = [row_of(replace(each, keeper="") if each is THINGS[7] else each) for each in THINGS]
    assert watch.fill(pages(make=with_deputy)) == expected
    assert not watch.kb.changes()
    again = watch.kb.fill(watch.table, workers=1)
    assert again.rows == expected
    assert [each.value for each in again.cells if "redesigned" in each.reason] == ["Ole Nyman"]


def test_a_pinned_rule_that_now_reads_another_column_is_set_aside(watch, tmp_path, caplog):
    lights = [replace(each, code=str(1990 + at)) for at, each in enumerate(THINGS)]
    (tmp_path / "own.toml").write_text(
        'pages = "beacons.example/*"\nrecords = "tr"\n[fields]\n'
        'Name = { css = "td:nth-child(1)" }\nBuilt = { css = "td:nth-child(4)" }\n'
    )
    watch.fill(listing(lights))
    watch.kb.extractors(load=tmp_path / "own.toml")
    watch.fill()
    swapped = listing(lights, ("keeper", "height", "code", "built"))
    assert watch.fill(swapped) == watch.fill() == watch.fill(learn=False) == list(map(row_of, THINGS))
    assert "set aside" in caplog.text
    assert not watch.kb.changes(since="2000-01-01")


def test_old_values_that_move_to_another_field_are_a_change(watch):
    lights = [replace(each, code="1700") for each in THINGS]
    watch.fill(listing(lights))
    later = [replace(each, built=str(2000 + at), code=each.built) for at, each in enumerate(THINGS)]
    assert watch.fill(listing(later))[3:] == list(map(row_of, later[3:]))
    assert len(watch.kb.changes()) == 12


def test_a_value_that_is_dropped_or_added_is_a_change(watch):
    def without_height(name):
        return lambda light: fact_page(
            light.name, {k: v for k, v in fields_of(light).items() if (light.name, k) != (name, "Height")}
        )

    watch.fill(pages(make=without_height("Eskeby")))
    watch.fill(pages(make=without_height("Iskar")))
    assert sorted(brief(watch.kb.changes())) == [
        ("changed", "Eskeby", "Height", "", "33 m"),
        ("changed", "Iskar", "Height", "45 m", ""),
    ]


@pytest.mark.parametrize("make", [as_table, as_cards])
def test_extract_has_changes_too(watch, make):
    watch.see(pages())
    watch.kb.extract()
    watch.see(pages(changed([*THINGS[1:], LIGHTS[20]], Eskeby={"height": "99 m"}), make), pages(THINGS[:1]))
    watch.kb.extract()
    assert brief(watch.kb.changes(table="beacons.example")) == [
        ("new", "Ulmsby"),
        ("gone", "Arvik"),
        ("changed", "Eskeby", "Height", "33 m", "99 m"),
    ]


def test_without_a_table_the_facts_are_compared(watch):
    watch.see(pages())
    watch.kb.learn(workers=1)
    watch.see(pages(changed(THINGS[1:], Eskeby={"height": "99 m"})), pages(THINGS[:1]))
    watch.kb.learn(workers=1)
    assert brief(watch.kb.changes()) == [("gone", "Arvik"), ("changed", "Eskeby", "Height", "33 m", "99 m")]


def test_wrong_calls_name_the_fix(watch):
    watch.see(pages())
    with pytest.raises(NotFoundError, match="no run to compare"):
        watch.kb.changes()
    watch.fill()
    with pytest.raises(NotFoundError, match=r"There are: lights\.csv"):
        watch.kb.changes(table="other")
    with pytest.raises(UsageError, match="not a date"):
        watch.kb.changes(since="March")
    watch.kb.tables(forget="lights.csv")
    assert not list((watch.kb.path / "history").iterdir())


def test_a_format_that_the_examples_showed_outlives_them(watch):
    def dated(year, form):
        return [
            replace(each, built=form.format(day=13 + at, year=year + at)) for at, each in enumerate(THINGS)
        ]

    watch.give(dated(1803, "{year}-03-{day}")[:3])
    watch.fill(pages(dated(1803, "{day} March {year}")))
    for year in (1850, 1900):
        rows = watch.fill(pages(dated(year, "{day} March {year}")))
        assert rows[3:] == list(map(row_of, dated(year, "{year}-03-{day}")[3:]))
    assert brief(watch.kb.changes())[0] == ("changed", "Arvik", "Built", "1850-03-13", "1900-03-13")


def test_a_field_that_moves_to_other_things_is_no_redesign(watch):
    def with_height(lights):
        return lambda light: fact_page(
            light.name, {k: v for k, v in fields_of(light).items() if k != "Height" or light in lights}
        )

    watch.fill(pages(make=with_height(THINGS[:5])))
    rows = watch.fill(pages(make=with_height(THINGS[8:])))
    assert [row[2] for row in rows[3:]] == [""] * 5 + [each.height for each in THINGS[8:]]
    changes = watch.kb.changes()
    assert ([bool(each.new) for each in changes], changes.notes) == ([False] * 5 + [True] * 4, [])


def test_a_column_that_cannot_be_found_again_stays_empty_and_is_no_change(watch):
    watch.fill(pages())
    later = [replace(each, keeper=each.code) for each in THINGS]
    rows = watch.fill(pages(later, lambda light: as_cards(light).replace("Keeper", "Number")))
    assert rows[3:] == [[each.name, "", each.height, each.built] for each in THINGS[3:]]
    changes = watch.kb.changes()
    assert not changes
    assert "Keeper, and the known values do not show where it is now" in changes.notes[1]


def test_a_redesign_does_not_teach_the_former_value_beside_a_new_one(watch):
    def raised(light):
        heights = f"<p>Now <b>{100 + THINGS.index(light)} m</b>, was <i>{light.height}</i></p>"
        return as_cards(light).replace(f'<span class="v">{light.height}</span>', heights)

    watch.fill(pages())
    assert [row[2] for row in watch.fill(pages(make=raised))[3:]] == [""] * 9
