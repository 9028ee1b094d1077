"""How a page's gold changes a worker's standing, and what removal does to their answers."""

from collections.abc import Sequence

from crowd.errors import Refusal
from crowd.kinds import label_span, overlap
from crowd.models import Answer, Campaign, Hit, Question, Standing
from crowd.quality.survival import passes, reason_to_remove
from crowd.rows import fetch, write
from crowd.statements import select
from crowd.store import locked
from crowd.work.decisions import settle_all
from crowd.work.shortage import reopen_for_newcomer

PROGRESS = ("state", "reason", "removed_by_manager", "tries", "pages", "record", "record_from")


def is_right(label: str, gold_label: str) -> bool:
    given, known = label_span(label), label_span(gold_label)
    return overlap(given, known) if given and known else label == gold_label


def pay_accuracy(campaign: Campaign, page: str, standing: Standing) -> float | None:
    """A page's own gold sets its pay, unless there was too little of it to be fair."""
    if page and campaign.is_thrifty:
        # A page's worth of their latest gold gives the same odds of each tier as a full page would.
        page = standing.record[-max(len(page), campaign.gold_per_page) :]
    if page and len(page) >= campaign.gold_per_page:
        return 100 * page.count("1") / len(page)
    return standing.accuracy


def standing_for(hit: Hit) -> Standing:
    [standing] = fetch(Standing, "worker_id = %s AND stage_id = %s", hit.worker_id, hit.stage_id)
    return standing


def grade_page(held: Campaign, hit: Hit, answers: Sequence[Answer]) -> int:
    """Set the page's accuracy, move the worker on, and return how much gold they missed."""
    counting = (
        "SELECT question_id, label FROM crowd_gold WHERE question_id IN %s AND state = 'active'"
    )
    known = dict(select(counting, hit.gold_ids))
    page = "".join(
        "01"[is_right(answer.label, known[answer.question_id])]
        for answer in answers
        if answer.question_id in known
    )
    standing = standing_for(hit)
    standing.stage = hit.stage
    standing.pages += 1
    if hit.purpose == Hit.Purpose.WORK:
        standing.record += page
    elif standing.state in (Standing.State.NEW, Standing.State.PRACTISED):
        standing.state = Standing.State.PRACTISED
        if hit.purpose == Hit.Purpose.TEST and page:
            _take_test(held, standing, hit, page)
    hit.accuracy = pay_accuracy(held, page, standing)
    write([standing], *PROGRESS)
    if hit.purpose == Hit.Purpose.WORK and _removed_if_short(held, standing):
        others = Standing.objects.filter(worker=hit.worker_id).select_related("stage")
        for other in others.order_by("pk"):
            _removed_if_short(held, other)
    return page.count("0")


def _removed_if_short(held: Campaign, standing: Standing) -> bool:
    if standing.state in Standing.SHUT_OUT:
        return False
    reason = reason_to_remove(standing.record, standing.stage.threshold, standing.on_notice)
    if reason:
        change_state(held, standing, Standing.State.REMOVED, reason)
    return bool(reason)


def _take_test(held: Campaign, standing: Standing, hit: Hit, page: str) -> None:
    standing.tries += 1
    threshold = standing.stage.threshold
    if passes(page, threshold):
        standing.state = Standing.State.QUALIFIED
        standing.record, standing.record_from = page, hit.pk
    elif standing.tries >= held.tries:
        standing.state = Standing.State.FAILED
        standing.reason = (
            f"You got {page.count('1')} of {len(page)} right on your last try at the test, "
            f"and this task needs {threshold}%."
        )


def change_state(held: Campaign, standing: Standing, state: str, reason: str = "") -> None:
    """Remove or admit a worker, and decide again every question that they voted on."""
    standing.state, standing.reason = state, reason
    write([standing], *PROGRESS)
    theirs = Standing.objects.filter(worker=standing.worker_id)
    by_gold = theirs.filter(state=Standing.State.REMOVED, removed_by_manager=False)
    theirs.exclude(state=Standing.State.REMOVED).update(on_notice=by_gold.exists())
    hits = Hit.objects.filter(worker=standing.worker_id, stage=standing.stage)
    voted = Answer.objects.filter(hit__in=hits, as_gold=False).values("question")
    settle_all(held, standing.stage, Question.objects.filter(pk__in=voted))
    if state == Standing.State.QUALIFIED:
        reopen_for_newcomer(held)


def remove(standing: Standing, reason: str) -> None:
    if not reason.strip():
        raise Refusal("Give a reason: the worker will be shown it.")
    with locked(standing.stage.campaign_id) as held:
        standing.refresh_from_db()
        standing.removed_by_manager = True
        change_state(held, standing, Standing.State.REMOVED, reason)


def reinstate(standing: Standing) -> None:
    """Their answers count again, and their record starts afresh so that it cannot remove them."""
    with locked(standing.stage.campaign_id) as held:
        standing.refresh_from_db()
        if standing.state not in Standing.SHUT_OUT:
            raise Refusal(f"{standing.worker.name} is not shut out of {standing.stage.key}.")
        latest = standing.worker.hits.order_by("-pk").values_list("pk", flat=True).first()
        standing.record, standing.record_from = "", (latest or 0) + 1
        standing.removed_by_manager = False
        change_state(held, standing, Standing.State.QUALIFIED)
