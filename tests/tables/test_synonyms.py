import pytest

from grazer.errors import GrazerError
from grazer.tables.synonyms import read_synonyms


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_each_row_is_a_group_however_it_was_saved(tmp_path, separator, encoding):
    file = tmp_path / "synonyms.csv"
    text = "Birthday, Date of birth ,Born\r\n\r\nAlone\r\nArea,Fläche,\r\n"
    file.write_bytes(text.replace(",", separator).encode(encoding))
    assert read_synonyms(file) == [["Birthday", "Date of birth", "Born"], ["Area", "Fläche"]]


def test_file_without_a_group_is_refused_with_an_example(tmp_path):
    (tmp_path / "synonyms.csv").write_text("Birthday\nBorn\n")
    with pytest.raises(GrazerError, match="side by side"):
        read_synonyms(tmp_path / "synonyms.csv")
