from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import Result
from annotation.management.project_command import DatabaseCommand
from annotation.operations.backup import back_up


class Command(DatabaseCommand):
    help = "Write every project, account, parser and release to one zip file, while work goes on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", type=Path, metavar="FILE")

    def run(self, **options: Any) -> Result:
        manifest = back_up(options["out"])
        return {
            "backup": str(options["out"]),
            "made_at": manifest["made_at"],
            "rows": sum(manifest["rows"].values()),
            "files": manifest["files"],
        }
