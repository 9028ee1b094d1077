"""Why a stage is not moving."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from annotation.models import Article
from annotation.workbench.figures.overview import Overview
from annotation.workbench.figures.stages import StageFigures
from annotation.workbench.words import counted
from crowd.models import Campaign, Gold, Stage, Standing, Worker
from crowd.pay.terms import Terms
from crowd.work.dispatch import qualification_cost

QUIET_HOURS = 24


def _waiting(view: Overview, figures: StageFigures) -> bool:
    return view.campaign.state == Campaign.State.RUNNING and figures.open > 0


def budget_is_reached(view: Overview) -> bool:
    campaign = view.campaign
    return any(
        Terms.for_work(campaign, one.stage, Worker()).worst_cost(min(campaign.page_size, one.open))
        > campaign.available
        for one in view.stages
        if _waiting(view, one)
    )


def why_nothing_is_asked(view: Overview) -> str | None:
    """Workers have no open question, and the next articles cannot start."""
    project, states = view.project, view.states
    begun = view.finished + states[Article.State.ACTIVE]
    if (
        view.campaign.state != Campaign.State.RUNNING
        or any(one.open for one in view.stages)
        or (project.pilot_size and begun >= project.pilot_size)
    ):
        return None
    if ready := states[Article.State.READY]:
        drafted = project.articles.filter(state=Article.State.READY).exclude(drafted_by="")
        if project.preannotate and not drafted.exists():
            return f"the drafts of {counted(ready, 'article')} are not made yet"
    elif new := states[Article.State.NEW]:
        return f"the events of {counted(new, 'new article')} are not found yet"
    return None


def why_stalled(view: Overview, figures: StageFigures) -> tuple[str, str] | None:
    """The reason, and the page on which to put it right."""
    if not _waiting(view, figures) or budget_is_reached(view):
        return None
    campaign, stage = view.campaign, figures.stage
    workers = campaign.workers.filter(revoked=False)
    shut_out = stage.standings.filter(state__in=Standing.SHUT_OUT).values("worker")
    eligible = workers.exclude(pk__in=shut_out).count()
    if eligible < stage.votes and not campaign.recruiting:
        votes, people = counted(stage.votes, "vote"), counted(eligible, "worker")
        return f"a question needs {votes}, and {people} can answer", "workers"
    qualified = stage.standings.filter(state=Standing.State.QUALIFIED, worker__revoked=False)
    if stage.threshold and qualified.count() < stage.votes and (why := _no_tests(campaign, stage)):
        return why
    last = figures.last_page_at or workers.aggregate(at=Max("seen_at"))["at"]
    if last and timezone.now() - last > timedelta(hours=QUIET_HOURS):
        return f"nobody has sent in a page for {QUIET_HOURS} hours", "workers"
    return None


def _no_tests(campaign: Campaign, stage: Stage) -> tuple[str, str] | None:
    cost = Terms.for_qualifying(campaign, stage, Worker()).worst_cost(campaign.test_size)
    if cost > campaign.available:
        return "the budget cannot cover a qualification test", "money"
    if qualification_cost(campaign) + cost > campaign.qualification_cap:
        return "too few have qualified, and the cap on qualification pay is reached", "money"
    if stage.gold.filter(state=Gold.State.ACTIVE).count() < campaign.test_size / 2:
        return "there is too little gold for a qualification test", "gold"
    return None
