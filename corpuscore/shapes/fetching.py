"""What the server and its crawling workers say to each other: orders in, records out."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from corpuscore.shapes.visits import Visit


class Want(StrEnum):
    """What a worker makes of an answer."""

    PAGE = "page"  # title, links and the compressed body, if it is HTML
    BYTES = "bytes"  # the body as it is, whatever its type
    ROBOTS = "robots"  # the first bytes of the body
    SITEMAP = "sitemap"  # the listed URLs, as links
    HEADERS = "headers"
    VISIT = "visit"  # what a browser loads for the page; needs `FetchOptions.render`


class Failure(StrEnum):
    NO_SUCH_HOST = "no_such_host"
    REFUSED = "refused"
    CERTIFICATE = "certificate"
    TIMEOUT = "timeout"
    CONNECTION = "connection"
    PROXY = "proxy"
    PRIVATE = "private"
    TOO_LARGE = "too_large"
    TOO_SLOW = "too_slow"
    UNREADABLE = "unreadable"
    BROWSER = "browser"
    NOT_ARCHIVED = "not_archived"
    # These are decided in the server.
    DISALLOWED = "disallowed"
    NO_ROBOTS = "no_robots"
    TOLD_TO_WAIT = "told_to_wait"
    REDIRECTS = "redirects"
    NO_WORKER = "no_worker"
    LOST = "lost"


class Setup(Struct, tag=True, frozen=True):
    """The first order to a worker: what holds for all its crawlers."""

    proxy: str
    allow_private: list[str]
    timeout: float
    max_page_size: int


class FetchOptions(Struct, frozen=True):
    """What holds for one crawler."""

    user_agent: str
    delay: float
    obey_robots: bool = True
    typed_origins: frozenset[str] = frozenset()
    """The `host:port` of private addresses that a user typed, and that may be fetched."""
    render: bool = False
    screenshots: bool = False
    archive: str = ""
    """A Memento TimeGate. It is then the host that is paced, and robots.txt is not asked for."""
    archive_date: str = ""
    archive_days: int = 0
    """How far from the date a copy may be; 0 for any distance."""


class Open(Struct, tag=True, frozen=True):
    crawler: int
    options: FetchOptions


class Close(Struct, tag=True, frozen=True):
    crawler: int


class Task(Struct, tag=True, gc=False):
    """One request. A worker never follows a redirect and never retries."""

    url: str
    want: Want = Want.PAGE
    etag: str | None = None
    last_modified: str | None = None
    cookie: str | None = None
    suspect: bool = False
    """A worker died while it had this task, so the page is parsed in a process of its own."""
    settle: float = 0
    """Seconds for which a visit goes on after the page has loaded."""
    crawler: int = 0
    ticket: int = 0

    def __repr__(self) -> str:
        return f"Task({self.url!r})"  # keeps the cookie out of logs


class Record(Struct, omit_defaults=True, gc=False):
    """What came of one task."""

    ticket: int = 0
    status: int | None = None
    failure: Failure | None = None
    error: str | None = None
    """A plain sentence, set for every failure and every status of 400 and over."""
    headers: list[tuple[str, str]] = []
    """Without cookie values."""
    location: str | None = None
    """The absolute URL that a redirect names."""
    redirects_to: str | None = None
    """Its LRU."""
    retry_after: float | None = None
    answered_ago: float = 0
    """Seconds from the first byte of the answer to the sending of this record."""
    etag: str | None = None
    last_modified: str | None = None
    body: bytes | None = None
    """Compressed with zstd for a page, and otherwise as it is."""
    body_hash: bytes | None = None
    encoding: str | None = None
    title: str | None = None
    links: list[str] = []
    skipped_links: int = 0
    refreshes_to: str | None = None
    only_script: bool = False
    is_sitemap_index: bool = False
    screenshot: bytes | None = None
    visit: Visit | None = None

    @property
    def is_success(self) -> bool:
        return self.failure is None and self.status is not None and 200 <= self.status < 300


Order = Setup | Open | Close | Task

_LENGTH_BYTES = 4
_encode = msgspec.msgpack.Encoder().encode
decode_orders = msgspec.msgpack.Decoder(list[Order]).decode
decode_records = msgspec.msgpack.Decoder(list[Record]).decode


def frame(messages: list[Order] | list[Record]) -> bytes:
    """A batch as it travels over a stream: its length, then MessagePack."""
    payload = _encode(messages)
    return len(payload).to_bytes(_LENGTH_BYTES) + payload


class Unframer:
    """Cuts a stream of bytes back into batches."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[bytearray]:
        buffer = self._buffer
        buffer += data
        payloads = []
        while len(buffer) >= (end := _LENGTH_BYTES + int.from_bytes(buffer[:_LENGTH_BYTES])):
            payloads.append(buffer[_LENGTH_BYTES:end])
            del buffer[:end]
        return payloads
