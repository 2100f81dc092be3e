"""Finds spaCy's parser models, and downloads one the first time that it is needed."""

import json
import logging
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from grazer.errors import GrazerError

log = logging.getLogger(__name__)

LANGUAGES = (
    "ca", "da", "de", "el", "en", "es", "fi", "fr", "hr", "it", "ja", "ko",
    "lt", "mk", "nb", "nl", "pl", "pt", "ro", "ru", "sl", "sv", "uk", "zh",
)  # fmt: skip
"""Those for which spaCy publishes a parser."""

# Models load only in the minor version of spaCy that they were trained with.
SPACY_SERIES = "3.8"
DOWNLOAD_SECONDS = 900

_NAME = re.compile(r"(?:([\w-]+)/)?([a-z]{2,3}_\w+)", re.ASCII)


class ModelError(GrazerError):
    """There is no parser model, or none that can be loaded."""


@dataclass(frozen=True, slots=True)
class Model:
    """A parser model. Two with the same name and version give the same parses, wherever they lie."""

    language: str
    name: str
    version: str
    found_in: str = field(compare=False)

    def folder(self) -> Path:
        """Where this machine has it. A worker on another machine may keep it elsewhere."""
        for folder in (Path(self.found_in), _local_folder(self.name)):
            if folder and (folder / "meta.json").is_file() and _read_model(folder) == self:
                return folder
        raise ModelError(
            f"The parser model {self.name} {self.version} is not on this machine.\n"
            f"Install it here (`python -m spacy download {self.name}`), or put it at {self.found_in}."
        )


def default_name(language: str) -> str:
    return f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm"


def cache_folder() -> Path:
    return Path(os.environ.get("GRAZER_MODELS") or user_cache_path("grazer") / "models")


def get_model(source: str | os.PathLike[str], *, download: bool = True) -> Model:
    """By folder, installed package or name on the Hugging Face hub. A language code names its default."""
    source = os.fspath(source)
    if source in LANGUAGES:
        source = default_name(source)
    elif Path(source).expanduser().is_dir():
        return _read_model(_model_within(Path(source).expanduser().resolve()))
    named = _NAME.fullmatch(source)
    if not named:
        raise ModelError(
            f"{source} is neither a folder nor the name of a spaCy model.\nNames look like en_core_web_sm."
        )
    owner, name = named.groups()
    folder = _local_folder(name)
    if folder is None and not download:
        raise ModelError(f"The parser model {name} is not on this machine.\n{_advice(name)}")
    return _read_model(folder or _download(owner or "spacy", name))


def _local_folder(name: str) -> Path | None:
    package = find_spec(name) if name.isidentifier() else None
    if package and package.origin:
        return _model_within(Path(package.origin).parent)
    cached = cache_folder() / SPACY_SERIES / name
    return cached if (cached / "config.cfg").is_file() else None


def _model_within(folder: Path) -> Path:
    """A package keeps its model one level down, in a folder named with the version."""
    for config in (folder / "config.cfg", *sorted(folder.glob("*/config.cfg"))):
        if config.is_file():
            return config.parent
    raise ModelError(f"{folder} holds no spaCy model.\nName the folder that has config.cfg and meta.json.")


def _read_model(folder: Path) -> Model:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        model = Model(meta["lang"], f"{meta['lang']}_{meta['name']}", meta["version"], str(folder))
        pipeline = meta["pipeline"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"The model in {folder} is damaged ({error}).\nDelete it and get it again."
        ) from None
    if "parser" not in pipeline:
        raise ModelError(
            f"The model in {folder} has no parser.\nUse one such as {default_name(model.language)}."
        )
    return model


def _download(owner: str, name: str) -> Path:
    """Into the cache, by a rename, so that a model is there whole or not at all."""
    target = cache_folder() / SPACY_SERIES / name
    target.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    for source, fetch in (("the Hugging Face hub", _from_hub), ("conda-forge", _from_conda_forge)):
        log.info("Downloading the parser model %s from %s, once, into %s", name, source, target.parent)
        with TemporaryDirectory(dir=target.parent, prefix=".download-") as draft:
            try:
                fetch(owner, name, Path(draft)).rename(target)
            except (ModelError, OSError) as error:
                failures.append(f"{source}: {error}")
        # Another process may have been quicker.
        if (target / "config.cfg").is_file():
            return target
    raise ModelError(
        "\n".join([f"The parser model {name} could not be downloaded.", *failures, _advice(name)])
    )


def _from_hub(owner: str, name: str, draft: Path) -> Path:
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(f"{owner}/{name}", local_dir=draft / name, ignore_patterns=["*.whl"])
    except Exception as error:  # The hub's client lets those of its HTTP library through.
        raise ModelError(str(error).strip().partition("\n")[0] or type(error).__name__) from None
    return _model_within(draft / name)


def _from_conda_forge(owner: str, name: str, draft: Path) -> Path:
    micromamba = shutil.which("micromamba")
    if owner != "spacy" or not micromamba:
        raise ModelError("it has only spaCy's own models, and needs micromamba on PATH")
    command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(draft / "env"), "--no-deps"]
    command += [
        "--always-copy",
        "--override-channels",
        "-c",
        "conda-forge",
        f"spacy-model-{name}={SPACY_SERIES}",
    ]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=DOWNLOAD_SECONDS)
    except subprocess.SubprocessError:
        raise ModelError(f"micromamba could not install spacy-model-{name}") from None
    for config in draft.rglob(f"{name}-*/config.cfg"):
        return config.parent
    raise ModelError(f"spacy-model-{name} holds no model")


def _advice(name: str) -> str:
    return f"Install it with `python -m spacy download {name}`, or name its folder with --model."
