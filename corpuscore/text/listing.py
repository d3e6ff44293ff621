"""Reading a corpus's texts in bulk, and counting them."""

from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np
from sqlalchemy import func, select

from corpuscore.lru import lru_to_url
from corpuscore.memory.arrays import ints
from corpuscore.memory.pages import lrus_of
from corpuscore.memory.schema.core import entities
from corpuscore.memory.transaction import among
from corpuscore.shapes.text import FailedPage, Mode, TextRecord, TextStatus
from corpuscore.text.saving import load_texts
from corpuscore.text.schema import fingerprints, progress, sources
from corpuscore.text.store import Texts

_PAGES_PER_BATCH = 200
_originals = fingerprints.alias("originals")
_copies = (
    select(
        fingerprints.c.page_id,
        fingerprints.c.original_id,
        (fingerprints.c.digest == _originals.c.digest).label("exact"),
    )
    .join(_originals, _originals.c.page_id == fingerprints.c.original_id)
    .where(fingerprints.c.original_id.is_not(None))
    .subquery()
)


def text_records(
    store: Texts,
    mode: Mode = "main",
    entity_ids: Collection[int] | None = None,
    language: str | None = None,
    duplicates: bool = True,
) -> Iterator[list[TextRecord]]:
    """Every cleaned page, entity by entity, in batches.

    Without `duplicates`, one page stands for each set of copies among those chosen.
    """
    with store.database.reading() as texts, store.memory.reading() as memory:
        chosen = select(sources.c.page_id).where(sources.c.words.is_not(None))
        if language:
            chosen = chosen.where(sources.c.language == language.lower())
        ids = ints(texts.column(chosen))
        if entity_ids is not None:
            ids = ids[np.isin(memory.owners[ids], ints(entity_ids))]
        copies = {row[0]: row[1:] for row in texts.rows(select(_copies))}
        ordered = ids[np.lexsort((ids, memory.owners[ids]))].tolist()
        remaining = iter(ordered if duplicates else _one_of_each(ordered, copies))
        while batch := list(islice(remaining, _PAGES_PER_BATCH)):
            found = load_texts(texts, batch)
            lrus = lrus_of(memory, batch + [copies[id_][0] for id_ in batch if id_ in copies])
            owners = memory.owners[batch].tolist()
            named = select(*entities.c["id", "lru", "name"]).where(entities.c.id.in_(among(owners)))
            names = {id_: (lru, name) for id_, lru, name in memory.rows(named)}
            records = []
            for page_id, owner in zip(batch, owners, strict=True):
                if page_id in lrus and owner in names:
                    text, (original, exact) = found[page_id], copies.get(page_id, (0, False))
                    records.append(
                        TextRecord(
                            url=lru_to_url(lrus[page_id]),
                            entity=names[owner][0],
                            entity_name=names[owner][1],
                            title=text.title,
                            date=text.date,
                            language=text.language,
                            duplicate=("exact" if exact else "near") if original else None,
                            duplicate_of=lru_to_url(lrus[original]) if original in lrus else None,
                            text=getattr(text, mode),
                        )
                    )
            yield records


def text_status(store: Texts) -> TextStatus:
    pending = store.pending()
    with store.database.reading() as reader:
        by_language = reader.rows(
            select(sources.c.language, func.count(), func.sum(sources.c.words))
            .where(sources.c.words.is_not(None))
            .group_by(sources.c.language)
            .order_by(func.count().desc())
        )
        copies = dict(reader.rows(select(_copies.c.exact, func.count()).group_by(_copies.c.exact)))
        errors = select(sources.c.page_id, sources.c.error).where(sources.c.error.is_not(None))
        failed = dict(reader.rows(errors))
        model_id = reader.value(select(progress.c.model_id))
    with store.memory.reading() as memory:
        lrus = lrus_of(memory, failed)
    return TextStatus(
        cleaned=sum(pages for _, pages, _ in by_language),
        pending=pending,
        words=sum(words for _, _, words in by_language),
        languages={language: pages for language, pages, _ in by_language if language},
        exact_duplicates=copies.get(True, 0),
        near_duplicates=copies.get(False, 0),
        failed=[FailedPage(lru_to_url(lru), failed[id_]) for id_, lru in lrus.items()],
        model=model_id,
    )


def _one_of_each(page_ids: list[int], copies: dict[int, list[int]]) -> list[int]:
    """The originals, and a copy where its original was not chosen."""
    shown = {page_id: page_id for page_id in page_ids if page_id not in copies}
    for page_id in page_ids:
        if page_id in copies:
            shown.setdefault(copies[page_id][0], page_id)
    kept = set(shown.values())
    return [page_id for page_id in page_ids if page_id in kept]
