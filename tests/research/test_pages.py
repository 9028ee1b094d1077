import pytest
from playwright.sync_api import expect

from annotation.exporting import finished_documents
from annotation.research.expert.editing import working_tree
from annotation.workbench.models import Role
from tests.helpers import edges
from tests.research.conftest import MILL, decide, id_of
from tests.research.people import member, page_for, signed_in


def test_article_text_stays_text_and_a_viewer_gets_no_editor(project, ferry):
    client = signed_in(member(project, "vic", Role.VIEWER))
    here = f"/projects/news/documents/{ferry.pk}/"
    for path in (here, here + "?view=grid", "/projects/news/search/?word=fell"):
        page = client.get(path).text
        assert "<b>Rain" not in page and "&lt;" in page and 'id="move"' not in page


def test_a_draft_is_marked_as_the_models_and_cannot_be_edited(project, ferry, rita):
    node = {
        key: ferry.nodes[1][key] for key in ("id", "kind", "start", "end", "parent", "strength")
    }
    project.articles.update(
        drafted_by="/srv/models/one", draft=[{**node, "confidence": {"node": 0.75}}]
    )
    page = signed_in(rita).get(f"/projects/news/documents/{ferry.pk}/?view=draft").text
    assert "This is the model’s draft" in page and "75%" in page
    assert 'id="move"' not in page and "/srv/" not in page


def test_bad_input_on_a_page_gets_a_reason(project, ferry, rita):
    client = signed_in(rita)
    for reply in (
        client.get("/projects/news/search/?word=" + "a" * 101),
        client.get("/projects/news/documents/?split=purple"),
        client.post(f"/projects/news/documents/{ferry.pk}/edit/", {"action": "add", "start": "x"}),
        client.post("/projects/news/releases/splits/", {"dev_percent": 99}),
    ):
        assert reply.status_code == 400 and "That cannot be done" in reply.text


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


@pytest.mark.django_db(transaction=True)
def test_the_queue_is_worked_through_from_the_keyboard(
    project, ferry, rita, omar, browser, live_server
):
    page = page_for(browser, live_server, rita)
    said, title = page.get_by_role("status"), page.locator("#inspector h2:visible")
    page.goto("/projects/news/adjudication/")
    keys(page, "n")
    expect(title).to_have_text("waited")
    keys(page, "Enter")
    expect(title).to_have_text("fell")
    expect(page.locator("#inspector .vote:visible")).to_contain_text(["certain2", "not1"])

    # Keys that come while a move is being saved are not lost.
    keys(page, "2", "p", "k", "Enter")
    expect(said).to_contain_text("to prt under “Police”")
    keys(page, "k", "x")
    expect(said).to_contain_text("Removed “close”")
    keys(page, "z")
    expect(said).to_contain_text("Undid")
    keys(page, "g")
    expect(said).to_contain_text("gold")

    decide(ferry, omar, "change", "close", strength="neg")
    keys(page, "1")
    expect(page.get_by_role("alert")).to_contain_text("changed while you were looking")
    found = edges(next(finished_documents(project)))
    assert (found["fell"], found["close"]) == (("Police", "prt"), ("author", "neg"))

    page.locator(f'#text [data-node="{id_of(ferry, "sank")}"]').hover()
    expect(page.locator("#tree .hovered")).to_contain_text("sank")
    keys(page, "n")
    expect(said).to_contain_text("end of the queue")
    assert page.faults == []


@pytest.mark.django_db(transaction=True)
def test_a_document_is_labelled_blind_from_the_keyboard(project, rita, browser, live_server):
    page = page_for(browser, live_server, rita)
    page.goto("/projects/news/documents/")
    page.get_by_role("row", name="mill").get_by_role("link", name="Label blind").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#text")).to_have_text(MILL.text)
    expect(page.locator("[data-node]")).to_have_count(0)
    right = "ArrowRight"
    keys(page, right, "c", right, "e", *[right] * 4, "e", "4", "p", "Enter", *[right] * 3, "e")
    expect(page.get_by_role("status")).to_contain_text("“waited”")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("status")).to_contain_text("Handed in")
    assert edges(working_tree(project.articles.get(name="mill").blind_trees.get())) == edges(MILL)
    assert page.faults == []
