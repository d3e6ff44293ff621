"""All that is known of each entity but its status, so that a decision leaves it as it is."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select

from corpuscore.db import Ints, distinct, ints, joined
from corpuscore.documents import StoredHtml
from corpuscore.errors import CorpuscoreError
from corpuscore.lru import lru_to_url
from corpuscore.memory import Reader
from corpuscore.memory.graph import lrus_of, stored_links
from corpuscore.memory.pages import load_bodies, load_fetches, matched_to, pages_with
from corpuscore.memory.schema.core import entities
from corpuscore.prospects.addresses import NO_ADDRESSES, Addresses
from corpuscore.prospects.citers import Citers
from corpuscore.prospects.features import Features, occurrences
from corpuscore.prospects.pages import Content, Mention, read_citing_page
from corpuscore.prospects.peeks import Peeked, Peeks
from corpuscore.system.pool import WorkerPool
from corpuscore.text.records import PAGE_SECONDS
from corpuscore.text.store import sampling_key

PAGES_READ, PAGES_PER_ENTITY = 600, 8
_MENTIONS_PER_ENTITY = 20
_BODIES_AT_ONCE, _PAGES_IF_HURRIED = 64, 32
_FEWEST_WORDS = 5
_IDS_AT_ONCE = 200_000
_LEAST_COST = 256 << 10


class ReadPage(NamedTuple):
    content: Content
    mentions: dict[int, Mention]
    """By the id of the page that is cited."""


@dataclass
class Citations:
    """What the crawled sites say of each entity."""

    size: int
    addresses: Addresses
    mentions: dict[int, list[Mention]]
    crawled: dict[int, list[Content]]
    names: Features
    """The words of an entity's address and of the anchors that lead to it."""
    sentences: Features
    near: Features
    citers: Citers


@dataclass
class Evidence:
    citations: Citations
    peeks: dict[int, Peeked]
    contents: dict[int, list[Content]]
    """An entity's own pages: some that were crawled, or else the one that was peeked at."""
    words: Features
    links: Features


class EvidenceCache:
    """Reads a corpus's evidence, again only where it has changed. Thread-safe."""

    def __init__(self, peeks: Peeks, workers: WorkerPool) -> None:
        self._peeks, self._workers = peeks, workers
        self._lock = threading.Lock()
        self._held: tuple[object, object, Evidence] | None = None
        self._lacks_pages = False
        self._addresses = NO_ADDRESSES
        self._pages: dict[tuple[int, int], ReadPage | None] = {}

    def get(self, reader: Reader, is_hurried: bool) -> Evidence:
        """If `is_hurried` and many pages have yet to be read, do without those."""
        with self._lock:
            count = reader.value(select(func.count()).select_from(entities))
            state, peeks = (reader.counters, count, reader.erased), self._peeks.by_prefix()
            if self._held and self._held[0] == state and (is_hurried or not self._lacks_pages):
                if self._held[1] is peeks:
                    return self._held[2]
                citations = self._held[2].citations
            else:
                self._held = None
                citations = self._citations(reader, is_hurried)
            self._held = state, peeks, _with_peeks(citations, self._peeks.by_entity(reader))
            return self._held[2]

    def _citations(self, reader: Reader, is_hurried: bool) -> Citations:
        size, owners = reader.counters.next_entity, reader.owners
        self._addresses = addresses = self._addresses.updated(reader)
        pages = self._read(reader, _sample(reader, addresses.sampling_keys), is_hurried)
        crawled, mentions = defaultdict(list), defaultdict[int, list[Mention]](list)
        for page_id, page in pages.items():
            crawled[source := int(owners[page_id])].append(page.content)
            known = [id_ for id_ in page.mentions if id_ < len(owners)]
            for cited, target in zip(known, owners[known].tolist(), strict=True):
                if target != source and len(mentions[target]) < _MENTIONS_PER_ENTITY:
                    mentions[target].append(page.mentions[cited])
        anchors, sentences, near = {}, {}, {}
        for id_, said in mentions.items():
            if id_ in addresses.lrus:
                anchors[id_] = joined(each.anchor.terms for each in said)
                near[id_] = joined(each.near.terms for each in said)
                sentences[id_] = joined(each.sentence.terms for each in said)
        ids, terms = occurrences(anchors)
        return Citations(
            size=size,
            addresses=addresses,
            mentions=dict(mentions),
            crawled=dict(crawled),
            names=Features(size, joined([addresses.ids, ids]), joined([addresses.terms, terms])),
            sentences=Features.of(size, sentences),
            near=Features.of(size, near),
            citers=Citers(reader),
        )

    def _read(self, reader: Reader, page_ids: list[int], is_hurried: bool) -> dict[int, ReadPage]:
        """Read pages in the workers, unless their present bodies have been read before."""
        records, pool = load_fetches(reader, page_ids), self._workers.interactive
        keys = [(id_, records[id_].body_id or 0) for id_ in page_ids]
        unread = [key for key in keys if key not in self._pages]
        self._lacks_pages = is_hurried and len(unread) > _PAGES_IF_HURRIED

        def with_html() -> Iterator[tuple[str, StoredHtml]]:
            for start in range(0, len(unread), _BODIES_AT_ONCE):
                some = dict(unread[start : start + _BODIES_AT_ONCE])
                lrus, bodies = lrus_of(reader, some), load_bodies(reader.memory, some.values())
                for id_, body in some.items():
                    url = lru_to_url(lrus[id_])
                    yield lrus[id_], StoredHtml(url, bodies[body], records[id_].encoding)

        if unread and not self._lacks_pages:
            targets = stored_links(reader, dict(unread))
            read = pool.map(PAGE_SECONDS, read_citing_page, with_html(), _cost, pool.size)
            for key, (_, found) in zip(unread, read, strict=True):
                if isinstance(found, CorpuscoreError):
                    self._pages[key] = None
                else:
                    cited = targets[key[0]].tolist() if key[0] in targets else []
                    self._pages[key] = ReadPage(found[0], matched_to(reader, cited, found[1]))
        self._pages = {key: self._pages[key] for key in keys if key in self._pages}
        return {id_: page for (id_, _), page in self._pages.items() if page}


def _cost(given: tuple[str, StoredHtml]) -> int:
    """Count even a small page as large: tasks are then short, and other calls get their turn."""
    return max(given[1].size, _LEAST_COST)


def _sample(reader: Reader, entity_keys: Ints) -> list[int]:
    """Choose pages evenly among entities: the first known page of each, then others at random."""
    pages, ranks, last = ints(()), ints(()), 0
    while len(more := pages_with(reader, "body", after=last, limit=_IDS_AT_ONCE)):
        pages, last = joined([np.sort(pages), more]), int(more[-1])
        _, firsts = np.unique(reader.owners[pages], return_index=True)
        keys = sampling_key(pages)
        keys[firsts] = -1
        pages = pages[np.lexsort((keys, reader.owners[pages]))]
        ranks = np.arange(len(pages)) - np.searchsorted(owners := reader.owners[pages], owners)
        pages, ranks = pages[ranks < PAGES_PER_ENTITY], ranks[ranks < PAGES_PER_ENTITY]
    order = np.lexsort((entity_keys[reader.owners[pages]], ranks))
    chosen: list[int] = pages[order[:PAGES_READ]].tolist()
    return chosen


def _with_peeks(citations: Citations, peeks: dict[int, Peeked]) -> Evidence:
    contents = {
        id_: [peeked.content]
        for id_, peeked in peeks.items()
        if len(distinct(peeked.content.words.terms)) >= _FEWEST_WORDS
    } | citations.crawled
    words = {id_: joined(page.words.terms for page in own) for id_, own in contents.items()}
    links = {id_: joined(page.sites for page in own) for id_, own in contents.items()}
    size = citations.size
    return Evidence(citations, peeks, contents, Features.of(size, words), Features.of(size, links))
