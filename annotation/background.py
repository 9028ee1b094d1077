"""Background work: functions that look at the database and do what is due.

An app lists its own in its `AppConfig.duties`, by queue. Each takes a project (or, under `crowd`,
its campaign), says whether it did anything, and is safe to run twice or at the same time.
`sayso background` and the Celery workers both call `do_what_is_due`. A duty that another process
is busy with is passed over, so that a long one holds up only its own process.
"""

import gc
import logging
import os
import time
from collections.abc import Sequence
from functools import cache

from django.apps import apps
from django.db import InterfaceError, OperationalError, close_old_connections, transaction
from django.utils.module_loading import import_string

from annotation.importing import BATCH, analyse
from annotation.models import Article, Project
from annotation.operations.processes import claim, note_alive
from crowd.errors import Refusal
from sayso.errors import InputError

logger = logging.getLogger(__name__)

# Language models and training have a queue of their own, so that they never hold up workers.
QUEUES = ("quick", "slow")
# These divide their work, so every process may join in.
SHARED = {f"{__name__}.analyse_some"}
PAUSE_SECONDS = 1
BATCHES_A_TURN = 5
MOST_BATCHES_AT_ONCE = 64


def duties(queue: str) -> list[str]:
    return [
        path for app in apps.get_app_configs() for path in getattr(app, "duties", {}).get(queue, ())
    ]


def do_what_is_due(queues: Sequence[str] = QUEUES) -> bool:
    """Say whether anything was done. Trouble in one duty or project holds up no other."""
    busy = False
    for project in Project.objects.select_related("campaign").order_by("pk"):
        for path in (path for queue in queues for path in duties(queue)):
            with claim(f"{project.pk}-{path}") as mine:
                if mine or path in SHARED:
                    busy |= do_duty(path, project)
    for queue in queues:
        note_alive(queue)
    return busy


@cache
def _settle_in(queues: tuple[str, ...]) -> None:
    if "quick" not in queues:
        # Workers' pages get the CPU first.
        os.nice(10)
    for path in (path for queue in queues for path in duties(queue)):
        import_string(path)
    # A full collection would walk all that is loaded, perhaps while workers wait for the lock.
    gc.freeze()


def take_turn(queues: Sequence[str]) -> None:
    """`do_what_is_due` for a process that lives on, and so must outlast the database's outages."""
    _settle_in(tuple(queues))
    try:
        close_old_connections()
        do_what_is_due(queues)
    except (OperationalError, InterfaceError) as error:
        logger.warning("Background work waits for the database: %s", error)


def keep_doing(queues: Sequence[str]) -> None:
    while True:
        take_turn(queues)
        time.sleep(PAUSE_SECONDS)


def do_duty(path: str, project: Project) -> bool:
    busy, trouble, began = False, None, time.monotonic()
    try:
        busy = bool(import_string(path)(project.campaign if path.startswith("crowd.") else project))
    except (InputError, Refusal) as error:
        trouble = str(error)
    except Exception as error:
        # Only its kind is kept for the pages: the message of an unforeseen error may hold a secret.
        trouble = f"{type(error).__name__}. The server's log has the details."
        if trouble != project.troubles.get(path):
            logger.exception("%s failed in project %s, and will be tried again", path, project)
    if busy:
        logger.info("%s took %.2f s in project %s", path, time.monotonic() - began, project)
    if trouble != project.troubles.get(path):
        _note_trouble(project, path, trouble)
    return busy


@transaction.atomic
def _note_trouble(project: Project, path: str, trouble: str | None) -> None:
    noted = Project.objects.select_for_update().get(pk=project.pk).troubles
    project.troubles = {duty: why for duty, why in {**noted, path: trouble}.items() if why}
    project.save(update_fields=["troubles"])


def analyse_some(project: Project) -> bool:
    """Analyse batches that no other process has taken.

    A command or a job that imports works from the first article on, so this starts at the last.
    """
    new = project.articles.filter(state=Article.State.NEW).values_list("pk", flat=True)
    last, done = new.order_by("pk").last(), 0
    while last is not None and done < BATCHES_A_TURN:
        # Batches are cut by id, so that every process cuts them alike.
        number = last // BATCH
        with claim(f"{project.pk}-batch-{number % MOST_BATCHES_AT_ONCE}") as mine:
            if mine and (ids := list(new.filter(pk__range=(number * BATCH, last)))):
                analyse(project, ids)
                done += 1
        last = new.filter(pk__lt=number * BATCH).order_by("pk").last()
    return done > 0
