import csv
import json
import subprocess
import sys
from dataclasses import dataclass

import pytest

from grazer.cli.output import emit


def test_the_demo_learns_and_says_what_to_type_next(command, tmp_path):
    printed = command("demo", cwd=tmp_path).stdout
    assert "Gerard Kuiper" in printed
    assert "X orbit Y" in printed
    assert "grazer fill demo-kb" in printed
    line = [sys.executable, "-m", "grazer", "evidence", tmp_path / "demo-kb", "--format", "jsonl"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as listing:
        assert "kitchen" not in json.loads(listing.stdout.readline())["url"]
        listing.stdout.close()
        assert listing.stderr.read() == b""
    status = json.loads(command("status", tmp_path / "demo-kb", "--format", "json").stdout)
    assert {each["media"] for each in status["documents"]} == {"html", "pdf"}


def test_the_demo_keeps_out_of_a_folder_in_use(command, write_files):
    assert "is in use" in command("demo", write_files({"mine.txt": "notes"}), status=2).stderr


def test_help_imports_nothing_heavy():
    line = [sys.executable, "-X", "importtime", "-m", "grazer", "--help"]
    report = subprocess.run(line, capture_output=True, text=True).stderr
    imported = {row.rpartition("|")[2].strip() for row in report.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pyarrow", "duckdb", "spacy", "aiohttp", "fastapi", "rich"}


def test_a_failure_is_one_message_and_creates_nothing(command, tmp_path):
    failed = command("facts", tmp_path / "absent", status=1)
    assert failed.stderr.startswith("error: ")
    assert "is not a knowledge base" in failed.stderr
    assert list(tmp_path.iterdir()) == []


@dataclass
class Row:
    text: str
    number: float


@pytest.mark.parametrize("format", ["table", "csv", "json", "jsonl"])
def test_text_from_pages_stays_text(format, capsys):
    emit([Row("=1+1\x1b[2J", -1.5)], format, empty="")
    printed = capsys.readouterr().out
    assert "\x1b" not in printed
    if format == "csv":
        assert list(csv.reader(printed.splitlines()))[1] == ["'=1+1 [2J", "-1.5"]


def test_an_empty_listing_says_why_and_is_still_json(capsys):
    emit([], "json", empty="Nothing yet.")
    assert capsys.readouterr() == ("[]\n", "Nothing yet.\n")
