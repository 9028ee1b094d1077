"""Background work: functions that look at the database and do what is due.

An app lists its own in its `AppConfig.duties`, by queue. Each takes a project (or, under `crowd`,
its campaign), says whether it did anything, and is safe to run twice or at the same time.
"""

import logging
from collections.abc import Iterable

from django.apps import apps
from django.db import transaction
from django.utils.module_loading import import_string

from annotation.importing import analyse_new
from annotation.models import Project
from crowd.errors import Refusal
from sayso.errors import InputError

logger = logging.getLogger(__name__)

# Language models and training have a queue of their own, so that they never hold up workers.
QUEUES = ("quick", "slow")


def duties(queue: str) -> list[str]:
    return [
        path for app in apps.get_app_configs() for path in getattr(app, "duties", {}).get(queue, ())
    ]


def do_what_is_due(queues: Iterable[str] = QUEUES) -> bool:
    """Say whether anything was done. Trouble in one duty or project holds up no other."""
    busy = False
    for project in Project.objects.select_related("campaign").order_by("pk"):
        for path in (path for queue in queues for path in duties(queue)):
            busy |= do_duty(path, project)
    return busy


def do_duty(path: str, project: Project) -> bool:
    busy, trouble = False, None
    try:
        busy = bool(import_string(path)(project.campaign if path.startswith("crowd.") else project))
    except (InputError, Refusal) as error:
        trouble = str(error)
    except Exception as error:
        # Only its kind is kept for the pages: the message of an unforeseen error may hold a secret.
        trouble = f"{type(error).__name__}. The server's log has the details."
        if trouble != project.troubles.get(path):
            logger.exception("%s failed in project %s, and will be tried again", path, project)
    if trouble != project.troubles.get(path):
        _note_trouble(project, path, trouble)
    return busy


@transaction.atomic
def _note_trouble(project: Project, path: str, trouble: str | None) -> None:
    noted = Project.objects.select_for_update().get(pk=project.pk).troubles
    project.troubles = {duty: why for duty, why in {**noted, path: trouble}.items() if why}
    project.save(update_fields=["troubles"])


def analyse_some(project: Project) -> bool:
    return analyse_new(project, most=200) > 0
