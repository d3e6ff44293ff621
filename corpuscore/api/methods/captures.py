"""Screenshots of pages, and the dates of their archived copies."""

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.crawls.captures import capture_of
from corpuscore.lru import parse_lru
from corpuscore.memory.listing import entity_id
from corpuscore.shapes.entities import Count
from corpuscore.shapes.visits import Capture, Screenshot


@method("getScreenshots", "read", "pages screenshots")
def get_screenshots(call: Call, lru: str, limit: Count | None = None) -> list[Screenshot]:
    """List the pages of a web entity that have a screenshot, start pages first."""
    with call.memory.reading() as reader:
        return call.corpus.crawls.screenshots.of_entity(reader, entity_id(reader, lru), limit)


@method("getCapture", "read", "pages capture")
def get_capture(call: Call, url: str) -> Capture:
    """Say when the archive captured a crawled page, and give the address of its copy."""
    with call.memory.reading() as reader:
        return capture_of(reader, parse_lru(url))
