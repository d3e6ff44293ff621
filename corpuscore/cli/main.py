"""The entry point."""

import importlib
import pkgutil
import sys
from typing import Annotated

import typer

from corpuscore import __version__
from corpuscore.cli import commands
from corpuscore.cli.app import app
from corpuscore.cli.mirror import add_mirrored_commands
from corpuscore.cli.output import printable
from corpuscore.errors import CorpuscoreError


def _print_version(asked: bool) -> None:
    if asked:
        print(f"corpuscore {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None: ...


def build(first_word: str | None) -> typer.Typer:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    add_mirrored_commands(first_word)
    return app


def main() -> None:
    try:
        build(next(iter(sys.argv[1:]), None))(prog_name="corpuscore")
    except CorpuscoreError as error:
        sys.exit(f"Error: {printable(str(error))}")
