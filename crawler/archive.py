"""The web as it was at a date, through a Memento TimeGate (RFC 7089).

An answer looks as the site's own did. Nothing without a Memento-Datetime counts as one, so no
page of the live web or of the archive itself gets into a corpus.
"""

import asyncio
import time
from dataclasses import replace
from datetime import datetime, timedelta
from email.utils import format_datetime

from corpuscore.documents import REDIRECTS, http_date
from corpuscore.lru import resolve_url
from corpuscore.shapes.fetching import Failure, FetchOptions, Task, Want
from crawler.answers import Answer, FetchFailed
from crawler.live import LiveWeb
from crawler.mementos import archive_key, parse_memento_url, targets_of_link_header

MAX_HOPS = 8
CACHED_PART_BYTES = 20_000_000
_ORIGINAL_HEADER = "x-archive-orig-"


class Archive:
    """Fetches pages from a web archive.

    The server paces pages, and this class the further requests that one page takes.
    """

    def __init__(self, web: LiveWeb, options: FetchOptions) -> None:
        self._web, self._delay, self._days = web, options.delay, options.archive_days
        gate = options.archive
        self._timegate = gate if gate.endswith(("/", "=")) else gate + "/"
        self._date = datetime.fromisoformat(options.archive_date)
        self._headers = {"Accept-Datetime": format_datetime(self._date, usegmt=True)}
        self._answered_at = float("-inf")
        self._parts_lock = asyncio.Lock()
        self._parts: dict[str, Answer | str] = {}
        self._part_bytes = 0
        self.rate_limited: Answer | None = None
        """The 429 that a part of the present page got. No further part is then asked for."""

    async def fetch(self, task: Task) -> Answer:
        """Follow the TimeGate to a page's copy. The task's cookie and validators are not sent."""
        self.rate_limited = None  # the server hands out no page before the pause is over
        return await self._find_copy(task)

    async def _find_copy(self, task: Task) -> Answer:
        url = self._timegate + task.url
        asked: set[str] = set()
        while url not in asked and len(asked) < MAX_HOPS:
            if asked:
                await self._pause()
            asked.add(url)
            answer = await self._ask(url, task.want)
            captured = http_date(answer.header("Memento-Datetime"))
            if answer.status in REDIRECTS:
                target = resolve_url(url, answer.header("Location") or "") or url
                if moved := self._site_redirect(task.url, url, target, answer, bool(captured)):
                    return self._as_original(task.url, url, answer, captured, moved)
                if archive_key(target) == archive_key(task.url):
                    raise _no_copy()  # it sends us to the live page
                url = _unaltered(target) or target
            elif captured:
                place = resolve_url(url, answer.header("Content-Location") or "") or url
                better = None if _unaltered(url) == url else _unaltered(place)
                if better is None or better in asked:
                    return self._as_original(task.url, place, answer, captured)
                url = better
            elif better := self._framed_copy(url, answer):
                url = better
            else:
                return _archive_error(answer)
        raise FetchFailed(Failure.NOT_ARCHIVED, "The archive holds only redirects of this page.")

    async def fetch_part(self, url: str) -> Answer:
        """Fetch a script, style or image of a page that is being rendered, through a cache."""
        async with self._parts_lock:
            if url not in self._parts:
                if self.rate_limited:
                    return self.rate_limited
                if self._part_bytes > CACHED_PART_BYTES:
                    self._parts, self._part_bytes = {}, 0
                await self._pause()
                try:
                    answer = await self._find_copy(Task(url, Want.BYTES))
                except FetchFailed as failed:
                    if failed.failure is not Failure.NOT_ARCHIVED:
                        raise
                    self._parts[url] = str(failed)
                else:
                    if answer.status == 429:
                        self.rate_limited = answer
                    if _is_temporary_error(answer):
                        return answer
                    self._parts[url] = answer
                    self._part_bytes += len(answer.body)
                self._part_bytes += 1000
            if isinstance(part := self._parts[url], str):
                raise FetchFailed(Failure.NOT_ARCHIVED, part)
            return part

    async def close(self) -> None:
        await self._web.close()

    async def _ask(self, url: str, want: Want) -> Answer:
        try:
            return await self._web.fetch(Task(url, want), self._headers)
        finally:
            self._answered_at = time.monotonic()

    async def _pause(self) -> None:
        await asyncio.sleep(max(0, self._answered_at + self._delay - time.monotonic()))

    def _site_redirect(
        self, page: str, url: str, target: str, answer: Answer, is_memento: bool
    ) -> str | None:
        """Return the target of a redirect that the site made, or None for the archive's own."""
        if target.startswith(self._timegate + "http"):
            original = target.removeprefix(self._timegate)
        elif memento := parse_memento_url(target):
            original = memento.original
        elif is_memento:
            original = resolve_url(page, answer.header("Location") or "") or page
        else:
            return None
        if is_memento:
            return original if original != page else None
        # Some archives replay a redirect without dating it.
        is_replayed = parse_memento_url(url) and url != self._timegate + page
        return original if is_replayed and archive_key(original) != archive_key(page) else None

    def _framed_copy(self, url: str, answer: Answer) -> str | None:
        """Return the copy that a Link header names, as when pywb answers with a frame around it."""
        named = targets_of_link_header(answer.headers, "memento") if answer.status == 200 else []
        return _unaltered(resolve_url(url, named[0]) or "") if len(named) == 1 else None

    def _as_original(
        self, page: str, url: str, answer: Answer, captured: datetime | None, moved: str = ""
    ) -> Answer:
        """Make the archive's answer look like the site's: its headers, its links, its URL."""
        if captured and self._days and abs(captured - self._date) > timedelta(self._days):
            raise FetchFailed(
                Failure.NOT_ARCHIVED,
                f"The archive's nearest copy is of {captured:%Y-%m-%d},"
                f" more than {self._days} days from the corpus's date.",
            )
        if _is_temporary_error(answer):
            # Asking again would bring the same copy, and the archive is not in trouble.
            sentence = f"The site answered {answer.status} when the archive visited this page."
            raise FetchFailed(Failure.NOT_ARCHIVED, sentence)
        memento = parse_memento_url(url)
        headers = [
            (name[len(_ORIGINAL_HEADER) :], value)
            for name, value in answer.headers
            if name.lower().startswith(_ORIGINAL_HEADER)
            and not name.lower().endswith(("-location", "-content-type", "-memento-datetime"))
        ]
        ours = {
            "Content-Type": answer.header("Content-Type"),
            "Location": moved,
            "Memento-Datetime": captured and format_datetime(captured),
            "Content-Location": memento.for_readers if memento else url,
        }
        headers = [(name, value) for name, value in ours.items() if value] + headers
        is_html = answer.response(page).is_html
        body = memento.restore_links(answer.body) if memento and is_html else answer.body
        # Asked for `/news`, an archive gives its copy of `/news/`, whose links start from there.
        originals = targets_of_link_header(answer.headers, "original") + (
            [memento.original] if memento else []
        )
        same = (other for other in originals if archive_key(other) == archive_key(page))
        return replace(answer, headers=headers, body=body, url=resolve_url(page, next(same, page)))


def _unaltered(url: str) -> str | None:
    return memento.unaltered if (memento := parse_memento_url(url)) else None


def _is_temporary_error(answer: Answer) -> bool:
    return answer.status in (408, 429) or answer.status >= 500


def _archive_error(answer: Answer) -> Answer:
    """Return an overloaded archive's answer, so that the server retries. Raise for any other."""
    if _is_temporary_error(answer):
        kept = [pair for pair in answer.headers if pair[0].lower() == "retry-after"]
        return replace(answer, headers=kept, body=b"")
    if answer.status in (404, 410):
        raise _no_copy()
    if answer.status >= 400:
        sentence = f"The archive refuses to show this page (status {answer.status})."
    else:
        sentence = "The archive's answer has no Memento-Datetime. Is `archive` a Memento TimeGate?"
    raise FetchFailed(Failure.NOT_ARCHIVED, sentence)


def _no_copy() -> FetchFailed:
    return FetchFailed(Failure.NOT_ARCHIVED, "The archive has no copy of this page.")
