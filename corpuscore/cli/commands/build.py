"""`corpuscore build`."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from corpuscore.cli.app import AsJson, app, with_client
from corpuscore.cli.crawling import watch
from corpuscore.cli.output import print_table, printable, show
from corpuscore.cli.transfers import import_with_progress
from corpuscore.client import Client
from corpuscore.errors import InvalidInput, quoted
from corpuscore.shapes.crawls import CrawlDetails
from corpuscore.shapes.exchange import ImportOptions

ROWS_SHOWN = 30
_FILE_NAME = re.compile(r"[./~]|.*\.(txt|[ct]sv|jsonl?|xlsx?|ods|gexf|warc|gz)$", re.I).match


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

    Run again after an interruption, it goes on with the crawls that were cut short.
    """
    lrus = _declare(client, sources, as_prefix)
    snowball_id = None
    if rounds or total_pages:
        limits = (rounds, min_citations, max_entities, total_pages)
        snowball_id = client.snowball(lrus, *limits, depth, max_pages).id
    else:
        client.crawl(lrus, depth, max_pages)
    latest = {crawl.lru: crawl for crawl in client.get_crawl_details()}
    own = [latest[lru] for lru in lrus]
    for crawl in own:
        if crawl.state == "paused":
            client.resume_crawl(crawl.id)
    crawls = watch(client, {crawl.id for crawl in own}, snowball_id)
    _report(client, crawls, as_json)
    raise typer.Exit(0 if any(crawl.pages for crawl in crawls) else 1)


def _declare(client: Client, sources: list[str], as_prefix: bool) -> list[str]:
    """The LRUs of the entities to crawl. A file's rows with a status other than IN are left out."""
    files = [source for source in sources if _is_file(source)]
    urls = [source for source in sources if source not in files]
    for address in client.describe_addresses(urls):
        if address.error:
            raise InvalidInput(address.error)
    lrus = []
    for file in files:
        report = import_with_progress(client, Path(file), ImportOptions(as_prefix=as_prefix))
        lrus += client.get_imported_entities(report.id, "IN")
    name = client.declare_web_entity if as_prefix else client.get_web_entity
    lrus += [name(url).lru for url in urls]
    if not lrus:
        raise InvalidInput("There is nothing to crawl: no web entity in the file is IN.")
    return list(dict.fromkeys(lrus))


def _is_file(source: str) -> bool:
    if "://" in source:
        return False
    if source == "-" or os.path.isfile(source):  # noqa: PTH113 (Path raises on a long name)
        return True
    # A mistyped seeds.csv would pass for a host.
    if _FILE_NAME(source):
        raise InvalidInput(f"There is no file {quoted(source)}. Write a URL with its http://.")
    return False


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
