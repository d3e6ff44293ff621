"""Scrapy, cut down to downloading. Several of its defaults are unsafe for a corpus server."""

from copy import copy
from functools import cache
from typing import Any, Self

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Request, Response
from scrapy.settings import Settings
from twisted.internet._sslverify import ClientTLSOptions
from twisted.internet.ssl import CertificateOptions, platformTrust
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

IDLE_CONNECTION_SECONDS = 30


@implementer(IPolicyForHTTPS)
class SharedTrust:
    """Verifies certificates and host names with one TLS context for all connections.

    Scrapy's own policy reads the system's certificate store anew for each connection.
    """

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return ClientTLSOptions(_trust()._makeTLSConnection, hostname.decode("ascii"))


@cache
def _trust() -> CertificateOptions:
    return CertificateOptions(trustRoot=platformTrust(), fixBrokenPeers=True)  # type: ignore[no-untyped-call]


class VerifyingHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._contextFactory = SharedTrust()  # type: ignore[assignment]
        self._pool.cachedConnectionTimeout = IDLE_CONNECTION_SECONDS


class Decompression(HttpCompressionMiddleware):
    """Only of successes. A redirect or a 404 holds whether or not its body can be read."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if 200 <= response.status < 300 and b"Content-Encoding" in response.headers:
            return super().process_response(request, response)
        return response


class SharedSettings(Settings):
    """No crawler changes a setting, and a deep copy for each is half the cost of starting one."""

    def copy(self) -> Self:
        return copy(self)


@cache
def scrapy_settings(max_page_size: int) -> Settings:
    return SharedSettings(
        {
            # No telnet console and no remote control, each of which opens a port that runs code.
            "EXTENSIONS_BASE": {},
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            # No file:, data:, ftp: or s3:.
            "DOWNLOAD_HANDLERS_BASE": {"http": VerifyingHandler, "https": VerifyingHandler},
            "DOWNLOAD_VERIFY_CERTIFICATES": True,
            # This bounds the decompressed size too.
            "DOWNLOAD_MAXSIZE": max_page_size,
            "DOWNLOAD_WARNSIZE": 0,
            # robots.txt, redirects, retries and pacing are the server's, which sees all crawlers.
            # Without their middlewares there is also no cookie jar, which would download a
            # suffix list, and no proxy taken from the environment.
            "DOWNLOADER_MIDDLEWARES_BASE": {Decompression: 590},
            "SPIDER_MIDDLEWARES_BASE": {},
            # The size of the pool of idle connections.
            "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
            "STATS_CLASS": "scrapy.statscollectors.DummyStatsCollector",
            "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
            "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
            "LOG_INSTALL_ROOT_HANDLER": False,
        }
    )
