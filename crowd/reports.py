"""Figures on a campaign's progress, agreement and wages."""

from dataclasses import dataclass

from django.db.models import Count, F, QuerySet, Sum

from crowd.models import Hit, Question, Stage
from crowd.work.decisions import counted_answers


@dataclass(slots=True)
class Agreement:
    wawa: float | None
    alpha: float | None
    wawa_by_worker: dict[int, float]


def question_counts(stage: Stage) -> dict[str, int]:
    """How many of the questions that apply are in each state."""
    real = stage.questions.filter(applies=True, subject__isnull=False)
    counts = dict(real.values_list("state").annotate(count=Count("pk")))
    return {state: counts.get(state, 0) for state in Question.State.values}


def agreement(stage: Stage) -> Agreement:
    """On real questions that have all their votes."""
    from crowd.aggregation import krippendorff_alpha, wawa, wawa_by_worker

    closed = stage.questions.exclude(state=Question.State.OPEN)
    answers = counted_answers(stage).filter(question__in=closed)
    votes = list(answers.values_list("question", "worker", "label"))
    return Agreement(wawa(votes), krippendorff_alpha(votes), wawa_by_worker(votes))


def hourly_wage(hits: QuerySet[Hit]) -> float | None:
    """Cents earned for each hour from getting a page to submitting it. Late pages are left out,
    as their time says nothing about the work."""
    timely = hits.filter(state=Hit.State.SUBMITTED, submitted_at__lte=F("deadline"))
    totals = timely.aggregate(cents=Sum("credited"), seconds=Sum("seconds"))
    return 3600 * totals["cents"] / totals["seconds"] if totals["seconds"] else None
