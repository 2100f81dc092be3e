from hypothesis import given
from hypothesis import strategies as st

from grazer.text.minhash import SHINGLE_WORDS, resemblance, sketch


@given(st.sets(st.integers(0, 199), max_size=30))
def test_resemblance_estimates_the_share_of_common_shingles(changed):
    one = [f"word{n}" for n in range(200)]
    other = ["other" + word if place in changed else word for place, word in enumerate(one)]
    a, b = ({tuple(w[n : n + SHINGLE_WORDS]) for n in range(201 - SHINGLE_WORDS)} for w in (one, other))
    estimate = resemblance(sketch(" ".join(one)), sketch(" ".join(other)))
    assert abs(estimate - len(a & b) / len(a | b)) < 0.2


def test_short_texts_differ_by_their_words_alone():
    assert resemblance(sketch("Oil fell."), sketch("OIL FELL")) == 1
    assert resemblance(sketch("Oil fell."), sketch("Oil rose.")) == 0
