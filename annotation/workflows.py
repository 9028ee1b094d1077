"""The kinds of project. Each names its stages and plans an article's questions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.models import Article, Project
from annotation.planning import Kind, Plan
from annotation.stages import known
from annotation.stages.plan import plan_tree
from crowd.work.asking import Outcomes


@dataclass(frozen=True)
class Workflow:
    stages: Sequence[dict[str, Any]]
    """Fields of `crowd.models.Stage`. Instructions are in data/wording/, under the stage's key."""
    kinds: Sequence[Kind]
    plan: Callable[[Project, Article, Outcomes], Plan]


_TWO_TO_THREE_CENTS = {"rate": 2, "tiers": [[90, 3]]}

WORKFLOWS = {
    "modal": Workflow(
        stages=[
            {"key": "events", "title": "Find the events", "threshold": 80, **_TWO_TO_THREE_CENTS},
            {"key": "attachment", "title": "Who says so?", **_TWO_TO_THREE_CENTS},
            {"key": "strength", "title": "Did it happen?", "rate": 1, "tiers": [[70, 2], [90, 3]]},
            {"key": "superstructure", "title": "Who quotes whom?", **_TWO_TO_THREE_CENTS},
        ],
        kinds=known.KINDS,
        plan=plan_tree,
    ),
}
