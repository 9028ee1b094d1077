"""A running project with a long queue, and workers who answer it rightly.

The sample articles are analysed once, and their rows are then copied. Import this module only after
`benchmarks.sites.set_up_django`.
"""

import random

from django.core.management.color import no_style
from django.db import connection, transaction

from annotation.advancing import advance
from annotation.management.project_command import ensure_database
from annotation.models import Article
from annotation.simulation.people import Perfect
from annotation.stages.truth import Truth
from crowd.kinds import PICK
from crowd.models import Campaign, Hit, Question, Standing
from crowd.work.dispatch import standings_of
from crowd.work.submission import questions_on
from tests.helpers import Oracle, joined, launched, samples

PAGE, GOLD = 10, 2


def _copy(model, times: int, where: str, **changes: str) -> None:
    """`changes` are SQL, in which `n` counts the copies from 1."""
    names = [f.column for f in model._meta.concrete_fields if f.column != "id" or "id" in changes]
    columns = ", ".join(f'"{name}"' for name in names)
    values = ", ".join(changes.get(name, f'"{name}"') for name in names)
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION SELECT n+1 FROM copies WHERE n < {times})"
            f" INSERT INTO {table} ({columns}) SELECT {values}"
            f" FROM copies CROSS JOIN (SELECT * FROM {table} WHERE {where}) AS first ORDER BY n, id"
        )
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


class Backlog:
    def __init__(self, questions: int, votes: int = 3) -> None:
        ensure_database()
        truth = samples()
        self.project = launched(
            truth, screened=True, page_size=PAGE, gold_per_page=GOLD, budget=10**8
        )
        for stage in self.project.campaign.stages.all():
            stage.votes = votes
            stage.save()
        waiting = Question.objects.filter(free__gt=0)
        waiting.update(free=votes)
        span, turns = Article.objects.latest("pk").pk, Campaign.objects.get().last_turn
        times = -(-questions // waiting.count()) - 1
        with transaction.atomic():
            renamed = {name: f"n || '-' || substr({name}, 1, 50)" for name in ("name", "digest")}
            _copy(Article, times, "TRUE", id=f"id + n * {span}", **renamed)
            moved = {"subject": f"subject + n * {span}", "turn": f"turn + n * {turns}"}
            _copy(Question, times, "subject IS NOT NULL", **moved)
            Campaign.objects.update(last_turn=turns * (times + 1))
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")
        self.waiting = waiting.count()

        self.oracle, truths = Oracle(self.project, []), [(one.id, Truth(one)) for one in truth]
        for pk in Article.objects.values_list("pk", flat=True):
            self.oracle.examiner.truths[pk] = truths[(pk - 1) % span]

    def workers(self, count: int, name: str = "Worker") -> list:
        """They have passed their tests."""
        workers = joined(self.project, *(f"{name} {n}" for n in range(count)))
        for worker in workers:
            standings_of(worker)
        Standing.objects.update(state=Standing.State.QUALIFIED)
        return workers

    def veteran(self, answers: int):
        [worker] = self.workers(1, "Veteran")
        while answers > 0:
            answers -= self.oracle.page(worker).answered
        while advance(self.project):
            pass
        return worker

    def form(self, page) -> dict[str, str]:
        """What a browser would send for the right answers."""
        form, hit = {}, Hit.objects.select_related("stage").get(pk=page.id)
        for n, question in enumerate(questions_on(hit)):
            task = self.oracle.examiner.task(question, hit.stage.key)
            response, shown = Perfect(random.Random(0)).respond(task), task.shown
            form[f"q{n}"] = str([option.label for option in shown.options].index(response.label))
            if response.label == PICK:
                start, end = (place - shown.offset for place in response.picked)
                # The right words may lie outside the passage, and then any option will do.
                if 0 <= start < end <= len(shown.passage):
                    form[f"q{n}_words"] = shown.passage[start:end]
                else:
                    form[f"q{n}"] = "0"
        return form
