"""An action applies to what is shown as its target, while others change the corpus.

Pages added by a second client stand for a crawl: they change the lists at a chosen moment.
"""

import pytest

from corpuscore.shapes.entities import NewPage
from tests.ui.gestures import see

expect = pytest.importorskip("playwright.sync_api").expect


def sites(letter, count):
    return [f"{letter}{n:03}.test" for n in range(count)]


def cite(client, names, *citers):
    links = [f"http://{name}/" for name in names]
    client.add_pages([NewPage(f"http://{citer}/{names[0]}", links) for citer in citers])
    client.set_statuses(list(citers), "IN")


def having(client, status):
    return sorted(entity.name for entity in client.get_web_entities(status))


def tick(page, name, **options):
    page.get_by_label(f"Select {name}").click(**options)


def scroll(page, top):
    page.get_by_role("grid").evaluate("(grid, top) => grid.scrollTop = top", top)


def undo(page):
    page.keyboard.press("Control+z")
    see(page, "Undone")


def test_prospects_are_judged_as_they_are_shown(ui, client):
    old = sites("p", 130)
    cite(client, old, "seed.test")
    page = ui(client, "prospect?sort=cited")
    card = page.get_by_role("complementary").get_by_role("heading", level=2)
    see(page, "130 web entities")

    cite(client, sites("new", 5), "seed.test", "other.test")
    page.get_by_label("Select all").click()
    see(page, "130 selected")
    page.keyboard.press("o")
    see(page, "130 web entities are now OUT")
    assert having(client, "OUT") == old
    undo(page)

    # Keys work on after a click on a button, be it one that stays or one that goes.
    page.get_by_role("button", name="Sort again").click()
    expect(card).to_have_text("new000.test")
    page.keyboard.press("j")
    expect(card).to_have_text("new001.test")
    page.get_by_role("button", name="Set new000.test to OUT").dblclick(delay=30)
    see(page, "new000.test is now OUT")
    page.keyboard.press("j")
    expect(card).to_have_text("new002.test")

    # What a colleague has judged is not overwritten, and what they put back moves no cursor.
    client.set_statuses(["new002.test", "p005.test"], "UNDECIDED")
    client.set_statuses(["new000.test"], "DISCOVERED")
    page.keyboard.press("o")
    see(page, "new002.test is now UNDECIDED")
    expect(page.get_by_label("Select p005.test")).to_have_count(0)
    expect(card).to_have_text("new003.test")
    assert having(client, "OUT") == []


def test_entities_keep_the_cursor_and_the_selection(ui, client):
    old = sites("p", 300)
    cite(client, old, "seed.test")
    page = ui(client, "entities?status=DISCOVERED&sort=name&tag=")
    cursor = page.locator(".table-row.cursor")
    see(page, "300 web entities")

    tick(page, "p001.test")
    cite(client, sites("a", 3), "seed.test")
    tick(page, "p003.test", modifiers=["Shift"])
    page.keyboard.press("u")
    see(page, "3 web entities are now UNDECIDED")
    assert having(client, "UNDECIDED") == old[1:4]
    see(page, "a000.test")
    expect(cursor).to_contain_text("p004.test")

    # A held key judges one site, and a held Ctrl Z takes back one step.
    for _ in range(3):
        page.keyboard.down("o")
        expect(cursor).to_contain_text("p005.test")
    page.keyboard.up("o")
    assert having(client, "OUT") == ["p004.test"]
    page.keyboard.down("Control")
    for _ in range(3):
        page.keyboard.down("z")
    page.keyboard.up("z")
    page.keyboard.up("Control")
    see(page, "Undone")
    page.get_by_label("Select p004.test").wait_for()

    # Away and back, while sites come in above the cursor.
    scroll(page, 10_000)
    see(page, "p255.test")
    cite(client, sites("b", 4), "seed.test")
    scroll(page, 0)
    see(page, "b003.test")
    expect(cursor).to_contain_text("p005.test")
    assert having(client, "UNDECIDED") == old[1:4]

    # A long range is refused if the list has changed under it, and then read again.
    tick(page, "p006.test")
    scroll(page, 8000)
    see(page, "p205.test")
    client.set_statuses(["p100.test"], "OUT")
    tick(page, "p205.test", modifiers=["Shift"])
    see(page, "The list had changed")
    page.wait_for_function("() => !document.querySelector('.working')")
    tick(page, "p205.test", modifiers=["Shift"])
    see(page, "199 selected")
    page.get_by_role("button", name="Clear").click()

    # Rows that leave the filter leave the selection, however far off they are.
    client.tag_web_entities(old, {"lot": "x"})
    page.goto(f"{client.url}/#/default/entities?sort=name&tag=lot%0Ax")
    see(page, "300 web entities")
    for name in old[:2]:
        tick(page, name)
    page.keyboard.press("t")
    page.get_by_label("Category").fill("lot")
    page.get_by_label("Value", exact=True).fill("x")
    page.get_by_role("button", name="Remove it").click()
    page.get_by_role("button", name="Remove the tag").click()
    see(page, "298 web entities")
    tick(page, "p010.test")
    page.get_by_role("group", name="With the selected").get_by_text("IN", exact=True).click()
    see(page, "p010.test is now IN")
    assert having(client, "IN") == ["p010.test", "seed.test"]

    page.goto(f"{client.url}/#/default/entities")
    page.get_by_role("searchbox").fill("https://www.p007.test/news/2020?page=2")
    page.get_by_text("p010.test", exact=True).wait_for(state="detached")
    expect(page.get_by_role("grid").get_by_role("link")).to_have_text(["p007.test"])
