"""What managers see of workers, and do to them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.workbench.erasure import is_erased
from crowd.errors import Refusal
from crowd.models import Campaign, Flag, Hit, Stage, Standing, Worker
from crowd.models.workers import OWN_POOL
from crowd.pool import invite
from crowd.quality.standing import reinstate, remove
from crowd.reports import Pace, paces
from crowd.work.dispatch import standings_of

MOST_INVITED = 200
GROUPS = {
    "all": Q(),
    "flagged": Q(pk__in=Flag.objects.filter(reviewed=False).values("worker")),
    "removed": Q(pk__in=Standing.objects.filter(state__in=Standing.SHUT_OUT).values("worker")),
    "revoked": Q(revoked=True),
}


@dataclass
class StageRecord:
    standing: Standing
    wawa: float | None


@dataclass
class Profile:
    worker: Worker
    pace: Pace
    stages: dict[int, StageRecord]
    """By stage id. Empty until they first ask for a page."""
    open_flags: list[Flag]

    @property
    def records(self) -> list[StageRecord]:
        return list(self.stages.values())

    @property
    def erased(self) -> bool:
        return is_erased(self.worker)

    @property
    def has_link(self) -> bool:
        return self.worker.marketplace == OWN_POOL and not self.worker.revoked


def workers_of(campaign: Campaign, group: str = "all", search: str = "") -> QuerySet[Worker]:
    found = campaign.workers.filter(GROUPS.get(group, Q()), name__icontains=search[:200])
    return found.order_by("identity", "pk").prefetch_related(
        "standings__stage", "flags", "agreements"
    )


def profiles(workers: Sequence[Worker]) -> list[Profile]:
    pace = paces(Hit.objects.filter(worker__in=[one.pk for one in workers]), "worker")
    found = []
    for worker in workers:
        wawa = {row.stage_id: row.wawa for row in worker.agreements.all()}
        standings = sorted(worker.standings.all(), key=lambda one: one.stage.position)
        stages = {one.stage_id: StageRecord(one, wawa.get(one.stage_id)) for one in standings}
        flags = [flag for flag in worker.flags.all() if not flag.reviewed]
        found.append(Profile(worker, pace.get(worker.pk, Pace()), stages, flags))
    return found


@transaction.atomic
def invite_all(campaign: Campaign, names: Sequence[str]) -> list[Worker]:
    if not 1 <= len(names) <= MOST_INVITED:
        raise Refusal(f"Give from 1 to {MOST_INVITED} names at a time.")
    return list(dict.fromkeys(invite(campaign, name) for name in names))


def invite_again(worker: Worker) -> Worker:
    if worker.marketplace != OWN_POOL or is_erased(worker):
        raise Refusal("Only someone in your own pool can be given a new link.")
    return invite(worker.campaign, worker.name)


def _standings(worker: Worker, stage: Stage | None) -> list[Standing]:
    return [one for one in standings_of(worker) if stage in (None, one.stage)]


def remove_worker(worker: Worker, stage: Stage | None, reason: str) -> None:
    """From one stage, or from all."""
    for standing in _standings(worker, stage):
        remove(standing, reason)


def reinstate_worker(worker: Worker, stage: Stage | None) -> None:
    shut_out = [one for one in _standings(worker, stage) if one.state in Standing.SHUT_OUT]
    if not shut_out:
        raise Refusal(f"{worker.name} has not been removed, and has failed no test.")
    for standing in shut_out:
        reinstate(standing)


def review_flags(worker: Worker) -> None:
    worker.flags.update(reviewed=True)
