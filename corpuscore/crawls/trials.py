"""Trying pages outside a crawl: start pages, and visits in a browser. Nothing is stored."""

import asyncio
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from corpuscore.crawls.plan import check_can_render
from corpuscore.crawls.policies.walls import WallWatch
from corpuscore.crawls.reasons import Reason, of_error
from corpuscore.crawls.running.opening import corpus_options
from corpuscore.crawls.running.run import FOREIGN_NOTE
from corpuscore.errors import Conflict, LimitExceeded, Unavailable
from corpuscore.fetching import MAX_REDIRECTS, Fetcher, Session, origins_of, too_many_redirects
from corpuscore.lru import lru_to_url, parse_lru, url_to_lru
from corpuscore.memory import Memory
from corpuscore.memory.curation import start_pages
from corpuscore.memory.graph import load_records, owners_of_pages
from corpuscore.memory.pages import confirm_walls, taken_as_is
from corpuscore.shapes.crawls import StartPageCheck
from corpuscore.shapes.fetching import Failure, FetchOptions, Record, Task, Visit, Want

# They share a host, so each takes a second at the usual delay.
MAX_CHECKED = 50


def check_start_pages(
    memory: Memory, fetcher: Fetcher, entity_id: int, urls: Sequence[str] | None
) -> list[StartPageCheck]:
    """Try these pages, or else the ones that a crawl of the entity would start from."""
    with memory.reading() as reader:
        options, is_as_is = corpus_options(reader, fetcher), taken_as_is(reader)
        if urls is None:
            lrus = start_pages(reader, load_records(reader, [entity_id]).values())[entity_id]
        else:
            lrus = [parse_lru(url) for url in urls]
            typed = fetcher.options(origins_of(lrus)).typed_origins
            options = replace(options, typed_origins=options.typed_origins | typed)
    if len(lrus) > MAX_CHECKED:
        raise LimitExceeded(f"Up to {MAX_CHECKED} start pages can be checked at once. Give `urls`.")

    async def follow(session: Session, lru: str) -> tuple[str, Record]:
        """Follow redirects up to a wall, as a crawl would."""
        task, watch = Task(lru_to_url(lru)), WallWatch()
        for _ in range(MAX_REDIRECTS + 1):
            fetch = partial(Session.fetch, task=task)
            record = await watch.fetch(session, task, fetch, is_start=True, stored_title=None)
            record.lru = url_to_lru(task.url)
            if record.location is None or (record.wall and not is_as_is(record.lru)):
                return task.url, record
            task = Task(record.location)
        return task.url, too_many_redirects(record.status)

    async def fetch_all(session: Session) -> list[tuple[str, Record]]:
        return await asyncio.gather(*(follow(session, lru) for lru in lrus))

    visited = fetcher.in_session(options, fetch_all)
    with memory.reading() as reader:
        confirm_walls(reader, [record for _, record in visited])
        starts = owners_of_pages(reader, lrus)
        ends = owners_of_pages(reader, [url_to_lru(url) for url, _ in visited])
    checks = []
    for lru, (url, record), start, end in zip(lrus, visited, starts, ends, strict=True):
        reason = _problem_of(record)
        if start != entity_id:
            reason = Reason("no_start_page", FOREIGN_NOTE)
        elif end != entity_id:
            sentence = f"The page has moved to {url}, which is in another web entity."
            reason = Reason("moved", sentence)
        cause, why, _ = reason or (None, None, None)
        found = (record.status, url, record.title, len(record.links))
        checks.append(StartPageCheck(lru_to_url(lru), reason is None, cause, why, *found))
    return checks


def _problem_of(record: Record) -> Reason | None:
    if record.error:
        return of_error(record.failure or record.wall, record.error)
    if record.no_text:
        return Reason("unreadable", record.no_text)
    if record.is_success and record.body is None:
        return Reason("unreadable", "The page is not HTML, so it has no links to follow.")
    return None


def visit(memory: Memory, fetcher: Fetcher, url: str, settle_seconds: float = 3.0) -> Visit:
    """Load a page in a fresh profile, and watch it for `settle_seconds` more. Blocks."""
    options = _visit_options(memory, fetcher)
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
    _visit_options(memory, fetcher)


def _visit_options(memory: Memory, fetcher: Fetcher) -> FetchOptions:
    check_can_render(fetcher.config)
    with memory.reading() as reader:
        options = corpus_options(reader, fetcher)
    if options.archive:
        raise Conflict("A browser visits the live web, and this corpus has an archive date.")
    return replace(options, render=True)
