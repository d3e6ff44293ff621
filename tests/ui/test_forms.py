"""What is typed or chosen stays until it is used, and what a form then says is true."""

import pytest

from tests.support.browser import serious_findings
from tests.ui.gestures import click

expect = pytest.importorskip("playwright.sync_api").expect
NARROW = {"width": 768, "height": 1024}
LONG = "https://blogs.faculty.example-university.test/departments/sociology/alice/"
CUT = """(selector) => [...document.querySelectorAll(selector)].filter((part) =>
    part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1
).map((part) => part.textContent)"""


def look_away_and_back(page, view):
    for title in ("History", view):
        page.get_by_role("navigation").get_by_role("link", name=title).click()
        page.get_by_role("heading", name=title, level=1).wait_for()


def test_pasted_addresses_keep_their_boundaries(ui, client):
    page = ui(client, "add", viewport=NARROW)
    box = page.get_by_label("Addresses, one")
    text = f'{LONG}\n- "a.test" and b.test/?url=http://c.test/\nnotes.docx'
    box.fill(text)
    expect(page.get_by_text("3 new · 1 not understood")).to_be_visible()
    assert page.evaluate(CUT, ".stems, .stems button, [role=columnheader]") == []

    folder = page.get_by_role("button", name="sociology")
    folder.click()
    page.keyboard.press("ArrowRight")
    look_away_and_back(page, "Add sites")
    expect(page.get_by_role("button", name="alice")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Add 3 sites").dblclick()
    expect(page.get_by_text("3 web entities are IN")).to_be_visible()
    names = {entity.name for entity in client.get_web_entities("IN")}
    assert names == {LONG[8:-1], "a.test", "b.test"}

    click(page, "Undo")
    expect(box).to_have_value(text)
    expect(folder).to_have_attribute("aria-pressed", "true")
    assert client.get_web_entities("IN") == []


def test_settings_tokens_and_the_trash(ui, serve):
    owner = serve(server={"token": "secret"})
    owner.create_corpus("study")
    study = owner.for_corpus("study")
    page = ui(study, "settings", "study", viewport=NARROW)
    page.get_by_label("Token").fill("secret")
    page.keyboard.press("Enter")
    page.errors.clear()

    depth, left_out = page.get_by_label("Depth"), page.get_by_label("Leave out")
    usual = depth.input_value(), left_out.input_value()
    depth.fill("7")
    left_out.fill("/tag/")
    look_away_and_back(page, "Settings")
    expect(depth).to_have_value("7")
    click(page, "Back to the defaults")
    expect(depth).to_have_value(usual[0])
    expect(left_out).to_have_value(usual[1])

    # A save sends only its own edits, and shows a colleague's.
    study.set_crawl_settings({"exclude": ["/theirs/"]})
    depth.fill("5")
    click(page, "Save")
    expect(left_out).to_have_value("/theirs/")
    assert study.get_crawl_settings().depth == 5

    click(page, "Server")
    page.get_by_label("For whom").fill("Siobhán O'Neil")
    click(page, "Make a token")
    page.locator(".secret").wait_for()
    owner.delete_corpus("study")
    owner.create_corpus("Study")
    page.goto(owner.url)
    page.get_by_text("Trash (1)").click()
    click(page, "Recover")
    page.get_by_label("Recover it as").fill("old study")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="old-study").wait_for()

    page.goto(f"{owner.url}/#/old-study/settings?tab=server")
    page.get_by_label("What Siobhán O'Neil may do").select_option("read")
    page.get_by_text("Changed what Siobhán").wait_for()
    assert owner.get_tokens()[0].corpora == {"old-study": "read"}
    click(page, "Revoke Siobhán O'Neil")
    click(page.get_by_role("dialog"), "Revoke")
    page.get_by_text("Token revoked.").wait_for()
    assert owner.get_tokens() == []
    page.errors[:] = [error for error in page.errors if "404" not in error]  # of the deleted corpus
    assert serious_findings(page) == []
