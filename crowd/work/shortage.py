"""Going on when a question has run out of workers who could answer it."""

from datetime import timedelta

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from crowd.models import Answer, Campaign, Question, Stage, Standing
from crowd.store import batches, locked
from crowd.work.decisions import settle
from crowd.work.voting import MOST_THRIFTY_VOTES


def close_starved(campaign: Campaign) -> bool:
    """Decide, on the evidence there is, the questions that nobody is left to answer."""
    if campaign.recruiting or campaign.state != Campaign.State.RUNNING:
        return False
    closed = False
    for stage in campaign.stages.all():
        starved = _starved(campaign, stage)
        for ids in batches(list(starved.order_by("pk").values_list("pk", flat=True))):
            with locked(campaign.pk) as held:
                questions = list(_starved(held, stage).filter(pk__in=ids).order_by("pk"))
                for question in questions:
                    question.out_of_workers = True
                settle(held, stage, questions)
            closed = True
    return closed


def _starved(campaign: Campaign, stage: Stage) -> QuerySet[Question]:
    workers = campaign.workers.filter(revoked=False)
    lately = timezone.now() - timedelta(hours=campaign.patience_hours)
    shut_out = stage.standings.filter(state__in=Standing.SHUT_OUT).values("worker")
    present = workers.filter(seen_at__gte=lately)
    # A question and its twin can use up this many workers, and no more.
    enough = 2 * max(stage.max_votes, MOST_THRIFTY_VOTES) + 1
    eligible = list(present.exclude(pk__in=shut_out).values_list("pk", flat=True)[:enough])
    # A pool that is too small is still being invited, and one that has gone quiet may come back.
    if len(eligible) == enough or workers.count() < stage.votes or not present.exists():
        return Question.objects.none()
    waiting = Question.objects.filter(stage=stage, free__gt=0, leased=0)
    if len(eligible) >= stage.votes:
        waiting = waiting.filter(lane__lt=Question.Lane.FRESH)
    theirs = Answer.objects.filter(
        Q(question=OuterRef("pk")) | Q(question=OuterRef("twin")), worker__in=eligible
    )
    used = theirs.annotate(all=F("question") * 0).values("all")
    count = Subquery(used.annotate(workers=Count("worker", distinct=True)).values("workers"))
    return waiting.alias(used=Coalesce(count, 0)).filter(used=len(eligible))


def reopen_for_newcomer(held: Campaign) -> None:
    """Questions that were cut short get their votes once someone else can give them."""
    for stage in held.stages.all():
        cut_short = stage.questions.filter(out_of_workers=True)
        for questions in batches(list(cut_short.order_by("pk"))):
            for question in questions:
                question.out_of_workers = False
            settle(held, stage, questions)
