"""JSON-RPC over HTTP."""

import asyncio

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.registry import all_methods, route
from corpuscore.api.rpc import Dispatcher
from corpuscore.api.transfers import in_thread, step_header

_BYTES_PER_WRITE = 1 << 18
_dispatcher = Dispatcher(all_methods())


@route("POST", "/rpc", "any")
async def rpc(request: web.Request, call: Call) -> web.StreamResponse:
    """JSON-RPC 2.0 calls and batches. Each method checks its own access."""
    if (request.content_length or 0) > request.client_max_size:
        raise web.HTTPRequestEntityTooLarge(request.client_max_size)
    parts = await in_thread(request, _dispatcher.answer, await request.read(), call)
    headers = step_header(call.steps)
    if not parts:
        return web.Response(status=204, headers=headers)
    if (length := sum(map(len, parts))) <= _BYTES_PER_WRITE:
        return web.Response(body=b"".join(parts), content_type="application/json", headers=headers)
    response = web.StreamResponse(headers=headers | {"Content-Type": "application/json"})
    response.content_length = length
    await response.prepare(request)
    for part in parts:
        for start in range(0, len(part), _BYTES_PER_WRITE):
            await response.write(part[start : start + _BYTES_PER_WRITE])
            await asyncio.sleep(0)  # a fast reader would never make the write above wait
    return response
