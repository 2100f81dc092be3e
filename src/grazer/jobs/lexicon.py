"""What `classify` and `entails` take from a knowledge base: the language, and its learned words."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path

from grazer.answers.lexicon import Lexicon
from grazer.store.folder import Folder
from grazer.store.results import Stored, current
from grazer.text.language import stopwords
from grazer.text.normal import tokens

# This many texts are plenty to tell the language by.
SAMPLE_TEXTS = 200


def language_of_call(folder: Folder, texts: Iterable[str]) -> str:
    """English, German or one that `relate` parsed. By stopwords, since names mislead a detector."""
    parsed = [row["language"] for file in current(folder, "models") for row in file.read().to_pylist()]
    # A tie goes to the first: the base's own language if it has just one, and else English.
    languages = [*parsed, "en", "de"] if len(parsed) == 1 else ["en", "de", *parsed]
    words = tokens(" ".join(islice(texts, SAMPLE_TEXTS)))
    counts = {language: sum(word in stopwords(language) for word in words) for language in languages}
    return max(languages, key=counts.__getitem__)


def lexicon_of(folder: Folder, language: str) -> Lexicon:
    return _load(tuple(file.path for file in current(folder, "words")), language)


@lru_cache(maxsize=4)
def _load(files: tuple[Path, ...], language: str) -> Lexicon:
    """A result file never changes, so its path stands for its content."""
    tables = (Stored(file).read() for file in files)
    return Lexicon(
        next((table for table in tables if table and table["language"][0].as_py() == language), None)
    )
