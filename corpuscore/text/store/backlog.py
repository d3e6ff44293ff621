"""The queue of pages to clean, and the steps that process it."""

from collections.abc import Iterator, Sequence
from functools import partial

from sqlalchemy import select

from corpuscore.db import Database, PriorityLock, Transaction, among, json_text
from corpuscore.errors import CorpuscoreError
from corpuscore.memory import Memory
from corpuscore.memory.pages import save_places
from corpuscore.system.cancellation import check_cancelled
from corpuscore.system.pool import DeadlinePool, WorkerPool
from corpuscore.text.cleaning.tasks import clean_for_store
from corpuscore.text.records import (
    PAGE_SECONDS,
    Cleaned,
    CleaningFailure,
    PageText,
    PageToClean,
    Template,
)
from corpuscore.text.store.index import Indexed, continue_index, indexed_up_to, purge_index
from corpuscore.text.store.saving import load_texts, save_results
from corpuscore.text.store.schema import (
    annotations,
    models,
    progress,
    sources,
    templates,
    text_changes,
    texts,
)
from corpuscore.text.store.sources import TextSource, bodies_of, next_changes, queue, requeue
from corpuscore.text.store.templates import Templates, requeue_if_changed
from corpuscore.text.store.upgrades import realign_annotations
from corpuscore.text.words import index_entry

_PAGES_PER_TASK = 64
_CHARACTERS_PER_SAVE = 4_000_000
_PAGES_REINDEXED_AT_ONCE = 512
_MODEL_IN_USE = select(*models.c["id", "weights"]).where(progress.c.model_id == models.c.id)

_Templates = dict[int, Template | None]


class Backlog:
    """Cleans and indexes queued pages. Texts are changed only while its lock is held."""

    def __init__(
        self, memory: Memory, database: Database, workers: WorkerPool, wave: str | None
    ) -> None:
        self.memory, self.database, self.workers, self._wave = memory, database, workers, wave
        self.waiting = 0  # callers who wait for the text
        self._lock = PriorityLock()
        self._is_realigned = False
        self._templates = Templates(memory, database, workers)

    @property
    def _pool(self) -> DeadlinePool:
        return self.workers.for_backlog(is_awaited=self.waiting > 0)

    def clean_all(self) -> bool:
        """Clean the pages that have changed so far. Return whether some were left for later."""
        with self._lock.acquire(interactive=False):
            self._queue_changes(self._pool)
        left = [] if self.waiting else self._templates.awaiting_pages()
        more = True
        while more:
            check_cancelled()
            with self._lock.acquire(interactive=False):
                more = self._clean_batch(left)
        return bool(left)

    def ensure_template(self, source: TextSource) -> TextSource:
        """Learn the page's template if it is due, and return the source to clean the page from.

        It does not take the lock, which could take seconds during a crawl.
        """
        with self.database.reading() as reader:
            row = reader.execute(select(sources).filter_by(page_id=source.page_id)).first()
        if row and row.body_id == source.body_id:
            source = source._replace(entity_id=row.entity_id)
        self._templates.learn_now(source.entity_id)
        return source

    def requeue_all(self) -> None:
        """Forget every template and queue every page, under the entity that owns it now."""
        with self._lock.acquire(interactive=True):
            with self.database.writing() as writer:
                writer.execute(templates.delete())
                writer.execute(text_changes.delete())
                writer.execute(sources.update().values(pending=True))
                writer.execute(progress.update().values(revision=0))
            self._queue_changes(self.workers.for_backlog(is_awaited=True))

    def sweep(self) -> list[int]:
        """Remove the words of all bodies that are no page's present. Return the ids still used."""
        with self._lock.acquire(interactive=False):
            self._queue_changes(self._pool)
            with self.database.reading() as reader:
                outdated = reader.column(select(sources.c.page_id).where(sources.c.pending))
            self._remove_texts(outdated, self._pool, with_sources=False)
            with self.database.writing(interactive=False) as writer:
                purge_index(writer)
                return writer.column(select(sources.c.body_id).union(select(annotations.c.body_id)))

    def bodies(self, chosen: Sequence[TextSource]) -> list[PageToClean]:
        """Load each page's HTML and template."""
        return bodies_of(self.memory, self.database, chosen)

    def _queue_changes(self, pool: DeadlinePool) -> None:
        """Finish any reindexing, queue the changed pages, and remove those that lost their body."""
        if not self._is_realigned:
            realign_annotations(self.memory, self.database, pool)
            self._is_realigned = True
        while self._reindex_batch(pool):
            check_cancelled()
        with self.database.reading() as reader:
            seen: int = reader.value(select(progress.c.revision))
        while changes := next_changes(self.memory, self._wave, seen):
            with self.database.reading() as reader:
                known = sources.c.page_id.in_(among(changes.gone))
                lost = reader.column(select(sources.c.page_id).where(known))
            self._remove_texts(lost, pool, with_sources=True)
            seen = changes.revision
            with self.database.writing(interactive=False) as writer:
                queue(writer, changes.held)
                requeue(writer, changes.unplaced)
                writer.execute(progress.update().values(revision=seen))

    def _reindex_batch(self, pool: DeadlinePool) -> bool:
        """Reindex a batch of texts if the tokenizing rules changed. Return False once done."""
        with self.database.reading() as reader:
            if (last := indexed_up_to(reader)) is None:
                return False
            later = select(texts.c.page_id).where(texts.c.page_id > last).order_by(texts.c.page_id)
            page_ids = reader.column(later.limit(_PAGES_REINDEXED_AT_ONCE))
            held = load_texts(reader, page_ids)
        entries = _with_entries(list(held.values()), pool)
        with self.database.writing(interactive=False) as writer:
            continue_index(writer, entries, is_first=not last)
        return True

    def _remove_texts(self, page_ids: list[int], pool: DeadlinePool, with_sources: bool) -> None:
        for start in range(0, len(page_ids), _PAGES_PER_TASK):
            some = page_ids[start : start + _PAGES_PER_TASK]
            with self.database.reading() as reader:
                held = load_texts(reader, some)
            removed = _with_entries(list(held.values()), pool)
            with self.database.writing(interactive=False) as writer:
                save_results(writer, [], held, removed)
                if with_sources:
                    writer.execute(sources.delete().where(sources.c.page_id.in_(among(some))))

    def _clean_batch(self, left_out: list[int]) -> bool:
        """Clean a batch of queued pages, but not of these entities. Return False if none was."""
        with self.database.reading() as reader:
            rows = reader.sql_json(
                "SELECT json_group_array(json_array(page_id, entity_id, body_id, encoding)) FROM"
                " (SELECT * FROM sources WHERE pending AND entity_id"
                "  NOT IN (SELECT value FROM json_each(?)) ORDER BY entity_id LIMIT ?)",
                *(json_text(left_out), _PAGES_PER_TASK * self.workers.background.size),
            )
            model_id, weights = model_in_use(reader)
        batch = [TextSource(*row) for row in rows]
        if not batch:
            return False
        used: _Templates = {}
        if samples := self._templates.due_samples({source.entity_id for source in batch}):
            batch = [source for sample in samples for source in sample]
            results = self._clean_samples(samples, weights, used)
        else:
            results = self._clean_pages(batch, weights, used)
        # Save in parts, which frees their memory while the workers clean the rest.
        for part in _in_parts(results):
            self._save_places(part, batch)
            self._save(part, model_id, used)
        return True

    def _clean_samples(
        self, samples: list[list[TextSource]], weights: bytes | None, used: _Templates
    ) -> Iterator[Cleaned | CleaningFailure]:
        for entity_id, template, cleaned in self._templates.learn(samples, self._pool, weights):
            used[entity_id] = template
            yield from cleaned

    def _clean_pages(
        self, batch: list[TextSource], weights: bytes | None, used: _Templates
    ) -> Iterator[Cleaned | CleaningFailure]:
        """Yield each page's result, and note in `used` the template of each entity."""
        bodies = self.bodies(batch)
        used |= {each.entity_id: body.template for each, body in zip(batch, bodies, strict=True)}
        clean, at_once = partial(clean_for_store, weights=weights), self.workers.background.size
        # Longer than for one page: a worker may have the model to load.
        done = self._pool.map(2 * PAGE_SECONDS, clean, bodies, lambda body: body.html.size, at_once)
        for body, result in done:
            yield (
                result
                if isinstance(result, Cleaned)
                else CleaningFailure(body.page_id, str(result))
            )

    def _save_places(
        self, results: list[Cleaned | CleaningFailure], batch: list[TextSource]
    ) -> None:
        """Store the places of links. It comes first, as pages stay queued until `_save`."""
        bodies = {source.page_id: source.body_id for source in batch}
        cleaned = (page for page in results if isinstance(page, Cleaned))
        places = {(p.text.page_id, bodies[p.text.page_id]): p.places for p in cleaned}
        with self.memory.indexing() as writer:
            save_places(writer, places, only_missing=self._wave is not None)

    def requeue_page(self, page_id: int) -> None:
        """Queue a page again, after any cleaning of it that is under way."""
        with self._lock.acquire(interactive=True), self.database.writing() as writer:
            requeue(writer, [page_id])

    def _save(
        self,
        results: list[Cleaned | CleaningFailure],
        model_id: int | None,
        used: _Templates,
    ) -> None:
        """Store results, unless the model changed meanwhile: their pages then stay queued."""
        new = {page.text.page_id: page.text for page in results if isinstance(page, Cleaned)}
        failed = [page.page_id for page in results if isinstance(page, CleaningFailure)]
        with self.database.reading() as reader:
            held = load_texts(reader, [*new, *failed])
        outdated = [text for text in held.values() if text != new.get(text.page_id)]
        removed = _with_entries(outdated, self._pool)
        with self.database.writing(interactive=False) as writer:
            if writer.value(select(progress.c.model_id)) == model_id:
                save_results(writer, results, held, removed)
                requeue_if_changed(writer, used)


def _in_parts(
    results: Iterator[Cleaned | CleaningFailure],
) -> Iterator[list[Cleaned | CleaningFailure]]:
    part: list[Cleaned | CleaningFailure] = []
    size = 0
    for result in results:
        part.append(result)
        size += len(result.text.main) if isinstance(result, Cleaned) else 0
        if len(part) == _PAGES_PER_TASK or size > _CHARACTERS_PER_SAVE:
            yield part
            part, size = [], 0
    if part:
        yield part


def _with_entries(stored: list[PageText], pool: DeadlinePool) -> Indexed:
    """Pair each text with its index entry. Tokenizing is costly, so workers do it."""
    found = []
    for text, entry in pool.map(PAGE_SECONDS, index_entry, stored, lambda t: len(t.main)):
        if isinstance(entry, CorpuscoreError):
            raise entry
        found.append((text, entry))
    return found


def model_in_use(reader: Transaction) -> tuple[int | None, bytes | None]:
    """Return the id and weights of the corpus's own model, or two Nones for the shipped one."""
    row = reader.execute(_MODEL_IN_USE).first()
    return (row.id, row.weights) if row else (None, None)
