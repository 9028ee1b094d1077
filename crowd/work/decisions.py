"""Deriving each question's state from its answers."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from crowd.errors import Refusal
from crowd.kinds import PICK, UNSURE, label_span
from crowd.models import Answer, Campaign, Question, Stage, Standing
from crowd.store import batches, locked, write
from crowd.work.voting import best_guess, judge

OUTCOME = ("state", "decision", "tally", "marks", "unread")
QUEUEING = ("applies", "out_of_workers", "free", "leased", "lane", "turn")


def counted_answers(stage: Stage) -> QuerySet[Answer]:
    """Votes: answers to real questions, from workers who have not been removed from this stage."""
    removed = Standing.objects.filter(stage=stage, state=Standing.State.REMOVED)
    return Answer.objects.filter(as_gold=False).exclude(worker__in=removed.values("worker"))


def settle(held: Campaign, stage: Stage, questions: Sequence[Question]) -> None:
    """Bring the questions' decisions and free places in line with their votes, and save them."""
    labels: dict[int, dict[int, str]] = defaultdict(dict)
    marks: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    votes = counted_answers(stage).filter(question__in=[question.pk for question in questions])
    for pk, worker, label, marked in votes.values_list("question", "worker", "label", "marks"):
        labels[pk][worker] = label
        marks[pk].update(map(tuple, marked or ()))
    for question in questions:
        before = _news(question)
        question.tally = dict(Counter(labels[question.pk].values()))
        question.marks = sorted(map(list, marks[question.pk]))
        wanted = _decide(stage, question, labels[question.pk])
        _make_room(held, question, wanted if question.applies else 0)
        question.unread |= _news(question) != before
    write(questions, *OUTCOME, *QUEUEING)


def settle_all(held: Campaign, stage: Stage, questions: QuerySet[Question]) -> None:
    for ids in batches(list(questions.order_by("pk").values_list("pk", flat=True))):
        settle(held, stage, list(Question.objects.filter(pk__in=ids).order_by("pk")))


def _news(question: Question) -> tuple[object, ...]:
    """What the asking app has to hear of: a first or second vote is no news."""
    tally = question.state != Question.State.OPEN and question.tally
    return question.state, question.decision, question.marks, tally


def _decide(stage: Stage, question: Question, labels: dict[int, str]) -> int:
    """Set the state and the decision, and return how many more votes are wanted."""
    if question.state == Question.State.EXPERT:
        return 0
    verdict = judge(question.tally, stage.votes, stage.max_votes)
    if verdict.wanted and not question.out_of_workers:
        question.state, question.decision = Question.State.OPEN, ""
        return verdict.wanted
    if verdict.label:
        question.state, question.decision = Question.State.DECIDED, verdict.label
    else:
        voters = Standing.objects.filter(stage=stage, worker__in=list(labels))
        accuracy = {standing.worker_id: standing.accuracy or 0 for standing in voters}
        question.state = Question.State.PROVISIONAL
        question.decision = best_guess(labels, accuracy, question.fallback)
    return 0


def _make_room(held: Campaign, question: Question, wanted: int) -> None:
    free = max(0, wanted - question.leased)
    if free > question.free:
        # A new turn puts it ahead of every worker's cursor again.
        held.last_turn += 1
        question.lane, question.turn = Question.Lane.AGAIN, held.last_turn
    question.free = free


def check_label(question: Question, label: str) -> None:
    offered = [option.label for option in question.present().options]
    choices = [choice for choice in offered if choice not in (UNSURE, PICK)]
    span = label_span(label)
    if label not in choices and not (PICK in offered and span and span[0] < span[1]):
        raise Refusal(
            f"{label!r} does not answer this question. Choose from: {', '.join(choices)}."
        )


def settle_as_expert(question: Question, label: str | None) -> None:
    """An expert's answer outranks every vote. `None` hands the question back to the crowd."""
    if label is not None:
        check_label(question, label)
    with locked(question.stage.campaign_id) as held:
        question.refresh_from_db()
        question.state = Question.State.OPEN if label is None else Question.State.EXPERT
        question.decision, question.unread = label or "", True
        settle(held, question.stage, [question])
