import os

import numpy as np
import pytest

from grazer.errors import GrazerError
from grazer.text.encoder import MAX_PIECES, load_encoder


@pytest.fixture
def encoder(monkeypatch):
    pytest.importorskip("tokenizers")
    monkeypatch.delenv("GRAZER_ENCODER")
    return load_encoder()


def test_texts_that_mean_the_same_are_near(encoder):
    cat = encoder.text("A cat sleeps.")
    assert cat @ encoder.text("The kitten is napping.") > cat @ encoder.text("Steel prices rose.") + 0.3


def test_every_word_has_a_row_however_long_the_text(encoder):
    lengths = np.linalg.norm(encoder.words(["unbelievably", "", *["mill"] * MAX_PIECES]).inner, axis=1)
    assert len(lengths) == MAX_PIECES + 2
    assert lengths[[0, 1, 2, -1]] == pytest.approx([1, 0, 1, 0])


def test_runtime_is_told_not_to_report_home(encoder):
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_other_languages_go_without_it(encoder):
    assert load_encoder("de") is None


def test_it_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("GRAZER_ENCODER", "off")
    assert load_encoder() is None


def test_folder_without_the_model_is_an_error_that_names_the_setting(monkeypatch, tmp_path):
    monkeypatch.setenv("GRAZER_ENCODER", str(tmp_path))
    with pytest.raises(GrazerError, match="GRAZER_ENCODER"):
        load_encoder()
