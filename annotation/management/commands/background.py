import time
from typing import Any

from django.core.management.base import CommandParser
from django.db import close_old_connections

from annotation.background import QUEUES, do_what_is_due
from annotation.management.base import Result
from annotation.management.project_command import DatabaseCommand

PAUSE_SECONDS = 1


class Command(DatabaseCommand):
    help = "Do background work with no broker. `serve` runs this itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="both, if none is named")
        parser.add_argument("--once", action="store_true", help="stop when nothing is due")

    def run(self, **options: Any) -> Result:
        queues = [options["queue"]] if options["queue"] else QUEUES
        try:
            while do_what_is_due(queues) or not options["once"]:
                if not options["once"]:
                    time.sleep(PAUSE_SECONDS)
                    close_old_connections()
        except KeyboardInterrupt:
            pass
        return {}
