"""HTTP and JSON-RPC for the client."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import TracebackType
from typing import Any, Self, TypeVar
from urllib.parse import quote

import msgspec
import urllib3

from corpuscore.errors import CorpuscoreError, InvalidInput, NotFound, Unavailable, quoted

F = TypeVar("F", bound=Callable[..., Any])
_ERRORS = {error.code: error for error in CorpuscoreError.__subclasses__()}
# The command line's words for each of the client's methods, with that method and its API name.
COMMANDS: dict[str, tuple[Callable[..., Any], str]] = {}


class _Fault(msgspec.Struct):
    code: int
    message: str
    data: str | None = None


class _Answer(msgspec.Struct):
    result: msgspec.Raw = msgspec.Raw(b"null")
    error: _Fault | None = None


def command(words: str, method: str) -> Callable[[F], F]:
    def note(function: F) -> F:
        COMMANDS[words] = (function, method)
        return function

    return note


class Transport:
    """A connection to one corpus of a server. Safe to share between threads."""

    def __init__(
        self, url: str = "http://127.0.0.1:6978", corpus: str = "default", token: str = ""
    ) -> None:
        self.url = url.rstrip("/").removesuffix("/rpc")
        self.corpus = corpus
        self.token = token
        self.is_private = False  # whether the server runs only for this client
        self._http = urllib3.PoolManager(
            maxsize=8, retries=False, timeout=urllib3.Timeout(connect=10, read=None)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def close(self) -> None:
        self._http.clear()

    def for_corpus(self, corpus: str) -> Self:
        return type(self)(self.url, corpus, self.token)

    def call(self, method: str, /, *positional: object, **named: object) -> Any:
        """Call any method by its name in the API, and get plain lists and dictionaries."""
        if positional and named:
            raise InvalidInput("Give parameters all by position, or all by name.")
        return msgspec.json.decode(self.call_for_json(method, positional or named))

    def call_for_json(self, method: str, params: object) -> msgspec.Raw:
        body = msgspec.json.encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        with self.request("POST", "/rpc", body=body) as response:
            return self._result(response)

    @contextmanager
    def request(
        self,
        verb: str,
        path: str,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        per_corpus: bool = True,
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """A plain HTTP request. `body` is bytes, a file or chunks; the answer is not yet read."""
        base = f"{self.url}/corpora/{quote(self.corpus, safe='')}" if per_corpus else self.url
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            response = self._http.request(
                verb, base + path, body=body, headers={**sent, **(headers or {})},
                preload_content=False,
            )  # fmt: skip
            try:
                if response.status >= 300:
                    self._result(response)
                yield response
            finally:
                if not response.closed:
                    response.close()
                response.release_conn()
        except urllib3.exceptions.HTTPError as error:
            raise Unavailable(
                f"The server at {self.url} cannot be reached, or cut its answer short."
            ) from error

    def _typed(self, method: str, params: dict[str, object], shape: Any) -> Any:
        result = self.call_for_json(method, params)
        if result == msgspec.Raw(b'"not found"') and "lru" in params:
            raise NotFound(f"No web entity has the prefix {quoted(str(params['lru']))}.")
        return msgspec.json.decode(result, type=shape)

    def _result(self, response: urllib3.BaseHTTPResponse) -> msgspec.Raw:
        try:
            answer = msgspec.json.decode(response.read(), type=_Answer)
        except ValueError:
            answer = None
        if answer and (fault := answer.error):
            raise _ERRORS.get(fault.code, CorpuscoreError)(fault.data or fault.message)
        if answer is None or response.status >= 300:
            raise Unavailable(
                f"{self.url} did not answer as a corpuscore server does (HTTP {response.status})."
            )
        return answer.result
