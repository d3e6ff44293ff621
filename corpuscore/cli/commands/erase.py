"""`corpuscore entities erase`, which asks first."""

from typing import Annotated

import typer

from corpuscore.cli.app import group
from corpuscore.cli.options import AsJson, with_client
from corpuscore.cli.output import print_json, printable, remark
from corpuscore.cli.progress import watch_job
from corpuscore.client import Client
from corpuscore.errors import counted
from corpuscore.shapes.waves import Erasure


@group("entities").command("erase")
@with_client
def erase(
    client: Client,
    prefix: Annotated[str, typer.Argument(help="A web entity, by any of its prefixes.")],
    preview: Annotated[bool, typer.Option("--preview", help="Only count what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    wait: Annotated[
        bool, typer.Option("--wait", help="Until it is done, as it does if no server is running.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Remove for good every version, text, annotation, screenshot and link of an entity's pages.

    It shows what will go, and asks. Nested entities are spared. The entity stays, OUT, with the
    links to it, and nothing is stored under it until it is set IN. Earlier backups are untouched.
    """
    erasure = client.erase_web_entity(prefix, preview=True)
    name = printable(client.get_entity_details(prefix).name)
    outcome = f"Erasing {name} removes {_what_goes(erasure)}."
    if not preview:
        if not yes:
            remark(outcome)
            typer.confirm("This cannot be undone. Erase it?", abort=True, err=True)
        erasure = client.erase_web_entity(prefix)
        outcome = f"Job {erasure.id} is erasing {name}: {_what_goes(erasure)}."
    if erasure.id is not None and (wait or client.is_private):
        try:
            watch_job(client, erasure.id)
        except KeyboardInterrupt:
            remark("The erasure goes on whenever a server has the corpus open.")
            raise
        outcome = f"Erased {name}: {_what_goes(erasure)}."
    if as_json:
        print_json(erasure)
    else:
        print(outcome)


def _what_goes(erasure: Erasure) -> str:
    counts = {
        "page": erasure.pages,
        "version": erasure.versions,
        "link": erasure.links,
        "annotation": erasure.annotations,
        "screenshot": erasure.screenshots,
    }
    return ", ".join(counted(count, what) for what, count in counts.items())
