"""`corpuscore check`."""

import typer

from corpuscore.cli.app import app
from corpuscore.cli.options import AsJson, with_client
from corpuscore.cli.output import print_json
from corpuscore.cli.views import show
from corpuscore.client import Client


@app.command("check")
@with_client
def check(client: Client, as_json: AsJson = False) -> None:
    """Recount the corpus from its pages and links. Exits with 1 if anything differs."""
    found = client.check_corpus()
    if as_json:
        print_json(found)
    else:
        show(found or "The corpus is consistent.")
    raise typer.Exit(1 if found else 0)
