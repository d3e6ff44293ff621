"""Which stored page an address stands for, and if it has no HTML, why."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corpuscore.compression import decompress
from corpuscore.db import iso_time
from corpuscore.documents import PARSE_SECONDS, StoredHtml, http_date
from corpuscore.errors import InvalidInput, NotFound
from corpuscore.lru import lru_to_url, spellings
from corpuscore.memory import Memory, Reader
from corpuscore.memory.graph import lrus_in_order, lrus_of, page_id_of, page_ids_of
from corpuscore.memory.pages.bodies import load_bodies, load_headers
from corpuscore.memory.pages.fetches import FetchRecord, load_fetches
from corpuscore.memory.pages.versions import History, load_histories, record_of
from corpuscore.shapes.crawls import Capture
from corpuscore.shapes.fetching import Headers
from corpuscore.shapes.search import RawPage
from corpuscore.system.pool import DeadlinePool

NOT_FETCHED = "It has not been fetched."
_MAX_REDIRECTS = 10


class StoredPage(NamedTuple):
    """A page and its record. The id is 0 if the corpus does not know it."""

    lru: str
    fetch: FetchRecord
    redirects_to: str | None = None

    @property
    def id(self) -> int:
        return self.fetch.page_id

    @property
    def url(self) -> str:
        return lru_to_url(self.lru)

    @property
    def problem(self) -> str | None:
        """Why there is no HTML to read, if there is none."""
        if self.fetch.crawled:
            if no_text := self.fetch.no_text:
                return no_text
            return None if self.fetch.has_body else "It was stored without HTML."
        if self.redirects_to:
            return f"It redirects to {lru_to_url(self.redirects_to)}."
        return f"It could not be fetched. {self.fetch.error}" if self.fetch.error else NOT_FETCHED


def pages_by_id(reader: Reader, page_ids: Iterable[int]) -> dict[int, StoredPage]:
    """Return pages by id, in ascending order, leaving out any that is gone."""
    ids = sorted(set(page_ids))
    records = load_fetches(reader, ids)
    lrus = lrus_of(reader, [*ids, *(r.redirects_to for r in records.values() if r.redirects_to)])
    found = (records.get(id_) or FetchRecord(id_) for id_ in ids if id_ in lrus)
    return {r.page_id: StoredPage(lrus[r.page_id], r, lrus.get(r.redirects_to or 0)) for r in found}


def find_pages(reader: Reader, lrus: Iterable[str], follow: bool = False) -> dict[str, StoredPage]:
    """Return the page that each address stands for, which may be held with or without https or www.

    That is the page itself if it holds a fetch, or else such a spelling in the same entity, or
    the original that it is a copy of. With `follow`, redirects are followed too, into any entity.
    """
    twins = {lru: spellings(lru) for lru in lrus}
    wanted = list({twin for each in twins.values() for twin in each})
    ids = dict(zip(wanted, page_ids_of(reader, wanted), strict=True))
    ends = pages_by_id(reader, ids.values())
    for _ in range(_MAX_REDIRECTS):
        onward = {
            id_: to
            for id_, page in ends.items()
            if (to := page.fetch.redirects_to) and (follow or page.fetch.content_status is None)
        }
        if not onward:
            break
        targets = pages_by_id(reader, onward.values())
        ends |= {id_: targets[target] for id_, target in onward.items()}
    found, owners = {}, reader.owners
    for lru, each in twins.items():
        owner = owners[ids[lru]]
        known = [ends[ids[t]] for t in each if ids[t] and (not owner or owner == owners[ids[t]])]
        unknown = StoredPage(lru, FetchRecord(0))
        found[lru] = min(known, key=_preference, default=unknown)
    return found


def _preference(page: StoredPage) -> tuple[bool, bool]:
    """Return a sort key that puts fetched spellings first, then those that were tried."""
    return not page.fetch.crawled, page.problem == NOT_FETCHED


def page_with_html(
    reader: Reader,
    lru: str,
    wanted: str = "stored HTML",
    version: int | None = None,
    any_body: bool = False,
) -> StoredPage:
    """Return the page that an address stands for. Raises `NotFound` if it has no HTML.

    With `any_body`, a document that gives no text will do.
    """
    page = find_pages(reader, [lru])[lru] if version is None else _in_version(reader, lru, version)
    if (problem := page.problem) and not (any_body and page.fetch.has_body):
        page_id_of(reader, page.lru)  # an unknown page has an error of its own
        when = " in that wave" if reader.wave_id else f" in version {version}" if version else ""
        why = problem[0].lower() + problem[1:]
        raise NotFound(f"The page {lru_to_url(lru)} has no {wanted}{when}: {why}")
    return page


def history_of(reader: Reader, lru: str) -> tuple[str, History]:
    """Return a known page's history, or if it has no version, that of the spelling that has."""
    own = page_ids_of(reader, [lru])[0]
    if (history := load_histories(reader, [own])[own]).versions:
        return lru, history
    page = find_pages(reader, [lru])[lru]
    return page.lru, load_histories(reader, [page_id_of(reader, page.lru)])[page.id]


def _in_version(reader: Reader, lru: str, number: int) -> StoredPage:
    if reader.wave_id:
        raise InvalidInput("Give a wave or a version, not both.")
    lru, history = history_of(reader, lru)
    for sighting, version in reversed(history.in_time()):
        if version.number == number:
            record = record_of(version, sighting, FetchRecord(version.page_id), 0)
            target = record.redirects_to and lrus_in_order(reader, [record.redirects_to])[0]
            return StoredPage(lru, record, target or None)
    raise NotFound(f"The page {lru_to_url(lru)} has no version {number}.")


def html_of(memory: Memory, pages: Sequence[StoredPage]) -> list[StoredHtml]:
    """Return the stored HTML of each page. All must have a body."""
    bodies = load_bodies(memory, (page.fetch.body_id for page in pages))
    return [StoredHtml(p.url, bodies[p.fetch.body_id], p.fetch.encoding) for p in pages]


def headers_of(memory: Memory, pages: Sequence[StoredPage]) -> list[Headers]:
    headers = load_headers(memory, (page.fetch.headers_id for page in pages))
    return [headers.get(page.fetch.headers_id, []) for page in pages]


def raw_page(reader: Reader, pool: DeadlinePool, lru: str, version: int | None = None) -> RawPage:
    """Return a page's source. That of a document is the HTML that `pool` makes of it."""
    page = page_with_html(reader, lru, version=version)
    (html,), (headers,) = html_of(reader.memory, [page]), headers_of(reader.memory, [page])
    text = pool.run(2 * PARSE_SECONDS, html.text) if html.is_document else html.text()
    return RawPage(page.url, page.fetch.content_status, None, headers, text)


def stored_file(reader: Reader, lru: str, version: int | None = None) -> tuple[StoredPage, bytes]:
    """Return a page and the very bytes that were fetched."""
    page = page_with_html(reader, lru, "stored file", version, any_body=True)
    return page, decompress(html_of(reader.memory, [page])[0].compressed)


def capture_of(reader: Reader, lru: str) -> Capture:
    """Return when and where an archive captured the copy that the corpus holds."""
    page = find_pages(reader, [lru])[lru]
    headers = dict(headers_of(reader.memory, [page])[0])
    captured, source = http_date(headers.get("Memento-Datetime")), headers.get("Content-Location")
    if captured is None or source is None:
        raise NotFound(f"The corpus holds no archived copy of {page.url}.")
    return Capture(page.url, iso_time(captured.timestamp()), source)
