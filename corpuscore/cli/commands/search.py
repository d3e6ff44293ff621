"""`corpuscore search`."""

from typing import Annotated, Any

import typer

from corpuscore.cli.app import app
from corpuscore.cli.options import AsJson, option, with_client
from corpuscore.cli.output import print_json, printable
from corpuscore.cli.searching import emphasised, explain_any_wait, with_page_filter
from corpuscore.client import Client


@app.command("search")
@with_client
@with_page_filter
def search(
    client: Client,
    query: Annotated[list[str], typer.Argument(help='Words, "phrases", prefix*, AND, OR, NOT.')],
    limit: Annotated[int, option("N", "Show no more than this many.", "--limit", "-n", min=0)] = 20,
    offset: Annotated[int, option("N", "Skip this many.", min=0)] = 0,
    *,
    only: dict[str, Any],
    as_json: AsJson = False,
) -> None:
    """Search the clean text of the corpus, best pages first."""
    explain_any_wait(client, only)
    found = client.search(" ".join(query), limit, offset, **only)
    if as_json:
        print_json(found)
        return
    for hit in found.hits:
        print(printable(hit.title or hit.entity_name))
        print("  " + printable("  ".join(filter(None, (hit.url, hit.date)))))
        print(f"  {emphasised(hit.snippet, hit.marks)}\n")
    print(f"Matching pages: {found.total:,}. Shown: {len(found.hits):,}.")
    if found.pending:
        print(f"Not searched, as they have no text yet: {found.pending:,}.")
