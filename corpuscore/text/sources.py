"""The stored pages that have or await a text: where their HTML is, and what has changed."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import func, select

from corpuscore.lru import lru_to_url
from corpuscore.memory import Memory
from corpuscore.memory.database import Database
from corpuscore.memory.pages import lrus_of
from corpuscore.memory.schema.core import fetches
from corpuscore.memory.transaction import Transaction, among
from corpuscore.text.records import Body, Template
from corpuscore.text.schema import sources, templates

_CHANGES_PER_STEP = 5000


class Source(NamedTuple):
    page_id: int
    entity_id: int
    body_id: int
    encoding: str | None


class Changes(NamedTuple):
    held: list[Source]
    gone: list[int]  # pages that hold no body
    revision: int


SOURCE_COLUMNS = [sources.c[name] for name in Source._fields]
# An order that takes a sample from all over, and the same one each time.
scattered = (sources.c.page_id * 2654435761) % 4294967296


def changes_after(memory: Memory, revision: int) -> Changes | None:
    """The next few pages whose content has been replaced."""
    columns = fetches.c["page_id", "crawled", "body_id", "encoding", "revision"]
    changed = select(*columns).where(fetches.c.revision > revision).order_by(fetches.c.revision)
    with memory.reading() as reader:
        rows = reader.rows(changed.limit(_CHANGES_PER_STEP))
        owners = reader.owners
    held = [
        Source(page_id, int(owners[page_id]), body_id, encoding)
        for page_id, crawled, body_id, encoding, _ in rows
        if crawled and body_id
    ]
    gone = [page_id for page_id, crawled, body_id, *_ in rows if not (crawled and body_id)]
    return Changes(held, gone, max(row[-1] for row in rows)) if rows else None


def count_changes(memory: Memory, revision: int) -> int:
    """Of pages that hold a body."""
    new = fetches.c.revision > revision, fetches.c.crawled, fetches.c.body_id.is_not(None)
    with memory.reading() as reader:
        return int(reader.value(select(func.count()).where(*new)))


def queue(writer: Transaction, held: Sequence[Source]) -> None:
    """A page that was fetched again and has the same body keeps its text."""
    writer.write_rows(
        "INSERT INTO sources (page_id, entity_id, body_id, encoding, pending) VALUES {}"
        " ON CONFLICT DO UPDATE SET entity_id = excluded.entity_id, pending = 1,"
        " body_id = excluded.body_id, encoding = excluded.encoding"
        " WHERE (body_id, encoding) IS NOT (excluded.body_id, excluded.encoding)"
        " OR pending OR error IS NOT NULL",
        [(*source, True) for source in held],
    )


def load_bodies(memory: Memory, database: Database, chosen: Sequence[Source]) -> list[Body]:
    with memory.reading() as reader:
        lrus = lrus_of(reader, [source.page_id for source in chosen])
    with database.reading() as texts:
        wanted = templates.c.entity_id.in_(among({source.entity_id for source in chosen}))
        rows = texts.rows(select(templates.c.entity_id, templates.c.template).where(wanted))
    known = msgspec.convert(dict(rows), dict[int, Template | None])
    compressed = memory.bodies.compressed_each(source.body_id for source in chosen)
    return [
        Body(
            source.page_id,
            lru_to_url(lrus[source.page_id]) if source.page_id in lrus else "",
            compressed[source.body_id],
            source.encoding,
            known.get(source.entity_id),
        )
        for source in chosen
    ]
