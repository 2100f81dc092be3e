"""Answers from the text: the index finds documents, their sentences are ranked, and the best are read."""

import logging
from collections.abc import Sequence
from functools import lru_cache

from grazer.answers.answer import Answer
from grazer.answers.ask.confidence import choose, sentence_answers, shipped_model
from grazer.answers.ask.passages import read_source
from grazer.answers.ask.proposals import Proposal, proposals, worth_reading
from grazer.answers.ask.question import Question
from grazer.answers.ask.ranking import Candidate, rank_sentences
from grazer.answers.ask.recogniser import recognised
from grazer.answers.ask.retrieval import DOCUMENTS, make_query
from grazer.answers.ask.slot import AnswerSlot, slot_of
from grazer.jobs.relate.models import model_for
from grazer.jobs.search import current_index
from grazer.relations.models import ModelError
from grazer.relations.parser import parse
from grazer.store.folder import Folder
from grazer.text.encoder import load_encoder
from grazer.text.reader import Reader, load_reader

_log = logging.getLogger(__name__)
_read_source = lru_cache(maxsize=512)(read_source)


def answers_from_sentences(folder: Folder, question: Question, limit: int) -> list[Answer]:
    ranked = ranked_sentences(folder, question, limit)
    if not ranked:
        return []
    reader, read = load_reader(question.language), worth_reading(ranked)
    model = shipped_model(reader is not None)
    try:
        slot, offered = read_sentences(folder, question, read, reader)
    except ModelError as error:
        _log.warning("%s\nWithout a parser, the answers are whole sentences.", error)
        return sentence_answers([], ranked, model)
    choices = [choose(slot, each, own, model.span) for each, own in zip(read, offered, strict=True)]
    return sentence_answers(choices, ranked[len(read) :], model)


def ranked_sentences(folder: Folder, question: Question, limit: int) -> list[Candidate]:
    with current_index(folder) as index:
        query = make_query(question, index)
        documents = index.best(query.words, max(DOCUMENTS, limit)) if query.words else []
    language = question.language
    sources = [
        _read_source(d.capture_id, d.url, d.title, d.text, tuple(d.paragraphs), language) for d in documents
    ]
    ranked = (
        rank_sentences(question, query.weights, sources, load_encoder(language), limit) if sources else []
    )
    return [each for each in ranked if each.bears_on_question]


def read_sentences(
    folder: Folder, question: Question, candidates: Sequence[Candidate], reader: Reader | None
) -> tuple[AnswerSlot, list[list[Proposal]]]:
    """The question's gap, and the phrases that each sentence offers for it."""
    texts = [question.text, *(each.passage.text for each in candidates)]
    model = model_for(folder, question.language)
    asked, *parsed = parse(model, texts)
    slot = slot_of(question, asked)
    return slot, [
        proposals(slot, each, own, [] if reader else recognised(model, each.passage.text), reader)
        for each, own in zip(candidates, parsed, strict=True)
    ]
