"""The third parties and cookies of a corpus's pages, by either method, and their comparison."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select

from corpuscore.errors import NotFound
from corpuscore.lru import host_of, lru_to_url
from corpuscore.memory import Memory, Reader, Writer
from corpuscore.memory.fetches import load_fetches
from corpuscore.memory.listing import get_entity
from corpuscore.memory.pages import lrus_of, page_ids_in_order
from corpuscore.memory.schema.topics import page_visits, third_party_owners
from corpuscore.memory.transaction import among, iso_time, json_text
from corpuscore.shapes.entities import Entity
from corpuscore.shapes.topics import Cookie, Method, MissingPage, PageTracking, TrackingComparison
from corpuscore.topics import comparison
from corpuscore.topics.comparison import HOME
from corpuscore.topics.cookies import SetCookie, cookies_in
from corpuscore.topics.embeds import embedded_hosts
from corpuscore.topics.owners import Owner, Owners, domain_of
from corpuscore.topics.scans import UNREADABLE, scanned
from corpuscore.topics.sections import Sections, Site
from corpuscore.topics.stored_pages import StoredPage, stored_pages

METHOD_NOTES = {
    "html": "Method html: read from stored HTML and response headers. It misses whatever scripts"
    " add, and all cookies set by scripts or third parties.",
    "browser": "Method browser: the requests and cookies of one visit to each page, in a fresh"
    " Chromium profile, with no consent given.",
}
_PAGES_AT_ONCE = 1000


class Observation(NamedTuple):
    """What was seen on a page, or the `error` that kept it from being seen."""

    at: float | None
    error: str | None
    hosts: Sequence[str] = ()
    cookies: Sequence[SetCookie] = ()
    lacks_headers: bool = False


def keep_visit(memory: Memory, page_id: int, visit: Observation) -> None:
    """A failure does not replace an earlier visit that succeeded."""
    columns = page_visits.c
    succeeded = select(columns.page_id).where(columns.page_id == page_id, columns.error.is_(None))
    row = (page_id, visit.at, visit.error, json_text(visit.hosts), json_text(visit.cookies))
    with memory.writing(urgent=False) as writer:
        if not visit.error or not writer.value(succeeded):
            writer.write_rows("INSERT OR REPLACE INTO page_visits VALUES {}", [row])


def visits_of(reader: Reader, pages: Sequence[StoredPage]) -> dict[int, Observation]:
    ids = among(page.fetch.page_id for page in pages)
    rows = reader.rows(select(page_visits).where(page_visits.c.page_id.in_(ids)))
    return {
        page_id: Observation(at, error, hosts, [SetCookie(*cookie) for cookie in cookies])
        for page_id, at, error, hosts, cookies in rows
    }


def replace_owners(writer: Writer, owners: Mapping[str, Owner]) -> None:
    writer.execute(third_party_owners.delete())
    rows = [(domain, *owner) for domain, owner in owners.items()]
    writer.write_rows("INSERT INTO third_party_owners VALUES {}", rows)


def studied_pages(site: Site) -> dict[str, StoredPage]:
    """The home page and the best sections that can be read, by topic."""
    if site.problem:
        return {}
    sections = {topic: choice.page for topic, choice in site.best.items() if not choice.problem}
    return {HOME: site.home} | sections


class Tracking:
    """With no method given, it is `browser` if any of the pages has had a visit."""

    def __init__(self, sections: Sections) -> None:
        self._sections = sections
        self._memory = sections.memory

    def of_page(self, lru: str, method: Method | None) -> PageTracking:
        with self._memory.reading() as reader:
            page = stored_pages(reader, [lru])[lru]
            if page.problem:
                raise NotFound(f"Nothing is known of {lru_to_url(lru)}. {page.problem}")
            entity = get_entity(reader, int(reader.owners[page.fetch.page_id]), Entity)
        method = method or self._method_for([page])
        seen = self._observe([page], method)[page.fetch.page_id]
        if seen.error:
            raise NotFound(f"The method {method} has no record of {page.url}. {seen.error}")
        (site,) = self._sections.sites([entity.id])
        topics = {each.lru: topic for topic, each in studied_pages(site).items()}
        return _shaped(entity, page, topics.get(page.lru), method, seen, self._owners())

    def of_sites(
        self, entity_ids: Sequence[int], method: Method | None, all_pages: bool
    ) -> Iterator[PageTracking]:
        """Home pages and best sections, or every stored page; those not observed are left out."""
        sites = list(self._sections.sites(entity_ids))
        studied = [page for site in sites for page in studied_pages(site).values()]
        method = method or ("html" if all_pages else self._method_for(studied))
        owners = self._owners()
        for site in sites:
            own = studied_pages(site)
            topics = {page.lru: topic for topic, page in own.items()}
            for pages in self._all_pages(site.entity.id) if all_pages else [list(own.values())]:
                observed = self._observe(pages, method)
                for page in pages:
                    if not (seen := observed[page.fetch.page_id]).error:
                        yield _shaped(site.entity, page, topics.get(page.lru), method, seen, owners)

    def compare(
        self, entity_ids: Sequence[int], method: Method | None, min_overlap: float
    ) -> TrackingComparison:
        sites = list(self._sections.sites(entity_ids))
        pages = [page for site in sites for page in studied_pages(site).values()]
        method = method or self._method_for(pages)
        observed, owners = self._observe(pages, method), self._owners()
        compared, missing = [], []
        for site in sites:
            lru = site.entity.lru
            if site.problem:
                missing.append(MissingPage(lru, HOME, site.home.url, site.problem))
            for topic, choice in site.best.items():
                if choice.problem:
                    url = lru_to_url(choice.anchor.lru)
                    missing.append(MissingPage(lru, topic, url, choice.problem))
            tracked = {}
            for topic, page in studied_pages(site).items():
                if error := (seen := observed[page.fetch.page_id]).error:
                    missing.append(MissingPage(lru, topic, page.url, error))
                else:
                    tracked[topic] = _shaped(site.entity, page, topic, method, seen, owners)
            if tracked:
                compared.append(tracked)
        notes = [METHOD_NOTES[method], self._sections.note()]
        if not owners.has_third_party_web:
            notes.append("third-party-web is not installed: owners come from your own list only.")
        if bare := sum(seen.lacks_headers for seen in observed.values()):
            notes.append(f"Pages stored without headers, whose cookies count as none: {bare}.")
        if len(compared) < comparison.FEWEST_SITES_FOR_A_FINDING:
            notes.append("With fewer than six sites, no difference can be significant.")
        return TrackingComparison(
            method,
            len(compared),
            sum(map(len, compared)),
            comparison.differences(compared),
            comparison.preferences(compared),
            comparison.pairs(compared, min_overlap),
            missing,
            notes,
        )

    def _method_for(self, pages: Sequence[StoredPage]) -> Method:
        visits = self._observe(pages, "browser").values()
        return "browser" if any(not visit.error for visit in visits) else "html"

    def _observe(self, pages: Sequence[StoredPage], method: Method) -> dict[int, Observation]:
        if method == "browser":
            unvisited = Observation(None, "It has not been visited in a browser.")
            with self._memory.reading() as reader:
                return {page.fetch.page_id: unvisited for page in pages} | visits_of(reader, pages)
        embedded = scanned(self._memory, self._sections.pool, embedded_hosts, str, pages)
        observed = {}
        for lru, fetch in pages:
            hosts, headers = embedded[fetch.page_id], self._memory.bodies.headers(fetch.headers_id)
            cookies = cookies_in(headers, host_of(lru), fetch.content_at or 0)
            error = UNREADABLE if hosts is None else None
            bare = len(headers) <= 1  # a page fetched elsewhere is given a content type only
            observed[fetch.page_id] = Observation(
                fetch.content_at, error, hosts or [], cookies, bare
            )
        return observed

    def _all_pages(self, entity_id: int) -> Iterator[list[StoredPage]]:
        with self._memory.reading() as reader:
            ids = page_ids_in_order(reader, entity_id, crawled=True)
        for start in range(0, len(ids), _PAGES_AT_ONCE):
            batch = ids[start : start + _PAGES_AT_ONCE]
            with self._memory.reading() as reader:
                lrus, fetches = lrus_of(reader, batch), load_fetches(reader, batch)
            pages = (StoredPage(lrus[page_id], fetches[page_id]) for page_id in batch)
            yield [page for page in pages if not page.problem]

    def _owners(self) -> Owners:
        with self._memory.reading() as reader:
            rows = reader.rows(select(third_party_owners))
        return Owners({domain: Owner(name, category) for domain, name, category in rows})


def _shaped(
    entity: Entity,
    page: StoredPage,
    topic: str | None,
    method: Method,
    seen: Observation,
    owners: Owners,
) -> PageTracking:
    own = {domain_of(host_of(lru)) for lru in (page.lru, *entity.prefixes)}
    return PageTracking(
        page.url,
        entity.lru,
        topic,
        method,
        None if seen.at is None else iso_time(seen.at),
        owners.third_parties(seen.hosts, own),
        [Cookie(*cookie, domain_of(cookie.domain) not in own) for cookie in seen.cookies],
    )
