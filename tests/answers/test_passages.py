import pytest
from hypothesis import given
from hypothesis import strategies as st

from grazer.answers.ask.passages import sentence_spans


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Der Turm entstand 1908.", "Er wurde am 5. April 1951 verkauft."]),
        ("de", ["Im 19. Jahrhundert wuchs die Stadt.", "Sie hat z. B. Gleis 3.", "Dort hält kein Zug."]),
        ("en", ['She said, "The mill is old.', 'It will fall."', "Nobody listened."]),
        ("en", ["J. R. Marsh built it.[3]", "It cost 3.5 million."]),
    ],
)
def test_paragraph_is_cut_into_whole_sentences(language, sentences):
    paragraph = " ".join(sentences)
    assert [paragraph[start:end] for start, end in sentence_spans(paragraph, language)] == sentences


@given(st.text('aB5 .!?"“[]()\n😀ü'), st.sampled_from(["en", "de"]))
def test_sentences_hold_every_letter_once(paragraph, language):
    joined = "".join(paragraph[start:end] for start, end in sentence_spans(paragraph, language))
    assert [*filter(str.isalnum, joined)] == [*filter(str.isalnum, paragraph)]
