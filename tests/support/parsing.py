"""Sentences through the real parser, and a small corpus with a few clear relations."""

import json
from itertools import product

from grazer.relations.graph import graph_of
from grazer.relations.models import get_model
from grazer.relations.notation import wording
from grazer.relations.parser import parse
from grazer.relations.paths import collapsed_walks


def parsed(text, language="en"):
    return parse(get_model(language), [text])[0]


def said(sentences):
    """{(x, wording, y): whether it is asserted}"""
    return {
        (graph.nominals[tokens[0]].phrase, wording(path), graph.nominals[tokens[-1]].phrase): (
            graph.doubtful.isdisjoint(tokens)
        )
        for graph in map(graph_of, sentences)
        for path, tokens in collapsed_walks(graph)
    }


def add_texts(kb, texts, site="news.example", first=0):
    file = kb.path.parent / "texts.jsonl"
    records = ({"url": f"http://{site}/{n}", "text": text} for n, text in enumerate(texts, first))
    file.write_text("\n".join(map(json.dumps, records)), "utf-8")
    kb.add([file], workers=1)


def _each(wordings, xs, ys):
    return [text.format(x, y) for text, x, y in product(wordings, xs, ys)]


CORPUS = [
    *_each(
        [
            "The {} bought the {}.",
            "The {} acquired the {}.",
            "The {} purchased the {}.",
            "The {} sold the {}.",
        ],
        ["company", "firm", "bank", "investor"],
        ["factory", "mine", "hotel"],
    ),
    "Traders buy and sell every day.",
    "You can buy or sell here.",
    *_each(
        ["The {} comes from the {}.", "The {} results from the {}.", "The {} arises from the {}."],
        ["pain", "fever", "headache"],
        ["infection", "virus", "injury"],
    ),
    *_each(
        ["The {} comes from the {}.", "The {} arrives from the {}.", "The {} departs from the {}."],
        ["ship", "boat", "ferry"],
        ["island", "harbour", "coast"],
    ),
    *_each(
        ["The {} comes from the {}.", "The {} arrives from the {}.", "The {} departs from the {}."],
        ["yacht"],
        ["island", "coast"],
    ),
    *_each(["The {} is sold by the {}.", "The {} is priced per {}."], ["gold", "silver"], ["ounce"]),
]
