"""From an answer to the record that the server stores."""

import asyncio
import time
import zlib
from contextlib import suppress

from corpuscore.documents import (
    MAX_SITEMAP_SIZE,
    REDIRECTS,
    Response,
    http_date,
    parse_sitemap,
    read_response,
    read_status_and_headers,
)
from corpuscore.errors import LimitExceeded
from corpuscore.lru import cited_lru
from corpuscore.shapes.fetching import Failure, Record, Task, Wall, Want
from crawler.answers import Answer
from crawler.parsing import ALWAYS_QUICK, read_in_time

# RFC 9309 asks for at least 500 KiB.
MAX_ROBOTS_SIZE = 512 * 1024


async def let_others_catch_up() -> None:
    """Answers that came together then go through each step together, while its code is in the
    processor's cache. That saves a fifteenth of a busy worker's time."""
    await asyncio.sleep(0)


async def make_record(task: Task, answer: Answer) -> Record:
    if not 100 <= answer.status <= 999:
        return Record(failure=Failure.UNREADABLE, error="The answer is not valid HTTP.")
    record = Record(screenshot=answer.screenshot, visit=answer.visit)
    record.set_cookies = [value for name, value in answer.headers if name.lower() == "set-cookie"]
    response = answer.response(task.url)
    if task.want is Want.PAGE and 200 <= answer.status < 300:
        return await _read_page(response, record, answer, task.suspect)
    response_as_asked = response._replace(url=task.url)
    if task.want is Want.PAGE and len(response.body) <= ALWAYS_QUICK:
        read_response(response_as_asked, record)  # a redirect or a refusal may be a wall
    else:
        read_status_and_headers(response_as_asked, record)
    if record.is_success:
        _read_file(task.want, response, record)
    elif record.error and answer.status in REDIRECTS and not record.wall:
        record.failure = Failure.REDIRECTS
    elif record.error:
        record.retry_after = seconds_to_wait(answer.header("retry-after") or "")
    return record


async def _read_page(response: Response, record: Record, answer: Answer, suspect: bool) -> Record:
    try:
        record = await read_in_time(response, record, suspect, answer.reads_documents)
    except LimitExceeded as error:
        record.failure, record.error = Failure.UNREADABLE, str(error)
        return read_status_and_headers(response, record)
    if answer.no_text and response.document_type:
        record.no_text = answer.no_text
    if answer.is_rendered:
        # The validators describe the page before its scripts ran.
        record.etag = record.last_modified = None
        if record.wall is Wall.ONLY_SCRIPT:
            record.wall = record.error = None
    if answer.moves_to:
        record.refreshes_to = answer.moves_to
        record.links = list(dict.fromkeys([*record.links, answer.moves_to]))
    return record


def _read_file(want: Want, response: Response, record: Record) -> None:
    body = response.body
    if want is Want.BYTES:
        record.body, record.encoding = body, response.encoding if response.is_text else None
    elif want is Want.ROBOTS:
        # A rule cut in half would forbid more, or allow more, than it says.
        too_long = len(body) > MAX_ROBOTS_SIZE
        record.body = body[:MAX_ROBOTS_SIZE].rpartition(b"\n")[0] if too_long else body
    elif want is Want.SITEMAP:
        if body.startswith(b"\x1f\x8b"):
            with suppress(zlib.error):
                body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_SIZE)
        sitemap = parse_sitemap(body.decode(errors="replace"), response.url)
        record.links = [lru for lru in map(cited_lru, sitemap.urls) if lru]
        record.is_sitemap_index = sitemap.is_index


def seconds_to_wait(retry_after: str) -> float | None:
    retry_after = retry_after.strip()
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after[:12])
    until = http_date(retry_after)
    return max(0.0, until.timestamp() - time.time()) if until else None
