"""`corpuscore export`."""

import inspect
from pathlib import Path
from typing import Annotated, Any

import typer

from corpuscore.cli.app import group
from corpuscore.cli.options import (
    CommandBody,
    MatchingOption,
    MethodOption,
    ModeOption,
    PartialOption,
    PlacesOption,
    StatusesOption,
    TagsOption,
    WaveOption,
    option,
    parse_tags,
    with_client,
    with_parameters,
)
from corpuscore.cli.progress import export_with_progress
from corpuscore.cli.searching import explain_any_wait, explain_wait_for_links, with_page_filter
from corpuscore.client import Client
from corpuscore.shapes.network import MEASURES
from corpuscore.shapes.topics import TOPIC_TABLES

_Output = Annotated[
    Path,
    option(
        "FILE",
        "The file, whose extension sets the format; -.csv and the like for standard output.",
        "--output",
        "-o",
    ),
]
_Query = Annotated[
    str | None, option("TEXT", "Only the web entities that `entities list` finds with it.")
]
_Snapshot = Annotated[str | None, option("NAME", "As this snapshot keeps it.")]
_Weighted = Annotated[
    bool | None, typer.Option("--weighted", help="Count an edge for its hyperlinks.")
]


def _link_filter(
    place: PlacesOption = None, matching: MatchingOption = None, partial: PartialOption = False
) -> None:
    """Declare the options that filter links. Each export has its own `--wave`."""


def _export(declaration: CommandBody, *more: CommandBody) -> None:
    """Add an export command that takes its name, help and extra options from empty functions."""
    what = declaration.__name__

    def run(
        client: Client,
        output: _Output,
        status: StatusesOption = None,
        tag: TagsOption = None,
        query: _Query = None,
        **extra: Any,
    ) -> None:
        (explain_any_wait if what == "methods" else explain_wait_for_links)(client, extra)
        tags = parse_tags(tag or [])
        export_with_progress(client, what, output, status=status, tags=tags, query=query, **extra)

    *shared, _ = inspect.signature(run).parameters.values()
    own = (p for each in (declaration, *more) for p in inspect.signature(each).parameters.values())
    with_parameters(run, [*shared, *own])
    group("export").command(what, help=declaration.__doc__)(with_client(run))


def _export_with_links(declaration: CommandBody) -> None:
    _export(declaration, _link_filter)


def _part(
    min_cited_by_in: Annotated[
        int | None, option("N", "Leave out DISCOVERED web entities that fewer IN ones cite.")
    ] = None,
    limit: Annotated[
        int | None, option("N", "Only so many: IN first, then the most cited.")
    ] = None,
    around: Annotated[str | None, option("PREFIX", "Only this one and its neighbours.")] = None,
) -> None:
    """Declare the options that choose a part of the network."""


def _look(
    colour: Annotated[
        str | None,
        option("BY", "community (the default), status, tag:CATEGORY, search, or a measure."),
    ] = None,
    about: Annotated[str | None, option("QUERY", "What --colour search looks for.")] = None,
    size: Annotated[str | None, option("MEASURE", f"One of: {', '.join(MEASURES)}.")] = None,
    weighted: _Weighted = None,
) -> None:
    """Declare the options that say how the network is drawn."""


def _export_part(declaration: CommandBody) -> None:
    _export(declaration, _link_filter, _part)


def _export_drawn(declaration: CommandBody) -> None:
    _export(declaration, _link_filter, _part, _look)


@_export_part
def entities(wave: WaveOption = None, snapshot: _Snapshot = None) -> None:
    """The web entities, as .csv, .tsv, .jsonl, .json or .parquet. They import back."""


@_export_drawn
def network(
    wave: WaveOption = None,
    snapshot: _Snapshot = None,
    measures: Annotated[
        bool | None,
        typer.Option(
            "--measures/--no-measures", help="By default, up to 10,000 entities and 500,000 edges."
        ),
    ] = None,
) -> None:
    """The network, as .gexf, .graphml or .svg, or as a table of edges for Gephi."""


@_export_part
def measures(
    wave: WaveOption = None, snapshot: _Snapshot = None, weighted: _Weighted = None
) -> None:
    """The web entities with their centralities and communities, as a table."""


@_export_drawn
def appendix(
    category: Annotated[str | None, option("NAME", "Add the links between its groups.")] = None,
    notes: Annotated[bool, typer.Option("--notes", help="Include the entities' notes.")] = False,
    text: Annotated[bool, typer.Option("--text", help="Include the pages' text.")] = False,
    wave: WaveOption = None,
) -> None:
    """One .html file for readers: the network, its measures and the methods record."""


@_export_with_links
def groups(
    table: Annotated[str, option("NAME", "One of: links, cited, co-cited.")] = "links",
    category: Annotated[
        str | None, option("NAME", "The tag category, for links and cited.")
    ] = None,
    weighted: _Weighted = None,
    limit: Annotated[int | None, option("N", "Rows at most, for cited and co-cited.")] = None,
    cited_status: Annotated[
        list[str] | None, option("STATUS", "Only cited web entities with this status.")
    ] = None,
    wave: WaveOption = None,
) -> None:
    """The links between groups, whom they cite, or co-citations, as a table."""


@_export_with_links
def waves(
    wave: Annotated[list[str] | None, option("NAME", "Only this wave; may be repeated.")] = None,
) -> None:
    """The networks of all waves, as one dynamic .gexf for Gephi's timeline."""


@_export
def pages(
    crawled: Annotated[bool, typer.Option("--crawled", help="Only fetched pages.")] = False,
    wave: WaveOption = None,
) -> None:
    """The known pages, as a table."""


@_export_part
def links(
    external: Annotated[
        bool, typer.Option("--external", help="Only links between two web entities.")
    ] = False,
    wave: WaveOption = None,
) -> None:
    """The hyperlinks from page to page, as a table."""


@_export
def crawls(wave: WaveOption = None) -> None:
    """The crawls, as a table."""


@group("export").command("text")
@with_client
@with_page_filter
def text(
    client: Client,
    output: _Output,
    query: _Query = None,
    mode: ModeOption = "main",
    *,
    only: dict[str, Any],
) -> None:
    """The clean text, as .jsonl, as plain files in a .zip, or in vertical format as .vert."""
    explain_any_wait(client, only)
    export_with_progress(client, "text", output, query=query, mode=mode, **only)


@_export
def topics(
    table: Annotated[str, option("NAME", f"One of: {', '.join(TOPIC_TABLES)}.")] = "differences",
    method: MethodOption = None,
    every: Annotated[bool, typer.Option("--every", help="All fetched pages.")] = False,
    entity: Annotated[
        list[str] | None, option("PREFIX", "Only this web entity; may be repeated.")
    ] = None,
    measure: Annotated[str | None, option("NAME", "Only this measure's differences.")] = None,
    significant: Annotated[bool, typer.Option("--significant", help="Only findings.")] = False,
) -> None:
    """A table of the study of topics and trackers, for the web entities that are IN."""


@_export
def warc(wave: WaveOption = None) -> None:
    """The stored pages, as .warc.gz or .warc."""


@_export_with_links
def methods(wave: WaveOption = None) -> None:
    """How the corpus was made, for a paper, as .md or .json."""
