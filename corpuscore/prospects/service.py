"""Listing prospects by citations or by relevance, and choosing those to peek at or take in."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple, replace
from sqlalchemy import ColumnElement, select

from corpuscore.config import Config
from corpuscore.crawls.plan import read_settings
from corpuscore.db import Ints, among, ints
from corpuscore.errors import InvalidInput, quoted
from corpuscore.lru import parse_prefix, twin_key
from corpuscore.memory import Reader
from corpuscore.memory.curation import latest_decisions, taken_by_snowballs
from corpuscore.memory.queries.entities import WITH_COUNTS, EntityFilter, entities_as
from corpuscore.memory.schema.core import entities, entity_counts
from corpuscore.network import reading_links
from corpuscore.prospects.evidence import EvidenceCache
from corpuscore.prospects.features import Flags
from corpuscore.prospects.model import Labels, Relevance
from corpuscore.prospects.pages import words_in
from corpuscore.prospects.peeks import Peeks
from corpuscore.prospects.reasons import Reasons
from corpuscore.prospects.stopping import likely_left
from corpuscore.shapes.entities import EntityDetails
from corpuscore.shapes.network import LinkFilter
from corpuscore.shapes.prospects import Peek, Prospect, ProspectingProgress
from corpuscore.text.store import Texts

SORTS = "cited", "relevance"
RECENT_DECISIONS = 50
# Up to these sizes, fitting the model is quick enough for every list.
FEW_LINKS, FEW_ENTITIES = 100_000, 6000
_OPENING = 600
_PROSPECTS = EntityFilter("DISCOVERED", min_cited_by_in=1)


class Order(NamedTuple):
    sort: str = "relevance"
    topic: str | None = None
    platforms: bool = True


class Prospecting:
    """A corpus's prospects. Thread-safe. It changes no status."""

    def __init__(self, texts: Texts, peeks: Peeks, config: Config) -> None:
        self._texts, self._peeks, self._config = texts, peeks, config
        self._evidence = EvidenceCache(peeks, texts.workers)
        self._last_fitted: Relevance | None = None
        self._platforms: tuple[object, list[str], Ints] | None = None

    def find(
        self, chosen: EntityFilter, order: Order, limit: int | None, offset: int, only: LinkFilter
    ) -> list[Prospect]:
        if order.sort not in SORTS:
            raise InvalidInput(f"Cannot sort by {quoted(order.sort)}. Use {' or '.join(SORTS)}.")
        listing = self._by_citations if order.sort == "cited" else self._ranking
        with listing(chosen, order, only, offset, limit) as (reader, relevance, ids):
            rows = entities_as(reader, ids.tolist(), EntityDetails).decode()
            peeks = self._peeks.by_entity(reader)
        reasons, is_filtered = relevance and Reasons(relevance), bool(only.described())
        found = []
        for row in rows:
            peek = _opening(peeks[row.id].peek) if row.id in peeks else None
            found.append(prospect := Prospect(*astuple(row), None, [], peek))  # type: ignore[call-arg]
            if relevance and reasons and row.id in relevance.evidence.citations.addresses.lrus:
                prospect.relevance = round(float(relevance.chances[row.id]), 4)
                prospect.reasons = reasons.of(row.id, row.cited_by_in if is_filtered else None)
        return found

    def peek_at_best(self, limit: int, topic: str | None, only: LinkFilter) -> int:
        """Queue peeks at the most relevant prospects that have had none. Count those waiting."""
        best: list[int] = []
        if limit:
            waiting = self._peeks.waiting
            with self._ranking(_PROSPECTS, Order(topic=topic), only) as (_, relevance, ids):
                best = ids[~np.isin(ids, [*waiting, *relevance.evidence.peeks])][:limit].tolist()
        return self._peeks.start(best)

    def screen(
        self,
        entity_ids: list[int],
        topic: str | None,
        most_peeks: int,
        is_wanted: Callable[[], bool],
    ) -> dict[int, float]:
        """Peek at the likeliest entities. Return the relevance of each one read, highest first."""
        self._texts.wait()
        relevance = self._relevance(topic)
        ids = _by_relevance(relevance, ints(entity_ids))
        unseen = ids[~np.isin(ids, list(relevance.evidence.peeks))]
        self._peeks.make(unseen[:most_peeks].tolist(), is_wanted)
        relevance = self._relevance(topic)
        read = _by_relevance(relevance, ids[relevance.evidence.words.has[ids]])
        return dict(zip(read.tolist(), relevance.chances[read].round(4).tolist(), strict=True))

    def progress(self, topic: str | None, only: LinkFilter) -> ProspectingProgress:
        peeking = len(self._peeks.waiting)
        with self._ranking(_PROSPECTS, Order(topic=topic), only) as (reader, relevance, ids):
            latest = latest_decisions(reader, RECENT_DECISIONS)
        # A seed that nobody cites was never a prospect.
        recent = {id_: is_in for id_, is_in in latest.items() if relevance.cited[id_]}
        return ProspectingProgress(
            prospects=len(ids),
            peeked=int(np.isin(ids, list(relevance.evidence.peeks)).sum()),
            peeking=peeking,
            recent=len(recent),
            recent_in=sum(recent.values()),
            likely_left=likely_left(relevance, recent, ids),
        )

    @contextmanager
    def _ranking(
        self,
        chosen: EntityFilter,
        order: Order,
        only: LinkFilter,
        offset: int = 0,
        limit: int | None = None,
    ) -> Iterator[tuple[Reader, Relevance, Ints]]:
        """Yield a reader of the filtered links, the model, and the chosen ids by relevance."""
        if not only.partial:
            self._texts.wait()
        with reading_links(self._texts, only) as reader:
            ids = ints(reader.column(chosen.ids()))
            relevance = self._relevance(order.topic)  # it is read later, so it knows all of these
            if not order.platforms:
                ids = ids[~relevance.labels.is_platform[ids]]
            yield reader, relevance, _by_relevance(relevance, ids)[offset:][:limit]

    @contextmanager
    def _by_citations(
        self, chosen: EntityFilter, order: Order, only: LinkFilter, offset: int, limit: int | None
    ) -> Iterator[tuple[Reader, Relevance | None, Ints]]:
        """Like `_ranking`. It is an everyday call, so a large corpus gets the last model fitted."""
        with reading_links(self._texts, only) as reader:
            query = select(entities.c.id).select_from(WITH_COUNTS).where(*chosen.conditions())
            if not order.platforms:
                query = query.where(~_is_root(read_settings(reader, self._config).platforms))
            query = query.order_by(entity_counts.c.cited_by_in.desc(), entities.c.id)
            ids = ints(reader.column(query.limit(limit).offset(offset)))
            links, known = reader.sql("SELECT page_links, next_entity FROM counters").one()
            if order.topic or (links <= FEW_LINKS and known <= FEW_ENTITIES):
                yield reader, self._relevance(order.topic, is_hurried=True), ids
            else:
                yield reader, self._last_fitted, ids

    def _relevance(self, topic: str | None, is_hurried: bool = False) -> Relevance:
        with self._texts.memory.reading() as reader:
            evidence = self._evidence.get(reader, is_hurried)

            def flags(ids: Iterable[int]) -> Flags:
                found = np.zeros(evidence.citations.size, bool)
                found[ints(ids)] = True
                return found

            is_in, is_out = (flags(reader.column(EntityFilter(s).ids())) for s in ("IN", "OUT"))
            is_platform = flags(self._platform_ids(reader, evidence.citations.addresses))
            labels = Labels(is_in, is_out, flags(taken_by_snowballs(reader)), is_platform)
        fitted = Relevance(evidence, labels, words_in(topic))
        self._last_fitted = self._last_fitted if topic else fitted
        return fitted

    def _platform_ids(self, reader: Reader, entities_read: object) -> Ints:
        sites, held = read_settings(reader, self._config).platforms, self._platforms
        if not held or held[0] is not entities_read or held[1] != sites:
            ids = ints(reader.column(select(entities.c.id).where(_is_root(sites))))
            self._platforms = held = entities_read, sites, ids
        return held[2]


def _is_root(sites: list[str]) -> ColumnElement[bool]:
    return entities.c.twin_key.in_(among(twin_key(parse_prefix(site)) for site in sites))


def _by_relevance(relevance: Relevance, ids: Ints) -> Ints:
    keys = relevance.evidence.citations.addresses.sampling_keys[ids]
    return ids[np.lexsort((keys, -relevance.cited[ids], -relevance.log_odds[ids].round(6)))]


def _opening(peek: Peek) -> Peek:
    if peek.text is None or len(peek.text) <= _OPENING:
        return peek
    return replace(peek, text=peek.text[:_OPENING].rstrip() + "…")
