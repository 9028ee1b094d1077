"""Every question and raw answer, with workers under pseudonyms."""

import hmac
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from annotation.models import Article, Project
from crowd.models import Answer, Gold, Question, Standing

BATCH = 900


def pseudonym(project: Project, worker_id: int) -> str:
    """The same in every release of a project. It is made from our row number, never from a name."""
    digest = hmac.digest(project.campaign.seed.encode(), f"worker {worker_id}".encode(), "sha256")
    return f"w-{digest.hex()[:12]}"


def write_answers(project: Project, folder: Path, text: bool) -> int:
    """Write questions.jsonl and answers.jsonl, and return the number of answers."""
    kept = project.articles.exclude(state=Article.State.WITHDRAWN)
    names: dict[Any, str] = {None: "", **dict(kept.values_list("pk", "name"))}
    stages = dict(project.campaign.stages.values_list("pk", "key"))
    count = 0
    with (
        (folder / "questions.jsonl").open("wb") as questions,
        (folder / "answers.jsonl").open("wb") as answers,
    ):
        for batch in _batches(list(stages)):
            batch = [row for row in batch if row["subject"] in names]
            questions.writelines(_line(_question(row, names, stages, text)) for row in batch)
            for answer in _answers(project, batch):
                answers.write(_line(answer))
                count += 1
    return count


def _line(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _batches(stage_ids: list[int]) -> Iterator[list[Any]]:
    """By id alone, since a filter on stages would have the database sort them for each batch."""
    columns = "pk", "stage", "subject", "kind", "key", "content", "applies", "state", "decision"
    reached = 0
    while batch := list(
        Question.objects.filter(pk__gt=reached)
        .order_by("pk")
        .values(*columns, "gold__label", "gold__origin")[:BATCH]
    ):
        yield [row for row in batch if row["stage"] in stage_ids]
        reached = batch[-1]["pk"]


def _question(row: dict[str, Any], names: dict, stages: dict, text: bool) -> dict[str, Any]:
    content = row["content"]
    return {
        "question": row["pk"],
        "document": names[row["subject"]],
        "stage": stages[row["stage"]],
        **{key: row[key] for key in ("kind", "key", "applies", "state", "decision")},
        "start": content["focus"][0],
        "end": content["focus"][1],
        "options": [f"{start}-{end}" for start, end in content.get("options", ())],
        "gold": row["gold__label"] or "",
        # Shipped gold has no document to look its words up in. Other gold may not be ours to print.
        "passage": content["passage"]
        if text and row["gold__origin"] == Gold.Origin.SHIPPED
        else "",
        "offset": content["offset"],
    }


def _answers(project: Project, questions: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    stage_of = {row["pk"]: row["stage"] for row in questions}
    removed = Standing.objects.filter(
        stage__in=set(stage_of.values()), state=Standing.State.REMOVED
    )
    dropped = set(removed.values_list("worker", "stage"))
    answers = Answer.objects.filter(question__in=list(stage_of)).order_by("question", "worker")
    columns = "question", "worker", "label", "picked", "marks", "as_gold", "hit"
    rows = list(answers.values_list(*columns))
    known = {worker: pseudonym(project, worker) for worker in {row[1] for row in rows}}
    for question, worker, label, picked, marks, as_gold, hit in rows:
        yield {
            "question": question,
            "worker": known[worker],
            "label": label,
            "picked": f"{picked[0]}-{picked[1]}" if picked else "",
            "marks": " ".join(f"{start}-{end}" for start, end in marks or ()),
            "as_gold": as_gold,
            "counted": not as_gold and (worker, stage_of[question]) not in dropped,
            "hit": hit,
        }
