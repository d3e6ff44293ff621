"""`corpuscore search`."""

from typing import Annotated

import typer

from corpuscore.cli.app import AsJson, app, with_client
from corpuscore.cli.output import printable, show
from corpuscore.cli.searching import (
    Duplicates,
    Entities,
    Language,
    Partial,
    Since,
    Status,
    Tag,
    Until,
    emphasised,
    page_filter,
)
from corpuscore.client import Client


@app.command()
@with_client()
def search(
    client: Client,
    query: Annotated[list[str], typer.Argument(help='Words, "phrases", prefix*, AND, OR, NOT.')],
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to show.")] = 20,
    offset: Annotated[int, typer.Option(min=0, help="How many to skip.")] = 0,
    entity: Entities = None,
    status: Status = None,
    tag: Tag = None,
    language: Language = None,
    since: Since = None,
    until: Until = None,
    duplicates: Duplicates = True,
    partial: Partial = False,
    as_json: AsJson = False,
) -> None:
    """Search the clean text of the corpus, best pages first."""
    only = page_filter(entity, status, tag, language, since, until, duplicates, partial)
    found = client.search(" ".join(query), limit, offset, **only)
    if as_json:
        show(found, as_json)
        return
    for hit in found.hits:
        print(printable(hit.title or hit.entity_name))
        print("  " + "  ".join(filter(None, (hit.url, hit.date))))
        print(f"  {emphasised(hit.snippet, hit.marks)}\n")
    print(f"Matching pages: {found.total:,}. Shown: {len(found.hits):,}.")
    if found.pending:
        print(f"Not searched, as they have no text yet: {found.pending:,}.")
