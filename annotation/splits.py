"""Train, dev and test. An article's split follows from its text and the seed alone."""

import random
from collections import defaultdict

from django.db import transaction
from django.db.models import Count

from annotation.models import Article, Project
from crowd.campaigns import check
from crowd.errors import Refusal
from crowd.store import batches

SETTINGS = ("split_seed", "dev_percent", "test_percent")


def split_of(project: Project, digest: str) -> str:
    place = 100 * random.Random(f"{project.split_seed}:{digest}").random()
    if place < project.dev_percent:
        return Article.Split.DEV
    return Article.Split.TEST if place >= 100 - project.test_percent else Article.Split.TRAIN


@transaction.atomic
def resplit(project: Project, **settings: int) -> int:
    """Change any of `SETTINGS` and deal every article again. Returns how many moved."""
    Project.objects.select_for_update().get(pk=project.pk)
    for name, value in settings.items():
        setattr(project, name, value)
    check(project)
    project.save(update_fields=list(settings))
    moving = defaultdict(list)
    for pk, digest, old in project.articles.values_list("pk", "digest", "split"):
        if (new := split_of(project, digest)) != old:
            moving[new].append(pk)
    return sum(
        Article.objects.filter(pk__in=batch).update(split=split)
        for split, ids in moving.items()
        for batch in batches(ids)
    )


def move(article: Article, split: str) -> None:
    if split not in Article.Split.values:
        raise Refusal(f"A split is one of: {', '.join(Article.Split.values)}.")
    article.split = split
    article.save(update_fields=["split"])


def split_sizes(project: Project) -> dict[str, int]:
    kept = project.articles.exclude(state=Article.State.WITHDRAWN)
    sizes = dict(kept.values_list("split").annotate(size=Count("pk")))
    return {split: sizes.get(split, 0) for split in Article.Split.values}
