"""A tab that is behind the corpus overwrites nothing, and its Undo takes back what it names.

The client stands for the second tab: it has the same author.
"""

import pytest

from tests.support.browser import serious_findings
from tests.support.corpora import add, names
from tests.support.crawling import crawl
from tests.support.web import Web, redirect
from tests.ui.gestures import click, see, show

expect = pytest.importorskip("playwright.sync_api").expect


def test_an_undo_takes_back_the_step_that_it_names(ui, client):
    add(client, {"a.test/": ["b.test/"]})
    page = ui(client, "add")
    page.get_by_label("Addresses, one on each line").fill("c.test\nd.test")
    page.get_by_role("button", name="Add 2").click()
    see(page, "2 web entities are IN")
    client.set_status("b.test", "OUT")
    click(page, "Undo")
    see(page, "Undone: Declared 2")
    expect(page.get_by_text("2 web entities are IN")).to_have_count(0)
    assert (client.get_web_entities("IN"), names(client.get_web_entities("OUT"))) == (
        [],
        ["b.test"],
    )

    show(page, client, "entities/at?prefix=a.test")
    click(page, "IN")
    see(page, "a.test is now IN")
    client.set_status("a.test", "UNDECIDED")
    page.keyboard.press("Control+z")
    see(page, "your later step, “Set a.test to UNDECIDED”")

    page.get_by_label("Another prefix").fill("www.a.test")
    click(page, "Add")
    see(page, "Nothing changed")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)

    out = next(step for step in client.get_history() if "b.test" in step.summary)
    show(page, client, "history")
    see(page, out.summary)
    client.set_tags("a.test", {"kind": "press"})
    click(page, "Undo my last step")
    see(page, "Undone: Added the prefix")
    click(page, f"Take back step {out.id} alone")
    see(page, "Undone: Set b.test")
    assert client.get_entity_details("a.test").tags == {"kind": ["press"]}


def test_nothing_typed_is_lost(ui, client):
    a, _ = (client.declare_web_entity(f"{site}.test") for site in "ab")
    page = ui(client, f"entities/{a.id}")
    notes = page.get_by_label("Notes", exact=True)
    notes.fill("Mine")
    client.update_web_entity("b.test", notes="Theirs")
    client.merge("b.test", "a.test")
    click(page, "Save")
    see(page, "Nothing was saved")
    see(page, "changed elsewhere")
    assert serious_findings(page) == []
    click(page, "Keep both")

    held = []
    page.route(
        "**/rpc", lambda r: held.append(r) if "update" in r.request.post_data else r.fallback()
    )
    with page.expect_request(lambda request: "update" in (request.post_data or "")):
        click(page, "Save")
    notes.fill("Theirs\n\nMine, and more")
    held.pop().continue_()
    see(page, "Saved.")
    page.unroute("**/rpc")
    expect(notes).to_have_value("Theirs\n\nMine, and more")
    with page.expect_response(lambda answer: "update" in (answer.request.post_data or "")):
        click(page, "Save")
    assert client.get_entity_details(a.id).notes == "Theirs\n\nMine, and more"

    client.set_codebook("kind", {"press": ""})
    show(page, client, "coding")
    click(page, "Edit the codebook")
    page.get_by_label("Instructions for coders").fill("Mine")
    client.set_codebook("kind", {"press": "", "ngo": "Theirs"})
    click(page, "Save")
    see(page, "This codebook was changed elsewhere")
    assert list(client.get_codebooks()[0].values) == ["press", "ngo"]


def test_a_tab_acts_on_its_own_entity_or_on_none(ui, client):
    a, *_ = (client.declare_web_entity(f"{site}.test") for site in "abc")
    client.add_prefix("a.test", "alias.test")
    page = ui(client, "entities/at?prefix=a.test")
    see(page, "alias.test")
    client.remove_prefix("a.test", "a.test")
    client.merge("a.test", "b.test")  # the rules had made an entity for its page
    click(page, "OUT")
    see(page, "a.test is now OUT")
    assert [entity.id for entity in client.get_web_entities("OUT")] == [a.id]
    expect(page.get_by_role("button", name="OUT", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )

    page.get_by_label("Notes", exact=True).fill("Unsaved")
    client.merge("alias.test", "c.test")
    click(page, "Delete this boundary")
    see(page, "Merged a.test into c.test")
    see(page, "Unsaved")
    assert names(client.get_web_entities("IN")) == ["b.test", "c.test"]
    page.get_by_role("link", name="c.test").click()
    click(page, "Add it to these notes")
    expect(page.get_by_label("Notes", exact=True)).to_have_value("Unsaved")


def test_folders_merges_and_rules_say_what_they_do(ui, serve, exits):
    web = exits.enter_context(Web())
    client = serve(crawl={"proxy": web.proxy})
    web.add("http://old.test/", redirect("http://new.test/"))
    add(client, {"www.a.test/x/1": [], "a.test/y/1": []})
    client.set_tags("a.test", {"kind": "press"})
    page = ui(client, "entities/at?prefix=a.test&tab=folders")
    see(page, "www.a.test")
    expect(page.get_by_label("Make a web entity of www.a.test")).to_have_count(0)
    click(page, "Make a web entity of /y")
    see(page, "with the tags of a.test")

    for site, status, kind in ("old.test", "IN", "press"), ("new.test", "OUT", "ngo"):
        client.declare_web_entity(site)
        client.set_status(site, status)
        client.set_tags(site, {"kind": kind})
    crawl(client, "http://old.test/")
    show(page, client, "entities")
    click(page, "Find duplicates")
    click(page, "Merge into old.test")
    see(page, "kind gets several values: press, ngo")
    page.get_by_role("radio", name="new.test").check()
    see(page, "old.test goes from IN to OUT, and out of the study")
    page.get_by_role("radio", name="old.test").check()
    click(page.get_by_role("dialog"), "Merge")
    see(page, "Merged new.test into old.test; new.test goes from OUT to IN")

    client.add_rule("r.test", "page")
    show(page, client, "rules?under=www.r.test")
    see(page, "This replaces the rule that is there: one web entity for each page")
    client.add_rule("r.test", "subdomain")
    click(page, "Add the rule in its place")
    see(page, "No rule was changed")
    see(page, "is there: one web entity for each subdomain")

    show(page, client, "settings")
    page.get_by_label("Depth").fill("99999999999")
    click(page, "Save")
    see(page, "Check “depth”: it must be at most")
