from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from rich.console import Console

from annotation.management.base import Result
from annotation.management.project_command import DatabaseCommand
from annotation.models import Project
from annotation.operations import restoring


class Command(DatabaseCommand):
    help = "Fill an empty database from a backup. This also moves a site from SQLite to PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("backup", nargs="?", type=Path, metavar="FILE")
        what.add_argument(
            "--resume", action="store_true", help="let a restored site call its marketplaces again"
        )

    def run(self, **options: Any) -> Result:
        if options["resume"]:
            return {"marketplaces_resumed": restoring.resume_marketplaces()}
        manifest = restoring.restore(options["backup"])
        return {
            "made_at": manifest["made_at"],
            "projects": list(Project.objects.order_by("pk").values_list("name", flat=True)),
            "marketplaces_on_hold": restoring.marketplaces_on_hold(),
        }

    def show(self, result: Result, console: Console) -> None:
        if "projects" not in result:
            return super().show(result, console)
        projects = ", ".join(result["projects"]) or "no projects"
        console.print(f"Restored {projects}, as of {result['made_at']}.")
        if result["marketplaces_on_hold"]:
            console.print(restoring.ON_HOLD)
        return None
