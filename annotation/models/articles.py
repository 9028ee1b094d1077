from django.db import models
from django.db.models import Q

from annotation.models.projects import Project


class Article(models.Model):
    """A document in a project. Its id is the `subject` of the crowd's questions about it."""

    class State(models.TextChoices):
        NEW = "new", "Waiting for its candidates"
        READY = "ready", "Ready for the crowd"
        ACTIVE = "active", "With the crowd"
        FINISHED = "finished"
        WITHDRAWN = "withdrawn"

    class Split(models.TextChoices):
        TRAIN = "train"
        DEV = "dev"
        TEST = "test"

    project = models.ForeignKey(Project, models.PROTECT, related_name="articles", db_index=False)
    name = models.CharField(max_length=300)
    state = models.CharField(max_length=10, choices=State, default=State.NEW)
    split = models.CharField(max_length=5, choices=Split, default=Split.TRAIN)
    # Something other than an answer has changed what follows from this article.
    stale = models.BooleanField(default=False)
    provisional_nodes = models.PositiveIntegerField(default=0)
    # Who made `draft`: a parser's name, or "rules". Empty while one is wanted.
    drafted_by = models.CharField(max_length=500, blank=True)
    # How unsure the parser is of it, from 0 to 1.
    doubt = models.FloatField(default=0)
    digest = models.CharField(max_length=64)

    meta = models.JSONField(default=dict)
    text = models.TextField()
    sentences = models.JSONField(default=list)
    # `annotation.layout.pack` gives the form.
    candidates = models.JSONField(default=dict)
    # The finished tree's nodes, as the corpus format has them. They follow from the answers.
    nodes = models.JSONField(default=list)
    draft = models.JSONField(default=list)
    # The parser's probabilities, as `annotation.thrifty.guesses` reads them.
    beliefs = models.JSONField(default=dict)
    # What experts have changed, which outranks whatever follows from the answers.
    edits = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_article_a_name", fields=["project", "name"]),
            models.UniqueConstraint(name="one_article_a_text", fields=["project", "digest"]),
        ]
        indexes = [
            models.Index(name="article_states", fields=["project", "state"]),
            models.Index(name="stale_articles", fields=["project"], condition=Q(stale=True)),
        ]


class Band(models.Model):
    """Part of an article's signature. Articles that share one may be near-duplicates."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="bands")
    key = models.BigIntegerField(db_index=True)
