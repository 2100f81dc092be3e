"""Which language a text is in, and that language's stopwords."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from runpy import run_path

from grazer.errors import UsageError
from grazer.text.normal import fold

# More text than this no longer changes the verdict, and only costs time.
SAMPLE_LENGTH = 3000


def language_of(text: str) -> str:
    """The ISO 639 code of the likeliest language."""
    import py3langid

    middle = max(0, (len(text) - SAMPLE_LENGTH) // 2)
    return str(py3langid.classify(text[middle : middle + SAMPLE_LENGTH])[0])


def language_code(written: str) -> str:
    """The code that `language_of` gives for a language that the user names: "de-AT" is "de"."""
    import py3langid

    code = written.replace("_", "-").partition("-")[0].lower()
    if code not in dict(py3langid.rank("")):
        raise UsageError(f"{written} is no language that grazer knows.\nGive a code such as de or en.")
    return code


@cache
def stopwords(*languages: str) -> frozenset[str]:
    """The folded stopwords of these languages, from spaCy; none for a language without a list."""
    # The lists are read from their files, since importing spaCy takes seconds in every worker.
    lists = Path(str(distribution("spacy").locate_file("spacy/lang")))
    files = (lists / language / "stop_words.py" for language in languages if language.isalpha())
    return frozenset(
        fold(word) for file in files if file.exists() for word in run_path(str(file))["STOP_WORDS"]
    )
