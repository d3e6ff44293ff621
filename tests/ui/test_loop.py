"""A whole study in the browser, from an empty server to its exports."""

import pytest

from corpuscore.demo.proxy import serving
from corpuscore.demo.web import MadeUpWeb
from tests.support.browser import serious_findings
from tests.support.servers import wait_until
from tests.ui.gestures import click, see

WEB = MadeUpWeb(sites=40, articles=3)
SEEDS = [WEB.site(number) for number in (5, 6, 10)]
REFUSING, MOVED, NEW_HOME = WEB.site(13), WEB.site(21), WEB.site(16)


def name_of(site):
    return site.host.removeprefix("www.")


def open_view(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).click()


def row_of(page, text):
    return page.get_by_role("row").filter(has_text=text)


def check_access(page):
    page.errors += serious_findings(page)  # the fixture reports them all at the end


@pytest.fixture
def server(serve, exits):
    return serve(crawl={"proxy": exits.enter_context(serving(WEB))})


def test_the_whole_loop(ui, server):
    page, corpus = ui(server, None), server.for_corpus("my-study")
    for step in (
        start,
        add_sites,
        crawl,
        prospect,
        edit_labels,
        study_the_network,
        look_back,
        export,
    ):
        step(page, corpus)
    assert corpus.check_corpus() == []


def start(page, corpus):
    page.get_by_label("Name").fill("my study")
    check_access(page)
    click(page, "Create")
    see(page, "Start here")
    check_access(page)


def add_sites(page, corpus):
    open_view(page, "Add sites")
    addresses = [site.home for site in (*SEEDS, REFUSING, MOVED)]
    twin = f"http://www.{name_of(SEEDS[0])}/politics/"
    page.get_by_label("Addresses, one").fill("\n".join([*addresses, twin, "no address"]))
    see(page, "5 new · 1 repeated · 1 not understood")
    row_of(page, "same as row 1").get_by_role("button", name="politics").click()
    see(page, "6 new · 1 not understood")
    check_access(page)
    click(page, "Add 6 sites")
    see(page, "6 web entities are IN")
    names = {entity.name for entity in corpus.get_web_entities("IN")}
    assert names == {*map(name_of, (*SEEDS, REFUSING, MOVED)), name_of(SEEDS[0]) + "/politics"}


def crawl(page, corpus):
    click(page, "Crawl them")
    click(page, "Check start pages")
    see(page, "4 ready")
    see(page, "2 problems")
    page.get_by_label("Depth").fill("1")
    check_access(page)
    click(page, "Start crawling")
    row_of(page, name_of(REFUSING)).filter(has_text="403").get_by_text("Retry").wait_for()
    see(page, "Prospect what was found")
    assert {crawl.depth for crawl in corpus.get_crawl_details()} == {1}
    row_of(page, name_of(REFUSING)).get_by_text("failed").click()
    page.get_by_role("complementary").get_by_text("1 page:").wait_for()
    check_access(page)

    row_of(page, "has moved").get_by_text("Add the new address").click()
    row_of(page, name_of(MOVED)).get_by_text("finished").wait_for()
    [mended] = corpus.find_web_entities([NEW_HOME.home])
    assert (mended.name, mended.status) == (name_of(MOVED), "IN")
    assert mended.crawled_pages > 1
    corpus.create_snapshot("first wave")


def prospect(page, corpus):
    best = corpus.get_prospects(limit=5)
    open_view(page, "Prospect")
    evidence = page.get_by_role("complementary")
    citer = corpus.get_backlinks(best[0].lru, status="IN")[0]
    citing_page = corpus.get_page_links(citer.source, best[0].lru)[0].source
    evidence.locator(f"a[href='{citing_page}']").wait_for()
    check_access(page)
    for key in "iou":  # faster than the server answers
        page.keyboard.press(key)
    see(page, f"{best[2].name} is now UNDECIDED")
    for entity in best[3:]:
        page.get_by_label(f"Select {entity.name}").check()
    click(page.get_by_role("group", name="With the selected"), "OUT")
    see(page, "2 web entities are now OUT")
    decided = corpus.find_web_entities([entity.lru for entity in best])
    assert [entity.status for entity in decided] == ["IN", "OUT", "UNDECIDED", "OUT", "OUT"]
    click(page, "Crawl 1 new site")
    click(page, "Start crawling")
    row_of(page, best[0].name).get_by_text("finished").wait_for()


def edit_labels(page, corpus):
    open_view(page, "Entities")
    page.get_by_role("button", name="In 7").click()
    see(page, "7 web entities")
    page.get_by_label("Select all").click()
    click(page, "Tag")
    page.get_by_label("Category").fill("Wave")
    page.get_by_label("Value", exact=True).fill("first")
    check_access(page)
    click(page, "Add the tag")
    see(page, "Changed the tags of 7")
    assert corpus.get_tags() == {"Wave": {"first": 7}}

    page.get_by_role("searchbox").fill(name_of(SEEDS[0]))
    page.get_by_text("2 web entities", exact=True).wait_for()
    page.get_by_label("Select all").click()
    click(page, "Merge")
    page.get_by_role("radio", name=name_of(SEEDS[0]), exact=True).check()
    click(page.get_by_role("dialog"), "Merge")
    page.get_by_text("1 web entity", exact=True).wait_for()
    check_access(page)

    page.get_by_role("link", name=name_of(SEEDS[0]), exact=True).click()
    page.get_by_label("Notes").fill("Worth a second look")
    check_access(page)
    click(page, "Save")
    see(page, "Saved.")
    for tab, text in (("Pages", "Details"), ("Links", "Hyperlinks"), ("Crawls", "Fetched")):
        click(page, tab)
        see(page, text)
        check_access(page)
    click(page, "Folders")
    click(page, "Make a web entity of /sports")
    see(page, f"{name_of(SEEDS[0])}/sports is now a web entity")
    check_access(page)
    assert corpus.get_entity_details(SEEDS[0].home).notes == "Worth a second look"

    open_view(page, "Rules")
    page.get_by_label("Address").fill(SEEDS[1].host)
    see(page, "into 8 new web entities")
    check_access(page)
    assert corpus.get_children(SEEDS[1].home) == []
    click(page, "Add the rule")
    see(page, "It made 8 web entities")


def study_the_network(page, corpus):
    network = corpus.get_network(["IN", "UNDECIDED"])
    open_view(page, "Network")
    size = f"{len(network.nodes)} web entities, {len(network.edges)} links"
    page.get_by_role("img", name=size).wait_for()
    page.get_by_label("Colour by").select_option("Tag: Wave")
    page.get_by_role("list", name="Legend").get_by_text("first").wait_for()
    check_access(page)
    with page.expect_download() as saved:
        click(page, "Save as an image")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def look_back(page, corpus):
    open_view(page, "History")
    click(page, "Undo my last step")
    row_of(page, "undone").wait_for()
    assert corpus.get_children(SEEDS[1].home) == []
    check_access(page)
    click(page, "Snapshots")
    page.get_by_role("button", name="Entities changed").click()
    see(page, "DISCOVERED → UNDECIDED")
    check_access(page)

    open_view(page, "Settings")
    page.get_by_label("Depth").fill("3")
    check_access(page)
    click(page, "Save")
    wait_until(lambda: corpus.get_crawl_settings().depth == 3)


def export(page, corpus):
    open_view(page, "Exports")
    for status in ("Undecided", "Out", "Discovered"):
        page.get_by_label(status, exact=True).uncheck()
    check_access(page)
    with page.expect_download() as saved:
        click(page, "Web entities as CSV")
    rows = saved.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) - 1 == corpus.count_web_entities("IN")
