"""Reading an HTTP response into the page that is stored, wherever it was fetched."""

from collections.abc import Iterable, Iterator
from http.client import responses
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from w3lib.encoding import html_encoding, http_content_type_encoding, read_bom, to_unicode

from corpuscore.compression import compress, content_hash, decompress, decompressed_size
from corpuscore.documents.canonicals import canonical_header
from corpuscore.documents.files import Unreadable, document_as_html
from corpuscore.documents.html import Html, HtmlSummary
from corpuscore.documents.media import (
    BINARY,
    HTML,
    PLAIN_TEXT,
    document_type,
    header_of,
    is_html,
    stated_type,
)
from corpuscore.documents.walls import WALL_SENTENCES, wall_of_headers, wall_of_redirect
from corpuscore.errors import CorpuscoreError, InvalidInput
from corpuscore.lru import lru_to_url, resolve_url, url_to_lru
from corpuscore.shapes.fetching import FetchedPage, Headers, Wall

if TYPE_CHECKING:
    from corpuscore.system.pool import DeadlinePool

P = TypeVar("P", bound=FetchedPage)

REDIRECTS = frozenset({301, 302, 303, 307, 308})
# The statuses that bot checks answer with.
REFUSALS = (401, 403, 405, 429, 503)
MAX_HEADERS = 200
PARSE_SECONDS = 10
_TEXT_TYPES = ("text/", "/xml", "+xml", "json", "javascript")
_SECRET_HEADERS = ("cookie", "authorization", "proxy-authorization")


class Response(NamedTuple):
    """What a server answered for a URL. The body is free of any content or transfer encoding."""

    url: str
    status: int
    headers: Headers
    body: bytes = b""

    @property
    def is_html(self) -> bool:
        content_type = header_of(self.headers, "content-type")
        return is_html(content_type, self.url, self.body) and not self.body.startswith(b"%PDF-")

    @property
    def document_type(self) -> str | None:
        """Its media type, if it is a kind of document that is read."""
        return document_type(header_of(self.headers, "content-type"), self.url, self.body)

    @property
    def is_text(self) -> bool:
        """Whether it is HTML, or any other kind of text."""
        content_type = (header_of(self.headers, "content-type") or "").lower()
        return any(kind in content_type for kind in _TEXT_TYPES) or not BINARY(self.body, 0, 5000)

    @property
    def encoding(self) -> str:
        """The codec that a browser would read the body with."""
        return html_encoding(header_of(self.headers, "content-type"), self.body, url=self.url)


class StoredHtml(NamedTuple):
    """A page's body as the corpus keeps it, which is cheap to send to another process."""

    url: str
    compressed: bytes
    encoding: str | None
    """How to read it: the codec of HTML, or a document's media type, then `;` and any codec."""

    @property
    def is_document(self) -> bool:
        return is_document_encoding(self.encoding)

    @property
    def size(self) -> int:
        """In bytes, once decompressed."""
        return decompressed_size(self.compressed)

    def text(self) -> str:
        """Return its HTML. That of a document is made now, so it belongs in a worker."""
        body, encoding = decompress(self.compressed), self.encoding or "utf-8"
        if not self.is_document:
            return to_unicode(body, encoding)
        media_type, _, codec = encoding.partition(";")
        return document_as_html(media_type, body, codec)


def is_document_encoding(encoding: str | None) -> bool:
    """Return whether a stored page's `encoding` names a media type, and not the codec of HTML."""
    return "/" in (encoding or "")


def read_response(response: Response, page: P, with_documents: bool = True) -> P:
    """Fill in `page` from the whole response, and return it.

    HTML made for the purpose takes time that grows with the square of its size, so untrusted
    input belongs under a deadline.
    """
    read_status_and_headers(response, page)
    wall = None
    if page.is_success and response.is_html:
        page.encoding, page.media_type = response.encoding, page.media_type or HTML
        found = _summary(response, page.encoding)
        page.title, page.links, page.skipped_links, page.refreshes_to, wall, page.canonical = found
        page.body, page.body_hash = compress(response.body), content_hash(response.body)
        if page.refreshes_to:
            page.etag = page.last_modified = None  # a 304 would not tell of it again
            wall = wall or wall_of_redirect(response.url, lru_to_url(page.refreshes_to))
    elif page.is_success and (media_type := response.document_type):
        page.media_type = media_type
        if with_documents:
            _read_document(response, media_type, page)
    elif page.location:
        wall = wall_of_redirect(response.url, page.location)
    elif page.status in REFUSALS and response.body and response.is_html:
        is_check = _summary(response, response.encoding).wall is Wall.BOT_CHECK
        wall = Wall.BOT_CHECK if is_check else None
    if page.status != 200:
        wall = wall_of_headers({name.lower(): value for name, value in page.headers}) or wall
    if wall:
        mark_as_wall(page, wall)
    return page


def html_of_document(response: Response, media_type: str) -> str:
    """Render a document that is not to be stored. Raises `InvalidInput` if it gives no text."""
    codec = _codec_of_text(response) if media_type == PLAIN_TEXT else ""
    try:
        return document_as_html(media_type, response.body, codec)
    except Unreadable as error:
        raise InvalidInput(str(error)) from None


def _read_document(response: Response, media_type: str, page: FetchedPage) -> None:
    """Keep the file even if it gives no text, so that it can be downloaded and exported."""
    url, body = response.url, response.body
    codec = _codec_of_text(response) if media_type == PLAIN_TEXT else ""
    if body:
        page.body, page.body_hash = compress(body), content_hash(body)
        page.encoding = f"{media_type};{codec}"
    try:
        html = document_as_html(media_type, body, codec)
    except Unreadable as error:
        page.no_text = str(error)
    else:
        page.title, page.links, page.skipped_links = Html(html).title_and_links(url)


def _codec_of_text(response: Response) -> str:
    """Unlike `Response.encoding`, take no notice of a `<meta>` that the text may quote."""
    start, content_type = response.body[:4], header_of(response.headers, "content-type")
    if declared := read_bom(start)[0] or http_content_type_encoding(content_type):
        return declared
    return html_encoding(None, response.body.replace(b"<", b" "), url=response.url)


def mark_as_wall(page: FetchedPage, wall: Wall) -> None:
    page.wall, page.error = wall, WALL_SENTENCES[wall]
    page.etag = page.last_modified = None  # if it is overruled, a 304 would not tell of it again


def _summary(response: Response, encoding: str) -> HtmlSummary:
    url, _, headers, body = response
    html = Html(body if encoding == "utf-8" else to_unicode(body, encoding))
    return html.summary(url, header_of(headers, "refresh"), canonical_header(headers))


def read_in_workers(pool: "DeadlinePool", pages: Iterable[tuple[Response, P]]) -> Iterator[P]:
    """Run `read_response` on each pair under a deadline. A page that fails gets an `error`."""
    for (response, page), result in pool.map(PARSE_SECONDS, _read_pair, pages, _body_size):
        if isinstance(result, CorpuscoreError):
            read_status_and_headers(response, page).error = str(result)
        yield page if isinstance(result, CorpuscoreError) else result


def read_status_and_headers(response: Response, page: P) -> P:
    """Fill in `page` from the status and headers alone, and return it. Needs no deadline."""
    page.status = status = response.status
    page.headers, values = [], {}
    for name, value in response.headers[:MAX_HEADERS]:
        values[key := name.lower()] = value
        if key not in _SECRET_HEADERS:
            page.headers.append((name, _without_value(value) if "set-cookie" in key else value))
    if 200 <= status < 300:
        page.etag, page.last_modified = values.get("etag"), values.get("last-modified")
        page.media_type = stated_type(values.get("content-type")) or None
    elif status in REDIRECTS:
        _read_redirect(response.url, values.get("location", ""), page)
    elif status != 304:
        page.error = f"The server answered {status} {responses.get(status, '')}".strip() + "."
    return page


def _read_pair(pair: tuple[Response, P]) -> P:
    return read_response(*pair)


def _body_size(pair: tuple[Response, FetchedPage]) -> int:
    return len(pair[0].body)


def _read_redirect(url: str, location: str, page: FetchedPage) -> None:
    target = (location.strip() and resolve_url(url, location)) or ""
    try:
        page.redirects_to = url_to_lru(target)
    except InvalidInput:
        page.error = "The page redirects to something that is not a web address."
    else:
        # Without credentials or a fragment, as every other request is.
        scheme, _, authority, rest = target.partition("#")[0].split("/", 3)
        page.location = f"{scheme}//{authority.rpartition('@')[2]}/{rest}"


def _without_value(set_cookie: str) -> str:
    """`id=secret; Path=/` becomes `id=; Path=/`."""
    pair, separator, attributes = set_cookie.partition(";")
    name, equals, value = pair.partition("=")
    if len((name.strip() + value.strip()).encode(errors="replace")) > 4096:
        return ""  # browsers refuse it, which could no longer be seen
    return f"{name if equals else ''}={separator}{attributes}"
