"""How an app asks its questions and reads their outcomes."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crowd.kinds import Content
from crowd.models import Campaign, Question
from crowd.store import batches
from crowd.work.decisions import settle


@dataclass(slots=True)
class Ask:
    stage: str
    kind: str
    key: str
    """Says what is asked. It is unique within a subject."""
    content: Content
    fallback: str
    twin: int | None = None


class Outcome(NamedTuple):
    id: int
    applies: bool
    state: str
    decision: str
    """Empty while the question is open."""
    tally: dict[str, int]
    marks: list[list[int]]


Outcomes = dict[str, Outcome]


@dataclass(slots=True)
class Wanted:
    """The questions that apply to a subject now."""

    kept: set[str] = field(default_factory=set)
    new: dict[str, Ask] = field(default_factory=dict)


def unread_subjects(campaign: Campaign, limit: int) -> list[int]:
    unread = Question.objects.filter(stage__in=campaign.stages.all(), unread=True)
    return list(unread.values_list("subject", flat=True).distinct()[:limit])


def read_outcomes(subjects: Collection[int]) -> dict[int, Outcomes]:
    outcomes: dict[int, Outcomes] = {subject: {} for subject in subjects}
    questions = Question.objects.filter(subject__in=subjects)
    for subject, key, *outcome in questions.values_list("subject", "key", *Outcome._fields):
        outcomes[subject][key] = Outcome(*outcome)
    return outcomes


def ask(held: Campaign, outcomes: Mapping[int, Outcomes], wanted: Mapping[int, Wanted]) -> None:
    """Make `wanted` the questions that apply, given the `outcomes` read under the same lock."""
    stages = {stage.key: stage for stage in held.stages.all()}
    Question.objects.filter(subject__in=list(wanted), unread=True).update(unread=False)

    changed = [
        outcome.id
        for subject, questions in wanted.items()
        for key, outcome in outcomes[subject].items()
        if outcome.applies != (key in questions.kept)
    ]
    for ids in batches(sorted(changed)):
        by_stage = defaultdict(list)
        for question in Question.objects.filter(pk__in=ids).order_by("pk"):
            question.applies = not question.applies
            by_stage[question.stage_id].append(question)
        for stage in stages.values():
            if stage.pk in by_stage:
                settle(held, stage, by_stage[stage.pk])

    new = [
        Question(
            stage=stages[one.stage],
            subject=subject,
            kind=one.kind,
            key=one.key,
            content=one.content,
            fallback=one.fallback,
            twin_id=one.twin,
            free=stages[one.stage].votes,
            lane=Question.Lane.AGAIN if one.twin else Question.Lane.FRESH,
        )
        for subject, questions in wanted.items()
        for one in questions.new.values()
    ]
    # A page that ran through one passage would show up its gold as the odd ones out.
    random.Random(f"{held.seed}:{held.last_turn}").shuffle(new)
    for question in new:
        held.last_turn += 1
        question.turn = held.last_turn
    Question.objects.bulk_create(new, batch_size=500)
