"""The optional pretrained encoder: a small transformer, run by ONNX Runtime."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from grazer.errors import GrazerError
from grazer.text.vectors import Vectors, unit

SETTING = "GRAZER_ENCODER"
MODEL = "Xenova/all-MiniLM-L6-v2"
# Pinned, since the layers are read by name and the weights elsewhere were fitted to this export.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
LANGUAGE = "en"
# The 8-bit weights are a quarter of the download, and half again as fast.
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
# The last layer was trained to blend a sentence into one vector. These still tell its words apart.
_INNER_LAYERS = [f"/encoder/layer.{layer}/output/LayerNorm/Add_1_output_0" for layer in (1, 3)]
_LAST_LAYER = "last_hidden_state"
# The model was trained on no longer texts, and time grows with the square of the length.
MAX_PIECES = 256
# About 30 MB. Questions on one topic keep meeting the same sentences.
REMEMBERED_TEXTS = 20_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Encoded:
    """Unit vectors for a text, a row to each word. Words beyond the model's reach have zeros."""

    inner: Vectors
    last: Vectors
    whole: Vectors


class Encoder:
    """Vectors for words in their context, and for whole texts."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        # ONNX Runtime reports to its maker unless this is set before it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnx
        import onnxruntime
        from tokenizers import Tokenizer

        model = onnx.load(weights)
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in _INNER_LAYERS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._opening, self._closing = self._tokenizer.encode("", padding=None).ids
        self.text = lru_cache(REMEMBERED_TEXTS)(self._text)
        """The unit vector of a text."""

    def words(self, words: Sequence[str]) -> Encoded:
        pieces = [self._pieces(word) for word in words]
        *inner, last = self._run([piece for word in pieces for piece in word], [*_INNER_LAYERS, _LAST_LAYER])
        owners = np.repeat(np.arange(len(words)), [len(word) for word in pieces])[:MAX_PIECES]

        def by_word(states: Vectors) -> Vectors:
            rows = np.zeros((len(words), states.shape[1]), np.float32)
            np.add.at(rows, owners, states[1:-1])
            return unit(rows)

        return Encoded(by_word(np.hstack(inner)), by_word(last), unit(last.mean(axis=0)))

    def _text(self, text: str) -> Vectors:
        return unit(self._run(self._pieces(text), [_LAST_LAYER])[0].mean(axis=0))

    def _pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids

    def _run(self, pieces: Sequence[int], layers: list[str]) -> list[Vectors]:
        # One text at a time: 8-bit arithmetic is scaled by the batch, whose other texts would leak in.
        ids = np.array([[self._opening, *pieces[:MAX_PIECES], self._closing]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return [states[0] for states in self._session.run(layers, inputs)]


def load_encoder(language: str = LANGUAGE) -> Encoder | None:
    """The encoder, if its extra is installed. `GRAZER_ENCODER` may say `off`, or name a copy's folder."""
    return _load(os.environ.get(SETTING, "")) if language == LANGUAGE else None


@cache
def _load(name: str) -> Encoder | None:
    if name.lower() == "off":
        return None
    if not all(map(find_spec, ("onnx", "onnxruntime", "tokenizers"))):
        if name:
            raise GrazerError(f"{SETTING} is set, but its extra is missing.\nInstall grazer[encoder].")
        return None
    try:
        return Encoder(*(Path(name, file) if name else _from_hub(file) for file in _FILES))
    except Exception as error:  # The hub, the tokenizer and the runtime share no narrower class.
        problem = f"The encoder {name or MODEL} cannot be loaded: {error}".splitlines()[0]
        advice = f"Set {SETTING} to `off`, or to a folder with {' and '.join(_FILES)} of {MODEL}."
        if name:
            raise GrazerError(f"{problem}\n{advice}") from error
        _log.warning("%s\nGoing on without it. %s", problem, advice)
        return None


def _from_hub(file: str) -> Path:
    """The hub is asked only the first time."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(MODEL, file, revision=REVISION), str):
        return Path(cached)
    _log.info("Downloading %s of the encoder %s from the Hugging Face hub, once.", file, MODEL)
    return Path(hf_hub_download(MODEL, file, revision=REVISION))
