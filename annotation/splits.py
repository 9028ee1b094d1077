"""Train, dev and test. An article's split follows from its text and the seed alone."""

import random

from annotation.models import Article, Project


def split_of(project: Project, digest: str) -> str:
    place = 100 * random.Random(f"{project.split_seed}:{digest}").random()
    if place < project.dev_percent:
        return Article.Split.DEV
    return Article.Split.TEST if place >= 100 - project.test_percent else Article.Split.TRAIN
