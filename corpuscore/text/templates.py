"""When a web entity's template is learned, and from which of its pages."""

import logging
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select

from corpuscore.errors import StorageError, Unavailable
from corpuscore.memory import Memory
from corpuscore.memory.database import Database
from corpuscore.memory.schema.core import entity_counts
from corpuscore.memory.transaction import among
from corpuscore.text.records import Body
from corpuscore.text.schema import sources, templates
from corpuscore.text.sources import SOURCE_COLUMNS, Source, load_bodies, scattered
from corpuscore.text.workers import PAGE_SECONDS, Cleaner

logger = logging.getLogger(__name__)

# An entity's template is learned again each time it reaches one of these numbers of pages.
_SAMPLE_SIZES = (5, 12, 24)


@dataclass
class Templates:
    memory: Memory
    database: Database
    cleaner: Cleaner
    stopping: threading.Event

    def may_be_due(self, entity_id: int) -> bool:
        """Counts the pages that are not queued yet too, and those that hold no HTML."""
        with self.database.reading() as reader:
            learned = reader.value(select(templates.c.pages).filter_by(entity_id=entity_id))
        with self.memory.reading() as memory:
            crawled = memory.value(select(entity_counts.c.crawled_pages).filter_by(id=entity_id))
        return _has_outgrown(learned or 0, crawled or 0)

    def learn(self, entity_ids: set[int], awaited: bool) -> None:
        """For those entities that have grown enough. A new template queues their pages again."""
        with self.database.reading() as reader:
            wanted = templates.c.entity_id.in_(among(entity_ids))
            learned = dict(reader.rows(select(*templates.c["entity_id", "pages"]).where(wanted)))
            open_ids = [id_ for id_ in entity_ids if learned.get(id_, 0) < _SAMPLE_SIZES[-1]]
            if not open_ids:
                return
            counts = reader.rows(
                select(sources.c.entity_id, func.count())
                .where(sources.c.entity_id.in_(among(open_ids)))
                .group_by(sources.c.entity_id)
            )
        due = [id_ for id_, count in counts if _has_outgrown(learned.get(id_, 0), count)]
        at_once = self.cleaner.background_workers
        for first in range(0, len(due), at_once):
            for started in [self._start(id_, awaited) for id_ in due[first:][:at_once]]:
                self._finish(*started)

    def _start(self, entity_id: int, awaited: bool) -> tuple[int, list[Body], "Future[Any]"]:
        own = sources.c.entity_id == entity_id
        with self.database.reading() as reader:
            rows = reader.rows(
                select(*SOURCE_COLUMNS).where(own).order_by(scattered).limit(_SAMPLE_SIZES[-1])
            )
        bodies = load_bodies(self.memory, self.database, [Source(*row) for row in rows])
        future = self.cleaner.start(PAGE_SECONDS, awaited, "cleaning.tasks.learn_template", bodies)
        return entity_id, bodies, future

    def _finish(self, entity_id: int, bodies: list[Body], future: "Future[Any]") -> None:
        try:
            template = self.cleaner.result(future, self.stopping)
        except (Unavailable, StorageError):
            raise
        except Exception as error:
            logger.warning("No template for the site of %s: %r", bodies[0].url, error)
            template = None
        with self.database.writing(urgent=False) as writer:
            row = {"entity_id": entity_id, "pages": len(bodies), "template": template}
            writer.execute(templates.insert().prefix_with("OR REPLACE"), row)
            if template != bodies[0].template:
                writer.execute(sources.update().filter_by(entity_id=entity_id).values(pending=True))


def _has_outgrown(learned_from: int, pages: int) -> bool:
    return any(learned_from < size <= pages for size in _SAMPLE_SIZES)
