"""The pages that wait for their text, and the steps that work them off."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import func, select

from corpuscore.errors import LimitExceeded, StorageError, Unavailable
from corpuscore.lru import lru_to_url
from corpuscore.memory import Memory
from corpuscore.memory.database import Database
from corpuscore.memory.pages import lrus_of
from corpuscore.memory.schema.core import fetches
from corpuscore.memory.transaction import Transaction, among
from corpuscore.memory.turns import Turns
from corpuscore.text.records import Body, Cleaned, Failure, Template, TextIndex
from corpuscore.text.saving import save_results
from corpuscore.text.schema import models, progress, sources, templates
from corpuscore.text.workers import PAGE_SECONDS, Cleaner

logger = logging.getLogger(__name__)

_CHANGES_PER_STEP = 5000
_PAGES_PER_TASK = 32
# An entity's template is learned again each time it reaches one of these numbers of pages.
_SAMPLE_SIZES = (5, 12, 24)


class Source(NamedTuple):
    page_id: int
    entity_id: int
    body_id: int
    encoding: str | None


SOURCE_COLUMNS = [sources.c[name] for name in Source._fields]
# An order that takes a sample from all over, and the same one each time.
scattered = (sources.c.page_id * 2654435761) % 4294967296


class Backlog:
    def __init__(
        self, memory: Memory, database: Database, cleaner: Cleaner, index: TextIndex | None
    ) -> None:
        self.memory, self.database, self.cleaner, self.index = memory, database, cleaner, index
        self.stopping = threading.Event()
        self.waiting = 0  # callers who wait for the text
        self._turns = Turns()

    def work_off(self) -> None:
        """Clean the pages that have changed until now."""
        with self._turns.take(urgent=False):
            self._take_in()
        more = True
        while more and not self.stopping.is_set():
            with self._turns.take(urgent=False):
                more = self._clean_some()

    def settle(self, source: Source) -> Source:
        """Learn a page's template now if it is due, so that its text is the one it will keep."""
        with self.database.reading() as reader:
            row = reader.execute(select(sources).filter_by(page_id=source.page_id)).first()
            if row and row.body_id == source.body_id:
                source = source._replace(entity_id=row.entity_id)
            learned = reader.value(select(templates.c.pages).filter_by(entity_id=source.entity_id))
        if learned != _SAMPLE_SIZES[-1]:
            with self._turns.take(urgent=True):
                self._take_in()
                self._learn_templates({source.entity_id}, awaited=True)
        return source

    def start_over(self) -> None:
        """Forget every template and queue every page, under the entity that owns it now."""
        with self._turns.take(urgent=True), self.database.writing() as writer:
            writer.execute(templates.delete())
            writer.execute(sources.update().values(body_id=0, pending=False))
            writer.execute(progress.update().values(revision=0))

    def _take_in(self) -> None:
        """Queue the pages whose content has changed."""
        while True:
            with self.database.reading() as texts:
                seen: int = texts.value(select(progress.c.revision))
            with self.memory.reading() as reader:
                columns = fetches.c["page_id", "crawled", "body_id", "encoding"]
                changes = select(*columns, fetches.c.revision).where(fetches.c.revision > seen)
                rows = reader.rows(changes.order_by(fetches.c.revision).limit(_CHANGES_PER_STEP))
                if not rows:
                    return
                held = [
                    (page_id, int(reader.owners[page_id]), body_id, encoding, True)
                    for page_id, crawled, body_id, encoding, _ in rows
                    if crawled and body_id
                ]
            gone = list({row[0] for row in rows} - {row[0] for row in held})
            with self.database.writing(urgent=False) as writer:
                writer.write_rows(
                    "INSERT INTO sources (page_id, entity_id, body_id, encoding, pending) VALUES {}"
                    " ON CONFLICT DO UPDATE SET entity_id = excluded.entity_id, pending = 1,"
                    " body_id = excluded.body_id, encoding = excluded.encoding"
                    " WHERE (body_id, encoding) IS NOT (excluded.body_id, excluded.encoding)"
                    " OR error IS NOT NULL",
                    held,
                )
                writer.execute(sources.delete().where(sources.c.page_id.in_(among(gone))))
                save_results(writer, self.index, [], gone)
                writer.execute(progress.update().values(revision=max(row[-1] for row in rows)))

    def _clean_some(self) -> bool:
        """Clean a batch of queued pages. False when there was none."""
        limit = _PAGES_PER_TASK * self.cleaner.background_workers
        with self.database.reading() as reader:
            rows = reader.sql_json(
                "SELECT json_group_array(json_array(page_id, entity_id, body_id, encoding)) FROM"
                " (SELECT * FROM sources WHERE pending ORDER BY entity_id LIMIT ?)",
                limit,
            )
            model_id, weights = model_in_use(reader)
        batch = [Source(*row) for row in rows]
        if not batch:
            return False
        self._learn_templates({source.entity_id for source in batch}, self.waiting > 0)
        bodies = self.bodies(batch)
        parts = [bodies[n : n + _PAGES_PER_TASK] for n in range(0, len(bodies), _PAGES_PER_TASK)]
        started = [(part, self._start(part, weights)) for part in parts]
        results = [r for part, future in started for r in self._finish(part, future, weights)]
        with self.database.writing(urgent=False) as writer:
            if writer.value(select(progress.c.model_id)) == model_id:
                save_results(writer, self.index, results)
        return True

    def bodies(self, chosen: Sequence[Source]) -> list[Body]:
        with self.memory.reading() as reader:
            lrus = lrus_of(reader, [source.page_id for source in chosen])
        with self.database.reading() as texts:
            wanted = templates.c.entity_id.in_(among({source.entity_id for source in chosen}))
            rows = texts.rows(select(templates.c.entity_id, templates.c.template).where(wanted))
        known = msgspec.convert(dict(rows), dict[int, Template | None])
        return [
            Body(
                source.page_id,
                lru_to_url(lrus[source.page_id]) if source.page_id in lrus else "",
                self.memory.bodies.compressed(source.body_id),
                source.encoding,
                known.get(source.entity_id),
            )
            for source in chosen
        ]

    def _learn_templates(self, entity_ids: set[int], awaited: bool) -> None:
        """For those entities that have grown enough. A new template queues their pages again."""
        with self.database.reading() as reader:
            wanted = templates.c.entity_id.in_(among(entity_ids))
            learned = dict(reader.rows(select(*templates.c["entity_id", "pages"]).where(wanted)))
            open_ids = [id_ for id_ in entity_ids if learned.get(id_, 0) < _SAMPLE_SIZES[-1]]
            counts = reader.rows(
                select(sources.c.entity_id, func.count())
                .where(sources.c.entity_id.in_(among(open_ids)))
                .group_by(sources.c.entity_id)
            )
        for entity_id, count in counts:
            if any(learned.get(entity_id, 0) < size <= count for size in _SAMPLE_SIZES):
                self._learn_template(entity_id, awaited)

    def _learn_template(self, entity_id: int, awaited: bool) -> None:
        own = sources.c.entity_id == entity_id
        with self.database.reading() as reader:
            rows = reader.rows(
                select(*SOURCE_COLUMNS).where(own).order_by(scattered).limit(_SAMPLE_SIZES[-1])
            )
        bodies = self.bodies([Source(*row) for row in rows])
        future = self.cleaner.start(PAGE_SECONDS, awaited, "cleaning.tasks.learn_template", bodies)
        try:
            template = self.cleaner.result(future, self.stopping)
        except (Unavailable, StorageError):
            raise
        except Exception as error:
            logger.warning("No template for the site of %s: %r", bodies[0].url, error)
            template = None
        with self.database.writing(urgent=False) as writer:
            row = {"entity_id": entity_id, "pages": len(rows), "template": template}
            writer.execute(templates.insert().prefix_with("OR REPLACE"), row)
            if template != bodies[0].template:
                writer.execute(sources.update().where(own).values(pending=True))

    def _start(self, bodies: Sequence[Body], weights: bytes | None) -> "Future[Any]":
        prepare = self.index.prepare if self.index else None
        task = "cleaning.tasks.clean_bodies"
        # Longer than for one page: the index may have a language's dictionary to load.
        return self.cleaner.start(
            2 * PAGE_SECONDS, self.waiting > 0, task, bodies, weights, prepare
        )

    def _finish(
        self, bodies: Sequence[Body], future: "Future[Any]", weights: bytes | None
    ) -> list[Cleaned | Failure]:
        """When a batch fails, its pages go one by one, so that only the culprit is marked."""
        try:
            return list(self.cleaner.result(future, self.stopping))
        except (Unavailable, StorageError):
            raise
        except Exception as error:
            if len(bodies) > 1:
                alone = ([body] for body in bodies)
                return [self._finish(one, self._start(one, weights), weights)[0] for one in alone]
            if not isinstance(error, LimitExceeded):
                logger.exception("Could not clean %s", bodies[0].url)
                return [Failure(bodies[0].page_id, "The page could not be cleaned.")]
            return [Failure(bodies[0].page_id, str(error))]


def model_in_use(reader: Transaction) -> tuple[int | None, bytes | None]:
    """The id and weights of the corpus's own model, or two Nones for the shipped one."""
    query = select(models.c.id, models.c.weights).join(progress, progress.c.model_id == models.c.id)
    row = reader.execute(query).first()
    return (row.id, row.weights) if row else (None, None)
