"""Making gold of a node, and keeping gold in line with what experts decide."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from annotation.exporting import document_of
from annotation.layout import Layout
from annotation.models import Article
from annotation.research.models import Change
from annotation.stages.edits import node_of
from annotation.stages.known import KINDS, known_answers
from annotation.stages.truth import Truth
from crowd.errors import Refusal
from crowd.models import Gold
from crowd.quality.gold import add_gold, edit_gold, retire_gold
from crowd.quality.standing import is_right
from sayso.document import Span


def promote(article: Article, expert: Any, name: str, explanation: str = "") -> Change:
    """Every question that the crowd could be asked about the node becomes gold."""
    document = document_of(article, article.nodes)
    node = next((node for node in document.nodes if node.id == name), None)
    if node is None:
        raise Refusal("A conceiver needs a child before it can be gold.")
    layout = Layout(article.text, article.candidates)
    every = known_answers(document, layout, article.project.six_strengths)
    known = [one for one in every if tuple(one.ask.content["focus"]) == node.span]
    for one in known:
        one.explanation = explanation
    add_gold(article.project.campaign, known, Gold.Origin.EXPERT)
    for gold in _gold_about(article, node.span):
        for one in known:
            same = (gold.kind, gold.question.content) == (one.ask.kind, one.ask.content)
            if same and gold.question.subject is None:
                edit_gold(gold, one.label, explanation or None)
    summary = f"Promoted “{document.words(node)}” to gold, as {len(known)} question(s)"
    return article.project.changes.create(
        article=article, expert=expert, action=Change.Action.GOLD, target=name, summary=summary
    )


def retire_contradicted(article: Article, name: str) -> None:
    """No worker is marked by an answer that an expert has overruled."""
    truth = Truth(document_of(article, article.nodes))
    kinds = {kind.name: kind for kind in KINDS}
    for gold in _gold_about(article, node_of(article.edits[name]["node"]).span):
        if gold.state != Gold.State.RETIRED and gold.kind in kinds:
            right = kinds[gold.kind].answer_in(truth, gold.question.content)
            if not is_right(right, gold.label):
                retire_gold(gold)


def _gold_about(article: Article, span: Span) -> Iterator[Gold]:
    """Gold that grew from the article's questions on these words, or was promoted from them."""
    promoted = Q(question__subject=None, origin=Gold.Origin.EXPERT)
    gold = Gold.objects.filter(stage__campaign=article.project.campaign_id)
    for one in gold.filter(Q(question__subject=article.pk) | promoted).select_related("question"):
        content = one.question.content
        if tuple(content["focus"]) == span and article.text.startswith(
            content["passage"], content["offset"]
        ):
            yield one
