"""The manual stays true. Run this file itself to write the command reference again."""

import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import grazer
from grazer import options
from grazer.cli import COMMANDS
from grazer.cli import grazer as cli
from grazer.demo.proxy import serving
from grazer.demo.sites import FILES, START, example_web

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"


def command_reference():
    root = click.Context(cli, info_name="grazer", terminal_width=100, **cli.context_settings)
    parts = [
        "# Commands\n\nThis page is generated from `--help`. Results go to stdout and all else to stderr. "
        "The exit status is 0 for\nsuccess, 1 for a failure and 2 for a wrong call.\n"
    ]
    for name in COMMANDS:
        command = cli.get_command(root, name)
        parts.append(f"## {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```\n")
    return "\n".join(parts)


def blocks(tutorial, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (DOCS / "tutorials" / tutorial).read_text("utf-8"), re.DOTALL
    )


def follow(tutorial, web):
    """Run a tutorial's commands, with its example web behind a proxy, and return what they print."""
    printed = []
    with serving(web) as proxy:
        for line in "".join(blocks(tutorial, "sh")).splitlines():
            _, *words = shlex.split(line)
            words += ["--proxy", proxy, "--delay", "0"] if words[0] == "crawl" or "--from" in words else []
            words += ["--workers", "1"] if words[0] in ("fill", "relate") else []
            result = CliRunner().invoke(cli, words, catch_exceptions=False)
            assert (result.exit_code, bool(result.stdout)) == (0, True), f"{line}\n{result.output}"
            printed.append(result.stdout)
    return "".join(printed)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_spreadsheet_tutorial():
    Path("moons.csv").write_text(blocks("spreadsheet.md", "csv")[0])
    assert "William Lassell" in follow("spreadsheet.md", example_web())
    filled = Path("more.csv").read_text("utf-8-sig")
    assert "Miranda,Uranus,472,Gerard Kuiper," in filled
    assert "Callisto,Jupiter,4821,Galileo Galilei," in filled


def test_the_corpus_tutorial(write_files):
    moons = {"Jupiter": ["Europa", "Kallisto"], "Saturn": ["Titan", "Rhea"], "Uranus": ["Oberon", "Miranda"]}
    texts = {
        moon: f"Der Mond {moon} umkreist den {planet}. "
        f"Der Mond {moon} umrundet den {planet}. Der Planet ist groß. "
        f"Die Astronomen beobachten {moon} mit einem Fernrohr, und eine Sonde hat {moon} fotografiert."
        for planet, own in moons.items()
        for moon in own
    }
    write_files({"a.txt": texts.pop("Rhea")}, "texte")
    write_files({"a.txt": texts["Titan"]}, "probe")
    web = {
        f"http://sterne.example/{moon}": f"<h1>{moon}</h1><p>{text}".encode() for moon, text in texts.items()
    }
    web["http://sterne.example/"] = "".join(
        f'<a href="{moon}">Der Mond {moon}</a> ' for moon in texts
    ).encode()
    assert "X umrunden Y" in follow("corpus.md", web)
    assert "umkreisen" in Path("korpus.conllu").read_text("utf-8")
    assert Path("vergleich.svg").read_text("utf-8").count("<svg") == 1


def test_the_python_tutorial(capsys):
    with serving(example_web()) as proxy:
        grazer.KnowledgeBase("source").crawl(START, strategy="breadth-first", proxy=proxy, delay=0)
    Path("source/archive").rename("warcs")
    Path("moons.csv").write_bytes((FILES / "table.csv").read_bytes())
    exec("\n".join(blocks("python.md", "python")), {})
    printed = capsys.readouterr().out
    assert "Found by Gerard Kuiper" in printed
    assert "no such table.csv" in printed


def test_the_command_reference_is_current():
    assert (DOCS / "commands.md").read_text("utf-8") == command_reference()


def test_the_api_page_names_all_that_is_public():
    methods = [name for name in vars(grazer.KnowledgeBase) if not name.startswith("_")]
    keywords = [*options.RunOptions.__annotations__, *options.FillOptions.__annotations__]
    words = set(re.findall(r"\w+", (DOCS / "python.md").read_text("utf-8")))
    assert {*grazer.__all__, *methods, *keywords, *options.ExportOptions.__annotations__} <= words


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *DOCS.rglob("*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_table_of_the_papers_names_real_files():
    paths = re.findall(r"`(\w+/[\w/.]*)`", (DOCS / "papers.md").read_text("utf-8"))
    assert [path for path in paths if not (ROOT / "src/grazer" / path).exists()] == ["src/grazer/"]


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(command_reference(), "utf-8")
