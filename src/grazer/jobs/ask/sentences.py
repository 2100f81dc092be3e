"""Answers from the text: the index finds the documents, and their sentences are ranked."""

from collections.abc import Iterator
from functools import lru_cache

from grazer.answers.answer import Answer
from grazer.answers.ask.passages import read_source
from grazer.answers.ask.question import Question
from grazer.answers.ask.ranking import Candidate, rank_sentences, sentence_answers
from grazer.answers.ask.retrieval import make_query
from grazer.jobs.search import current_index
from grazer.store.folder import Folder
from grazer.text.encoder import load_encoder

# More documents than this no longer change the first answer.
DOCUMENTS = 20

_read_source = lru_cache(maxsize=512)(read_source)


def answers_from_sentences(folder: Folder, question: Question, limit: int) -> Iterator[Answer]:
    return sentence_answers(ranked_sentences(folder, question, limit))


def ranked_sentences(folder: Folder, question: Question, limit: int) -> list[Candidate]:
    with current_index(folder) as index:
        query = make_query(question, index)
        documents = index.best(query.words, max(DOCUMENTS, limit)) if query.words else []
    sources = [
        _read_source(
            each.capture_id, each.url, each.title, each.text, tuple(each.paragraphs), question.language
        )
        for each in documents
    ]
    return (
        rank_sentences(question, query.weights, sources, load_encoder(question.language), limit)
        if sources
        else []
    )
