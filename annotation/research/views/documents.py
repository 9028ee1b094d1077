"""The list of documents, one document with its tree, and search."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from markupsafe import Markup

from annotation import splits
from annotation.models import Article, Project
from annotation.research import finding, inputs, viewing
from annotation.research.downloads import picture_file
from annotation.research.expert import editing
from annotation.research.expert.hiding import hidden_from
from annotation.research.expert.moves import Move
from annotation.research.inputs import checked
from annotation.research.models import BlindTree
from annotation.workbench.access import Role, project_view
from annotation.workbench.paging import page_of
from annotation.workflows import WORKFLOWS
from crowd.models import Question
from sayso.document import Document
from sayso.drawing import LOOKS, draw

LOG_LINES = 50


@project_view(Role.VIEWER)
def documents(request: Any, project: Project) -> HttpResponse:
    wanted = checked(inputs.DocumentFilter, request.GET)
    own = BlindTree.objects.filter(expert=request.user, article__project=project)
    context = {
        "wanted": wanted,
        "page": page_of(request, finding.documents(project, **wanted)),
        "State": Article.State,
        "blind": dict(own.values_list("article", "finished")),
        "builds_trees": WORKFLOWS[project.workflow].builds_trees,
    }
    return render(request, "research/documents.html", context)


@project_view(Role.VIEWER)
def document(request: Any, project: Project, pk: int) -> HttpResponse:
    article = get_object_or_404(project.articles, pk=pk)
    if request.role >= Role.RESEARCHER and pk in hidden_from(request.user):
        return redirect("research:blind", project.name, pk)
    view = request.GET.get("view", "")
    tree = viewing.tree_for(request.user, article, draft=view == "draft")
    context = {"article": article, "tree": tree, "view": view}
    if view == "grid":
        return render(
            request, "research/grid.html", {**context, "grids": viewing.grids(article, tree)}
        )
    if view == "log":
        page = page_of(request, editing.log_of(article), LOG_LINES)
        return render(request, "research/document_log.html", {**context, "page": page})
    expert = request.role >= Role.RESEARCHER and view != "draft"
    reason = editing.why_not_editable(article) if expert else ""
    if expert and not WORKFLOWS[project.workflow].builds_trees:
        context["questions"] = dict(Question.objects.filter(subject=pk).values_list("key", "pk"))
    context |= desk(article, tree, editable=expert and not reason) | {"reason": reason}
    return render(request, "research/document.html", context)


def desk(article: Article, tree: Document, editable: bool) -> dict[str, Any]:
    """What research/desk.html shows."""
    return {
        "editable": editable,
        "text": viewing.text_html(tree, with_words=editable),
        "picture": Markup(draw(tree, width=560)),
        "details": viewing.node_details(tree),
        "strengths": editing.strengths_of(article),
        "looks": LOOKS,
    }


@project_view(Role.VIEWER)
def picture(request: Any, project: Project, pk: int) -> HttpResponse:
    article = get_object_or_404(project.articles, pk=pk)
    tree = viewing.tree_for(request.user, article, **checked(inputs.TreeChoice, request.GET))
    return picture_file(tree, f"{project.name}-{pk}")


@project_view(Role.RESEARCHER)
@require_POST
def edit(request: Any, project: Project, pk: int) -> HttpResponse:
    article = get_object_or_404(project.articles, pk=pk)
    if request.POST.get("action") == "gold":
        change = editing.make_gold(article, request.user, **checked(inputs.Promotion, request.POST))
        messages.success(request, change.summary)
        return back_to("research:document", article, change.target)
    return back_to("research:document", article, make_move(request, article))


def make_move(request: Any, owner: editing.Owner) -> str:
    """Returns the id of the node that it touched."""
    if request.POST.get("action") == "undo":
        change = editing.undo(owner, request.user)
    else:
        change = editing.edit(owner, request.user, Move(**checked(inputs.NodeMove, request.POST)))
    messages.success(request, change.summary)
    return change.target


def back_to(view: str, article: Article, node: str) -> HttpResponse:
    return redirect(reverse(view, args=[article.project.name, article.pk], query={"node": node}))


@project_view(Role.RESEARCHER)
@require_POST
def split(request: Any, project: Project, pk: int) -> HttpResponse:
    article = get_object_or_404(project.articles, pk=pk)
    splits.move(article, checked(inputs.SplitChoice, request.POST)["split"])
    messages.success(request, f"The document is now in {article.split}.")
    return redirect("research:document", project.name, pk)


@project_view(Role.VIEWER)
def search(request: Any, project: Project) -> HttpResponse:
    wanted = checked(inputs.NodeSearch, request.GET)
    context: dict[str, Any] = {"wanted": wanted, "looks": LOOKS, "page": None}
    if any(wanted.values()):
        found = finding.search(project, request.user, **wanted)
        page = page_of(request, found)
        context.update(page=page, rows=finding.in_context(page))
    return render(request, "research/search.html", context)
