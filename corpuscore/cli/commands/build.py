"""`corpuscore build`."""

import sys
import time
from collections import Counter
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from corpuscore.cli.app import AsJson, app, with_client
from corpuscore.cli.output import print_table, printable, show
from corpuscore.client import Client
from corpuscore.errors import InvalidInput
from corpuscore.shapes.crawls import CrawlDetails
from corpuscore.shapes.entities import Entity

POLL_SECONDS = 0.25
ROWS_SHOWN = 30


@app.command()
@with_client(create=True)
def build(
    client: Client,
    sources: Annotated[
        list[str], typer.Argument(metavar="FILE_OR_URL...", help="Pages, or files that list some.")
    ],
    depth: Annotated[int | None, typer.Option(min=0, help="Clicks from a start page.")] = None,
    max_pages: Annotated[int | None, typer.Option(min=1, help="Pages per web entity.")] = None,
    as_prefix: Annotated[
        bool, typer.Option("--as-prefix", help="Make each URL an entity, not its whole site.")
    ] = False,
    rounds: Annotated[int, typer.Option(min=0, help="Rounds of snowballing to add.")] = 0,
    min_citations: Annotated[
        int, typer.Option(min=1, help="IN entities that must cite one for a round to take it in.")
    ] = 2,
    max_entities: Annotated[int, typer.Option(min=1, help="New entities in all rounds.")] = 100,
    total_pages: Annotated[int | None, typer.Option(min=1, help="Pages in all rounds.")] = None,
    as_json: AsJson = False,
) -> None:
    """Declare web entities, crawl them, and print what was found and who cites whom.

    If it is interrupted, the same command goes on where it stopped.
    """
    seeds = _declare(client, sources, as_prefix)
    lrus = [seed.lru for seed in seeds]
    snowball_id = None
    if rounds or total_pages:
        limits = (rounds, min_citations, max_entities, total_pages)
        snowball_id = client.snowball(lrus, *limits, depth, max_pages).id
    else:
        client.crawl(lrus, depth, max_pages)
    seed_ids = {seed.id for seed in seeds}
    latest = {crawl.entity_id: crawl for crawl in client.get_crawl_details()}
    for entity_id in seed_ids:
        if latest[entity_id].state == "paused":
            client.resume_crawl(latest[entity_id].id)
    crawls = _watch(client, {latest[entity_id].id for entity_id in seed_ids}, snowball_id)
    _report(client, crawls, as_json)
    raise typer.Exit(0 if any(crawl.pages for crawl in crawls) else 1)


def _declare(client: Client, sources: list[str], as_prefix: bool) -> list[Entity]:
    for address in client.describe_addresses(sources):
        if address.error:
            raise InvalidInput(address.error)
    name = client.declare_web_entity if as_prefix else client.get_web_entity
    return list({entity.id: entity for entity in map(name, sources)}.values())


def _watch(client: Client, crawl_ids: set[int], snowball_id: int | None) -> list[CrawlDetails]:
    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Starting", total=None)
        while True:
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
            time.sleep(POLL_SECONDS)


def _report(client: Client, crawls: list[CrawlDetails], as_json: bool) -> None:
    network = client.call("getNetwork")
    if as_json:
        show({"crawls": crawls, **network}, as_json)
        return
    names = {node["id"]: node["name"] for node in network["nodes"]}
    crawled = {crawl.entity_id for crawl in crawls}
    edges = sorted((e for e in network["edges"] if e[0] in crawled), key=lambda edge: -edge[2])
    cited = Counter(target for _, target, _ in edges if target not in crawled)
    statuses = {node["id"]: node["status"] for node in network["nodes"]}

    print("Crawled")
    print_table(
        ["web entity", "state", "pages", "errors"],
        [[crawl.name, crawl.state, crawl.pages, crawl.errors] for crawl in crawls],
    )
    if notes := [f"{crawl.name}: {crawl.reason}" for crawl in crawls if crawl.reason]:
        print("", *map(printable, notes), sep="\n")
    found = [[names[id_], statuses[id_], count] for id_, count in cited.most_common()]
    _section("Found", ["web entity", "status", "cited by"], found, "entities prospects")
    links = [[names[source], names[target], weight] for source, target, weight in edges]
    _section("Who cites whom", ["source", "target", "weight"], links, "links network")


def _section(title: str, header: list[str], rows: list[list[object]], command: str) -> None:
    print(f"\n{title}")
    if not rows:
        print("(none)")
        return
    print_table(header, rows[:ROWS_SHOWN])
    if len(rows) > ROWS_SHOWN:
        print(f"... and {len(rows) - ROWS_SHOWN:,} more: see `corpuscore {command}`.")
