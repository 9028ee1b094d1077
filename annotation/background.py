"""All background work, as one function that does what is due."""

import logging

from annotation.advancing import advance
from annotation.models import Project

logger = logging.getLogger(__name__)


def do_what_is_due() -> bool:
    """Say whether anything moved. Trouble in one project does not hold up the others."""
    moved = False
    for project in Project.objects.select_related("campaign").order_by("pk"):
        try:
            moved |= advance(project)
        except Exception:
            logger.exception("Background work failed in project %s, and will be retried", project)
    return moved
