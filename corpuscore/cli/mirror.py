"""A command for each of the client's methods, made from its signature."""

import inspect
import re
import time
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any

import msgspec
import typer

from corpuscore.cli.app import app, group
from corpuscore.cli.options import AsJson, CommandBody, option, with_client, with_parameters
from corpuscore.cli.output import print_json, printable
from corpuscore.cli.parameters import on_command_line, option_name, reader_for
from corpuscore.cli.progress import (
    exit_code,
    latest_crawls,
    print_outcome,
    watch_crawls,
    watch_wave,
)
from corpuscore.cli.searching import explain_any_wait, explain_wait_for_links
from corpuscore.cli.views import show
from corpuscore.client import COMMANDS, Client
from corpuscore.shapes.results.columns import is_struct

# What to print for methods whose bare result, such as a number, would be unclear.
SENTENCES = {
    "crawl": "Crawls under way: {:,}.",
    "peek": "Peeks under way: {:,}.",
    "setStatuses": "Web entities given the status: {:,}.",
    "tagWebEntities": "Web entities tagged: {:,}.",
    "renameTag": "Web entities changed: {:,}.",
    "removeCodebook": "Removed the codebook of {.category}. Its tags stay.",
    "settleCoding": "Web entities settled: {:,}.",
    "deleteCoding": "Deleted the coding {.name} and its answers.",
    "WebEntity.delete": "{.summary}.",
    "discardCrawl": "Discarded crawl {.id}: what it saw has been removed.",
    "deleteWave": "Deleted the wave {.name}. The versions that it saw stay.",
    "undo": "Undone: {.summary}.",
    "redo": "Done again: {.summary}.",
    "unloadThirdPartyOwners": "Only the built-in owners are left.",
}
_STARTING_CRAWLS = ("crawl", "resumeCrawl", "snowball", "startWave", "peek")
# These have a command of their own in commands/.
_NOT_MIRRORED = ("WebEntity.erase",)
_POLL_SECONDS = 0.2
_Wait = Annotated[
    bool,
    typer.Option("--wait", help="Until the fetching ends, as it does if no server is running."),
]
_Reset = Annotated[
    list[str] | None, option("SETTING", "Put this one back to its default; may be repeated.")
]


def add_mirrored_commands(first_word: str | None) -> None:
    """Add the commands that start with `first_word`, or all of them if it is None."""
    for words, (function, method) in COMMANDS.items():
        first, _, second = words.partition(" ")
        if first_word in (None, first) and method not in _NOT_MIRRORED:
            parent = group(first) if second else app
            parent.command(second or first)(with_client(_mirrored(function, method)))


def _mirrored(function: Callable[..., Any], method: str) -> CommandBody:
    signature = inspect.signature(function)
    client_parameter, *declared = signature.parameters.values()
    own = [_keyword("as_json", AsJson, False)]
    own += [_keyword("wait", _Wait, False)] if method in _STARTING_CRAWLS else []
    # A method that takes one struct of settings has an option for each of its fields.
    settings = declared[0] if len(declared) == 1 and is_struct(declared[0].annotation) else None
    if settings:
        declared = [
            _keyword(f.name, f.type, None) for f in msgspec.structs.fields(settings.annotation)
        ]
        own.insert(0, _keyword("reset", _Reset, None))
    readers = {parameter.name: reader_for(parameter.annotation) for parameter in declared}
    required = [parameter.name for parameter in declared if parameter.default is Parameter.empty]
    # Only one argument can take any number of values.
    later_lists = [name for name in required if readers[name].is_list][1:]
    arguments = set(required) - set(later_lists)

    def run(client: Client, as_json: bool, reset: Any = None, **given: Any) -> None:
        waits = method in _STARTING_CRAWLS and (given.pop("wait") or client.is_private)
        fields = {option_name(name): name for name in readers}
        params = dict.fromkeys(fields.get(f"--{name}", name) for name in reset or ())
        params |= {name: readers[name].read(v) for name, v in given.items() if v is not None}
        if method == "WebEntity.delete" and not as_json:
            params["details"] = True
        if "place" in readers:
            explain_wait_for_links(client, params)
        elif "partial" in readers:
            explain_any_wait(client, params)
        written = client.call_for_json(method, {settings.name: params} if settings else params)
        if (as_json and not waits) or method == "rpc.discover":
            print_json(written)
            return
        answer = msgspec.json.decode(written, type=signature.return_annotation)
        if waits and method == "peek":
            _wait_for_peeks(client, answer, as_json)
        elif waits:
            _wait_for_crawls(client, method, params, answer, as_json)
        elif method in SENTENCES:
            print(printable(SENTENCES[method].format(answer)))
        else:
            show(answer)

    run.__doc__ = _reworded(inspect.getdoc(function) or "", readers.keys() - arguments)
    parameters = [on_command_line(p, readers[p.name], p.name in arguments) for p in declared]
    return with_parameters(run, [client_parameter, *parameters, *own])


def _wait_for_peeks(client: Client, count: int, as_json: bool) -> None:
    while client.peek(limit=0):
        time.sleep(_POLL_SECONDS)
    print(count if as_json else f"Peeks made: {count:,}.")


def _wait_for_crawls(
    client: Client, method: str, params: dict[str, Any], answer: Any, as_json: bool
) -> None:
    if method == "snowball":
        crawls = watch_crawls(client, set(), answer.id)
    elif method == "startWave":
        answer, crawls = watch_wave(client, answer.name)
    else:
        started = latest_crawls(client, params["lrus"]) if method == "crawl" else [answer]
        crawls = watch_crawls(client, {crawl.id for crawl in started}, None)
    if as_json:
        print_json(answer)
    else:
        print_outcome(crawls)
    raise typer.Exit(exit_code(crawls))


def _reworded(description: str, options: set[str]) -> str:
    """Replace the API's names in a description with those of the commands and options."""
    names = {method: f"corpuscore {words}" for words, (_, method) in COMMANDS.items()}
    names["getText"] = "corpuscore clean --stored"
    names |= {name: option_name(name) for name in options}
    return re.sub(r"(?<=`)[\w.]+(?=`)", lambda found: names.get(found[0], found[0]), description)


def _keyword(name: str, annotation: Any, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
