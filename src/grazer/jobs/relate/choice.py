"""Which parser model reads which language."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

import pyarrow as pa

from grazer.errors import UsageError
from grazer.relations.models import LANGUAGES, Model, ModelError, get_model
from grazer.store.folder import Folder
from grazer.store.results import current

log = logging.getLogger(__name__)

# A model is downloaded only for a language with this share of the text; a stray page is not worth one.
MIN_DOWNLOAD_SHARE = 0.05


def named_models(sources: Iterable[str | PathLike[str]]) -> dict[str, Model]:
    models: dict[str, Model] = {}
    for model in map(get_model, sources):
        if models.setdefault(model.language, model) != model:
            raise UsageError(f'Two models were given for the language "{model.language}".\nGive one of them.')
    return models


def choose_models(folder: Folder, named: Mapping[str, Model], lengths: Counter[str]) -> dict[str, Model]:
    """For each language of the text: the model named, that of the last run, or spaCy's small one."""
    models, failures = {}, []
    for language, length in lengths.most_common():
        download = length >= MIN_DOWNLOAD_SHARE * lengths.total()
        try:
            models[language] = named.get(language) or model_for(folder, language, download=download)
        except ModelError as error:
            if download:
                failures.append(error)
    if failures and not models:
        raise failures[0]
    for failure in failures:
        log.warning("%s", failure)
    return models


def model_for(folder: Folder, language: str, *, download: bool = True) -> Model:
    """The model that the last `relate` used for a language, or else the default."""
    for file in current(folder, "models"):
        for model in (Model(**row) for row in file.read().to_pylist() if row["language"] == language):
            try:
                return get_model(model.folder())
            except ModelError:
                return get_model(model.name, download=download)
    if language not in LANGUAGES:
        raise ModelError(
            f'spaCy publishes no parser for the language "{language}".\nName one of your own with --model.'
        )
    return get_model(language, download=download)


def models_table(models: Sequence[Model]) -> pa.Table:
    names = ("language", "name", "version", "found_in")
    return pa.table(
        {name: pa.array([getattr(model, name) for model in models], pa.string()) for name in names}
    )
