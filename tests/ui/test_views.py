"""What the loop does not pass through: files, long lists, the picture, and things going wrong."""

import pytest

from corpuscore.shapes.entities import NewPage
from tests.support.browser import TABLET, serious_findings
from tests.support.crawling import crawl
from tests.support.web import Web, redirect

OVERFLOWS = "(main = document.querySelector('main')).scrollWidth > main.clientWidth"


def test_every_view_of_an_empty_corpus_on_a_dark_tablet(ui, client):
    page = ui(client, color_scheme="dark", viewport=TABLET)
    links = page.get_by_role("navigation").get_by_role("group").get_by_role("link")
    links.first.wait_for()
    addresses = set()
    for link in links.all():
        link.click()
        link.and_(page.locator("[aria-current]")).wait_for()
        page.wait_for_function("() => !document.querySelector('.loading')")
        addresses.add(page.url)
        assert page.get_by_role("alert").all_inner_texts() == []
        assert serious_findings(page) == []
        assert not page.evaluate(OVERFLOWS), page.url
    assert len(addresses) == links.count() >= 10


def test_a_dropped_file_is_previewed_then_imported(ui, client):
    table = "Name;URL;Kind\nÉcole;https://a.test/;school\nBroken;not a url;\nB;b.test;shop\n"
    page = ui(client, "add")
    file = {"name": "sites.csv", "mimeType": "text/csv", "buffer": table.encode()}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("2 new web entities").wait_for()
    page.get_by_text("1 problem in the file").wait_for()
    page.get_by_role("checkbox", name="Kind").check()
    page.get_by_role("row").get_by_text("school").wait_for()
    assert serious_findings(page) == []
    assert client.get_web_entities() == []
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_text("sites.csv is imported").wait_for()
    found = {entity.name: entity.tags for entity in client.get_web_entities("IN")}
    assert found == {"École": {"Kind": ["school"]}, "B": {"Kind": ["shop"]}}


def test_a_long_list_is_walked_by_keyboard_and_drawn_in_part(ui, client):
    client.add_pages([NewPage("http://a.test/", [f"http://s{n:04}.test/" for n in range(2000)])])
    page = ui(client, "entities?sort=name")
    page.get_by_role("grid").press("End")
    page.get_by_role("link", name="s1999.test").wait_for()
    assert page.get_by_role("row").count() < 50
    page.keyboard.press("ArrowUp")
    page.keyboard.press("o")
    page.get_by_text("s1998.test is now OUT").wait_for()
    page.keyboard.press("Control+z")
    page.get_by_text("Undone").wait_for()
    assert client.count_web_entities("OUT") == 0
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="s1998.test").wait_for()


def test_pages_are_read_on_as_the_table_is_scrolled(ui, client):
    client.add_pages([NewPage("http://a.test/", [f"http://a.test/{n:03}" for n in range(500)])])
    page = ui(client, "entities/at?prefix=a.test&tab=pages&pages=all")
    page.get_by_role("grid").press("End")
    page.locator("[aria-rowcount='502']").press("End")
    page.get_by_role("link", name="a.test/499").wait_for()


def test_clicking_an_edge_opens_its_hyperlinks(ui, client):
    client.add_pages([NewPage("http://a.test/blogroll", ["http://b.test/about"])])
    client.set_statuses(["a.test", "b.test"], "IN")
    page = ui(client, "network")
    # With two nodes, the middle of the picture is on the edge between them.
    page.get_by_role("img", name="2 web entities, 1 link").click()
    links = page.get_by_role("dialog", name="a.test → b.test").get_by_role("link")
    links.first.wait_for()
    assert links.all_inner_texts() == ["a.test/blogroll", "b.test/about"]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("nowhere/", "There is no corpus named “nowhere”"),
        ("default/nothing", "There is no view at this address"),
        ("default/entities/99", "no web entity"),
    ],
)
def test_a_stale_address_is_explained(ui, client, address, message):
    page = ui(client)
    page.goto(f"{client.url}/#/{address}")
    page.get_by_text(message).wait_for()


def test_a_view_recovers_when_the_server_is_back(ui, client):
    page = ui(client)
    page.get_by_text("Start here").wait_for()
    page.context.set_offline(True)
    page.get_by_role("link", name="History").click()
    page.get_by_text("The server does not answer").wait_for()
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    page.get_by_text("No steps yet").wait_for()
    page.errors[:] = [error for error in page.errors if "DISCONNECTED" not in error]


def test_each_failure_has_its_fix(ui, serve, exits):
    web = exits.enter_context(Web())
    client = serve(crawl={"proxy": web.proxy})
    web.add("http://app.test/", '<body><div id="root"></div><script src="/app.js"></script>')
    web.page("http://gone.test/welcome")
    for url in ("http://app.test/", "http://gone.test/"):
        crawl(client, url)
    page = ui(client, "crawl?show=attention")
    page.get_by_role("row", name="app.test").get_by_text("Crawl in a browser").wait_for()
    page.get_by_role("row", name="gone.test").get_by_text("Start elsewhere").click()
    page.get_by_role("textbox", name="Start pages").fill("http://gone.test/welcome")
    page.get_by_role("button", name="Save and retry").click()
    page.get_by_role("button", name="Under way 0").wait_for()
    page.get_by_role("button", name="All 2").click()
    page.get_by_role("row", name="gone.test").get_by_text("finished").wait_for()
    assert client.get_entity_details("gone.test").crawled_pages == 1


def test_a_crawl_is_paused_resumed_and_cancelled(ui, serve, exits):
    web = exits.enter_context(Web())
    client = serve(crawl={"proxy": web.proxy, "delay": 60})
    client.declare_web_entity("http://slow.test/")
    page = ui(client, "crawl")
    page.get_by_role("button", name="Snowball…").click()
    page.get_by_role("button", name="Start the snowball").click()
    for button, state in (
        ("Pause all", "paused"),
        ("Resume slow", "running"),
        ("Stop it", "cancelled"),
    ):
        page.get_by_role("button", name=button).click()
        page.get_by_role("row", name="slow.test").get_by_text(state, exact=True).wait_for()
        assert client.get_crawls()[0].state == state


def test_a_corpus_is_backed_up_renamed_deleted_and_brought_back(ui, client):
    client.create_corpus("first")
    client.for_corpus("first").declare_web_entity("http://a.test/")
    page = ui(client, "exports", "first")
    with page.expect_download() as backup:
        page.get_by_role("button", name="Download a backup").click()
    page.goto(f"{client.url}/#/first/settings?tab=corpus")
    page.get_by_label("Name of the corpus").fill("second")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Corpus second").wait_for()
    page.get_by_role("button", name="Delete the corpus").click()
    page.get_by_role("button", name="Move to the trash").click()
    page.get_by_text("Trash (1)").click()
    page.get_by_role("button", name="Recover").click()
    page.get_by_role("link", name="second").wait_for()
    page.get_by_text("Restore a backup").click()
    page.get_by_label("Restore it as").fill("third")
    page.locator("input[type=file]").set_input_files(backup.value.path())
    page.get_by_role("link", name="Corpus third").wait_for()
    assert [client.for_corpus(name).count_web_entities() for name in ("second", "third")] == [1, 1]


def test_merging_a_duplicate_keeps_the_decision(ui, serve, exits):
    web = exits.enter_context(Web())
    client = serve(crawl={"proxy": web.proxy})
    web.add("http://old.test/", redirect("http://new.test/"))
    crawl(client, "http://old.test/")
    page = ui(client, "entities")
    page.get_by_role("button", name="Find duplicates").click()
    page.get_by_role("button", name="Merge into").click()
    page.get_by_text("No duplicates found").wait_for()
    assert [entity.status for entity in client.get_web_entities()] == ["IN"]
