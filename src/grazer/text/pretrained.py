"""Loads the models of the `encoder` extra, from the Hugging Face hub or from a folder."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Generic, TypeVar

from grazer.errors import GrazerError

MAIN_SETTING = "GRAZER_ENCODER"
_PACKAGES = ("onnx", "onnxruntime", "safetensors", "tokenizers")

Loaded = TypeVar("Loaded")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pretrained(Generic[Loaded]):
    """A published model. It is pinned, since the weights that use its output were fitted to that revision."""

    role: str
    name: str
    revision: str
    megabytes: int
    licence: str
    files: tuple[str, ...]
    build: Callable[..., Loaded]
    """Takes the paths of the files."""
    setting: str
    """The environment variable that says `off`, or names a folder with the files."""

    def load(self) -> Loaded | None:
        """None if the extra is missing, the model is off, or it cannot be downloaded."""
        # A folder is named so that the hub is not asked, which then holds for the other models too.
        default = "off" if os.environ.get(MAIN_SETTING) else ""
        source = os.environ.get(self.setting) or default
        return None if source.lower() == "off" else self._load(source)

    @cache  # noqa: B019 - the instances are constants
    def _load(self, folder: str) -> Loaded | None:
        if not all(map(find_spec, _PACKAGES)):
            if folder:
                raise GrazerError(
                    f"{self.setting} is set, but its extra is missing.\nInstall the extra `encoder`."
                )
            return None
        try:
            return self.build(*([Path(folder, file) for file in self.files] if folder else self._from_hub()))
        except Exception as error:  # The hub, the tokenizer and the runtime share no narrower class.
            problem = f"The {self.role} {folder or self.name} cannot be loaded: {error}".splitlines()[0]
            advice = (
                f"Set {self.setting} to `off`, or to a folder with {', '.join(self.files)} of {self.name}."
            )
            if folder:
                raise GrazerError(f"{problem}\n{advice}") from error
            _log.warning("%s\nGoing on without it. %s", problem, advice)
            return None

    def _from_hub(self) -> list[Path]:
        """The hub is asked only the first time."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        paths = [try_to_load_from_cache(self.name, file, revision=self.revision) for file in self.files]
        if not all(isinstance(path, str) for path in paths):
            _log.info(
                f"Downloading the {self.role} {self.name} ({self.megabytes} MB, {self.licence}) "
                "from the Hugging Face hub, once."
            )
            paths = [hf_hub_download(self.name, file, revision=self.revision) for file in self.files]
        return [Path(str(path)) for path in paths]
