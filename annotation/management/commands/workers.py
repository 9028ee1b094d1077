from typing import Any

from django.core.management.base import CommandParser
from rich.console import Console

from annotation.management.base import Result
from annotation.management.project_command import ProjectCommand, table
from annotation.models import Project
from annotation.projects import find_stage
from crowd.errors import Refusal
from crowd.models import Standing, Worker
from crowd.pay.money import money
from crowd.pool import find_worker, revoke
from crowd.quality.standing import reinstate, remove
from crowd.reports import hourly_wage
from crowd.work.dispatch import standings_of


class Command(ProjectCommand):
    help = "List workers, or remove, reinstate or revoke one, or mark their flags as reviewed."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = ["list", "remove", "reinstate", "revoke", "reviewed"]
        parser.add_argument("action", nargs="?", choices=actions, default="list")
        parser.add_argument("name", nargs="?")
        parser.add_argument("--stage", help="remove or reinstate in this stage only")
        parser.add_argument("--reason", default="", help="why they are removed; they will see it")

    def run(self, **options: Any) -> Result:
        project = self.project(options)
        workers = list(project.campaign.workers.order_by("pk"))
        if options["name"] or options["action"] != "list":
            workers = [find_worker(project.campaign, options["name"] or "")]
            _act(project, workers[0], options)
        return {"currency": project.campaign.currency, "workers": [*map(_described, workers)]}

    def show(self, result: Result, console: Console) -> None:
        rows = [
            {
                "name": one["name"] + " (revoked)" * one["revoked"],
                "earned": money(one["earned"], result["currency"]),
                "hourly": one["hourly_wage"] and money(one["hourly_wage"], result["currency"]),
                "stages": "\n".join(
                    f"{key}: {stage['state']}"
                    + ("" if stage["accuracy"] is None else f", {stage['accuracy']:.0f}%")
                    for key, stage in one["stages"].items()
                ),
                "flags": "\n".join(one["flags"]),
            }
            for one in result["workers"]
        ]
        console.print(table(rows) if rows else "No workers yet. Add some with: sayso invite NAME")


def _act(project: Project, worker: Worker, options: dict[str, Any]) -> None:
    stage = options["stage"] and find_stage(project, options["stage"])
    standings = [one for one in standings_of(worker) if not stage or one.stage == stage]
    match options["action"]:
        case "revoke":
            revoke(worker)
        case "reviewed":
            worker.flags.update(reviewed=True)
        case "remove":
            for standing in standings:
                remove(standing, options["reason"])
        case "reinstate":
            shut_out = [one for one in standings if one.state in Standing.SHUT_OUT]
            if not shut_out:
                raise Refusal(f"{worker.name} has not been removed, and has failed no test.")
            for standing in shut_out:
                reinstate(standing)


def _described(worker: Worker) -> dict[str, Any]:
    return {
        "name": worker.name,
        "marketplace": worker.marketplace,
        "revoked": worker.revoked,
        "earned": worker.earned,
        "hourly_wage": hourly_wage(worker.hits.all()),
        "stages": {
            one.stage.key: {"state": one.state, "accuracy": one.accuracy, "reason": one.reason}
            for one in worker.standings.select_related("stage").order_by("stage__position")
        },
        "flags": [flag.detail for flag in worker.flags.filter(reviewed=False)],
    }
