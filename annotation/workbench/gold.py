"""A project's gold, as managers look through it."""

from django.db.models import Count, QuerySet

from annotation.models import Project
from crowd.models import Answer, Gold
from crowd.quality.gold import edit_gold


def gold_of(project: Project, stage: str = "", state: str = "") -> QuerySet[Gold]:
    gold = Gold.objects.filter(stage__campaign=project.campaign)
    wanted = {"stage__key": stage, "state": state}
    gold = gold.filter(**{name: value for name, value in wanted.items() if value})
    return gold.prefetch_related("question", "stage").order_by("-pk")


def answers_given(gold: Gold) -> dict[str, int]:
    answers = Answer.objects.filter(question=gold.pk, as_gold=True)
    return dict(answers.values_list("label").annotate(count=Count("pk")).order_by("-count"))


def confirm(gold: Gold, label: str | None = None, explanation: str | None = None) -> None:
    """An explanation that was left as it stood goes with the answer that it explained."""
    edit_gold(gold, label, None if explanation == gold.explanation else explanation)
