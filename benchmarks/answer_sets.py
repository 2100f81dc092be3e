"""Readers for the public data sets that measure classify, entails and ask."""

import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from common import scratch

from grazer import KnowledgeBase

Pair = tuple[str, str]


def base_of(texts: Sequence[str], folder: Path) -> KnowledgeBase:
    """A knowledge base with a document for each text, whose URL ends in its position."""
    records = (json.dumps({"text": text, "url": f"http://texts.example/{n}"}) for n, text in enumerate(texts))
    folder.with_suffix(".jsonl").write_text("\n".join(records))
    kb = KnowledgeBase(folder)
    kb.add([folder.with_suffix(".jsonl")], workers=1)
    return kb


def with_empty_base(bases: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    yield from ((base.name, base.resolve()) for base in bases)
    with scratch() as folder:
        yield "no corpus", base_of(["Nothing is learned from this."], folder / "kb").path


def semeval_2010(file: Path) -> list[tuple[str, str]]:
    """(marked sentence, label), shuffled, since the file's tail is unlike the rest."""
    examples = re.findall(r'^\d+\t"(.*)"\n(\S+)', file.read_text("utf-8"), re.MULTILINE)
    random.Random(0).shuffle(examples)
    return examples


def semeval_2007(file: Path) -> list[tuple[str, str]]:
    """(marked sentence, "true" or "false") for one relation. The marks stay as the file has them."""
    pattern = r'^\d+ "(.*)"\s*\nWordNet.*\) *= *"(true|false)"'
    examples = re.findall(pattern, file.read_text("latin-1"), re.MULTILINE)
    random.Random(0).shuffle(examples)
    return examples


def levy_holt(file: Path) -> list[tuple[Pair, bool]]:
    """((text, hypothesis), label), each triple as plain words. A line has the hypothesis first."""
    rows = (line.replace(",", " ").split("\t") for line in file.read_text("utf-8").splitlines())
    return [((text, hypothesis), label == "True") for hypothesis, text, label in rows]


def rte(file: Path) -> list[tuple[Pair, bool]]:
    return [
        (
            (pair.findtext("t", "").strip(), pair.findtext("h", "").strip()),
            pair.get("value", pair.get("entailment")) in ("TRUE", "YES"),
        )
        for pair in ElementTree.parse(file).iter("pair")
    ]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answer: str
    paragraph: int


def xquad(file: Path) -> tuple[list[str], list[Question]]:
    """The paragraphs, and the questions on them."""
    paragraphs = [p for article in json.loads(file.read_bytes())["data"] for p in article["paragraphs"]]
    return [paragraph["context"] for paragraph in paragraphs], [
        Question(asked["question"], asked["answers"][0]["text"], number)
        for number, paragraph in enumerate(paragraphs)
        for asked in paragraph["qas"]
    ]


def trecqa(file: Path) -> dict[str, list[tuple[str, bool]]]:
    """The questions with both right and wrong sentences. Those are shuffled, as the right come first."""
    candidates = defaultdict(list)
    with file.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            candidates[row["qtext"]].append((row["atext"], row["label"] == "1"))
    for sentences in candidates.values():
        random.Random(0).shuffle(sentences)
    return {text: rows for text, rows in candidates.items() if len({right for _, right in rows}) == 2}
