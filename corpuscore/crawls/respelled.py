"""A site that takes up https or www between two crawls still counts each page once."""

from sqlalchemy import select

from corpuscore.lru import spellings
from corpuscore.memory import FetchedPage, Writer, store_pages
from corpuscore.memory.schema.core import fetches, pages
from corpuscore.memory.transaction import among


def retire_other_spellings(writer: Writer, fetched: dict[int, FetchedPage]) -> None:
    """Where an entity holds one of these pages under another spelling, let that one lead here."""
    newer = {twin: id_ for id_, page in fetched.items() for twin in spellings(page.lru)[1:]}
    if not newer:
        return
    held = select(pages.c.id, pages.c.lru).join(fetches, fetches.c.page_id == pages.c.id)
    retired = [
        FetchedPage(lru, None, fetched[newer[lru]].fetched_at, redirects_to=fetched[newer[lru]].lru)
        for id_, lru in writer.rows(held.where(pages.c.lru.in_(among(newer)), fetches.c.crawled))
        if id_ not in fetched and writer.owners[id_] == writer.owners[newer[lru]]
    ]
    if retired:
        store_pages(writer, retired)
