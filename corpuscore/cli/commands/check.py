"""`corpuscore check`."""

import typer

from corpuscore.cli.app import AsJson, app, with_client
from corpuscore.cli.output import show
from corpuscore.client import Client


@app.command()
@with_client()
def check(client: Client, as_json: AsJson = False) -> None:
    """Recount the corpus from its pages and links. Exits with 1 if anything differs."""
    found = client.check_corpus()
    show(found if found or as_json else "The corpus is consistent.", as_json)
    raise typer.Exit(1 if found else 0)
