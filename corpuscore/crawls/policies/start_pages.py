"""Where a crawl starts."""

from corpuscore.memory import Reader
from corpuscore.memory.pages import find_pages


def as_crawled_before(reader: Reader, lrus: list[str]) -> list[str]:
    """Replace each LRU with the spelling that is stored, if any, which also spares a redirect."""
    held = find_pages(reader, lrus)
    return [held[lru].lru if held[lru].fetch.crawled else lru for lru in lrus]
