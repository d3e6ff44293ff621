"""A command for each of the client's methods, made from its signature."""

import inspect
import sys
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
import typer

from corpuscore.cli.app import AsJson, app, group, with_client
from corpuscore.cli.crawling import finish_crawls
from corpuscore.cli.output import show
from corpuscore.client import Client
from corpuscore.client.transport import COMMANDS
from corpuscore.errors import InvalidInput, NotFound, quoted
from corpuscore.shapes.entities import TagValues

_STARTING_CRAWLS = ("crawl", "resumeCrawl", "snowball")
Reading = tuple[Any, Callable[[Any], Any], str | None]


def add_mirrored_commands(first_word: str | None) -> None:
    """Building every command takes a while, so a call to one group builds only its own."""
    for words, mirrored in COMMANDS.items():
        first, _, second = words.partition(" ")
        if first_word in (None, first) or first_word.startswith("-"):
            parent = group(first) if second else app
            parent.command(second or first)(with_client()(_mirrored(*mirrored)))


def _mirrored(function: Callable[..., Any], method: str) -> Callable[..., None]:
    client_parameter, *declared = inspect.signature(function).parameters.values()
    # Only one argument can take any number of values.
    lists = [p.name for p in declared if p.default is p.empty and _reading(p)[0] == list[str]]
    readers, parameters = {}, [client_parameter]
    for parameter in declared:
        kind, readers[parameter.name], hint = _reading(parameter)
        required = parameter.default is Parameter.empty
        as_argument = required and parameter.name not in lists[1:]
        info = typer.Argument(help=hint) if as_argument else typer.Option(help=hint)
        parameters.append(
            Parameter(
                parameter.name,
                Parameter.KEYWORD_ONLY,
                annotation=Annotated[kind if required else kind | None, info],
                default=Parameter.empty if required else None,
            )
        )
    parameters.append(
        Parameter("as_json", Parameter.KEYWORD_ONLY, annotation=AsJson, default=False)
    )

    def run(client: Client, as_json: bool, **given: Any) -> None:
        params = {name: readers[name](value) for name, value in given.items() if value is not None}
        result = client.call(method, **params)
        if result == "not found":
            raise NotFound(f"No web entity has the prefix {quoted(params['lru'])}.")
        show(result, as_json)
        if client.is_private and method in _STARTING_CRAWLS:
            finish_crawls(client)  # they would stop with this command's own server

    run.__doc__ = inspect.getdoc(function)
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run


def _reading(parameter: Parameter) -> Reading:
    """A parameter's type on the command line, what turns that into JSON, and a hint."""
    shape = parameter.annotation
    is_union = get_origin(shape) in (Union, UnionType)
    members = [m for m in (get_args(shape) if is_union else [shape]) if m is not NoneType]
    if TagValues in members:
        return list[str], parse_tags, "CATEGORY=VALUE; may be repeated."
    if list[str] in members:
        return list[str], _as_given, None
    if members in ([str], [int], [float], [bool]):
        return members[0], _as_given, None
    if get_origin(members[0]) is Literal:
        return str, _as_given, f"One of: {', '.join(map(str, get_args(members[0])))}."
    if str in members:
        return str, _text_or_json, None
    return str, _json, "JSON, or @FILE to read it from a file (@- for standard input)."


def parse_tags(pairs: list[str]) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for pair in pairs:
        category, equals, value = pair.partition("=")
        if not equals:
            raise InvalidInput(f"Write a tag as CATEGORY=VALUE, not {quoted(pair)}.")
        tags.setdefault(category, []).extend([value] if value else [])
    return tags


def _as_given(value: Any) -> Any:
    return value


def _text_or_json(text: str) -> Any:
    return _json(text) if text.startswith("{") or text.isdigit() else text


def _json(text: str) -> Any:
    try:
        if text.startswith("@"):
            source = sys.stdin.buffer.read() if text == "@-" else Path(text[1:]).read_bytes()
            return msgspec.json.decode(source.decode("utf-8-sig"))
        return msgspec.json.decode(text)
    except OSError as error:
        raise InvalidInput(f"Cannot read {text[1:]}: {error.strerror}.") from None
    except ValueError as error:
        raise InvalidInput(f"{quoted(text)} is not JSON in UTF-8: {error}.") from None
