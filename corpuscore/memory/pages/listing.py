"""Reading pages: some by id, an entity's in LRU order, or counted by folder."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import case, func, select

from corpuscore.db import IDS, Ints, as_arrays, ints, iso, json_text
from corpuscore.lru import lru_to_url, range_end
from corpuscore.memory import Reader
from corpuscore.memory.graph import outermost
from corpuscore.memory.pages.fetches import pages_with
from corpuscore.memory.schema.core import entities
from corpuscore.memory.schema.fetches import fetches
from corpuscore.memory.schema.pages import pages
from corpuscore.shapes.encoded import Json, as_one_array, encode
from corpuscore.shapes.entities import Page

_PAGES_PER_QUERY = 5000
_redirected = pages.alias("redirected")
_PAGES = as_arrays(
    select(
        pages.c.lru,
        fetches.c.crawled,
        fetches.c.http_status,
        fetches.c.depth,
        fetches.c.title,
        _redirected.c.lru.label("redirects_to"),
        func.coalesce(fetches.c.error, fetches.c.no_text),
        iso(func.coalesce(fetches.c.content_at, fetches.c.fetched_at)),
        # Format 1 noted no type, and kept only HTML.
        func.coalesce(fetches.c.media_type, case((fetches.c.body_id.is_not(None), "text/html"))),
    ).select_from(
        IDS.outerjoin(pages, pages.c.id == IDS.c.value)
        .outerjoin(fetches, fetches.c.page_id == pages.c.id)
        .outerjoin(_redirected, _redirected.c.id == fetches.c.redirects_to)
    )
)


def read_pages(reader: Reader, page_ids: Sequence[int]) -> list[Page]:
    """Return known pages, in the order given."""
    found = []
    for start in range(0, len(page_ids), _PAGES_PER_QUERY):
        rows = reader.listed(
            _PAGES, list, ids=json_text(page_ids[start : start + _PAGES_PER_QUERY])
        )
        for lru, crawled, status, depth, title, target, *rest in rows.decode():
            target_url = target and lru_to_url(target)
            found.append(
                Page(lru_to_url(lru), lru, crawled, status, depth, title, target_url, *rest)
            )
    return found


def pages_as_json(reader: Reader, page_ids: Sequence[int]) -> Json[list[Page]]:
    """Like `read_pages`, as JSON, with few pages in memory at a time."""
    starts = range(0, len(page_ids), _PAGES_PER_QUERY)
    batches = (read_pages(reader, page_ids[at : at + _PAGES_PER_QUERY]) for at in starts)
    return Json(as_one_array(map(encode, batches)), list[Page])


def page_ids_in_order(
    reader: Reader,
    entity_id: int,
    limit: int | None = None,
    after: str = "",
    crawled: bool | None = None,
) -> list[int]:
    """Return an entity's own pages in LRU order, optionally filtered by `crawled`."""
    found: list[int] = []
    for prefix in outermost_prefixes(reader, entity_id):
        for ids in _subtree(reader, prefix, after, first_size=min(limit or 1000, 1000)):
            own = ids[reader.owners[ids] == entity_id]
            if crawled is not None:
                own = own[np.isin(own, pages_with(reader, "fetch", own)) == crawled]
            found += own.tolist()
            if limit is not None and len(found) >= limit:
                return found[:limit]
    return found


def count_under(reader: Reader, prefix: str, by_stem: bool) -> list[Any]:
    """Return rows of folder, pages, crawled pages and whether it goes deeper, largest first."""
    length = "?3 + instr(substr(lru, ?3 + 1), '|')" if by_stem else "?3"
    below = "AND lru NOT IN (?1, ?1 || 'p:|')" if by_stem else ""
    rows: list[Any] = reader.sql_json(
        "SELECT json_group_array(json_array(folder, pages, crawled, deeper)) FROM"
        " (SELECT folder, count(*) AS pages, count(nullif(crawled, 0)) AS crawled,"
        " max(lru NOT IN (folder, folder || 'p:|')) AS deeper FROM"
        f" (SELECT substr(lru, 1, {length}) AS folder, lru, crawled FROM pages"
        f" LEFT JOIN fetches ON page_id = id WHERE lru >= ?1 AND lru < ?2 {below})"
        " GROUP BY folder ORDER BY pages DESC, folder)",
        prefix,
        range_end(prefix),
        len(prefix),
    )
    return rows


def outermost_prefixes(reader: Reader, entity_id: int) -> list[str]:
    return outermost(reader.value(select(entities.c.prefixes).where(entities.c.id == entity_id)))


def _subtree(reader: Reader, prefix: str, after: str, first_size: int) -> Iterator[Ints]:
    start, size = max(prefix, after + " "), max(first_size, 16)
    while True:
        ids, last = reader.sql_json(
            "SELECT json_array(json_group_array(id), max(lru)) FROM"
            " (SELECT id, lru FROM pages WHERE lru >= ? AND lru < ? ORDER BY lru LIMIT ?)",
            start,
            range_end(prefix),
            size,
        )
        yield ints(ids)
        if len(ids) < size:
            return
        start, size = last + " ", min(size * 4, _PAGES_PER_QUERY)
