"""An expert's answer to one question."""

from typing import Any

from django.db import transaction

from annotation.models import Article, Project
from annotation.research.expert.editing import rederive
from annotation.research.expert.hiding import hidden_from
from annotation.research.expert.moves import Conflict
from annotation.research.finding import around
from annotation.research.models import Change
from crowd.errors import Refusal
from crowd.kinds import PICK, UNSURE, Presentation, label_span
from crowd.models import Question
from crowd.pages.forms import draft_from, responses_from
from crowd.pages.rendering import answer_text
from crowd.store import take_lock
from crowd.work.decisions import settle_as_expert
from crowd.work.responses import Response, label_of, problem_with


def questions_of(project: Project, reader: Any = None) -> Any:
    asked = Question.objects.filter(stage__campaign=project.campaign_id, subject__isnull=False)
    return asked.exclude(subject__in=hidden_from(reader))


def experts_answer(question: Question) -> str:
    return question.decision if question.state == Question.State.EXPERT else ""


def choices_of(question: Question) -> list[dict[str, Any]]:
    """Each option, and any other words that were picked, with its votes."""
    shown = question.present()
    options = [option for option in shown.options if option.label not in (PICK, UNSURE)]
    choices = {option.label: (option.text, option.hint) for option in options}
    for label in (*question.tally, question.decision):
        if label_span(label):
            choices.setdefault(label, (answer_text(label, shown), "picked from the passage"))
    return [
        {"label": label, "text": text, "hint": hint, "votes": question.tally.get(label, 0)}
        for label, (text, hint) in choices.items()
    ]


def described(question: Question) -> dict[str, Any]:
    shown = question.present()
    start, end = (offset - shown.offset for offset in shown.focus)
    before, words, after = around(shown.passage, start, end)
    return {
        "id": question.pk,
        "document": question.subject,
        "kind": question.kind,
        "state": question.state,
        "decision": question.decision,
        "prompt": shown.prompt,
        "passage": shown.passage,
        "offset": shown.offset,
        "before": before,
        "words": words,
        "after": after,
        "choices": choices_of(question),
    }


def typed_label(question: Question, words: str) -> str:
    """The label for words of the passage, found as a worker's typed words are."""
    shown = question.present()
    pick = next((n for n, option in enumerate(shown.options) if option.label == PICK), None)
    [response] = responses_from(draft_from({"q0": str(pick), "q0_words": words}, 1), [shown])
    return _label(response, question, shown)


def settle(project: Project, question: Question, expert: Any, label: str, seen: str = "") -> Change:
    """An empty label hands the question back to the votes.

    `seen` is the expert's answer that stood when this expert looked, if any did.
    """
    article = project.articles.get(pk=question.subject or 0)
    label = _as_offered(question, label)
    with transaction.atomic():
        take_lock(project.campaign_id)
        question.refresh_from_db()
        if experts_answer(question) not in (seen, label):
            raise Conflict("Another expert has just decided this question. Look at it again.")
        change = _store(article, question, expert, Change.Action.SETTLE, label)
    rederive(article)
    return change


def undo_settling(project: Project, expert: Any) -> Change:
    with transaction.atomic():
        take_lock(project.campaign_id)
        standing = project.changes.filter(action=Change.Action.SETTLE, undone=False)
        last = standing.filter(expert=expert).first()
        if last is None:
            raise Refusal("You have settled no question that could be undone.")
        if other := standing.filter(
            pk__gt=last.pk, article=last.article, target=last.target
        ).first():
            raise Conflict(f"{other.expert} has since decided that question, so your answer stays.")
        question = questions_of(project).get(subject=last.article_id, key=last.target)
        Change.objects.filter(pk=last.pk).update(undone=True)
        change = _store(last.article, question, expert, Change.Action.UNDO, last.before or "")
    rederive(last.article)
    return change


def _as_offered(question: Question, label: str) -> str:
    """Picked words must lie in the passage, and they snap as a worker's do."""
    span, shown = label_span(label), question.present()
    if span is None or any(label == choice["label"] for choice in choices_of(question)):
        return label
    return _label(Response(PICK, span), question, shown)


def _label(response: Response, question: Question, shown: Presentation) -> str:
    if problem := problem_with(response, shown):
        raise Refusal(problem)
    return label_of(response, question, shown)


def _store(article: Article, question: Question, expert: Any, action: str, label: str) -> Change:
    before = experts_answer(question)
    settle_as_expert(question, label or None)
    shown = question.present()
    answer = answer_text(label, shown) if label else "left to the votes"
    return article.project.changes.create(
        article=article,
        expert=expert,
        action=action,
        target=question.key,
        summary=f"{'Undone. ' if action == Change.Action.UNDO else ''}{shown.prompt} {answer}",
        before=before or None,
        after=label or None,
    )
