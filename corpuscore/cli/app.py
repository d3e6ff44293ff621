"""The tree of commands, and the options that all those with a client share."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from corpuscore.client import connect
from corpuscore.errors import Conflict, Forbidden

ConfigFile = Annotated[
    Path | None, typer.Option("--config", help="The configuration file.", metavar="FILE")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]

_GROUPS = {
    "entities": "Declare, find, merge and decide on web entities.",
    "tags": "Tag web entities.",
    "rules": "Say which web entity a new page gets.",
    "pages": "Add and read pages.",
    "links": "See who links to whom.",
    "crawls": "Start, follow and stop crawls.",
    "snowballs": "Crawl in rounds, taking in the most cited.",
    "snapshots": "Keep and compare states of the network.",
    "export": "Write entities, the network, pages or text to a file.",
    "text": "Read the clean text of pages.",
    "words": "Count hits, frequencies and collocates.",
    "annotations": "Correct the cleaner, page by page.",
    "models": "Train and apply a cleaner for this corpus.",
    "krdwrd": "Read, merge and write KrdWrd files.",
    "topics": "Find the topical sections of sites.",
    "trackers": "Compare third parties and cookies.",
    "corpora": "Create, rename and delete corpora.",
    "tokens": "Let other people use the server.",
}
_FIRST = ("serve", "demo", "build", "import", "export", "backup", "restore")


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        """In the order that a study needs them."""
        known = dict.fromkeys([*_FIRST, *_GROUPS, *sorted(self.commands)])
        return [name for name in known if name in self.commands]


app = typer.Typer(
    cls=_Commands,
    help="A web corpus server for researchers. Start with `serve`, `demo` or `build`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@cache
def group(name: str) -> typer.Typer:
    """The commands under one first word, like `entities`."""
    commands = typer.Typer(help=_GROUPS[name], no_args_is_help=True, rich_markup_mode=None)
    app.add_typer(commands, name=name)
    return commands


def _connection_options(
    config: ConfigFile = None,
    corpus: Annotated[str, typer.Option(help="The corpus.", metavar="NAME")] = "default",
    server: Annotated[
        str | None, typer.Option(help="A running server to use.", metavar="URL")
    ] = None,
    token: Annotated[
        str | None, typer.Option(help="That server's token.", envvar="CORPUSCORE_TOKEN")
    ] = None,
) -> None: ...


def with_client(create: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make `function(client, ...)` a command's body. With `create`, a missing corpus is made."""
    shared = inspect.signature(_connection_options).parameters

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def run(**given: Any) -> None:
            with connect(**{name: given.pop(name) for name in shared}) as client:
                if create and client.corpus != "default":
                    with suppress(Conflict, Forbidden):  # it exists, or the next call says why not
                        client.create_corpus(client.corpus)
                function(client, **given)

        own = list(inspect.signature(function).parameters.values())[1:]
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
