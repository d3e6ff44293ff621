"""Adding and reading pages."""

from corpuscore.api.call import Call
from corpuscore.api.registry import NotFoundResult, method
from corpuscore.lru import parse_lru
from corpuscore.memory import network, pages, submitted
from corpuscore.memory.listing import entity_id, find_entity_id
from corpuscore.shapes.encoded import Json
from corpuscore.shapes.entities import Count, Folder, NewPage, Page, PagesAdded
from corpuscore.shapes.network import CitedPage


@method("addPages", "write", "pages add")
def add_pages(call: Call, pages: list[NewPage]) -> PagesAdded:
    """Store pages fetched elsewhere, each `{url, links?, html?}`, as the crawler's are.

    Links come from `html` when `links` is absent, and replace the page's earlier ones. Those
    that are not http or https are skipped. It commits in parts, and is safe to repeat.
    """
    return submitted.add_pages(call.memory, call.server.shared.parsers, pages)


@method("WebEntity.getPages", "read", "pages list", aliases=("getPages",))
def get_pages(
    call: Call,
    lru: str,
    limit: Count | None = None,
    after: str | None = None,
    crawled: bool | None = None,
) -> Json[list[Page]] | NotFoundResult:
    """List a web entity's pages in LRU order, without those of entities nested in it.

    `after` is a page's LRU to go on from. `crawled` keeps only crawled pages, or only others.
    """
    start = parse_lru(after) if after else ""
    with call.memory.reading() as reader:
        if not (found := find_entity_id(reader, lru)):
            return "not found"
        ids = pages.page_ids_in_order(reader, found, limit, start, crawled)
        return pages.pages_as_json(reader, ids)


@method("getPage", "read", "pages show")
def get_page(call: Call, url: str) -> Page:
    """Read one known page."""
    with call.memory.reading() as reader:
        return pages.read_pages(reader, [pages.page_id_of(reader, parse_lru(url))])[0]


@method("WebEntity.getFolders", "read", "pages folders")
def get_folders(
    call: Call, lru: str, parent: str | None = None, limit: Count | None = None
) -> list[Folder]:
    """Walk a web entity's tree of folders: its roots, or the steps down from `parent`.

    The largest come first. Counts take in the pages of nested entities.
    """
    with call.memory.reading() as reader:
        start = parse_lru(parent) if parent else None
        return pages.folders(reader, entity_id(reader, lru), start, limit)


@method("WebEntity.getMostCitedPages", "read", "pages most-cited")
def get_most_cited_pages(call: Call, lru: str, limit: Count | None = None) -> list[CitedPage]:
    """List a web entity's pages that other entities link to, most cited first."""
    with call.memory.reading() as reader:
        return network.most_cited_pages(reader, entity_id(reader, lru), limit)
