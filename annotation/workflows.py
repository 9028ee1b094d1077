"""The kinds of project. Each names its stages and plans an article's questions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.layout import pack
from annotation.models import Article, Project
from annotation.planning import Kind, Plan
from annotation.stages import known
from annotation.stages.plan import plan_tree
from crowd.work.asking import Outcomes
from preprocess.pipeline import find_candidates
from sayso.document import Document, Span
from sayso.formats.articles import Reader

Analysed = tuple[list[list[Span]], dict[str, Any]]
"""An article's `sentences` and `candidates`."""


@dataclass(frozen=True)
class Workflow:
    stages: Sequence[dict[str, Any]]
    """Fields of `crowd.models.Stage`. Instructions are in data/wording/, under the stage's key."""
    kinds: Sequence[Kind]
    plan: Callable[[Project, Article, Outcomes], Plan]
    candidates: Callable[[Iterable[Document]], Iterator[Analysed]]
    expected_questions: Callable[[Project], Mapping[str, float]]
    """By stage, for all of the project's articles."""
    readers: Mapping[str, Reader] = field(default_factory=dict)
    """Further kinds of file to import, by suffix."""


def _modal_candidates(documents: Iterable[Document]) -> Iterator[Analysed]:
    return ((found.sentences, pack(found)) for _, found in find_candidates(documents))


def _modal_questions(project: Project) -> Mapping[str, float]:
    # Estimating looks workflows up, so it cannot be imported before them.
    from annotation.estimating import expected_questions

    return expected_questions(project)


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
        candidates=_modal_candidates,
        expected_questions=_modal_questions,
    ),
}
