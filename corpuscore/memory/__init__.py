"""The memory structure: entities, pages, links and history. It owns the corpus's tables."""

from corpuscore.memory.fetches import FetchedPage
from corpuscore.memory.indexing import Stored, add_links, ensure_pages, slices, store_pages
from corpuscore.memory.structure import Memory, Reader, Writer

__all__ = [
    "FetchedPage",
    "Memory",
    "Reader",
    "Stored",
    "Writer",
    "add_links",
    "ensure_pages",
    "slices",
    "store_pages",
]
