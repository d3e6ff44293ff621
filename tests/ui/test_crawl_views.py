"""Watching, steering and mending crawls, and seeing what they kept."""

from tests.support.crawling import crawl, start
from tests.support.memento import MementoArchive
from tests.support.web import Web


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
    page.get_by_label("Pages per site").fill("7")
    page.get_by_role("button", name="Start the snowball").click()
    for button, state in (
        ("Pause all", "paused"),
        ("Resume slow", "running"),
        ("Stop it", "cancelled"),
    ):
        page.get_by_role("button", name=button).click()
        page.get_by_role("row", name="slow.test").get_by_text(state, exact=True).wait_for()
        assert client.get_crawls()[0].state == state
    assert client.get_crawl_details()[0].max_pages == 7


def test_crawls_started_elsewhere_are_pushed_and_not_read_again(ui, serve, exits):
    web = exits.enter_context(Web())
    client = serve(crawl={"proxy": web.proxy})
    web.page("http://a.test/")
    page, sent = ui(client, "crawl"), []
    page.get_by_text("Nothing has been crawled yet").wait_for()
    crawl(client, "http://gone.test/")
    page.get_by_role("row", name="gone.test").get_by_text("Retry").wait_for()
    page.on("request", lambda call: sent.append(call.post_data or ""))
    start(client, "http://a.test/")
    page.get_by_role("row", name="a.test").get_by_text("finished").wait_for()
    assert "getCrawlDetails" not in "".join(sent)

    client.call("setCrawlSettings", {"delay": 60})
    for host in ("b", "c"):
        start(client, f"http://{host}.test/")
    page.get_by_role("button", name="Under way 2").wait_for()
    page.get_by_role("button", name="Cancel all").click()
    page.get_by_role("button", name="Cancel them").click()
    page.get_by_role("button", name="Under way 0").wait_for()
    assert len(client.get_crawls("cancelled")) == 2


def test_an_archived_page_shows_its_date_and_screenshot(ui, serve, exits):
    web = exits.enter_context(Web())
    archive = MementoArchive(web, "http://archive.test")
    archive.add("http://a.test/", "2015-06-29T08:12:45", "<p>Long ago</p>")
    client = serve(crawl={"proxy": web.proxy})
    settings = {"archive": archive.timegate, "archive_date": "2015-06-30", "archive_days": 0}
    client.call("setCrawlSettings", settings)
    crawl(client, "http://a.test/", screenshots=True)
    page = ui(client, timezone_id="America/Lima")
    page.get_by_text("as it was on 30 Jun 2015").wait_for()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Depth").fill("1")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Settings saved").wait_for()
    page.goto(f"{client.url}/#/default/entities/at?prefix=a.test&tab=pages")
    page.get_by_role("button", name="Screenshot").click()
    page.get_by_role("link", name="As archived on 29 Jun 2015").wait_for()
    picture = page.get_by_role("dialog").get_by_role("img")
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
