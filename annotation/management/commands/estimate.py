from dataclasses import asdict
from functools import partial
from typing import Any

from django.core.management.base import CommandParser
from rich.console import Console

from annotation.estimating import estimate
from annotation.importing import analyse_new
from annotation.management.base import Result
from annotation.management.project_command import ProjectCommand, table
from crowd.errors import Refusal
from crowd.pay.money import money


class Command(ProjectCommand):
    help = "Show what a project will cost. With --json, money is in cents."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--workers", type=int, default=12, help="how many will qualify")

    def run(self, **options: Any) -> Result:
        if not 1 <= options["workers"] <= 100_000:
            raise Refusal("--workers is a number from 1 to 100000.")
        project = self.project(options)
        analyse_new(project)
        found = estimate(project, options["workers"])
        totals = {"answers": found.answers, "expected": found.expected, "most": found.most}
        return {"currency": project.campaign.currency, **totals, **asdict(found)}

    def show(self, result: Result, console: Console) -> None:
        cash = partial(money, currency=result["currency"])
        rows = [
            {**line, "expected": cash(line["expected"]), "most": cash(line["most"])}
            for line in result["lines"]
        ]
        console.print(table(rows))
        console.print(
            f"Expect {cash(result['expected'])} for {result['answers']:,} answers; "
            f"{cash(result['most'])} if every page earns the top rate and every vote is split."
        )
