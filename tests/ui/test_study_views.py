"""The views of a study, while somebody else changes the corpus."""

import pytest

from corpuscore.errors import Conflict
from tests.support.articles import add_pages, article, paragraphs
from tests.ui.gestures import RETURN_TO_TAB


def test_another_client_changes_what_is_shown(ui, client):
    from playwright.sync_api import expect

    sites = ["a-rather-long-name.test", "b.test", "c.test"]
    add_pages(client, {f"http://{site}/": article(paragraphs(site)) for site in sites})
    client.set_statuses(sites, "IN")
    client.set_codebook("kind", {"press": "", "ngo": "", "party": ""}, single=True)
    client.start_coding("pilot", "kind", ["one", "two"])
    page = ui(client, "coding?name=pilot", viewport={"width": 768, "height": 900})

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    def show(view):
        page.goto(f"{client.url}/#/default/{view}")

    page.get_by_label("Who is coding?").select_option("one")
    page.get_by_role("button", name="press").click()
    page.get_by_role("heading", name="b.test").wait_for()
    page.get_by_role("button", name="press").dispatch_event("click", {"detail": 2})
    page.get_by_role("button", name="ngo").click()
    page.get_by_role("heading", name="c.test").wait_for()
    client.close_coding("pilot", force=True)
    answers = {each.name: each.answers for each in client.get_coding_results("pilot").entities}
    assert answers["b.test"] == {"one": ["ngo"]}

    page.evaluate(RETURN_TO_TAB)
    click("Decide on b.test")
    page.get_by_label("press").check()
    client.settle_coding("pilot", {"b.test": "party"})
    with pytest.raises(Conflict):
        client.settle_coding("pilot", {"b.test": "ngo"}, was={"b.test": {"kind": []}})
    click("Settle")
    page.get_by_text("now has: party").wait_for()
    with page.expect_response("**/rpc"):
        click("Settle")
    assert client.get_tags() == {"kind": {"party": 1}}
    click("Let mine replace it")
    click("Settle")
    page.get_by_text("Settled b.test.").wait_for()
    assert client.get_tags() == {"kind": {"press": 1}}

    show("groups")
    groups = page.get_by_role("table", name="Groups", exact=True).locator(".group-value")
    expect(groups).to_have_text(["press"])
    client.set_tags("c.test", {"kind": "ngo", "age": "old"})
    with page.expect_download() as saving:
        click("Download as CSV")
    assert "ngo" in saving.value.path().read_text()
    expect(groups).to_have_text(["ngo", "press"])
    client.set_tags(sites[0], {"kind": "party"})
    page.evaluate(RETURN_TO_TAB)
    click("Take in new links")
    expect(groups).to_have_text(["ngo", "party", "press"])

    show("network?show=table")
    cell = page.get_by_role("gridcell", name=sites[0])
    assert cell.bounding_box()["width"] >= 200

    client.add_pages([{"url": "http://c.test/1", "links": ["http://b.test/"]}])
    page.reload()
    click("Tag the communities…")
    client.add_pages([{"url": "http://d.test/", "links": [f"http://{sites[0]}/"]}])
    client.set_status("d.test", "IN")
    click("Tag 2 web entities")
    click("Use its new communities")
    click("Tag 4 web entities")
    page.get_by_text("Tagged 4 web entities.").wait_for()

    url = "http://b.test/"
    client.save_annotation(url, "one", [b.tag for b in client.get_annotation_page(url).blocks])
    add_pages(client, {url: article(paragraphs("changed"))})
    show(f"text?url={url}")
    page.get_by_text("The page has changed since it was annotated").wait_for()
    click("Read today’s text")
    page.locator(".version ins").first.wait_for()
