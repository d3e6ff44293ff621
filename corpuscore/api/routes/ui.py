"""The browser application. Its files hold no data, so they ask for no token."""

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.registry import route
from corpuscore.errors import NotFound, Unavailable, quoted
from corpuscore.ui import STATIC

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:;"
    " connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'"
)
# Not from `mimetypes`, which on Windows follows the registry and may call a script plain text.
_TYPES = {
    "app.css": "text/css",
    "app.js": "text/javascript",
    "icon.svg": "image/svg+xml",
    "index.html": "text/html",
    "layout.js": "text/javascript",
    "licences.txt": "text/plain",
}


@route("GET", "/", None)
async def application(request: web.Request, call: Call) -> web.StreamResponse:
    """The browser UI."""
    return _send("index.html")


@route("GET", "/ui/{file}", None)
async def application_file(request: web.Request, call: Call) -> web.StreamResponse:
    """The UI's scripts and styles. `licences.txt` has the licences of the libraries in them."""
    return _send(request.match_info["file"])


def _send(name: str) -> web.FileResponse:
    if name not in _TYPES:
        raise NotFound(f"The UI has no file named {quoted(name)}.")
    if not (STATIC / name).is_file():
        raise Unavailable("The UI is not built. Install corpuscore again, which builds it.")
    headers = {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": _POLICY,
        "Content-Type": f"{_TYPES[name]}; charset=utf-8",
        "Cross-Origin-Opener-Policy": "same-origin",
    }
    return web.FileResponse(STATIC / name, headers=headers)
