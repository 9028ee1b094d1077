"""A project's articles as documents of the `sayso` library."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Sum

from annotation.models import Article, Project
from sayso.document import Document
from sayso.formats.jsonl import from_record


def document_of(article: Article, nodes: list[dict[str, Any]]) -> Document:
    record = {"id": article.name, "text": article.text, "meta": article.meta}
    return from_record({**record, "sentences": article.sentences, "nodes": nodes})


def finished_documents(project: Project) -> Iterator[Document]:
    finished = project.articles.filter(state=Article.State.FINISHED).defer("candidates")
    for article in finished.order_by("pk").iterator(chunk_size=50):
        document = document_of(article, article.nodes)
        # An imported tree is not the crowd's, so what was said of its labels no longer holds.
        document.meta = {key: value for key, value in article.meta.items() if key != "labels"}
        if project.simulated:
            document.meta["labels"] = "simulated crowd"
        yield document


def article_counts(project: Project) -> dict[str, int]:
    states = dict(project.articles.values_list("state").annotate(count=Count("pk")))
    finished = states.pop(Article.State.FINISHED, 0)
    withdrawn = states.pop(Article.State.WITHDRAWN, 0)
    return {
        "finished": finished,
        "not_finished": sum(states.values()),
        "withdrawn": withdrawn,
        **project.articles.aggregate(provisional_nodes=Sum("provisional_nodes", default=0)),
    }
