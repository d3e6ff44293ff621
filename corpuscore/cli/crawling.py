"""Waiting for crawls on the command line."""

import sys
import time

from corpuscore.cli.output import printable
from corpuscore.client import Client
from corpuscore.shapes.crawls import CrawlDetails

POLL_SECONDS = 0.25


def watch(client: Client, crawl_ids: set[int], snowball_id: int | None) -> list[CrawlDetails]:
    """Show a bar until these crawls, and the snowball's, have ended."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task("Starting", total=None)
        while True:
            asked_at = time.monotonic()
            snowball = next((s for s in client.get_snowballs() if s.id == snowball_id), None)
            crawls = [
                crawl
                for crawl in client.get_crawl_details()
                if crawl.id in crawl_ids or (snowball and crawl.snowball == snowball.id)
            ]
            ended = sum(
                crawl.finished_at is not None or crawl.state == "failed" for crawl in crawls
            )
            if ended == len(crawls) and not (snowball and snowball.state == "running"):
                if snowball and snowball.reason:
                    progress.stop()
                    print(printable(snowball.reason), file=sys.stderr)
                return crawls
            pages = sum(crawl.pages for crawl in crawls)
            text = f"{ended} of {len(crawls)} web entities, {pages:,} pages"
            progress.update(
                bar,
                description=f"Round {snowball.round}: {text}" if snowball else text,
                completed=pages,
                total=pages + sum(crawl.queued for crawl in crawls) + 1,
            )
            time.sleep(max(POLL_SECONDS, 10 * (time.monotonic() - asked_at)))


def finish_crawls(client: Client) -> None:
    """For a private server, whose crawls would stop with the command that started them."""
    if count := client.monitor_crawl():
        print(f"No server is running, so this command waits for {count:,} crawls.", file=sys.stderr)
        while client.monitor_crawl():
            time.sleep(POLL_SECONDS)
