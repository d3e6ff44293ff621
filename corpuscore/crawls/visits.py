"""Visiting a page in a browser, to see what it loads. Nothing is stored."""

from msgspec.structs import replace

from corpuscore.crawls.fetching.fetcher import Fetcher
from corpuscore.crawls.fetching.session import Session
from corpuscore.crawls.opening import corpus_options
from corpuscore.crawls.plan import check_can_render
from corpuscore.errors import Conflict, Unavailable
from corpuscore.lru import lru_to_url, parse_lru
from corpuscore.memory import Memory
from corpuscore.shapes.fetching import Failure, FetchOptions, Record, Task, Want
from corpuscore.shapes.visits import Visit


def visit(memory: Memory, fetcher: Fetcher, url: str, settle_seconds: float = 3.0) -> Visit:
    """Load a page in a fresh profile, and watch it for `settle_seconds` more. Blocks."""
    options = _options(memory, fetcher)
    url = lru_to_url(parse_lru(url))

    async def look(session: Session) -> tuple[str, Record]:
        # A browser follows redirects by itself, so robots.txt is first asked about each of them.
        last_url, record = await session.follow(Task(url, Want.HEADERS))
        # A site that redirects until it gets a cookie back lets a browser in.
        if record.failure not in (None, Failure.REDIRECTS):
            return last_url, record
        return url, await session.fetch(Task(url, Want.VISIT, settle=settle_seconds))

    last_url, record = fetcher.in_session(options, look)
    if record.failure is Failure.NO_WORKER:
        raise Unavailable(record.error)
    return replace(record.visit or Visit(last_url, record.status), error=record.error)


def check_can_visit(memory: Memory, fetcher: Fetcher) -> None:
    _options(memory, fetcher)


def _options(memory: Memory, fetcher: Fetcher) -> FetchOptions:
    check_can_render(fetcher.config)
    with memory.reading() as reader:
        options = corpus_options(reader, fetcher)
    if options.archive:
        raise Conflict("A browser visits the live web, and this corpus has an archive date.")
    return replace(options, render=True)
