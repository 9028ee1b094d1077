"""Making a project large by copying its rows in SQL."""

from django.core.management.color import no_style
from django.db import connection
from django.db.models import Model


def copy_rows(model: type[Model], times: int, where: str = "TRUE", **changes: str) -> None:
    """`changes` are SQL, in which `n` counts the copies from 1."""
    if not times:
        return
    meta = model._meta
    names = [f.column for f in meta.concrete_fields if f.column != "id" or "id" in changes]
    columns = ", ".join(f'"{name}"' for name in names)
    values = ", ".join(changes.get(name, f'"{name}"') for name in names)
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION SELECT n+1 FROM copies WHERE n < {times})"
            f" INSERT INTO {meta.db_table} ({columns}) SELECT {values}"
            f" FROM copies CROSS JOIN (SELECT * FROM {meta.db_table} WHERE {where}) AS first"
            f" ORDER BY n, {meta.pk.column}"
        )
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def numbered(*columns: str) -> dict[str, str]:
    """Changes that keep these texts unique."""
    return {name: f"n || '-' || substr({name}, 1, 50)" for name in columns}
