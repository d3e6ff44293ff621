"""The source of pages, for programs that do their own reading."""

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.crawls import raw_pages
from corpuscore.lru import parse_lru
from corpuscore.shapes.entities import Count
from corpuscore.shapes.search import NewPages, RawPage


@method("fetchPage", "write", "pages fetch")
def fetch_page(call: Call, url: str, typed: bool = False) -> RawPage:
    """Fetch a page as politely as a crawl would, following redirects. Nothing is stored.

    `typed` says that the user wrote this very address. The owner of a local server may then
    fetch it although it is private.
    """
    return raw_pages.fetch_page(call.server.shared.fetcher, url, typed and call.caller.is_owner)


@method("getStoredPage", "read", "pages source")
def get_stored_page(call: Call, url: str) -> RawPage:
    """Read the HTML and the headers that the corpus holds of a page."""
    return raw_pages.stored_page(call.memory, parse_lru(url))


@method("getNewPages", "read", "pages new")
def get_new_pages(call: Call, after: Count = 0, limit: Count | None = None) -> NewPages:
    """List pages in the order in which their HTML was stored, to follow crawls as they go."""
    return raw_pages.new_pages(call.memory, after, limit)
