import json
import logging
import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from grazer.relations.models import ModelError, get_model


def write_model(folder, name="core_test_sm", pipeline=("parser",)):
    folder.mkdir(parents=True)
    meta = {"lang": "en", "name": name, "version": "1.0", "pipeline": pipeline}
    (folder / "meta.json").write_text(json.dumps(meta))
    (folder / "config.cfg").write_text("")
    return folder


def test_a_model_is_found_in_its_folder_or_one_level_down(tmp_path):
    folder = write_model(tmp_path / "package" / "en_core_test_sm-1.0")
    assert get_model(folder).folder() == get_model(folder.parent).folder() == folder


def test_an_installed_package_is_found_by_name(tmp_path, monkeypatch):
    folder = write_model(tmp_path / "en_core_test_sm" / "en_core_test_sm-1.0")
    (folder.parent / "__init__.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)
    assert get_model("en_core_test_sm", download=False).folder() == folder


def test_a_model_that_is_there_is_not_downloaded_again(caplog):
    first = get_model("en")
    caplog.clear()
    with caplog.at_level(logging.INFO):
        assert get_model("spacy/en_core_web_sm") == first
    assert not caplog.records


def test_a_wrong_model_is_refused_by_its_cause(tmp_path):
    damaged = write_model(tmp_path / "damaged")
    (damaged / "meta.json").write_text("{")
    (tmp_path / "empty").mkdir()
    causes = {
        tmp_path / "missing": "neither a folder nor the name",
        tmp_path / "empty": "holds no spaCy model",
        damaged: "damaged",
        write_model(tmp_path / "tagger", pipeline=["tagger"]): "has no parser",
    }
    for source, cause in causes.items():
        with pytest.raises(ModelError, match=cause):
            get_model(source)


def test_a_worker_without_the_model_says_where_to_put_it(tmp_path):
    model = get_model(write_model(tmp_path / "model"))
    shutil.rmtree(tmp_path / "model")
    with pytest.raises(ModelError, match=r"en_core_test_sm 1\.0 is not on this machine"):
        model.folder()


def test_a_failed_download_is_announced_says_what_to_do_and_leaves_nothing(tmp_path):
    (tmp_path / "hub").mkdir()
    code = (
        "import logging, grazer.relations.models as m; logging.basicConfig(level=20); m.get_model('en_x_sm')"
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "home"),
            "GRAZER_MODELS": str(tmp_path / "models"),
            "NO_PROXY": "*",
            "no_proxy": "*",
            "PATH": "",
        }
        done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
        hub.shutdown()
    assert "Downloading the parser model en_x_sm" in done.stderr
    assert "python -m spacy download en_x_sm" in done.stderr
    assert not list((tmp_path / "models").glob("*/*"))
