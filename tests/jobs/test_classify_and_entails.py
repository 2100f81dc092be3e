import json
from itertools import permutations

import pytest

from grazer import KnowledgeBase
from grazer.errors import UsageError

DRINKS, TOOLS = ["tea", "milk", "juice", "cider"], ["hammer", "wrench", "chisel", "shovel"]
CORPUS = [
    *(
        f"The {who} {verb} the {drink}."
        for drink in DRINKS
        for who in ("guest", "child")
        for verb in ("sipped", "poured", "drank", "spilled")
    ),
    *(
        f"The {who} {verb} the {tool}."
        for tool in TOOLS
        for who in ("smith", "mason")
        for verb in ("forged", "swung", "gripped", "dropped")
    ),
]
NOUNS = ["storm", "flood", "crate", "letter", "engine"]
WORDINGS = {
    "cause": "The <e1>{}</e1> caused the <e2>{}</e2>.",
    "effect": "The <e1>{}</e1> was caused by the <e2>{}</e2>.",
    "place": "The <e1>{}</e1> lay inside the <e2>{}</e2>.",
}
EXAMPLES = [
    (text.format(*pair), label) for label, text in WORDINGS.items() for pair in permutations(NOUNS, 2)
]


def base(folder, texts):
    (folder / "texts.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    kb = KnowledgeBase(folder / "kb")
    kb.add([folder / "texts.jsonl"], workers=1)
    return kb


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return base(tmp_path_factory.mktemp("plain"), CORPUS[:1])


@pytest.fixture(scope="module")
def related(tmp_path_factory):
    kb = base(tmp_path_factory.mktemp("related"), CORPUS)
    kb.relate(workers=1)
    return kb


def test_classify_tells_relations_and_their_directions(plain):
    sentences = [text.format("old fuse", "fire") for text in WORDINGS.values()]
    assert plain.classify(iter(EXAMPLES), iter(sentences)) == list(WORDINGS)


def test_classify_gives_back_the_labels_it_was_given(plain):
    examples = [(sentence, label == "cause") for sentence, label in EXAMPLES]
    assert plain.classify(examples, [text.format("spark", "fire") for text in WORDINGS.values()]) == [
        True,
        False,
        False,
    ]


def test_classify_follows_the_marks_when_e2_comes_first(plain):
    assert plain.classify(EXAMPLES, ["The <e2>spark</e2> caused the <e1>fire</e1>."]) == ["effect"]


def test_classify_reads_german(plain):
    wordings = {
        "Ursache": "Der <e1>{}</e1> verursachte den <e2>{}</e2>.",
        "Ort": "Der <e1>{}</e1> liegt in dem <e2>{}</e2>.",
    }
    examples = [
        (text.format(*pair), label)
        for label, text in wordings.items()
        for pair in permutations(["Sturm", "Brief", "Koffer"], 2)
    ]
    assert plain.classify(examples, [text.format("Funke", "Brand") for text in wordings.values()]) == list(
        wordings
    )


def test_classify_knows_unseen_words_from_the_corpus(related):
    frame = "The <e1>man</e1> had the <e2>{}</e2>."
    examples = [
        (frame.format(word), label)
        for label, words in (("drink", DRINKS), ("tool", TOOLS))
        for word in words[:2]
    ]
    assert related.classify(examples, map(frame.format, DRINKS[2:] + TOOLS[2:])) == [
        "drink",
        "drink",
        "tool",
        "tool",
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "<e1>a</e1><e2>b</e2>",
        "  <E1>Rain</E1> fell. Then the <E2>river</E2> rose.\n",
        "rain<e1>[1]</e1> <e2>.</e2>",
    ],
)
def test_classify_takes_odd_sentences(plain, sentence):
    assert plain.classify([(sentence, "only")], [sentence]) == ["only"]


@pytest.mark.parametrize(
    ("examples", "sentences", "message"),
    [
        ([], [], "no examples"),
        (["<e1>a</e1> <e2>b</e2>"], [], "Example 1 is not a pair"),
        (EXAMPLES, ["<e1>a</e1> <e2>b</e2>", "<e1>a</e1> b"], "Sentence 2 does not mark"),
        ([("<e1>a <e2>b</e2></e1>", 1)], [], "Example 1 does not mark"),
        ([("<e1> </e1> <e2>b</e2>", 1)], [], "Example 1 does not mark"),
        (EXAMPLES, "<e1>a</e1> <e2>b</e2>", "one string"),
    ],
)
def test_classify_names_what_is_wrong(plain, examples, sentences, message):
    with pytest.raises(UsageError, match=message):
        plain.classify(examples, sentences)


@pytest.mark.parametrize(
    ("text", "follows", "does_not"),
    [
        ("The dog chased the cat.", "The cat was chased by the dog.", "The cat chased the dog."),
        ("The firm sold the mill.", "The firm sold a mill.", "The firm did not sell the mill."),
        ("The mill employs 40 people.", "The mill employs people.", "The mill employs 70 people."),
        (
            "After long talks in Oslo last spring, Norvik bought Talbot, a maker of small pumps.",
            "Norvik bought Talbot.",
            "Norvik bought Brandt.",
        ),
        (
            "Der Bischof gründete das Kloster.",
            "Das Kloster wurde von dem Bischof gegründet.",
            "Der Bischof gründete das Kloster nicht.",
        ),
    ],
)
def test_entails_sides_with_what_follows(plain, text, follows, does_not):
    high, low = plain.entails([(text, follows), (text, does_not)])
    assert 1 >= high > 0.5 > low >= 0


def test_entails_knows_similar_words_from_the_corpus(plain, related):
    pairs = [("The guest sipped the tea.", f"The guest {verb} the tea.") for verb in ("spilled", "forged")]
    near, far = related.entails(pairs)
    assert near > far + 0.1
    assert len(set(plain.entails(pairs))) == 1


def test_score_of_a_pair_does_not_depend_on_the_others(related):
    pair = ("The smith forged the hammer.", "The smith swung the hammer.")
    assert related.entails([("", "Tea."), pair, ("Tea.", "..."), pair]) == [
        0,
        *related.entails([pair]),
        0,
        *related.entails([pair]),
    ]


@pytest.mark.parametrize("pair", ["ab", ("a",), ("a", None), ("a " * 20_000, "b")])
def test_entails_names_the_wrong_pair(plain, pair):
    with pytest.raises(UsageError, match="Pair 2"):
        plain.entails([("a", "b"), pair])


def test_encoder_brings_words_that_no_corpus_taught(plain, monkeypatch):
    pytest.importorskip("tokenizers")
    monkeypatch.delenv("GRAZER_ENCODER")
    near, far = plain.entails(
        [("Norvik purchased the mill.", f"Norvik {verb} the mill.") for verb in ("bought", "painted")]
    )
    assert near > 0.5 > far
    frame = "The <e1>man</e1> had the <e2>{}</e2>."
    examples = [
        (frame.format(word), label) for label, words in (("drink", DRINKS), ("tool", TOOLS)) for word in words
    ]
    assert plain.classify(examples, map(frame.format, ["lemonade", "screwdriver"])) == ["drink", "tool"]
