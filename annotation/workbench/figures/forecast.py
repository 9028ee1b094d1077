"""What a project will cost, before launch and as it runs, and when it will finish."""

import hashlib
from collections import Counter
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from django.db.models import Count
from django.forms import model_to_dict
from django.utils import timezone

from annotation.estimating import Estimate, Line, estimate
from annotation.models import Article, Project
from annotation.workbench.figures.stages import StageFigures
from annotation.workbench.figures.summary import summary_of
from annotation.workbench.models import Summary
from crowd.campaigns import CAMPAIGN_SETTINGS, STAGE_SETTINGS
from crowd.models import Campaign, Entry

# An estimate reads every article. With more than these, pages wait for the duty's.
QUICK_TO_READ = 100
# With fewer answers than these in a stage, the estimate knows their price better than they do.
TELLING_ANSWERS = 200
RECIPE = ("recipe", "target_accuracy", "forecast")
FURTHEST = timedelta(days=3650)


@dataclass
class Forecast:
    cost: int
    finish: datetime | None


def article_states(project: Project) -> Counter[str]:
    return Counter(dict(project.articles.values_list("state").annotate(Count("pk"))))


def _analysed(states: Counter[str]) -> int:
    return states.total() - states[Article.State.NEW] - states[Article.State.WITHDRAWN]


def _inputs(project: Project, states: Counter[str]) -> str:
    inputs = (
        _analysed(states),
        states[Article.State.WITHDRAWN],
        model_to_dict(project, exclude=["pilot_size"]),
        model_to_dict(project.campaign, [*CAMPAIGN_SETTINGS, *RECIPE], exclude=["budget"]),
        list(project.campaign.stages.values_list(*STAGE_SETTINGS)),
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def keep_estimate(project: Project) -> bool:
    states = article_states(project)
    inputs = _inputs(project, states)
    if states[Article.State.NEW] or Summary.objects.filter(pk=project, estimate_of=inputs).exists():
        return False
    lines = [asdict(line) for line in estimate(project).lines]
    Summary.objects.update_or_create(
        project=project, defaults={"estimate": lines, "estimate_of": inputs}
    )
    return True


def current_estimate(project: Project) -> Estimate | None:
    """None while there are no articles, or the background has yet to read them."""
    states = article_states(project)
    if states[Article.State.NEW] or not _analysed(states):
        return None
    summary = summary_of(project)
    if summary.estimate_of == _inputs(project, states):
        return Estimate([Line(**line) for line in summary.estimate])
    return estimate(project) if _analysed(states) <= QUICK_TO_READ else None


def forecast(summary: Summary, stages: list[StageFigures]) -> Forecast | None:
    project = summary.project
    campaign, states = project.campaign, article_states(project)
    if not (found := current_estimate(project)):
        return None
    if states[Article.State.FINISHED] == _analysed(states):
        return Forecast(campaign.spent + campaign.owed, None)
    lines = {line.name: line for line in found.lines}
    pay = sum(summary.ledger.values()) - summary.ledger.get("fees", 0)
    with_fees = sum(summary.ledger.values()) / pay if pay else 1
    answers = cents = 0.0
    for one in stages:
        line = lines[one.stage.key]
        price = line.expected / max(1, line.answers)
        if one.answers >= TELLING_ANSWERS:
            price = with_fees * one.cents / one.answers
        answers += (left := _answers_left(one, line, states))
        cents += left * price
    if tests := lines.get("qualification"):
        cents += max(0, tests.expected - summary.ledger.get(Entry.Kind.QUALIFICATION, 0))
    return Forecast(campaign.spent + campaign.owed + round(cents), _finish(summary, answers))


def _answers_left(stage: StageFigures, line: Line, states: Counter[str]) -> float:
    an_article = line.answers / _analysed(states)
    active, finished = states[Article.State.ACTIVE], states[Article.State.FINISHED]
    in_active = min(an_article * active, an_article * (active + finished) - stage.answers)
    return an_article * states[Article.State.READY] + max(in_active, stage.open)


def _finish(summary: Summary, answers: float) -> datetime | None:
    """At the pace of the last few days. A pilot or a pause gives no date."""
    project, now = summary.project, timezone.now()
    recent = [work for work in summary.work.values() if work["recent_answers"]]
    if not recent or project.pilot_size or project.campaign.state != Campaign.State.RUNNING:
        return None
    seconds = now.timestamp() - min(work["recent_since"] for work in recent)
    left = answers * seconds / sum(work["recent_answers"] for work in recent)
    return now + timedelta(seconds=left) if left < FURTHEST.total_seconds() else None
