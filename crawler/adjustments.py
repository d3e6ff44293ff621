"""Changes to Twisted's HTTP client, which has no settings for them."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from twisted.internet.abstract import FileDescriptor
from twisted.internet.endpoints import HostnameEndpoint
from twisted.web import http
from twisted.web._newclient import HTTPClientParser
from twisted.web.http_headers import InvalidHeaderName


def adjust_twisted() -> None:
    _read_what_browsers_read(HTTPClientParser, http)
    # Most pages then take one read rather than several.
    FileDescriptor.bufferSize = 120 * 1024
    # A host name is checked against IDNA for each request, even on an open connection.
    HostnameEndpoint._hostAsBytesAndText = staticmethod(  # type: ignore[method-assign]
        lru_cache(maxsize=4096)(HostnameEndpoint._hostAsBytesAndText)
    )


def _read_what_browsers_read(parser: Any, decoding: Any) -> None:
    """A server makes the same slip on every page, so refusing it would lose the whole site."""
    # Some sites' Content-Security-Policy exceeds the usual 16 kB.
    parser.MAX_LENGTH = 256 * 1024
    take_header, chunk_size = parser.headerReceived, decoding._hexint

    def take_valid_header(self: HTTPClientParser, name: bytes, value: bytes) -> None:
        with suppress(InvalidHeaderName):
            take_header(self, name.rstrip(), value)

    parser.headerReceived = take_valid_header
    decoding._hexint = lambda digits: chunk_size(digits.rstrip(b" \t"))
