"""Storing an expert's moves on an article's tree or on a blind tree, and undoing them."""

from typing import Any

from annotation.advancing import derive
from annotation.exporting import document_of
from annotation.models import Article
from annotation.research.expert.gold import promote, retire_contradicted
from annotation.research.expert.hiding import check_visible
from annotation.research.expert.moves import Conflict, Move, carry_out, check_no_cycle
from annotation.research.index import reindex
from annotation.research.models import BlindTree, Change
from annotation.stages.edits import Entry, lay_over
from annotation.workflows import WORKFLOWS
from crowd.errors import Refusal
from crowd.store import locked
from sayso.document import Document
from sayso.strengths import Strength

Owner = Article | BlindTree
"""Whatever holds the edits."""
EDITS = (Change.Action.ADD, Change.Action.CHANGE, Change.Action.CONFIRM, Change.Action.REMOVE)


def article_of(owner: Owner) -> Article:
    return owner.article if isinstance(owner, BlindTree) else owner


def working_tree(owner: Owner) -> Document:
    """The tree as experts see it: with conceivers that they added, and that have no child yet."""
    tree = document_of(article_of(owner), owner.nodes if isinstance(owner, Article) else [])
    if owner.edits:
        tree.nodes = lay_over(tree.nodes, owner.edits)
    return tree


def strengths_of(article: Article) -> list[Strength]:
    return [one for one in Strength if article.project.six_strengths or one == one.folded]


def why_not_editable(owner: Owner) -> str:
    if not WORKFLOWS[article_of(owner).project.workflow].builds_trees:
        return "This tree follows from the values. Open a question to overrule its answer."
    if isinstance(owner, BlindTree):
        return "This tree is handed in, and can no longer change." if owner.finished else ""
    if owner.state != Article.State.FINISHED:
        return "A tree can be edited once the crowd has finished it."
    return ""


def edit(owner: Owner, expert: Any, move: Move) -> Change:
    article = article_of(owner)
    if move.strength and move.strength not in strengths_of(article):
        raise Refusal(f"This project’s strengths are: {', '.join(strengths_of(article))}.")
    if isinstance(owner, Article):
        check_visible(owner.pk, expert)
        if owner.stale:
            rederive(owner)
    with locked(article.project.campaign_id):
        owner.refresh_from_db()
        if reason := why_not_editable(owner):
            raise Refusal(reason)
        name, entry, summary = carry_out(move, working_tree(owner))
        change = _store(owner, expert, move.action, name, entry, summary)
    _follow(owner, name)
    return change


def make_gold(
    article: Article, expert: Any, node: str, explanation: str = "", **seen: str
) -> Change:
    """Gold is an expert's word, so the node is confirmed as it stands."""
    edit(article, expert, Move(Change.Action.CONFIRM, node, **seen))  # type: ignore[arg-type]
    return promote(article, expert, node, explanation)


def undo(owner: Owner, expert: Any) -> Change:
    """Take back the expert's latest edit of this tree that still stands."""
    article = article_of(owner)
    with locked(article.project.campaign_id):
        owner.refresh_from_db()
        if reason := why_not_editable(owner):
            raise Refusal(reason)
        last = log_of(owner).filter(expert=expert, undone=False, action__in=EDITS).first()
        if last is None:
            raise Refusal("You have made no edit here that could be undone.")
        later = log_of(owner).filter(pk__gt=last.pk, target=last.target, undone=False)
        if other := later.filter(action__in=EDITS).first():
            raise Conflict(f"{other.expert} has since decided on that node, so your edit stays.")
        Change.objects.filter(pk=last.pk).update(undone=True)
        summary = f"Undid: {last.summary}"
        change = _store(owner, expert, Change.Action.UNDO, last.target, last.before, summary)
    _follow(owner, last.target)
    return change


def log_of(owner: Owner) -> Any:
    changes = (
        owner.changes if isinstance(owner, BlindTree) else owner.changes.filter(blind_tree=None)
    )
    return changes.select_related("expert")


def _store(
    owner: Owner, expert: Any, action: str, name: str, entry: Entry | None, summary: str
) -> Change:
    before = owner.edits.pop(name, None)
    if entry:
        owner.edits[name] = entry
    check_no_cycle(owner.edits)
    if isinstance(owner, Article):
        owner.stale = True
    owner.save(update_fields=["edits", "stale"] if isinstance(owner, Article) else ["edits"])
    return Change.objects.create(
        project=article_of(owner).project,
        article=article_of(owner),
        blind_tree=owner if isinstance(owner, BlindTree) else None,
        expert=expert,
        action=action,
        target=name,
        summary=summary,
        before=before,
        after=entry,
    )


def rederive(article: Article) -> None:
    derive(article.project, [article.pk])
    reindex(article.project, [article.pk])
    article.refresh_from_db()


def _follow(owner: Owner, name: str) -> None:
    if isinstance(owner, Article):
        rederive(owner)
        if name in owner.edits and owner.state == Article.State.FINISHED:
            retire_contradicted(owner, name)
