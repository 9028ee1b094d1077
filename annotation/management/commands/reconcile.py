from dataclasses import asdict
from functools import partial
from typing import Any

from rich.console import Console

from annotation.management.base import Result
from annotation.management.project_command import ProjectCommand
from crowd.marketplaces.reconciling import reconcile
from crowd.models.workers import OWN_POOL
from crowd.pay.money import money


def describe(books: Result, currency: str) -> str:
    cash = partial(money, currency=currency)
    lines = [
        f"{books['marketplace']}: earned {cash(books['earned'])} with {cash(books['ledger_fees'])} "
        f"in fees; paid {cash(books['paid'])} with {cash(books['fees'])} in fees."
    ]
    if books["paid_outside"]:
        lines.append(f"Paid in other ways: {cash(books['paid_outside'])}")
    lines += [f"Owed to {worker}: {cash(cents)}" for worker, cents in books["owed"].items()]
    lines += [f"Unexplained: {text}" for text in books["unexplained"]]
    if not books["owed"] and not books["unexplained"]:
        lines.append("Nothing is owed or unexplained.")
    return "\n  ".join(lines)


class Command(ProjectCommand):
    help = "Compare the ledger with each marketplace's books. With --json, money is in cents."

    def run(self, **options: Any) -> Result:
        campaign = self.project(options).campaign
        names = [OWN_POOL, *campaign.recruitments.values_list("marketplace", flat=True)]
        books = [asdict(reconcile(campaign, name)) for name in names]
        return {"currency": campaign.currency, "marketplaces": books}

    def show(self, result: Result, console: Console) -> None:
        for books in result["marketplaces"]:
            console.print(describe(books, result["currency"]))
