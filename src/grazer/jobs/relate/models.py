"""The parser models that the user has named for a knowledge base."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from grazer.errors import NotFoundError, UsageError
from grazer.relations.choice import model_of
from grazer.relations.models import ParserModel, get_model
from grazer.store.folder import Folder, reading
from grazer.store.runs import last_options


def named_models(path: Path, sources: Iterable[str | PathLike[str]]) -> dict[str, ParserModel]:
    """The models that the user names now, and for other languages those named in earlier runs."""
    models: dict[str, ParserModel] = {}
    for model in map(get_model, sources):
        if models.setdefault(model.language, model) != model:
            raise UsageError(f'Two models were given for the language "{model.language}".\nGive only one.')
    with suppress(NotFoundError), reading(path) as folder:
        return _named_before(folder) | models
    return models


def model_for(folder: Folder, language: str) -> ParserModel:
    """The model that `relate` uses for a language in this knowledge base."""
    return model_of(_named_before(folder), language, download=True)


def _named_before(folder: Folder) -> dict[str, ParserModel]:
    options: Mapping[str, Any] = last_options(folder, "relate") or {}
    return {model["language"]: ParserModel(**model) for model in options.get("models", ())}
