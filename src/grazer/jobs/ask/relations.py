"""Answers from relations: the other term of a triple that the question words."""

from grazer.answers.answer import Answer
from grazer.answers.ask.question import Question
from grazer.answers.ask.slot import slot_of
from grazer.answers.ask.triples import is_asserted, terms_named, triples_asked, triples_worded
from grazer.jobs.relate.models import model_for
from grazer.relations.models import ModelError
from grazer.relations.parser import parse
from grazer.store.folder import Folder
from grazer.store.questions import lemmas_by_form, sentence_of, triples_of, triples_with
from grazer.store.results import current


def answers_from_relations(folder: Folder, question: Question, limit: int) -> list[Answer]:
    """Negated and hypothetical statements give none."""
    named = terms_named(question)
    if not named or not all(current(folder, name) for name in ("triples", "forms", "parses")):
        return []
    with triples_of(folder) as db:
        triples = triples_with(db, [mention.name for mention in named], question.language)
        lemmas = lemmas_by_form(db, [term.word for term in question.terms])
        if not (worded := triples_worded(question, named, triples, lemmas)):
            return []
        try:
            model = model_for(folder, question.language)
        except ModelError:  # The sentences still answer, and say what is missing.
            return []
        (parsed,) = parse(model, [question.text])
        quoted = [(each, *sentence_of(db, each)) for each in triples_asked(worded, parsed)[:limit]]
    slot = slot_of(question, parsed)
    return [
        Answer(
            t.other,
            t.confidence,
            text,
            url,
            "relation",
            t.capture_id,
            t.start,
            t.start + len(text),
            t.known,
            t.wording,
        )
        for t, text, url in quoted
        if is_asserted(t, slot, *parse(model, [text]))
    ]
