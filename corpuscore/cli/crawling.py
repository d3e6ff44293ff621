"""Waiting for crawls on the command line."""

import time
from itertools import chain

from corpuscore.cli.output import print_table, printable, remark
from corpuscore.cli.progress import POLL_SECONDS, progress_bar
from corpuscore.client import Client
from corpuscore.shapes.crawls import CrawlDetails


def latest_crawls(client: Client, lrus: list[str]) -> list[CrawlDetails]:
    latest = {crawl.lru: [crawl] for crawl in client.get_crawl_details()}
    # Only the server can read a prefix that is spelled otherwise.
    found = (latest.get(lru) or client.get_crawl_details(lru=lru, limit=1) for lru in lrus)
    return [*chain.from_iterable(found)]


def watch(client: Client, crawl_ids: set[int], snowball_id: int | None) -> list[CrawlDetails]:
    """Show a bar until these crawls, and the snowball's, have ended."""
    try:
        return _watch(client, crawl_ids, snowball_id)
    except KeyboardInterrupt:
        remark(
            "Interrupted. The pages so far are kept: run this again, or `serve`, to go on."
            if client.is_private
            else "The crawls go on in the server: see `corpuscore crawls list`."
        )
        raise


def _watch(client: Client, crawl_ids: set[int], snowball_id: int | None) -> list[CrawlDetails]:
    with progress_bar() as bar:
        while True:
            asked_at = time.monotonic()
            snowball = next((s for s in client.get_snowballs() if s.id == snowball_id), None)
            crawls = [
                crawl
                for crawl in client.get_crawl_details()
                if crawl.id in crawl_ids or (snowball and crawl.snowball == snowball.id)
            ]
            left = [c.state for c in crawls if c.state in ("queued", "running", "paused")]
            if not left and not (snowball and snowball.state == "running"):
                break
            if client.is_private and set(left) == {"paused"}:
                break  # nobody is there to resume them
            pages = sum(crawl.pages for crawl in crawls)
            text = f"{len(crawls) - len(left)} of {len(crawls)} web entities, {pages:,} pages"
            total = pages + sum(crawl.queued for crawl in crawls) + 1
            bar(f"Round {snowball.round}: {text}" if snowball else text, pages, total)
            time.sleep(max(POLL_SECONDS, 10 * (time.monotonic() - asked_at)))
    if snowball and snowball.reason:
        remark(snowball.reason)
    return crawls


def print_outcome(crawls: list[CrawlDetails]) -> None:
    print_table(
        ["web entity", "state", "pages", "errors"],
        [[crawl.name, crawl.state, crawl.pages, crawl.errors] for crawl in crawls],
    )
    if notes := [f"{crawl.name}: {crawl.reason}" for crawl in crawls if crawl.reason]:
        print("", *map(printable, notes), sep="\n")


def exit_code(crawls: list[CrawlDetails]) -> int:
    """A failure if there were crawls, and none brought a page."""
    return int(bool(crawls) and not any(crawl.pages or crawl.unchanged for crawl in crawls))
