"""Whatever happens to a run or to the folder, the message is clear and nothing is lost."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.moons import SEEDS, everything_known, moon_files

from grazer import GrazerError, KnowledgeBase
from grazer.demo.proxy import serving
from grazer.demo.sites import START, example_web

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    for name, body in moon_files().items():
        (folder / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "pages" / name).write_bytes(body)
    kb = KnowledgeBase(folder / "kb")
    kb.add(folder / "pages", workers=1)
    kb.learn(SEEDS, workers=1)
    kb.correct("reject", "Miranda", "Found by", "William Lassell")
    kb.relate(workers=1)
    return kb


@pytest.fixture
def copy(learned, tmp_path):
    return KnowledgeBase(shutil.copytree(learned.path, tmp_path / "copy"))


def test_all_results_are_rebuilt_from_the_archive_and_the_catalog(learned, copy):
    shutil.rmtree(copy.path / "results")
    with pytest.raises(GrazerError, match="grazer learn"):
        list(copy.facts())
    copy.learn(workers=1)
    copy.relate(workers=1)
    assert everything_known(copy) == everything_known(learned)


def test_damaged_result_files_are_made_again(learned, copy):
    for path in (copy.path / "results").glob("*/*.parquet"):
        os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(GrazerError, match="missing or damaged"):
        list(copy.evidence())
    copy.relate(workers=1)
    assert everything_known(copy) == everything_known(learned)


@posix_only
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (9, -9)], ids=["Ctrl-C", "kill -9"])
def test_a_stopped_run_resumes_with_what_it_had_finished(learned, copy, sent, status):
    shutil.rmtree(copy.path / "results")
    line = [sys.executable, "-m", "grazer", "relate", copy.path, "--workers", "1"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while not (finished := list(copy.path.glob("results/parses/*.parquet"))):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(sent)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == status
    written = [path.stat().st_mtime_ns for path in finished]
    copy.relate(workers=1)
    assert [path.stat().st_mtime_ns for path in finished] == written
    assert everything_known(copy) == everything_known(learned)


def bound_by_permissions():
    """Linux lets root write anywhere, unless it gives that right up: PR_CAPBSET_DROP, CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


@posix_only
def test_a_read_only_folder_answers_and_refuses_writes_by_name(copy, command):
    paths = [copy.path, *copy.path.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        assert "Kuiper" in command("facts", copy.path, "Miranda", preexec_fn=bound_by_permissions).stdout
        assert "Kuiper" in command("search", copy.path, "Kuiper", preexec_fn=bound_by_permissions).stdout
        for name, *rest in (["learn"], ["correct", "undo"]):
            refused = command(name, copy.path, *rest, status=1, preexec_fn=bound_by_permissions)
            assert "cannot be written to" in refused.stderr
    finally:
        for path in paths:
            path.chmod(0o755)


def test_without_a_parser_model_a_run_keeps_its_crawl_and_facts(kb, tmp_path, caplog):
    with serving(example_web()) as proxy:
        ran = kb.run(START, seeds=SEEDS, proxy=proxy, delay=0, workers=1, model=tmp_path)
    assert ran.related is None
    assert "holds no spaCy model" in caplog.text
    assert "Gerard Kuiper" in [fact.value for fact in kb.facts("Miranda", best=True)]


def test_a_folder_of_format_1_opens_whole(tmp_path):
    kb = KnowledgeBase(shutil.copytree(Path(__file__).parent / "fixtures/format-1", tmp_path / "kb"))

    def discoverers():
        return [(f.value, f.best, f.verdict) for f in kb.facts("Miranda", attribute="Found by")]

    expected = [("Gerard Kuiper", True, None), ("William Lassell", False, "rejected")]
    assert discoverers() == expected
    assert sum(documents.count for documents in kb.status().documents) == 83
    assert kb.status().crawl.stored == 83
    assert kb.relations("orbit")
    shutil.rmtree(kb.path / "results")
    kb.learn(workers=1)
    assert discoverers() == expected
