"""Parsing under a deadline, without paying for a second process on every page."""

import asyncio
import signal
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from corpuscore.markup import ParsedPage, parse_page

if TYPE_CHECKING:
    from corpuscore.deadline import DeadlinePool

PARSE_SECONDS = 10
# Up to this size, even a page made to be slow holds the other crawlers up for a few seconds only.
LARGEST_PARSED_IN_PLACE = 1_000_000


async def parse_in_time(body: bytes, encoding: str, url: str, suspect: bool) -> ParsedPage:
    """Raises `LimitExceeded` if the page crashes the parser or takes too long."""
    html = body if encoding == "utf-8" else body.decode(encoding, "replace")
    if suspect or len(body) > LARGEST_PARSED_IN_PLACE:
        from corpuscore.deadline import outcome

        future = _separate_process().submit(PARSE_SECONDS, parse_page, html, url)
        with suppress(Exception):
            await asyncio.wrap_future(future)
        return outcome(future)
    # Native code cannot be interrupted, so this alarm ends the process. The server then starts
    # another, and hands out again as suspects the tasks that were in flight.
    signal.setitimer(signal.ITIMER_VIRTUAL, PARSE_SECONDS)
    try:
        return parse_page(html, url)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@cache
def _separate_process() -> "DeadlinePool":
    from corpuscore.deadline import DeadlinePool

    return DeadlinePool()
