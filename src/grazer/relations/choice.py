"""Which parser model reads which language."""

import logging
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from grazer.relations.models import LANGUAGES, ModelError, ParserModel, get_model

log = logging.getLogger(__name__)

# A model is downloaded only for a language with this share of the text; a stray page is not worth one.
MIN_DOWNLOAD_SHARE = 0.05


def choose_models(named: Mapping[str, ParserModel], lengths: Counter[str]) -> dict[str, ParserModel]:
    """A model for each language of the text that can have one. It is an error only if none can."""
    models, failures = {}, []
    for language, length in lengths.most_common():
        download = length >= MIN_DOWNLOAD_SHARE * lengths.total()
        try:
            models[language] = model_of(named, language, download)
        except ModelError as error:
            failures += [error] if download else []
    if not models:
        raise failures[0] if failures else ModelError("No language has a model.\nName one with --model.")
    for failure in failures:
        log.warning("%s", failure)
    return models


def model_of(named: Mapping[str, ParserModel], language: str, download: bool) -> ParserModel:
    if language in named:
        with suppress(ModelError):
            return get_model(named[language].folder())
        return get_model(named[language].name, download=download)
    if language not in LANGUAGES:
        raise ModelError(
            f'spaCy publishes no parser for the language "{language}".\nName one of your own with --model.'
        )
    return get_model(language, download=download)
