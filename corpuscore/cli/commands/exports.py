"""`corpuscore export`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from corpuscore.cli.app import AsJson, app, group, with_client
from corpuscore.cli.output import show
from corpuscore.cli.transfers import (
    Output,
    StatusFilter,
    TagFilter,
    export_with_progress,
    print_written,
    progress_bar,
    source_of,
)
from corpuscore.client import Client
from corpuscore.errors import InvalidInput

_TABLES = ".csv, .tsv, .jsonl, .json or .parquet"
export = group("export")


def _add_export(what: str, help: str) -> None:
    @export.command(what, help=help)
    @with_client()
    def run(
        client: Client, output: Output, status: StatusFilter = None, tag: TagFilter = None
    ) -> None:
        export_with_progress(client, what, output, status, tag)


_add_export("entities", f"The web entities, as {_TABLES}. They import back.")
_add_export("network", "The network, as .gexf or .graphml, or as a table of edges for Gephi.")
_add_export("crawls", f"The crawls, as {_TABLES}.")
_add_export("warc", "The stored pages, as .warc.gz or .warc.")
_add_export("methods", "How the corpus was made, for a paper, as .md or .json.")


@export.command(help=f"The known pages, as {_TABLES}.")
@with_client()
def pages(
    client: Client,
    output: Output,
    status: StatusFilter = None,
    tag: TagFilter = None,
    crawled: Annotated[bool, typer.Option("--crawled", help="Only fetched pages.")] = False,
) -> None:
    export_with_progress(client, "pages", output, status, tag, crawled=crawled)


@export.command(help=f"The hyperlinks from page to page, as {_TABLES}.")
@with_client()
def links(
    client: Client,
    output: Output,
    status: StatusFilter = None,
    tag: TagFilter = None,
    external: Annotated[
        bool, typer.Option("--external", help="Only links between two web entities.")
    ] = False,
) -> None:
    export_with_progress(client, "links", output, status, tag, external=external)


@app.command()
@with_client()
def backup(
    client: Client,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="The zip to write.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The same.")
    ] = None,
) -> None:
    """Write the whole corpus to one file, even while it is being crawled."""
    if (destination := file or output) is None or (file and output):
        raise InvalidInput("Name one file, as in `corpuscore backup corpus.zip`.")
    with progress_bar() as progress:
        size = client.backup(destination, progress)
    print_written(destination, size)


@app.command()
@with_client()
def restore(
    client: Client,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")],
    as_json: AsJson = False,
) -> None:
    """Make a corpus from a backup. --corpus names it; a corpus in use is never overwritten."""
    with progress_bar() as progress:
        restored = client.restore(source_of(file), client.corpus, progress)
    show(restored if as_json else f"Restored as the corpus {restored.name}.", as_json)
