"""JSON-RPC 2.0, from a request's bytes to the answer's.

jsonrpcserver fails a whole batch for one invalid member, so it is given them one at a time.
"""

import logging
import re
import time
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from inspect import Parameter
from typing import Any, Literal, get_args, get_origin

import msgspec
from jsonrpcserver import Error, Result, Success, dispatch_to_serializable
from msgspec import UNSET, Raw, UnsetType

from corpuscore.api.call import Call
from corpuscore.api.monitoring import record_call
from corpuscore.api.registry import RpcMethod
from corpuscore.errors import CorpuscoreError, InvalidInput, LimitExceeded, counted, quoted
from corpuscore.memory.curation.history import collecting_steps
from corpuscore.shapes.encoded import Json, array_of, encode

logger = logging.getLogger(__name__)
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INTERNAL_ERROR = -32700, -32600, -32601, -32603
UNEXPECTED = "The server met an unexpected fault. Its log has the details."
# Decoding holds the interpreter's lock, so a longer list is decoded an item at a time.
_BYTES_DECODED_AT_ONCE = 1 << 20
_BROKEN_LIMIT = re.compile(r"Expected `(\w+)` (of length )?([<>]=?) (\S+?)(?:\.0)?").fullmatch
_COMPARISONS = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}


class _Request(msgspec.Struct):
    jsonrpc: Literal["2.0"]
    method: str
    params: list[Raw] | dict[str, Raw] | None = None
    id: int | float | str | UnsetType | None = UNSET


class Dispatcher:
    def __init__(self, methods: Iterable[RpcMethod]) -> None:
        self._methods: dict[str, Callable[..., Result]] = {
            name: partial(_run, method)
            for method in methods
            for name in (method.name, *method.aliases)
        }

    def answer(self, body: bytes, call: Call) -> list[bytes]:
        """Return the parts of the response to a call or a batch. Notifications have none."""
        try:
            message = msgspec.json.decode(body.removeprefix(BOM_UTF8), type=Raw)
        except (ValueError, RecursionError):
            cause = "The request is not valid JSON, or is nested too deeply."
            return [error_response(PARSE_ERROR, "Parse error", cause)]
        if memoryview(message)[0] != ord("["):
            return self._answer_one(message, call)
        members = msgspec.json.decode(message, type=list[Raw])
        if not members:
            return [error_response(INVALID_REQUEST, "Invalid Request", "The batch is empty.")]
        if len(members) > (limit := call.config.server.max_batch):
            cause = f"A batch may hold {limit:,} calls at most, and this one has {len(members):,}."
            return [error_response(LimitExceeded.code, cause)]
        answers = [answer for member in members if (answer := self._answer_one(member, call))]
        return array_of(answers) if answers else []

    def _answer_one(self, member: Raw, call: Call) -> list[bytes]:
        try:
            request = msgspec.json.decode(member, type=_Request)
        except ValueError:
            cause = (
                'A request is an object with "jsonrpc": "2.0", a "method" string and, if it'
                ' has them, "params" as an array or object and "id" as a string or number.'
            )
            return [error_response(INVALID_REQUEST, "Invalid Request", cause)]
        fields = {"method": request.method, "params": request.params or []}
        response: Any = dispatch_to_serializable(
            fields if request.id is UNSET else fields | {"id": request.id},
            methods=self._methods,
            context=call,
            deserializer=_unchanged,
            validator=_unchanged,
        )
        if response and response.get("error", {}).get("code") == METHOD_NOT_FOUND:
            cause = f"There is no method {quoted(request.method)}. rpc.discover lists them."
            response["error"]["data"] = cause
        if response and "result" in response:
            id_ = encode(response["id"])
            return [b'{"jsonrpc":"2.0","result":', *response["result"], b',"id":%b}' % id_]
        return [encode(response)] if response else []


def error_response(code: int, message: str, cause: str | None = None) -> bytes:
    """Return the JSON of an error that belongs to no call. Every route uses this shape."""
    error = {"code": code, "message": message} | ({"data": cause} if cause else {})
    return encode({"jsonrpc": "2.0", "error": error, "id": None})


def _unchanged(request: Any) -> Any:
    return request


def _run(method: RpcMethod, call: Call, /, *positional: Raw, **named: Raw) -> Result:
    """Run one call. Catch every exception, or jsonrpcserver would send its text to the caller."""
    started, outcome = time.perf_counter(), "ok"
    try:
        call.require(method.access)
        with collecting_steps() as made:
            result = method.call(call, bind(method, positional, named))
        if made:
            call.steps.extend(made)
        return Success(result.parts if isinstance(result, Json) else [encode(result)])
    except CorpuscoreError as error:
        outcome = "refused"
        return Error(error.code, str(error))
    except Exception:
        outcome = "failed"
        logger.exception("%s failed", method.name)
        return Error(INTERNAL_ERROR, UNEXPECTED)
    finally:
        call.release()  # the next call of a batch may find the corpus renamed
        record_call(method, call, outcome, time.perf_counter() - started)


def bind(method: RpcMethod, positional: Sequence[Raw], named: Mapping[str, Raw]) -> dict[str, Any]:
    """Decode and check a call's parameters. A null stands for a parameter left out."""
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
        if raw is not None and raw != Raw(b"null"):
            bound[parameter.name] = _decode(raw, parameter)
        elif parameter.default is Parameter.empty:
            raise InvalidInput(f"The parameter `{parameter.name}` is missing from {usage}.")
    return bound


def _shown(parameter: Parameter) -> str:
    return parameter.name + ("" if parameter.default is Parameter.empty else "?")


def _decode(raw: Raw, parameter: Parameter) -> Any:
    place, shape = parameter.name, parameter.annotation
    try:
        if len(raw) < _BYTES_DECODED_AT_ONCE or get_origin(shape) is not list:
            return msgspec.json.decode(raw, type=shape)
        decode, items = msgspec.json.Decoder(get_args(shape)[0]).decode, []
        for index, item in enumerate(msgspec.json.decode(raw, type=list[Raw])):
            place = f"{parameter.name}[{index}]"
            items.append(decode(item))
        return items
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        place += path.rstrip("`")
        raise InvalidInput(f"Bad parameter `{place}`: {_in_words(cause)}.") from None
    except (ValueError, RecursionError):
        raise InvalidInput(f"Bad parameter `{place}`: its text is not valid Unicode.") from None


def _in_words(cause: str) -> str:
    """Reword msgspec's message for a value past a limit, which a form can send too."""
    if not (limit := _BROKEN_LIMIT(cause)):
        return cause[:300]
    kind, of_length, sign, bound = limit.groups()
    if not of_length:
        return f"it must be {_COMPARISONS[sign]} {bound}"
    unit = "character" if kind == "str" else "item"
    return f"it must have {_COMPARISONS[sign]} {counted(int(bound), unit)}"
