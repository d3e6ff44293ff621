"""What routes share: running work in threads, streaming files both ways, reading the query."""

import asyncio
import re
import shutil
import threading
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin
from urllib.parse import quote

import msgspec
from aiohttp import BodyPartReader, web

from corpuscore.api.call import STEP_HEADER, Call
from corpuscore.errors import InvalidInput, LimitExceeded, StorageError, quoted
from corpuscore.memory.queries.entities import EntityFilter
from corpuscore.shapes.entities import TagValues, read_tag_pairs
from corpuscore.system.cancellation import POLL_SECONDS, cancelled_by

P = ParamSpec("P")
T = TypeVar("T")

MAX_UPLOAD_BYTES = 1 << 40
# An upload must not take the room that the corpora need to commit.
_BYTES_LEFT_FREE = 256 << 20
_BYTES_PER_WRITE = 1 << 20
# A download holds a snapshot, which keeps the write-ahead log from being emptied.
_WRITE_TIMEOUT_SECONDS = 600
_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "gexf": "application/xml",
    "graphml": "application/graphml+xml",
    "svg": "image/svg+xml",
    "html": "text/html; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "warc": "application/warc",
    "gz": "application/gzip",
    "zip": "application/zip",
}


async def in_thread(
    request: web.Request, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Run `work` in a thread. If the caller hangs up, whatever it waits for is cancelled."""
    cancelled = threading.Event()
    with cancelled_by(cancelled):  # the task copies this context when it is created
        working = asyncio.create_task(asyncio.to_thread(work, *args, **kwargs))
    try:
        while not (await asyncio.wait([working], timeout=POLL_SECONDS))[0]:
            if request.transport is None:
                cancelled.set()
        return working.result()
    finally:
        cancelled.set()


def json_response(answer: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(answer), content_type="application/json")


def step_header(steps: list[int]) -> dict[str, str]:
    """Return the header that names the last step of the history that a request made, if any."""
    return {STEP_HEADER: str(steps[-1])} if steps else {}


async def send_file(
    request: web.Request, call: Call, name: str, chunks: Iterator[bytes]
) -> web.StreamResponse:
    """Stream a generator, run in threads. An error before its first chunk is an error response."""
    name = f"{call.corpus_name}-{name}"
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    names = f"filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    response = web.StreamResponse(
        headers={
            "Content-Type": _TYPES.get(name.rpartition(".")[2], "application/octet-stream"),
            "Content-Disposition": f"attachment; {names}",
        }
    )
    next_chunk = partial(next, chunks, None)
    try:
        chunk = await in_thread(request, next_chunk)
        await response.prepare(request)
        while chunk is not None:
            if call.caller.name is not None and "Authorization" in request.headers:
                call.server.identify(request)  # its token may have been revoked
            await asyncio.wait_for(response.write(chunk), _WRITE_TIMEOUT_SECONDS)
            chunk = await in_thread(request, next_chunk)
    finally:
        # A generator that a thread is still running is closed when that thread drops it.
        if isinstance(chunks, Generator) and not getattr(chunks, "gi_running", False):
            await asyncio.to_thread(chunks.close)
    return response


async def receive_file(request: web.Request, path: Path) -> None:
    """Write a request's body, or the first file of its form, to a path of the server's choosing."""
    room = min(MAX_UPLOAD_BYTES, shutil.disk_usage(path.parent).free - _BYTES_LEFT_FREE)
    too_large = LimitExceeded(f"The server has room for a file of {max(0, room) >> 20:,} MB.")
    if (request.content_length or 0) > room:
        raise too_large
    try:
        with path.open("wb") as file:
            async for chunk in _body(request):
                if file.tell() + len(chunk) > room:
                    raise too_large
                await asyncio.to_thread(file.write, chunk)
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise StorageError(f"Cannot keep the file: {error.strerror}.") from None
        raise


async def _body(request: web.Request) -> AsyncIterator[bytes]:
    if request.content_type != "multipart/form-data":
        async for chunk in request.content.iter_chunked(_BYTES_PER_WRITE):
            yield chunk
        return
    try:
        async for part in await request.multipart():
            if isinstance(part, BodyPartReader) and part.filename is not None:
                while chunk := await part.read_chunk(_BYTES_PER_WRITE):
                    yield chunk
                return
    except (ValueError, AssertionError):  # aiohttp asserts that a part ends
        raise InvalidInput("The form is malformed. Send the file as the body instead.") from None
    raise InvalidInput("The form holds no file.")


def refuse_other_parameters(request: web.Request, *known: str) -> None:
    """Raise on an unknown query parameter, so that a misspelt filter does not select everything."""
    if unknown := sorted(request.query.keys() - set(known)):
        listed = f"Use {', '.join(known)}." if known else "It takes none."
        raise InvalidInput(f"{quoted(unknown[0])} is not a parameter here. {listed}")


def query_tags(request: web.Request) -> TagValues | None:
    """Return the tags given as `tag=CATEGORY=VALUE`. No value means any, and `null` none."""
    return read_tag_pairs(request.query.getall("tag", [])) or None


def query_value(request: web.Request, name: str, shape: Any) -> Any:
    """Return a parameter as this type, or None if it is missing or empty."""
    if not request.query.get(name):
        return None
    try:
        return msgspec.convert(request.query[name], shape, strict=False)
    except msgspec.ValidationError as error:
        is_choice = get_origin(shape) is Literal
        cause = f"Use {', '.join(get_args(shape))}" if is_choice else str(error)[:300]
        raise InvalidInput(f"`{name}` cannot be {quoted(request.query[name])}. {cause}.") from None


def query_flag(request: web.Request, name: str) -> bool:
    value = request.query.get(name, "false").lower()
    if value not in ("", "1", "true", "0", "false"):
        raise InvalidInput(f"`{name}` is true or false, not {quoted(value)}.")
    return value in ("", "1", "true")


def entity_filter(request: web.Request, *other_parameters: str) -> EntityFilter:
    """Read `status`, `tag` and `query`, and refuse any parameter besides those and the others."""
    refuse_other_parameters(request, "status", "tag", "query", *other_parameters)
    statuses = request.query.getall("status", [])
    return EntityFilter(statuses or None, request.query.get("query") or None, query_tags(request))
