"""One stored page or document, as it was fetched."""

from urllib.parse import unquote, urlsplit

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.registry import route
from corpuscore.api.transfers import in_thread, query_value, refuse_other_parameters, send_file
from corpuscore.documents import DOCUMENT_TYPES
from corpuscore.errors import InvalidInput
from corpuscore.lru import parse_lru
from corpuscore.memory.pages import StoredPage, stored_file
from corpuscore.shapes.entities import Count

_EXTENSIONS: dict[str | None, str] = {kind: name for name, kind in DOCUMENT_TYPES.items()}


@route("GET", "/export/page", "read")
async def export_page(request: web.Request, call: Call) -> web.StreamResponse:
    """The stored bytes of the page or document `?url=`. It also takes `wave` or `version`."""
    refuse_other_parameters(request, "url", "wave", "version")
    if not request.query.get("url"):
        raise InvalidInput("Name the page, as in /export/page?url=https://example.org/report.pdf.")
    version = query_value(request, "version", Count)

    def load() -> tuple[StoredPage, bytes]:
        with call.memory.reading(request.query.get("wave")) as reader:
            lru = parse_lru(request.query["url"])
            return stored_file(reader, lru, version)

    page, body = await in_thread(request, load)
    return await send_file(request, call, _file_name(page), iter([body]))


def _file_name(page: StoredPage) -> str:
    """Return a name that ends as its content says, whatever the site called it."""
    last = unquote(urlsplit(page.url).path).rpartition("/")[2]
    stem = "".join(filter(str.isprintable, last.rpartition(".")[0] or last))[:80]
    return f"{stem or 'page'}.{_EXTENSIONS.get(page.fetch.media_type, 'html')}"
