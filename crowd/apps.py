from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


class CrowdConfig(AppConfig):
    name = "crowd"

    def ready(self) -> None:
        connection_created.connect(_send_one_type_of_integer)


def _send_one_type_of_integer(connection: Any, **_: Any) -> None:
    """With a type for each size of number, a statement would be prepared many times over."""
    if connection.vendor == "postgresql":
        from psycopg.types.numeric import Int8Dumper

        connection.connection.adapters.register_dumper(int, Int8Dumper)
