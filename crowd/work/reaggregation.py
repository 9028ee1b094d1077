"""Deciding a stage's questions by a method that weighs workers, on the answers already there."""

from crowd.kinds import UNSURE
from crowd.models import Answer, Gold, Question, Stage
from crowd.rows import write
from crowd.store import batches, locked
from crowd.work.decisions import counted_answers

BY_VOTES = (Question.State.DECIDED, Question.State.PROVISIONAL)


def reaggregate(stage: Stage) -> None:
    """A majority decides each question as its votes come in; this revises those decisions."""
    if stage.method == Stage.Method.MAJORITY or stage.campaign.is_thrifty:
        return
    for kind in stage.questions.values_list("kind", flat=True).distinct():
        _reaggregate_kind(stage, kind)


def _reaggregate_kind(stage: Stage, kind: str) -> None:
    # numpy stays out of the web processes until it is needed.
    from crowd.aggregation import aggregate, verdict

    questions = stage.questions.filter(kind=kind)
    tallies = dict(questions.filter(state__in=BY_VOTES).values_list("pk", "tally"))
    gold = Gold.objects.filter(stage=stage, kind=kind, state=Gold.State.ACTIVE)
    # Gold that came from votes informs on workers, but must not prop up its own decision.
    known = {-pk: label for pk, label in gold.values_list("pk", "label")}
    graded = Answer.objects.filter(question__gold__in=gold, as_gold=True)
    real = counted_answers(stage).filter(question__in=questions).exclude(label=UNSURE)
    columns = ("question", "worker", "label")
    votes = [*real.values_list(*columns)]
    votes += [(-pk, worker, label) for pk, worker, label in graded.values_list(*columns)]
    offered = dict(questions.values_list("pk", "labels"))
    options = {pk: offered[abs(pk)] for pk, _, _ in votes}
    beliefs = aggregate(
        votes, stage.method, {pk: known[pk] for pk in known.keys() & options}, options
    )

    for ids in batches(sorted(tallies.keys() & beliefs.keys())):
        with locked(stage.campaign_id):
            revised = []
            for question in Question.objects.filter(pk__in=ids, state__in=BY_VOTES).defer(
                "content"
            ):
                best = verdict(beliefs[question.pk])
                unchanged = question.tally == tallies[question.pk]
                if unchanged and not best.tied and best.label != question.decision:
                    question.decision, question.unread = best.label, True
                    revised.append(question)
            write(revised, "decision", "unread")
