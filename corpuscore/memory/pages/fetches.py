"""The record of each page's present: the latest attempt at it, and the content held."""

from collections.abc import Iterable
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Integer, func, select

from corpuscore.db import IDS, Ints, among, as_objects, ints, iso, json_text
from corpuscore.documents import is_document_encoding
from corpuscore.memory import Reader, Writer
from corpuscore.memory.schema.core import prefixes
from corpuscore.memory.schema.fetches import fetches
from corpuscore.memory.schema.pages import pages


class FetchRecord(msgspec.Struct, frozen=True, gc=False):
    """The latest attempt at a page, and the content held, which may be older."""

    page_id: int
    http_status: int | None = None
    error: str | None = None
    fetched_at: float | None = None
    depth: int | None = None
    crawled: bool = False
    content_status: int | None = None
    content_at: float | None = None
    revision: int | None = None
    title: str | None = None
    redirects_to: int | None = None
    body_id: int | None = None
    headers_id: int | None = None
    encoding: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    version: int | None = None
    rank: float | None = None
    versions_made: int = 0
    media_type: str | None = None
    no_text: str | None = None

    @property
    def is_document(self) -> bool:
        """Whether its body is a PDF or the like."""
        return is_document_encoding(self.encoding)

    @property
    def has_body(self) -> bool:
        return self.crawled and self.body_id is not None


Holding = Literal["fetch", "body", "response"]
_HOLDING: dict[Holding, ColumnElement[bool]] = {
    "fetch": fetches.c.crawled,
    "body": fetches.c.crawled & fetches.c.body_id.is_not(None),
    # A replaced spelling has `redirects_to` but no status, as no server sent that redirect.
    "response": fetches.c.body_id.is_not(None)
    | (fetches.c.redirects_to.is_not(None) & fetches.c.content_status.is_not(None)),
}
_FETCHES = as_objects(select(fetches).where(fetches.c.page_id.in_(select(IDS))))


def load_fetches(reader: Reader, page_ids: Iterable[int]) -> dict[int, FetchRecord]:
    found = reader.listed(_FETCHES, FetchRecord, ids=json_text(list(page_ids)))
    return {record.page_id: record for record in found.decode()}


def save_fetches(writer: Writer, records: Iterable[FetchRecord]) -> None:
    writer.write_rows("INSERT OR REPLACE INTO fetches VALUES {}", list(map(astuple, records)))


def fetch_of(reader: Reader, page_id: int) -> FetchRecord:
    """Return a page's record, which is blank if it was never tried."""
    return load_fetches(reader, [page_id]).get(page_id) or FetchRecord(page_id)


def pages_with(
    reader: Reader, what: Holding, within: Ints | None = None, after: int = 0, limit: int = -1
) -> Ints:
    """Return the sorted ids of the pages that hold a 2xx `fetch`, a `body` or a `response`.

    A response is a body or a redirect. `within` and `after` are page ids that narrow the search.
    """
    query = select(fetches.c.page_id).where(_HOLDING[what], fetches.c.page_id > after)
    if within is not None:
        query = query.where(fetches.c.page_id.in_(among(within.tolist())))
    return ints(reader.column(query.order_by(fetches.c.page_id).limit(limit)))


def changes_after(
    reader: Reader, revision: int, limit: int | None, with_body: bool = False
) -> list[FetchRecord]:
    """Return the records whose content was replaced after a revision, in that order."""
    query = select(fetches).where(fetches.c.revision > revision).order_by(fetches.c.revision)
    query = query.where(_HOLDING["body"]) if with_body else query
    return reader.objects(query.limit(limit), FetchRecord).decode()


def count_new_bodies(reader: Reader, revision: int) -> int:
    return int(
        reader.value(select(func.count()).where(fetches.c.revision > revision, _HOLDING["body"]))
    )


def fetch_period(reader: Reader) -> tuple[str | None, str | None]:
    """Return when the oldest and the newest of the stored pages were fetched."""
    ends = (iso(end(fetches.c.content_at)) for end in (func.min, func.max))
    first, last = reader.execute(select(*ends).where(fetches.c.crawled)).one()
    return first, last


def root_redirects(reader: Reader) -> list[tuple[int, str, int]]:
    """Return entity id, LRU and target id for each redirecting page that is an entity's prefix."""
    slash = len("p:|") * pages.c.lru.endswith("|p:|").cast(Integer)
    at_prefix = prefixes.c.lru == func.substr(pages.c.lru, 1, func.length(pages.c.lru) - slash)
    query = select(prefixes.c.entity_id, pages.c.lru, fetches.c.redirects_to).select_from(fetches)
    query = query.join(pages, pages.c.id == fetches.c.page_id).join(prefixes, at_prefix)
    return reader.rows(query.where(fetches.c.redirects_to.is_not(None)))


def set_depth(writer: Writer, page_id: int, depth: int) -> None:
    writer.execute(fetches.update().filter_by(page_id=page_id).values(depth=depth))


def is_like_the_present(reader: Reader) -> bool:
    """Return whether each 2xx version that the reader's wave saw is its page's present one."""
    return not reader.sql(
        "SELECT 1 FROM temp.fetches AS seen WHERE crawled AND version IS NOT"
        " (SELECT version FROM main.fetches WHERE page_id = seen.page_id) LIMIT 1"
    ).first()


def page_states(reader: Reader) -> Ints:
    """Return a row for each page tried, in order: id, version, 1 if 2xx, body id. 0 is none."""
    wanted = fetches.c["page_id", "version", "crawled", "body_id"]
    numbers = [func.group_concat(func.coalesce(column.cast(Integer), 0)) for column in wanted]
    texts = reader.execute(select(*numbers)).one()
    rows: Ints = np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts]).T
    return rows[np.argsort(rows[:, 0], kind="stable")]


def stored_depths(reader: Reader, page_ids: Ints) -> dict[int, int | None]:
    """Return the depth of those of the pages that hold a 2xx fetch, if a crawl gave them one."""
    query = select(*fetches.c["page_id", "depth"]).where(fetches.c.crawled)
    return dict(reader.rows(query.where(fetches.c.page_id.in_(among(page_ids.tolist())))))
