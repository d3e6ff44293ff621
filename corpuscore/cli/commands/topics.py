"""`corpuscore topics study`, and the commands that send or save a study's files."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from corpuscore.cli.app import AsJson, group, with_client
from corpuscore.cli.output import print_table, printable, show
from corpuscore.cli.transfers import Output, StatusFilter, TagFilter, export_with_progress
from corpuscore.client import Client
from corpuscore.errors import CorpuscoreError, InvalidInput
from corpuscore.shapes.topics import TOPIC_TABLES, Method, TopicStudy, TrackingComparison

POLL_SECONDS = 0.25
ROWS_SHOWN = 20
ByMethod = Annotated[
    str | None, typer.Option(metavar="html|browser", help="By default, the browser if possible.")
]


@group("topics").command()
@with_client(create=True)
def study(
    client: Client,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE_OR_URL...]", help="Home pages, or files that list some."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="For the CSV tables.")
    ] = None,
    method: ByMethod = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Redo known pages too.")] = False,
    settle: Annotated[float, typer.Option(help="Seconds to stay on a page once loaded.")] = 3.0,
    as_json: AsJson = False,
) -> None:
    """Find sites' topical sections, record their trackers, and compare topics with home pages.

    Without home pages, it studies the web entities that are IN. If it is interrupted, the same
    command goes on where it stopped.
    """
    wanted = _method(method)
    if output:
        try:
            output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInput(f"Cannot make the folder {output}: {error.strerror}.") from None
    files = [Path(source) for source in sources or () if _is_file(source)]
    typed = [source for source in sources or () if not _is_file(source)]
    listed = [lru for file in files for lru in _send(client, "/topics/homepages", file)]
    started = client.start_topic_study(typed or None, listed or None, wanted, refresh, settle)
    ended = _watch(client, started)
    if ended.state != "finished":
        raise CorpuscoreError(ended.reason)
    if ended.reason:
        print(printable(ended.reason), file=sys.stderr)
    comparison = client.compare_tracking(ended.entities, ended.method)
    for table in TOPIC_TABLES if output else ():
        file = Path(output or "", f"{table}.csv")
        client.export("topics", file, table=table, study=True, method=ended.method)
    if as_json:
        show(comparison, as_json)
    else:
        _report(comparison)
        print(f"\nThe tables are in {output}." if output else "\nAdd -o FOLDER for all the tables.")
    raise typer.Exit(0 if comparison.pages else 1)


@group("topics").command("load")
@with_client(create=True)
def load_dictionary(
    client: Client,
    file: Path,
    alone: Annotated[bool, typer.Option("--alone", help="Use no built-in keyword.")] = False,
    as_json: AsJson = False,
) -> None:
    """Load a dictionary: a table of keyword and topic, or one in DiBETS's form."""
    show(_send(client, f"/topics/dictionary?alone={alone}", file), as_json)


@group("trackers").command("load")
@with_client(create=True)
def load_owners(client: Client, file: Path) -> None:
    """Load a table of domain, owner and category, which comes before third-party-web's."""
    print(f"Domains loaded: {_send(client, '/topics/owners', file):,}")


@group("export").command("topics")
@with_client()
def export_table(
    client: Client,
    output: Output,
    table: Annotated[str, typer.Option(help=f"One of: {', '.join(TOPIC_TABLES)}.")] = "differences",
    method: ByMethod = None,
    every: Annotated[bool, typer.Option("--every", help="All fetched pages.")] = False,
    status: StatusFilter = None,
    tag: TagFilter = None,
) -> None:
    """Write a table of the study of topics and trackers, for the web entities that are IN."""
    export_with_progress(
        client, "topics", output, status, tag, table=table, method=method, every=every
    )


def _method(written: str | None) -> Method | None:
    try:
        method: Method | None = msgspec.convert(written, Method | None)
    except msgspec.ValidationError:
        raise InvalidInput("The method is html or browser.") from None
    return method


def _is_file(source: str) -> bool:
    """A missing `sites.txt` must not be taken for a host."""
    endings = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json")
    with suppress(OSError):
        return "://" not in source and (source.lower().endswith(endings) or Path(source).is_file())
    return False


def _send(client: Client, path: str, file: Path) -> Any:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}.") from None
    with client.request("POST", path, content) as response:
        return msgspec.json.decode(response.read())


def _watch(client: Client, study: TopicStudy) -> TopicStudy:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=None)
        try:
            while study.state == "running":
                text = printable(study.reason or study.step.capitalize())
                bar.update(task, description=text, completed=study.done, total=study.total)
                time.sleep(POLL_SECONDS)
                if (latest := client.get_topic_study()) is None:
                    raise CorpuscoreError("The server was restarted. Run the command again.")
                study = latest
        except KeyboardInterrupt:
            client.cancel_topic_study()
            raise
    return study


def _report(comparison: TrackingComparison) -> None:
    print(f"{comparison.pages:,} pages of {comparison.sites:,} sites.")
    print(*map(printable, comparison.notes), sep="\n")
    _section(
        "Each topic against home pages (* is significant; categories only where they are)",
        [
            "measure",
            "topic",
            "sites",
            "home",
            "section",
            "difference",
            "95% interval",
            "adjusted p",
        ],
        [
            [
                *(row.measure, row.topic, row.sites),
                *(f"{row.home_mean:.2f}", f"{row.topic_mean:.2f}", f"{row.difference:+.2f}"),
                None if row.low is None else f"{row.low:+.2f} to {row.high:+.2f}",
                f"{row.p_adjusted:.3g}{' *' * row.significant}",
            ]
            for row in comparison.differences
            if row.significant or row.measure in ("cookies", "third_parties")
        ],
        limit=None,
    )
    _section(
        "Third parties that prefer a topic",
        ["third party", "owner", "category", "topic", "sites", "expected", "adjusted p"],
        [
            [
                *(row.third_party, row.owner, row.category, row.topic),
                *(f"{row.sites} of {row.topic_sites}", row.expected, row.p_adjusted),
            ]
            for row in comparison.preferences
            if row.significant
        ],
    )
    _section(
        "Third parties on the same pages",
        ["first", "second", "sites", "pages", "expected", "overlap"],
        [[p.first, p.second, p.sites, p.pages, p.expected, p.overlap] for p in comparison.pairs],
    )
    if comparison.missing:
        left_out = [[page.url, page.topic, page.reason] for page in comparison.missing]
        _section("Pages left out", ["page", "topic", "why"], [*left_out])


def _section(
    title: str, header: list[str], rows: list[list[Any]], limit: int | None = ROWS_SHOWN
) -> None:
    print(f"\n{title}")
    if not rows:
        print("(none)")
        return
    print_table(header, rows[:limit])
    if limit and len(rows) > limit:
        print(f"... and {len(rows) - limit:,} more.")
