from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import Result
from annotation.management.project_command import ProjectCommand
from crowd.errors import Refusal
from crowd.marketplaces.resolving import decide_seat, pay_owed, resolve_bonus

CHOICES = {
    "bonus": ("was-paid", "send-again"),
    "held": ("approve", "reject"),
    "owed": ("pay", "paid-outside"),
}


class Command(ProjectCommand):
    help = "Decide something that `recruit` lists as needing a person."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(CHOICES))
        parser.add_argument("id", type=int)
        decisions = "; ".join(f"{kind}: {' or '.join(some)}" for kind, some in CHOICES.items())
        parser.add_argument("decision", help=decisions)
        parser.add_argument("--reason", default="", help="for a rejection; the worker sees it")

    def run(self, **options: Any) -> Result:
        campaign = self.project(options).campaign
        kind, number, decision = options["kind"], options["id"], options["decision"]
        if decision not in CHOICES[kind]:
            raise Refusal(f"For {kind}, the decision is {' or '.join(CHOICES[kind])}.")
        if kind == "bonus":
            return {
                "bonus": number,
                "state": resolve_bonus(campaign, number, decision == "was-paid"),
            }
        if kind == "held":
            decide_seat(campaign, number, decision == "approve", options["reason"])
        else:
            pay_owed(campaign, number, outside=decision == "paid-outside")
        return {"seat": number, "decision": decision}
