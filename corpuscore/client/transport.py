"""HTTP and JSON-RPC for the client."""

import copy
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache, partial, wraps
from types import UnionType
from typing import Any, Self, TypeVar, Union, cast, get_args, get_origin
from urllib.parse import quote

import msgspec
import urllib3

from corpuscore.client.arguments import as_plain, prepared
from corpuscore.errors import InvalidInput, NotFound, Unavailable, error_with_code, quoted
from corpuscore.shapes.entities import Tags
from corpuscore.shapes.results import Rows
from corpuscore.shapes.results.columns import table_fields, without_none
from corpuscore.shapes.server import CorpusInfo

F = TypeVar("F", bound=Callable[..., Any])
# The command line's words for each of the client's methods, with that method and its API name.
COMMANDS: dict[str, tuple[Callable[..., Any], str]] = {}


class _Fault(msgspec.Struct):
    code: int
    message: str
    data: str | None = None


class _Answer(msgspec.Struct):
    result: msgspec.Raw = msgspec.Raw(b"null")
    error: _Fault | None = None


def calls(method: str, command: str | None = None) -> Callable[[F], F]:
    """Give a function with no body the body that calls this method of the API.

    `command` is its place on the command line, like "entities list".
    """

    def declare(function: F) -> F:
        signature = cache(partial(inspect.signature, function))  # slow, and most are never called

        @cache
        def takes(name: str) -> frozenset[type]:
            return _types_taken(signature().parameters[name].annotation)

        @wraps(function)
        def call(client: "Transport", /, *positional: object, **named: object) -> Any:
            _, *given = signature().bind(client, *positional, **named).arguments.items()
            params = {n: prepared(client.call, method, n, value, takes(n)) for n, value in given}
            answer, shape = client.call_for_json(method, params), signature().return_annotation
            return _with_rows(client, msgspec.json.decode(answer, type=shape), shape)

        if command:
            COMMANDS[command] = (function, method)
        return cast(F, call)

    return declare


def _types_taken(annotation: Any) -> frozenset[type]:
    members = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    return frozenset(get_origin(member) or member for member in members)


def _with_rows(client: "Transport", result: Any, shape: Any) -> Any:
    """Make `Rows` of a result that is a list, or of the tables that it holds."""
    if isinstance(result, list):
        return Rows(result, without_none(get_args(shape)[0]), client._read_tags)
    if isinstance(result, msgspec.Struct):
        for name, row in table_fields(type(result)).items():
            setattr(result, name, Rows(getattr(result, name), row, client._read_tags))
    return result


class Transport:
    """A connection to one corpus of a server. Safe to share between threads."""

    def __init__(
        self, url: str = "http://127.0.0.1:6978", corpus: str = "default", token: str = ""
    ) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/rpc")
        if not token.strip().isprintable():
            raise InvalidInput("The token holds a line break, or another unprintable character.")
        self.corpus = corpus
        self.token = token.strip()
        self.is_private = False  # whether the server stops when its users have left
        self.last_step: int | None = None  # the latest step of the history made by this client
        self._exits = ExitStack()
        self._http = urllib3.PoolManager(
            maxsize=8, retries=False, timeout=urllib3.Timeout(connect=10, read=None)
        )

    def __repr__(self) -> str:
        return f"Client({self.url!r}, corpus={self.corpus!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Drop the connections, and let go of the private server if `connect` started one."""
        self._http.clear()
        self._exits.close()

    def for_corpus(self, corpus: str | CorpusInfo) -> Self:
        """Return a client of another corpus on this server. It shares this one's connections."""
        other = copy.copy(self)
        other.corpus = corpus.name if isinstance(corpus, CorpusInfo) else corpus
        other._exits, other.last_step = ExitStack(), None
        return other

    def call(self, method: str, /, *positional: object, **named: object) -> Any:
        """Call any method by its name in the API, and get plain lists and dictionaries."""
        if positional and named:
            raise InvalidInput("Give parameters all by position, or all by name.")
        return msgspec.json.decode(self._post(method, positional or named))

    def call_for_json(self, method: str, params: Any) -> msgspec.Raw:
        """Call a method and return its raw JSON. An unknown web entity always raises `NotFound`."""
        result = self._post(method, params)
        if result == msgspec.Raw(b'"not found"') and "lru" in params:
            raise NotFound(f"No web entity has the prefix {quoted(str(params['lru']))}.")
        return result

    @contextmanager
    def request(
        self,
        verb: str,
        path: str,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        per_corpus: bool = True,
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """Send an HTTP request and yield the unread response. `body` is bytes, a file or chunks."""
        base = (
            f"{self.url}/corpora/{quote(self.corpus, safe='', errors='replace')}"
            if per_corpus
            else self.url
        )
        bearer = f"Bearer {self.token}".encode().decode("latin-1")  # which sends it as UTF-8
        sent = {"Authorization": bearer} if self.token else {}
        sent.update(headers or {})
        try:
            response = self._http.request(
                verb, base + path, body=body, headers=sent, preload_content=False
            )
            try:
                if response.status >= 300:
                    self._result(response)  # raises the server's error
                if step := response.headers.get("Corpuscore-Step"):
                    self.last_step = int(step)
                yield response
            finally:
                if not response.closed:
                    response.close()
                response.release_conn()
        except urllib3.exceptions.HTTPError as error:
            raise Unavailable(f"The server at {self.url} {_trouble(error)}.") from error

    def _read_tags(self, rows: list[Any]) -> list[Tags]:
        """Return today's tags of each row's web entity, known by its `id` or `entity`."""
        by_id = hasattr(rows[0], "id")
        keys = [row.id if by_id else row.entity for row in rows]
        distinct = list(set(keys))
        try:
            if by_id:
                found = {each["id"]: each for each in self.call("getWebEntities", ids=distinct)}
            else:
                found = dict(zip(distinct, self.call("findWebEntities", distinct), strict=True))
        except Unavailable as error:
            warnings.warn(f"Tags are left out. {error}", stacklevel=5)
            return []
        return [entity["tags"] if (entity := found.get(key)) else {} for key in keys]

    def _post(self, method: str, params: object) -> msgspec.Raw:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            body = msgspec.json.encode(request, enc_hook=as_plain)
        except UnicodeEncodeError as error:
            raise InvalidInput(f"{quoted(error.object)} is not valid Unicode text.") from None
        with self.request("POST", "/rpc", body=body) as response:
            return self._result(response)

    def _result(self, response: urllib3.BaseHTTPResponse) -> msgspec.Raw:
        try:
            answer = msgspec.json.decode(response.read(), type=_Answer)
        except ValueError:
            answer = None
        if answer and (fault := answer.error):
            raise error_with_code(fault.code, fault.data or fault.message)
        if answer is None or response.status >= 300:
            raise Unavailable(
                f"{self.url} did not answer as a corpuscore server does (HTTP {response.status})."
            )
        return answer.result


def _trouble(error: urllib3.exceptions.HTTPError) -> str:
    if isinstance(error, urllib3.exceptions.ProtocolError):
        return "cut its answer short"
    if isinstance(error, urllib3.exceptions.SSLError):
        return f"cannot be reached over TLS: {error}"
    cause = getattr(error.__cause__, "strerror", None)
    return f"cannot be reached: {cause}" if cause else "cannot be reached"
