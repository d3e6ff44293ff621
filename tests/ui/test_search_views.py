import json

import pytest

from corpuscore.shapes.entities import NewPage
from tests.support.browser import serious_findings
from tests.support.indexed import article
from tests.ui.gestures import RETURN_TO_TAB

expect = pytest.importorskip("playwright.sync_api").expect
BIG = "In the 😀 wood a big owl watched the field, and wrote &lt;b&gt;hoot&lt;/b&gt; on a tree."
YOUNG = "All through the night the young owls asked their parents for something more to eat."


def with_owls(client):
    client.add_pages(
        [
            NewPage("http://a.test/", html=article(YOUNG, title="Nests")),
            NewPage("http://b.test/", html=article(BIG, title="Woods")),
        ]
    )
    return client


def test_search_and_concordance(ui, client):
    page = ui(with_owls(client), "search")
    search(page)
    client.set_tags("b.test", {"Kind": "a=b"})
    page.goto(f"{client.url}/#/default/concordance?q=owl")
    concordance(page)
    page.goto(f"{client.url}/#/default/keywords")
    keywords(page)


def search(page):
    page.get_by_label("Words to search for").fill("owl*")
    page.get_by_role("button", name="Wait for them").click()
    page.get_by_role("heading", name="2 matching pages").wait_for()
    assert sorted(page.locator("mark").all_inner_texts()) == ["owl", "owls"]
    expect(page.get_by_text("<b>hoot</b>")).to_be_visible()
    assert serious_findings(page) == []
    page.get_by_title("Search only in a.test").click()
    expect(page.locator("mark")).to_have_text(["owls"])
    page.evaluate(RETURN_TO_TAB)
    (catch_up := page.get_by_role("button", name="Take in new pages")).wait_for()
    page.get_by_role("link", name="Nests").click()
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(["owls"])
    assert serious_findings(page) == []
    page.keyboard.press("Escape")
    expect(catch_up).to_be_visible()  # reading a hit has not searched again
    page.get_by_label("Words to search for").fill("owl AND")
    expect(page.get_by_role("alert")).to_contain_text("lacks a word")


def concordance(page):
    words = page.locator(".kwic-word")
    expect(words).to_have_text(["owl"])
    assert page.locator(".kwic-left").text_content() == "In the 😀 wood a big "
    page.get_by_label("All forms of each word").check()
    expect(words).to_have_text(["owls", "owl"])
    page.get_by_role("button", name="By left").click()
    expect(words).to_have_text(["owl", "owls"])
    page.get_by_role("button", name="By right").click()
    expect(words).to_have_text(["owls", "owl"])
    assert serious_findings(page) == []
    with page.expect_download() as saving:
        page.get_by_role("button", name="JSON Lines").click()
    saved = saving.value.path().read_text(encoding="utf-8").splitlines()
    assert [json.loads(line)["word"] for line in saved] == ["owls", "owl"]
    page.get_by_role("button", name="Frequencies").click()
    expect(page.get_by_text("on 2 pages")).to_be_visible()
    assert "a.test,1,15," in saved_text(page, "Download entities")
    assert saved_text(page, "Download periods").splitlines()[1].startswith(",2,")
    page.get_by_role("button", name="Lines", exact=True).click()
    page.get_by_label("Tag", exact=True).select_option("Kind: a=b (1)")
    expect(words).to_have_text(["owl"])
    with page.expect_download() as saving:
        page.get_by_role("button", name="JSON Lines").click()
    assert json.loads(saving.value.path().read_text(encoding="utf-8"))["word"] == "owl"
    page.get_by_role("link", name="b.test").click()
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(["owl"])
    page.get_by_role("link", name="Correct this text").click()
    page.wait_for_url("**/text?url=http%3A%2F%2Fb.test%2F")


def keywords(page):
    page.get_by_role("button", name="Two words").click()
    expect(page.get_by_text("1 entity untagged")).to_be_visible()
    term = page.get_by_role("link", name="big owl")
    term.wait_for()
    assert serious_findings(page) == []
    assert "big owl,1," in saved_text(page, "CSV")
    term.click()
    expect(page.locator(".kwic-word")).to_have_text(["big owl"])
    page.go_back()
    page.get_by_role("button", name="Word list").click()
    page.get_by_label("Count by").select_option("Kind")
    expect(page.get_by_role("columnheader", name="a=b")).to_be_visible()
    assert "a=b: frequency" in saved_text(page, "CSV")


def saved_text(page, button):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    return saving.value.path().read_text(encoding="utf-8")
