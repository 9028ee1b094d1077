"""Grading workers again after gold has changed. It can only ever help them."""

from collections import defaultdict
from collections.abc import Collection

from crowd.models import Answer, Campaign, Gold, Hit, Standing
from crowd.pay.ledger import credit
from crowd.quality.standing import PROGRESS, change_state, is_right, pay_accuracy
from crowd.quality.survival import passes, reason_to_remove
from crowd.rows import write


def regrade(held: Campaign, gold_ids: Collection[int]) -> None:
    met = Answer.objects.filter(question__in=gold_ids, as_gold=True)
    touched = defaultdict(set)
    for worker, stage, hit in met.values_list("worker", "hit__stage", "hit"):
        touched[worker, stage].add(hit)
    for (worker, stage), hit_ids in sorted(touched.items()):
        standing = Standing.objects.select_related("stage").get(worker=worker, stage=stage)
        _regrade_standing(held, standing, hit_ids)


def _regrade_standing(held: Campaign, standing: Standing, touched: set[int]) -> None:
    submitted = Hit.objects.filter(
        worker=standing.worker_id, stage=standing.stage, state=Hit.State.SUBMITTED
    )
    graded = Answer.objects.filter(
        hit__in=submitted, as_gold=True, question__gold__state=Gold.State.ACTIVE
    )
    pages: dict[int, str] = defaultdict(str)
    for pk, given, known in graded.order_by("pk").values_list(
        "hit", "label", "question__gold__label"
    ):
        pages[pk] += "01"[is_right(given, known)]
    hits = list(submitted.exclude(purpose=Hit.Purpose.PRACTICE).order_by("submitted_at", "pk"))

    threshold, before = standing.stage.threshold, standing.state
    admit = False
    if before in (Standing.State.PRACTISED, Standing.State.FAILED):
        tests = (hit for hit in hits if hit.purpose == Hit.Purpose.TEST and pages[hit.pk])
        if passed := next((hit for hit in tests if passes(pages[hit.pk], threshold)), None):
            standing.record_from, admit = passed.pk, True

    standing.record = ""
    for hit in hits:
        in_record = hit.pk >= standing.record_from and (
            hit.purpose == Hit.Purpose.WORK or hit.pk == standing.record_from
        )
        if in_record:
            standing.record += pages[hit.pk]
        if hit.pk >= min(touched) and hit.purpose == Hit.Purpose.WORK:
            _raise_pay(held, hit, pages[hit.pk], standing)
    write([standing], *PROGRESS)

    if before == Standing.State.REMOVED and not standing.removed_by_manager:
        admit = not reason_to_remove(standing.record, threshold, standing.on_notice)
    if admit:
        change_state(held, standing, Standing.State.QUALIFIED)


def _raise_pay(held: Campaign, hit: Hit, page: str, standing: Standing) -> None:
    accuracy = pay_accuracy(held, page, standing) or 0
    # Losing a wrong gold question must not cost a page the tier that the rest of its gold earns.
    if page and len(hit.gold_ids) >= held.gold_per_page:
        accuracy = 100 * page.count("1") / len(page)
    if accuracy > (hit.accuracy or 0):
        hit.accuracy = accuracy
        write([hit], "accuracy")
        credit(held, hit)
