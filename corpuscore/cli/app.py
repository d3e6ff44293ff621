"""The tree of commands, and the options that all those with a client share."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from corpuscore.client import connect
from corpuscore.errors import Conflict, Forbidden

ConfigFile = Annotated[
    Path | None, typer.Option("--config", help="The configuration file.", metavar="FILE")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]

app = typer.Typer(
    help="A web corpus server for researchers. Start with `serve`, `demo` or `build`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@cache
def group(name: str) -> typer.Typer:
    """The commands under one first word, like `entities`."""
    commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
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
