"""A corpus as tables, read a little at a time from one consistent state."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray
from sqlalchemy import select

from corpuscore.exchange.sheets import TAGS_SUFFIX, Sheet, Url, Urls
from corpuscore.lru import lru_to_url
from corpuscore.memory import Reader
from corpuscore.memory.arrays import Ints, as_json, distinct, ints
from corpuscore.memory.links import links_of
from corpuscore.memory.listing import WITH_COUNTS, EntityFilter, columns
from corpuscore.memory.pages import read_pages
from corpuscore.memory.schema.core import entities, tags
from corpuscore.memory.transaction import among
from corpuscore.shapes.crawls import CrawlDetails
from corpuscore.shapes.entities import EntityDetails

_ROWS_AT_ONCE = 2000
_LINKS_AT_ONCE = 20_000
_PAGES_OF_LINKS_AT_ONCE = 1000
ENTITY_COLUMNS: dict[str, type] = {
    "id": int,
    "lru": Url,
    "name": str,
    "status": str,
    "prefixes": Urls,
    "homepage": Url,
    "start_pages": Urls,
    "pages": int,
    "crawled_pages": int,
    "indegree": int,
    "outdegree": int,
    "cited_by_in": int,
    "crawl_state": str,
    "crawl_reason": str,
    "created_at": str,
    "updated_at": str,
    "notes": str,
}
_PAGE_COLUMNS: dict[str, type] = {
    "url": Url,
    "lru": Url,
    "crawled": bool,
    "http_status": int,
    "depth": int,
    "title": str,
    "redirects_to": Url,
    "error": str,
    "fetched_at": str,
    "entity_id": int,
    "entity_name": str,
}
_CRAWL_COLUMNS: dict[str, type] = {
    "id": int,
    "entity_id": int,
    "lru": Url,
    "name": str,
    "state": str,
    "reason": str,
    **dict.fromkeys(("depth", "max_pages", "pages", "queued", "errors", "unchanged"), int),
    **dict.fromkeys(("redirects", "skipped", "skipped_links", "snowball", "round"), int),
    "pages_per_second": float,
    **dict.fromkeys(("started_by", "created_at", "started_at", "finished_at"), str),
}


class Selection:
    """The web entities that pass a filter."""

    def __init__(self, reader: Reader, chosen: EntityFilter) -> None:
        self.reader, self.filter = reader, chosen
        self.ids = np.sort(ints(reader.column(chosen.ids())))
        self.has: NDArray[np.bool_] = np.zeros(reader.counters.next_entity, bool)
        self.has[self.ids] = True

    def categories(self) -> list[str]:
        query = select(tags.c.category).where(tags.c.entity_id.in_(self.filter.ids()))
        return sorted(self.reader.column(query.distinct()))

    def entities(self) -> Iterator[list[EntityDetails]]:
        query = select(*columns(EntityDetails)).select_from(WITH_COUNTS).order_by(entities.c.id)
        for start in range(0, len(self.ids), _ROWS_AT_ONCE):
            some = entities.c.id.in_(among(self.ids[start : start + _ROWS_AT_ONCE].tolist()))
            yield self.reader.objects(query.where(some), EntityDetails).decode()

    def page_ids(self, size: int) -> Iterator[Ints]:
        """Their pages, in the order that they became known."""
        owners = self.reader.owners
        for start in range(0, len(owners), size):
            if len(ids := np.flatnonzero(self.has[owners[start : start + size]])):
                yield ids + start

    def edges(self) -> Iterator[Ints]:
        """Rows of source, target and weight, for the edges among them."""
        last = [0, 0]
        while True:
            numbers = self.reader.sql_json(
                "SELECT json_array(json_group_array(source), json_group_array(target),"
                " json_group_array(weight)) FROM (SELECT * FROM entity_links"
                " WHERE (source, target) > (?, ?) ORDER BY source, target LIMIT ?)",
                *(*last, _LINKS_AT_ONCE),
            )
            if not numbers[0]:
                return
            rows = np.array(numbers, np.int64).T
            last = rows[-1, :2].tolist()
            yield rows[self.has[rows[:, 0]] & self.has[rows[:, 1]]]

    def names(self, ids: Ints) -> list[str]:
        return self._looked_up("name FROM entities", ids, str)

    def urls(self, page_ids: Ints) -> list[str]:
        return self._looked_up("lru FROM pages", page_ids, lru_to_url)

    def _looked_up(self, source: str, ids: Ints, spell: Any) -> list[str]:
        each_once = distinct(ids)
        found = self.reader.sql_json(
            f"SELECT json_group_array((SELECT {source} WHERE id = value)) FROM json_each(?)",
            as_json(each_once),
        )
        texts = list(map(spell, found))
        return list(map(texts.__getitem__, np.searchsorted(each_once, ids).tolist()))


def entity_sheet(selection: Selection) -> Sheet:
    categories = selection.categories()

    def row(entity: EntityDetails) -> list[Any]:
        fixed = [getattr(entity, name) for name in ENTITY_COLUMNS]
        return fixed + [entity.tags.get(category, []) for category in categories]

    batches = (list(map(row, some)) for some in selection.entities())
    return Sheet(ENTITY_COLUMNS | {name + TAGS_SUFFIX: list for name in categories}, batches)


def page_sheet(selection: Selection, crawled_only: bool) -> Sheet:
    def batches() -> Iterator[list[tuple[Any, ...]]]:
        for ids in selection.page_ids(_ROWS_AT_ONCE):
            owners = selection.reader.owners[ids]
            pages = read_pages(selection.reader, ids.tolist())
            found = zip(pages, owners.tolist(), selection.names(owners), strict=True)
            yield [(*astuple(p), *entity) for p, *entity in found if p.crawled or not crawled_only]

    return Sheet(_PAGE_COLUMNS, batches())


def link_sheet(selection: Selection, external_only: bool) -> Sheet:
    """The hyperlinks whose two pages both belong to selected entities."""
    owners = selection.reader.owners

    def batches() -> Iterator[list[tuple[Any, ...]]]:
        for page_ids in selection.page_ids(_PAGES_OF_LINKS_AT_ONCE):
            for block in links_of(selection.reader, page_ids):
                sources, targets = block.sources, block.targets
                kept = selection.has[owners[targets]]
                if external_only:
                    kept &= owners[sources] != owners[targets]
                sources, targets = sources[kept], targets[kept]
                for at in range(0, len(sources), _LINKS_AT_ONCE):
                    ends = (sources[at : at + _LINKS_AT_ONCE], targets[at : at + _LINKS_AT_ONCE])
                    entity_ids = (owners[end].tolist() for end in ends)
                    yield list(zip(*map(selection.urls, ends), *entity_ids, strict=True))

    types = {"source": Url, "target": Url, "source_entity_id": int, "target_entity_id": int}
    return Sheet(types, batches(), for_spreadsheets=False)


def edge_sheet(selection: Selection) -> Sheet:
    """With the headers that Gephi's spreadsheet import knows."""

    def batches() -> Iterator[list[tuple[Any, ...]]]:
        for edges in selection.edges():
            sources, targets, weights = edges.T.tolist()
            names = (selection.names(edges[:, end]) for end in (0, 1))
            yield list(
                zip(sources, targets, ["Directed"] * len(edges), weights, *names, strict=True)
            )

    types: dict[str, type] = {"Source": int, "Target": int, "Type": str, "Weight": int}
    return Sheet(types | {"source_name": str, "target_name": str}, batches(), False)


def crawl_sheet(selection: Selection, crawls: Sequence[CrawlDetails]) -> Sheet:
    """Without a filter, the crawls of entities since merged or deleted are there too."""
    ids, is_whole = set(selection.ids.tolist()), selection.filter == EntityFilter()
    kept = (crawl for crawl in crawls if is_whole or crawl.entity_id in ids)
    return Sheet(_CRAWL_COLUMNS, [[[getattr(c, name) for name in _CRAWL_COLUMNS] for c in kept]])
