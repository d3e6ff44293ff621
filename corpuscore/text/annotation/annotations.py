"""People's tags for the blocks of stored pages."""

import time
from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, func, select

from corpuscore.db import among, ints, iso
from corpuscore.errors import Conflict, InvalidInput, NotFound, quoted
from corpuscore.lru import lru_to_url
from corpuscore.memory.graph import lrus_of, page_id_of, page_ids_of
from corpuscore.memory.pages import find_pages
from corpuscore.memory.queries.entities import EntityFilter
from corpuscore.shapes.text import (
    Annotation,
    AnnotationPage,
    AnnotatorComparison,
    AnnotatorPair,
    Mode,
    PageToAnnotate,
    Tag,
)
from corpuscore.text import votes
from corpuscore.text.learning import tasks
from corpuscore.text.records import PageToClean, code_version
from corpuscore.text.store import Texts, TextSource, realign_annotations
from corpuscore.text.store.schema import annotations, fingerprints, sources, templates, texts

_MAX_NAME_LENGTH = 80
# Read beyond a limit, as only the memory structure knows which pages are OUT by now.
_SPARE_PAGES = 500


class PageAnnotations(NamedTuple):
    """All the annotations of one page in one mode."""

    source: TextSource
    mode: Mode
    annotations: list[Annotation]

    def merged(self) -> list[Tag]:
        return votes.merged([annotation.tags for annotation in self.annotations])


def annotated_pages(store: Texts, *conditions: ColumnElement[bool]) -> list[PageAnnotations]:
    is_outdated = annotations.c.code.is_distinct_from(code_version())
    with store.database.reading() as reader:
        outdated = reader.value(select(func.count()).where(is_outdated, *conditions))
    if outdated:
        realign_annotations(store.memory, store.database, store.workers.interactive)
    query = (
        select(
            *annotations.c["page_id", "body_id", "encoding", "mode", "annotator", "tags"],
            iso(annotations.c.updated_at),
            sources.c.entity_id,
        )
        .outerjoin(sources, sources.c.page_id == annotations.c.page_id)
        .where(*conditions)
        .order_by(*annotations.primary_key)
    )
    with store.database.reading() as reader, store.memory.reading() as memory:
        rows, owners = reader.rows(query), memory.owners
    work = defaultdict(list)
    for page_id, body_id, encoding, mode, annotator, tags, at, entity_id in rows:
        source = TextSource(page_id, entity_id or int(owners[page_id]), body_id, encoding)
        work[source, mode].append(Annotation(annotator, tags, at))
    return [PageAnnotations(source, mode, each) for (source, mode), each in work.items()]


def show_page(store: Texts, lru: str, mode: Mode) -> AnnotationPage:
    body, work = _open(store, lru, mode)
    title, html, blocks = store.run(tasks.show_blocks, body, mode, store.weights())
    merged = work.merged() if work.annotations else None
    with store.memory.reading() as reader:
        outdated = find_pages(reader, [lru])[lru].fetch.body_id != work.source.body_id
    url = body.html.url
    return AnnotationPage(url, title, mode, html, blocks, work.annotations, merged, outdated)


def save(
    store: Texts,
    lru: str,
    mode: Mode,
    annotator: str,
    tags: list[Tag] | str,
    replaces: list[Tag] | None = None,
) -> Annotation:
    """Store an annotation. `tags` has one for each block, or is a KrdWrd file of the page."""
    name = annotator.strip()
    if not 0 < len(name) <= _MAX_NAME_LENGTH or not name.isprintable():
        raise InvalidInput(f"An annotator's name has 1 to {_MAX_NAME_LENGTH} printable characters.")
    body, work = _open(store, lru, mode)
    if body.html.is_document:
        raise InvalidInput("A document is kept whole, so it has no boilerplate to mark.")
    if isinstance(tags, str):
        blocks, given = store.run(tasks.read_submission, body, tags)
    else:
        blocks, given = store.run(tasks.block_texts, body), tags
    if len(given) != len(blocks):
        raise InvalidInput(f"The page has {len(blocks)} blocks, and {len(given)} tags were given.")
    if not given:
        raise InvalidInput("The page has no text to annotate.")
    row = {"mode": mode, "annotator": name, "tags": given, "updated_at": time.time()}
    row |= {"blocks": blocks, "code": code_version()}
    store.note_annotations()
    with store.database.writing() as writer:
        own = {"page_id": work.source.page_id, "mode": mode, "annotator": name}
        if replaces not in (None, writer.value(select(annotations.c.tags).filter_by(**own)) or []):
            raise Conflict(f"The tags of {quoted(name)} on this page have changed meanwhile.")
        writer.execute(annotations.insert().prefix_with("OR REPLACE"), work.source._asdict() | row)
    _follow(store, work)
    return _find(_annotations_of(store, lru, mode), name)


def remove(store: Texts, lru: str, mode: Mode, annotator: str) -> Annotation:
    work = _annotations_of(store, lru, mode)
    removed = _find(work, annotator)
    assert work
    with store.database.writing() as writer:
        on_page = annotations.delete().filter_by(page_id=work.source.page_id, mode=mode)
        writer.execute(on_page.filter_by(annotator=removed.annotator))
    _follow(store, work)
    return removed


def _follow(store: Texts, work: PageAnnotations) -> None:
    """Have the places of a page's links follow its annotations."""
    if work.mode == "main":
        store.backlog.requeue_page(work.source.page_id)
        store.wake()


def tagged_html(store: Texts, lru: str, mode: Mode, annotator: str | None) -> str:
    """Return one annotator's tags as a KrdWrd file, or everybody's merged."""
    body, work = _open(store, lru, mode)
    if not work.annotations:
        raise NotFound(f"Nobody has annotated {body.html.url} in the mode {mode}.")
    tags = work.merged() if annotator is None else _find(work, annotator).tags
    return store.run(tasks.write_submission, body, tags)


def least_sure(
    store: Texts, mode: Mode, annotator: str | None, limit: int | None
) -> list[PageToAnnotate]:
    """List the pages that the model doubts most, without duplicates and OUT entities.

    Those done by `annotator` are left out, or with None, those done by anybody.
    """
    done = select(annotations.c.page_id).filter_by(mode=mode)
    if annotator is not None:
        done = done.filter_by(annotator=annotator.strip())
    copies = select(fingerprints.c.page_id).where(fingerprints.c.original_id.is_not(None))
    doubt = sources.c[f"{mode}_doubt"]
    query = select(sources.c.page_id).where(
        doubt > 0, sources.c.page_id.not_in(done), sources.c.page_id.not_in(copies)
    )
    query, asked = query.order_by(doubt.desc(), sources.c.page_id), limit and limit + _SPARE_PAGES
    with store.database.reading() as reader, store.memory.reading() as memory:
        out = ints(memory.column(EntityFilter("OUT").ids()))
        for attempt in (query.limit(asked), query):
            page_ids = ints(reader.column(attempt))
            offered = page_ids[~np.isin(memory.owners[page_ids], out)]
            if len(page_ids) != asked or len(offered) >= (limit or 0):
                break
    return _describe(store, mode, offered[:limit].tolist())


def list_annotated(store: Texts, mode: Mode) -> list[PageToAnnotate]:
    with store.database.reading() as reader:
        page_ids = reader.column(select(annotations.c.page_id).filter_by(mode=mode).distinct())
    return _describe(store, mode, sorted(page_ids))


def compare_annotators(store: Texts, mode: Mode) -> AnnotatorComparison:
    pages = [work.annotations for work in annotated_pages(store, annotations.c.mode == mode)]
    shared: dict[tuple[str, str], list[tuple[Tag, ...]]] = defaultdict(list)
    page_counts: Counter[tuple[str, str]] = Counter()
    for page in pages:
        for one, other in combinations(page, 2):
            shared[one.annotator, other.annotator] += zip(one.tags, other.tags, strict=True)
            page_counts[one.annotator, other.annotator] += 1
    pairs = {names: votes.agreement(items) for names, items in sorted(shared.items())}
    return AnnotatorComparison(
        annotators=dict(Counter(one.annotator for page in pages for one in page).most_common()),
        overall=votes.agreement(
            [item for page in pages for item in zip(*(one.tags for one in page), strict=True)]
        ),
        pairs=[
            AnnotatorPair(names, page_counts[names], result.agreement, result.kappa)
            for names, result in pairs.items()
        ],
    )


def _open(store: Texts, lru: str, mode: Mode) -> tuple[PageToClean, PageAnnotations]:
    """Load a page and its annotations. An annotated page keeps its version despite recrawls."""
    work = _annotations_of(store, lru, mode) or PageAnnotations(store.source_of(lru), mode, [])
    return store.backlog.bodies([work.source])[0], work


def _annotations_of(store: Texts, lru: str, mode: Mode) -> PageAnnotations | None:
    with store.memory.reading() as reader:
        stored = find_pages(reader, [lru])[lru]
        # Work on this very address comes first, as another spelling may hold the page by now.
        page_ids = [*page_ids_of(reader, [lru]), page_id_of(reader, stored.lru)]
    on_page = annotations.c.page_id.in_(page_ids), annotations.c.mode == mode
    found = sorted(annotated_pages(store, *on_page), key=lambda w: page_ids.index(w.source.page_id))
    return found[0] if found else None


def _find(work: PageAnnotations | None, annotator: str) -> Annotation:
    for annotation in work.annotations if work else ():
        if annotation.annotator == annotator.strip():
            return annotation
    raise NotFound(f"{quoted(annotator)} has not annotated this page in this mode.")


def _describe(store: Texts, mode: Mode, page_ids: list[int]) -> list[PageToAnnotate]:
    wanted = among(page_ids)
    with store.memory.reading() as memory:
        lrus = lrus_of(memory, page_ids)
    with store.database.reading() as reader:
        titles = dict(
            reader.rows(select(*texts.c["page_id", "title"]).where(texts.c.page_id.in_(wanted)))
        )
        doubts = select(*sources.c["page_id", f"{mode}_doubt"]).where(sources.c.page_id.in_(wanted))
        doubt_of = dict(reader.rows(doubts))
        names = defaultdict(list)
        work = select(*annotations.c["page_id", "annotator"]).filter_by(mode=mode)
        for page_id, name in reader.rows(work.where(annotations.c.page_id.in_(wanted))):
            names[page_id].append(name)
    return [
        PageToAnnotate(lru_to_url(lrus[id_]), titles.get(id_), doubt_of.get(id_), names[id_])
        for id_ in page_ids
        if id_ in lrus
    ]


def count_on(store: Texts, page_ids: list[int]) -> int:
    with store.database.reading() as reader:
        return int(
            reader.value(select(func.count()).where(annotations.c.page_id.in_(among(page_ids))))
        )


def erase_entity(store: Texts, entity_id: int, page_ids: list[int]) -> None:
    """Remove the annotations of an entity's pages, and what was learned of its layout."""
    with store.database.writing() as writer:
        writer.execute(annotations.delete().where(annotations.c.page_id.in_(among(page_ids))))
        writer.execute(templates.delete().filter_by(entity_id=entity_id))
