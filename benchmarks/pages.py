"""How long the manager's pages take in a large project, against a small one.

    python -m benchmarks.pages [--copies 210]

A simulated crowd finishes the sample articles. Every row of that project is then copied in SQL,
so the large project has real pages, answers and ledger entries. It is built in a temporary folder.
"""

import argparse
import logging
import os
import statistics
import tempfile
import time
from typing import Any

STEP = 1_000_000
"""What each copy adds to every id."""
WORKER_SETS = 10


def copy_rows(model: Any, copies: int, shifted: list[str], **sql: str) -> None:
    from django.db import connection

    columns = [field.column for field in model._meta.concrete_fields]
    sql |= {name: f'"{name}" + n * {STEP}' for name in shifted}
    if "worker_id" in columns and "worker_id" not in shifted:
        sql["worker_id"] = f"worker_id + n % {WORKER_SETS} * {STEP}"
    table, last = model._meta.db_table, copies - 1
    values = ", ".join(sql.get(name, f'"{name}"') for name in columns)
    names = ", ".join(f'"{name}"' for name in columns)
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < {last})"
            f" INSERT INTO {table} ({names}) SELECT {values} FROM c CROSS JOIN {table}"
        )


def enlarge(project: Any, copies: int, article_copies: int) -> None:
    from django.db import transaction
    from django.db.models import F, Sum

    from annotation.models import Article
    from crowd.models import Answer, Campaign, Entry, Gold, Hit, Question, Standing, Worker

    def numbered(*names: str) -> dict[str, str]:
        return {name: f"\"{name}\" || '-' || n" for name in names}

    with transaction.atomic():
        copy_rows(Worker, WORKER_SETS, ["id"], **numbered("name", "identity", "token"))
        copy_rows(Standing, WORKER_SETS, ["id", "worker_id"])
        copy_rows(Article, article_copies, ["id"], **numbered("name", "digest"))
        copy_rows(Question, copies, ["id", "subject", "twin_id"])
        copy_rows(Gold, copies, ["question_id"])
        copy_rows(Hit, copies, ["id"])
        copy_rows(Answer, copies, ["id", "hit_id", "question_id"])
        copy_rows(Entry, copies, ["id", "hit_id"])
        for pk, cents in Entry.objects.values_list("worker").annotate(Sum("cents")):
            Worker.objects.filter(pk=pk).update(earned=cents)
        Campaign.objects.update(**{n: F(n) * copies for n in ("budget", "spent", "pages")})
    project.campaign.refresh_from_db()


def addresses(project: Any) -> dict[str, str]:
    """Every page of the manager's that can be fetched, found from the URL map."""
    from django.urls import reverse

    from annotation.workbench.urls import in_project
    from crowd.models import Gold

    campaign = project.campaign
    ids = {
        "worker": campaign.workers.order_by("-earned")[0].pk,
        "gold_question": Gold.objects.earliest("pk").pk,
        "sheet": campaign.payouts.latest("pk").pk,
    }
    found = {"projects": "/"}
    for route in in_project:
        values = {"key": "strength", "pk": ids.get(route.name, 1)}
        arguments = [values[name] for name in route.pattern.converters]
        found[route.name] = reverse(f"workbench:{route.name}", args=[project.name, *arguments])
    found["text (consent)"] = reverse("workbench:text", args=[project.name, "consent"])
    return found


def measure(project: Any) -> dict[str, tuple[float, float]]:
    """The first and the median of five requests, in CPU milliseconds."""
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get_or_create(username="admin", is_superuser=True)[0])
    times = {}
    for name, address in addresses(project).items():
        taken = []
        for _ in range(5):
            start = time.process_time()
            status = client.get(address).status_code
            taken.append(1000 * (time.process_time() - start))
        if status not in (200, 405):
            raise SystemExit(f"{address} answered {status}")
        if status == 200:
            times[name] = taken[0], statistics.median(taken)
    return times


def catch_up(project: Any) -> float:
    from annotation.workbench.figures.forecast import keep_estimate
    from annotation.workbench.figures.summary import summarise

    start = time.process_time()
    while summarise(project) | keep_estimate(project):
        pass
    return time.process_time() - start


def run(copies: int, article_copies: int) -> None:
    from rich.progress import Progress

    from annotation.demo import finished_project
    from annotation.management.project_command import ensure_database
    from crowd.models import Answer, Campaign
    from crowd.pay.payouts import mark_paid, open_payout

    ensure_database()
    project, _ = finished_project(Progress(disable=True))
    mark_paid(open_payout(project.campaign))
    catch_up(project)
    small, few = measure(project), Answer.objects.count()
    enlarge(project, copies, article_copies)
    open_payout(project.campaign)
    print(f"Summarising from nothing: {catch_up(project):.1f} s")
    Campaign.objects.update(pages=project.campaign.pages + 100)
    print(f"A later update of the totals: {catch_up(project):.2f} s")
    large = measure(project)
    print(f"{project.articles.count():,} articles, {Answer.objects.count():,} answers; CPU ms")
    print(f"{'page':16}{f'{few:,} answers':>16}{'large':>8}{'first':>8}{'ratio':>8}")
    for name, (first, usual) in sorted(large.items(), key=lambda row: -row[1][1]):
        print(
            f"{name:16}{small[name][1]:16.0f}{usual:8.0f}{first:8.0f}{usual / small[name][1]:8.1f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=210, help="of the answers, 2 or more")
    parser.add_argument("--article-copies", type=int, default=417)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(SAYSO_HOME=home, DJANGO_SETTINGS_MODULE="sayso_site.settings")
        import django

        django.setup()
        logging.getLogger("django.request").setLevel(logging.ERROR)
        run(options.copies, max(options.copies, options.article_copies))


if __name__ == "__main__":
    main()
