"""Payout sheets for the own pool."""

from django.db import connection
from django.db.models import QuerySet, Sum
from django.utils import timezone

from crowd.errors import Refusal
from crowd.models import Campaign, Entry, Payout
from crowd.models.workers import OWN_POOL
from crowd.pay.money import decimal_amount
from crowd.store import locked

SHEET_COLUMNS = ("payout", "payee", "amount", "currency", "status")
ADD_LINES = "INSERT INTO crowd_payoutline (payout_id, entry_id) SELECT %s, id FROM ({}) AS entries"


def not_on_a_sheet(campaign: Campaign) -> QuerySet[Entry]:
    return Entry.objects.filter(
        campaign=campaign, worker__marketplace=OWN_POOL, payout_line__isnull=True
    )


def open_payout(campaign: Campaign) -> Payout:
    """The sheet that is waiting to be paid, or else a new one. A sheet never changes."""
    with locked(campaign.pk) as held:
        if waiting := held.payouts.filter(paid_at=None).first():
            return waiting
        if not not_on_a_sheet(held).exists():
            raise Refusal("The own pool has earned nothing that is not already paid.")
        payout = Payout.objects.create(campaign=held)
        # Workers wait meanwhile, so the lines are made inside the database.
        entries, values = not_on_a_sheet(held).values("id").query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(ADD_LINES.format(entries), [payout.pk, *values])
        return payout


def amounts(payout: Payout) -> list[tuple[str, int]]:
    entries = Entry.objects.filter(payout_line__payout=payout)
    totals = entries.values("worker", "worker__name").annotate(total=Sum("cents"))
    return sorted((row["worker__name"], row["total"]) for row in totals)


def sheet(payout: Payout) -> list[tuple[object, ...]]:
    """Rows under `SHEET_COLUMNS`."""
    status = f"paid {payout.paid_at:%Y-%m-%d}" if payout.paid_at else "to pay"
    return [
        (payout.pk, name, decimal_amount(cents), payout.campaign.currency, status)
        for name, cents in amounts(payout)
    ]


def mark_paid(payout: Payout) -> None:
    changed = Payout.objects.filter(pk=payout.pk, paid_at=None).update(paid_at=timezone.now())
    payout.refresh_from_db()
    if not changed:
        raise Refusal(f"Payout {payout.pk} was already marked paid, on {payout.paid_at:%Y-%m-%d}.")
