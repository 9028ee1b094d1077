"""The campaign's lock, and quick writes of many rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connections, models, transaction

from crowd.models import Campaign

T = TypeVar("T")

COUNTERS = ("spent", "reserved", "owed", "pages", "last_turn")


@contextmanager
def locked(campaign_id: int) -> Iterator[Campaign]:
    """One transaction in which nobody else changes this campaign's leases, decisions or money.

    Never nest it: a function that takes a `Campaign` named `held` is called from inside.
    """
    with transaction.atomic():
        held = Campaign.objects.select_for_update().get(pk=campaign_id)
        before = [getattr(held, name) for name in COUNTERS]
        yield held
        if before != [getattr(held, name) for name in COUNTERS]:
            write([held], *COUNTERS)


def write(rows: Sequence[models.Model], *names: str) -> None:
    """Save the named fields. `bulk_update` spends far longer building its SQL than running it."""
    if not rows:
        return
    connection = connections["default"]
    quote = connection.ops.quote_name
    meta = rows[0]._meta
    fields: list[Any] = [*(meta.get_field(name) for name in names), meta.pk]
    *changes, which = (f"{quote(field.column)} = %s" for field in fields)
    values = [
        [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
        for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(meta.db_table)} SET {', '.join(changes)} WHERE {which}", values
        )


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch
