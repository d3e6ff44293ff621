"""Checking a call's parameters against its method's annotations."""

from collections.abc import Mapping, Sequence
from inspect import Parameter
from typing import Any, get_args, get_origin

import msgspec

from corpuscore.api.registry import Method
from corpuscore.errors import InvalidInput, quoted

# Decoding holds the interpreter's lock, so a longer list is decoded an item at a time.
_BYTES_DECODED_AT_ONCE = 1 << 20


def bind(
    method: Method, positional: Sequence[msgspec.Raw], named: Mapping[str, msgspec.Raw]
) -> dict[str, Any]:
    """A null stands for a parameter left out."""
    names = [parameter.name for parameter in method.parameters]
    usage = f"{method.name}({', '.join(map(_shown, method.parameters))})"
    if len(positional) > len(names):
        raise InvalidInput(f"Too many parameters: {len(positional)} for {usage}.")
    if unknown := named.keys() - names:
        raise InvalidInput(f"{usage} has no parameter {quoted(min(unknown))}.")
    given = dict(zip(names, positional, strict=False)) | dict(named)
    bound = {}
    for parameter in method.parameters:
        raw = given.get(parameter.name)
        if raw is not None and raw != msgspec.Raw(b"null"):
            bound[parameter.name] = _decode(raw, parameter)
        elif parameter.default is Parameter.empty:
            raise InvalidInput(f"The parameter `{parameter.name}` is missing from {usage}.")
    return bound


def _shown(parameter: Parameter) -> str:
    return parameter.name + ("" if parameter.default is Parameter.empty else "?")


def _decode(raw: msgspec.Raw, parameter: Parameter) -> Any:
    place, shape = parameter.name, parameter.annotation
    try:
        if len(raw) < _BYTES_DECODED_AT_ONCE or get_origin(shape) is not list:
            return msgspec.json.decode(raw, type=shape)
        decode, items = msgspec.json.Decoder(get_args(shape)[0]).decode, []
        for index, item in enumerate(msgspec.json.decode(raw, type=list[msgspec.Raw])):
            place = f"{parameter.name}[{index}]"
            items.append(decode(item))
        return items
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        raise InvalidInput(f"Bad parameter `{place}{path.rstrip('`')}`: {cause[:300]}.") from None
    except (ValueError, RecursionError):
        raise InvalidInput(f"Bad parameter `{place}`: its text is not valid Unicode.") from None
