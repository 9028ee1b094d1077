import pytest

from annotation.research.expert.editing import edit, working_tree
from annotation.research.expert.moves import Move
from annotation.research.index import index_some
from crowd.work.responses import Response
from tests.helpers import Oracle, joined, labelled, launched
from tests.research.people import member

FERRY = labelled(
    "Police said that Mara Voss claimed the ferry sank. The port may close. <b>Rain</b> fell.",
    ("conceiver", "Police", "author", "pos"),
    ("event", "said", "author", "pos"),
    ("conceiver", "Mara Voss", "Police", "pos"),
    ("event", "claimed", "Police", "pos"),
    ("event", "sank", "Mara Voss", "pos"),
    ("event", "close", "author", "neut"),
    ("event", "fell", "author", "pos"),
    id="ferry",
)
MILL = labelled(
    "Officials denied that the mill burned. Farmers waited.",
    ("conceiver", "Officials", "author", "pos"),
    ("event", "denied", "author", "pos"),
    ("event", "burned", "Officials", "neg"),
    ("event", "waited", "author", "pos"),
    id="mill",
)
WORKERS = "Anouk Secret", "Bilal Secret", "Chen Secret"


def dissent(question, worker):
    """Two to one on "fell", and three ways on "waited"."""
    shown = question.present()
    word = shown.passage[shown.focus[0] - shown.offset : shown.focus[1] - shown.offset]
    answers = {"fell": ["pos", "pos", "neg"], "waited": ["pos", "neg", "unsure"]}
    if question.kind == "strength" and word in answers:
        return Response(answers[word][WORKERS.index(worker.name)])
    return None


@pytest.fixture
def project(db):
    project = launched([FERRY, MILL])
    Oracle(project, [FERRY, MILL]).finish(joined(project, *WORKERS), dissent)
    project.articles.filter(name="ferry").update(split="train")
    project.articles.filter(name="mill").update(split="test")
    index_some(project)
    return project


@pytest.fixture
def ferry(project):
    return project.articles.get(name="ferry")


@pytest.fixture
def rita(project):
    return member(project)


@pytest.fixture
def omar(project):
    return member(project, "omar")


def id_of(owner, words):
    tree = working_tree(owner)
    return next((node.id for node in tree.nodes if tree.words(node) == words), words)


def decide(owner, expert, action, words, **fields):
    """Nodes go by their words."""
    fields |= {key: id_of(owner, fields[key]) for key in ("parent", "seen_parent") if key in fields}
    if action == "add":
        start = working_tree(owner).text.index(words)
        return edit(owner, expert, Move(action, start=start, end=start + len(words), **fields))
    return edit(owner, expert, Move(action, id_of(owner, words), **fields))
