"""The switch between all links and those in the text, and the sentences behind an edge."""

from pathlib import Path

from tests.support.browser import serious_findings
from tests.support.citing import CREDIT, add_citing_pages
from tests.ui.gestures import click


def test_one_switch_holds_for_every_view(ui, client):
    add_citing_pages(client).get_text_status(wait=True)
    page = ui(client, "prospect")
    page.get_by_role("row", name=CREDIT).wait_for()
    click(page, "Links in the text")
    page.get_by_role("row", name="source.test").wait_for()
    page.get_by_role("row", name=CREDIT).wait_for(state="detached")

    click(page, "Entities", "link")
    page.get_by_role("row", name="source.test").get_by_role("link").first.click()
    click(page, "Links")
    page.get_by_role("row", name="here 1 1").wait_for()
    click(page, "1 link")
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("2 hyperlinks: 1 in the text (50%), 1 template (50%).").wait_for()
    assert dialog.locator(".link-sentence").inner_html() == (
        "There is more <mark>here</mark> about its cracks."
    )
    assert serious_findings(page) == []
    click(page, "Close")

    click(page, "Network", "link")
    page.get_by_label("Discovered", exact=True).check()
    page.get_by_label("From pages that match").fill("tunnel")
    page.get_by_text("0 links. Links in the text only. From pages that match “tunnel”").wait_for()
    page.get_by_label("Discovered sites cited by").fill("1")
    click(page, "Export", "link")
    with page.expect_download() as download:
        click(page, "Network as CSV")
    _, edge = Path(download.value.path()).read_text().splitlines()
    assert edge.endswith("1,town.test,source.test,place: content; matching: tunnel")
    assert serious_findings(page) == []


def test_pending_pages_are_counted_and_not_waited_for(ui, serve):
    client = add_citing_pages(serve(text={"auto": False}))
    pending = client.get_text_status().pending
    page = ui(client, "prospect?links=text")
    notice = page.get_by_text(f"{pending} pages still to be cleaned")
    notice.wait_for()
    click(page, "All links")
    page.get_by_role("row", name="source.test").click()
    click(page, "See all 2 hyperlinks")
    page.get_by_text("2 with no place yet (100%)").wait_for()
    page.get_by_role("dialog").get_by_text("about its cracks").wait_for()
    click(page, "Close")
    click(page, "Links in the text")
    notice.wait_for()
    assert client.get_text_status().pending == pending

    client.get_text_status(wait=True)
    click(page, "Read again")
    page.get_by_role("row", name="source.test").wait_for()
    notice.wait_for(state="detached")
