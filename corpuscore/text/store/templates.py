"""When a web entity's template is learned, and from which of its pages."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sqlalchemy import func, select

from corpuscore.db import Database, Transaction, among
from corpuscore.errors import CorpuscoreError
from corpuscore.memory import Memory
from corpuscore.memory.schema.core import entity_counts
from corpuscore.memory.schema.crawls import crawls
from corpuscore.system.pool import DeadlinePool, WorkerPool
from corpuscore.text.cleaning.tasks import clean_sample, learn_template
from corpuscore.text.records import PAGE_SECONDS, Cleaned, PageToClean, Template
from corpuscore.text.store.schema import sources, templates
from corpuscore.text.store.sources import (
    SOURCE_COLUMNS,
    TextSource,
    bodies_of,
    load_templates,
    sample_of,
    sampling_key,
)

logger = logging.getLogger(__name__)

# An entity's template is learned again each time it reaches one of these numbers of pages.
_SAMPLE_SIZES = (5, 12, 24)
# For so long, a crawl's first pages wait for the full sample, or they would be cleaned four times.
_PATIENCE_SECONDS = 60
_RUNNING = select(crawls.c.entity_id).where(crawls.c.state == "running")
_IS_HTML = func.coalesce(sources.c.encoding, "").not_like("%/%")  # see `is_document_encoding`


@dataclass
class Templates:
    """Learns an entity's template again whenever it has enough pages for a larger sample."""

    memory: Memory
    database: Database
    workers: WorkerPool

    def learn_now(self, entity_id: int) -> None:
        """Learn an entity's template now if it is due, from its stored pages, queued or not.

        While it is being crawled, the smallest sample serves until the backlog gets to it.
        """
        with self.database.reading() as reader:
            learned = _learned_from(reader, entity_id)
        with self.memory.reading() as memory:
            is_crawling = memory.value(_RUNNING.where(crawls.c.entity_id == entity_id))
            size = _SAMPLE_SIZES[0 if is_crawling else -1]
            crawled = memory.value(select(entity_counts.c.crawled_pages).filter_by(id=entity_id))
            may_be_due = _is_due(learned, min(size, crawled or 0))  # some may hold no HTML
            sample = sample_of(memory, entity_id, size) if may_be_due else []
        if _is_due(learned, len(sample)):
            bodies, pool = bodies_of(self.memory, self.database, sample), self.workers.interactive
            ((_, template),) = pool.map(PAGE_SECONDS, learn_template, [bodies], _size_of)
            self._save(entity_id, bodies, template)

    def awaiting_pages(self) -> list[int]:
        """Return the entities whose crawls are about to bring the rest of their sample."""
        query = _RUNNING.where(
            crawls.c.pages < _SAMPLE_SIZES[-1],
            crawls.c.started_at > time.time() - _PATIENCE_SECONDS,
        )
        with self.memory.reading() as reader:
            return reader.column(query)

    def due_samples(self, entity_ids: set[int]) -> list[list[TextSource]]:
        """Return the pages to learn from, for each of these entities whose template is due."""
        with self.database.reading() as reader:
            wanted = templates.c.entity_id.in_(among(entity_ids))
            learned = dict(reader.rows(select(*templates.c["entity_id", "pages"]).where(wanted)))
            open_ids = [id_ for id_ in entity_ids if learned.get(id_, 0) < _SAMPLE_SIZES[-1]]
            if not open_ids:
                return []
            counts = reader.rows(
                select(sources.c.entity_id, func.count())
                .where(sources.c.entity_id.in_(among(open_ids)), _IS_HTML)
                .group_by(sources.c.entity_id)
            )
        due = [id_ for id_, count in counts if _is_due(learned.get(id_, 0), count)]
        return [*map(self._queued_sample, due)]

    def _queued_sample(self, entity_id: int) -> list[TextSource]:
        own = select(*SOURCE_COLUMNS).filter_by(entity_id=entity_id).where(_IS_HTML)
        with self.database.reading() as reader:
            rows = reader.rows(
                own.order_by(sampling_key(sources.c.page_id)).limit(_SAMPLE_SIZES[-1])
            )
        return [TextSource(*row) for row in rows]

    def learn(
        self, samples: list[list[TextSource]], pool: DeadlinePool, weights: bytes | None
    ) -> Iterator[tuple[int, Template | None, list[Cleaned]]]:
        """Learn and store templates. Yield each with its entity, and its sample as it cleans it."""
        loaded = (bodies_of(self.memory, self.database, sample) for sample in samples)
        task, at_once = partial(clean_sample, weights=weights), self.workers.background.size
        learned = pool.map(2 * PAGE_SECONDS, task, loaded, _size_of, at_once)
        for sample, (bodies, result) in zip(samples, learned, strict=True):
            if isinstance(result, CorpuscoreError):
                self._save(sample[0].entity_id, bodies, result)
            else:
                self._save(sample[0].entity_id, bodies, result[0])
                yield sample[0].entity_id, *result

    def _save(
        self, entity_id: int, bodies: list[PageToClean], template: Template | CorpuscoreError | None
    ) -> None:
        """Store a template. If it has changed, the entity's pages are queued again."""
        if isinstance(template, CorpuscoreError):
            logger.warning("No template for the site of %s: %s", bodies[0].html.url, template)
            template = None
        pages = len(bodies)
        with self.database.writing(interactive=False) as writer:
            if _is_due(_learned_from(writer, entity_id), pages):  # or another was first
                former = load_templates(writer, [entity_id])
                row = {"entity_id": entity_id, "pages": pages, "template": template}
                writer.execute(templates.insert().prefix_with("OR REPLACE"), row)
                requeue_if_changed(writer, former)


def requeue_if_changed(writer: Transaction, used: dict[int, Template | None]) -> None:
    """Queue again the pages of the entities whose template is no longer the one given."""
    present = load_templates(writer, used)
    if changed := [id_ for id_, template in used.items() if template != present[id_]]:
        outdated = sources.c.entity_id.in_(among(changed))
        writer.execute(sources.update().where(outdated).values(pending=True))


def _learned_from(reader: Transaction, entity_id: int) -> int:
    """Return the number of pages that the entity's template was learned from."""
    return reader.value(select(templates.c.pages).filter_by(entity_id=entity_id)) or 0


def _is_due(learned_from: int, pages: int) -> bool:
    """Whether `pages` reaches a sample size that `learned_from` did not."""
    return any(learned_from < size <= pages for size in _SAMPLE_SIZES)


def _size_of(bodies: list[PageToClean]) -> int:
    return sum(body.html.size for body in bodies)
