"""Checking a corpus: everything that is kept up to date, worked out again from the start."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np
from sqlalchemy import select

from corpuscore.db import LOW_HALF, Ints, distinct, ints, joined, pair_keys
from corpuscore.lru import lru_to_url
from corpuscore.memory import Reader
from corpuscore.memory.graph import all_links, all_pages
from corpuscore.memory.pages import inconsistencies, pages_with
from corpuscore.memory.prefix_trie import PrefixTrie
from corpuscore.memory.queries.network import all_edges
from corpuscore.memory.queries.weights import weigh, weight_changes
from corpuscore.memory.schema.core import entities, entity_counts, placed_links
from corpuscore.shapes.history import Discrepancy
from corpuscore.shapes.network import PLACES

MAX_REPORTED = 1000
_INDEXED_COLUMNS = {
    "prefixes": "SELECT p.value, e.id FROM entities AS e, json_each(e.prefixes) AS p",
    "tags": (
        "SELECT c.key, v.value, e.id"
        " FROM entities AS e, json_each(e.tags) AS c, json_each(c.value) AS v"
    ),
}


Advance = Callable[[int, int, str], None]


def discrepancies(reader: Reader, advance: Advance = lambda *_: None) -> list[Discrepancy]:
    """Recompute owners, weights and counts, and return where the stored ones differ.

    `advance` is called with how much is done, the total, and the name of the step.
    """
    advance(0, 0, "Checking files")
    checks = _files(reader), _indexes(reader), _owners(reader, advance), _counts(reader, advance)
    return list(islice(chain(*checks, _places(reader)), MAX_REPORTED))


def _files(reader: Reader) -> Iterator[Discrepancy]:
    with reader.memory.bodies.reading() as bodies:
        for name, file in (("corpus.sqlite", reader), ("bodies.sqlite", bodies)):
            if (verdict := file.sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
                yield Discrepancy(name, verdict, "ok")
    yield from (Discrepancy(what, count, 0) for what, count in inconsistencies(reader) if count)


def _indexes(reader: Reader) -> Iterator[Discrepancy]:
    for table, wanted in _INDEXED_COLUMNS.items():
        held = f"SELECT * FROM {table}"
        for first, second in ((held, wanted), (wanted, held)):
            if count := reader.sql(f"SELECT count(*) FROM ({first} EXCEPT {second})").scalar():
                yield Discrepancy(f"rows of {table} that disagree with the entities", count, 0)


def _owners(reader: Reader, advance: Advance) -> Iterator[Discrepancy]:
    count, trie = 0, PrefixTrie()
    for some in all_pages(reader):
        advance(count, reader.counters.next_page, "Checking owners")
        trie = PrefixTrie() if trie.is_full else trie
        owners = trie.owner_of_each(reader, some)
        stored = reader.owners[ints(map(some.__getitem__, owners))].tolist()
        for (lru, owner), held in zip(owners.items(), stored, strict=True):
            if not owner or owner != held:
                yield Discrepancy(f"owner of {lru_to_url(lru)}", held, owner or None)
        count += len(some)
    if (owned := int(np.count_nonzero(reader.owners))) != count:
        yield Discrepancy("pages with an owner", owned, count)


def _counts(reader: Reader, advance: Advance) -> Iterator[Discrepancy]:
    owners, size = reader.owners, reader.counters.next_entity
    edges = all_edges(reader)
    keys, weights = pair_keys(edges[:, 0], edges[:, 1]), np.zeros(len(edges) + 1, np.int64)
    keys, linking, links, unknown = np.append(keys, np.iinfo(np.int64).max), [], 0, []
    for block in all_links(reader):
        advance(links, reader.counters.page_links, "Counting links")
        sources, targets = owners[block.sources], owners[block.targets]
        found = pair_keys(sources, targets)[sources != targets]
        places = np.searchsorted(keys, found)
        known = keys[places] == found
        np.add.at(weights, places[known], 1)
        unknown.append(distinct(found[~known]))
        linking.append(block.page_ids)
        links += len(targets)
    if links != reader.counters.page_links:
        yield Discrepancy("hyperlinks", reader.counters.page_links, links)
    for key in distinct(joined(unknown)).tolist():
        yield Discrepancy(f"link from entity {key >> 32} to {key & LOW_HALF}", None, "present")
    for place in np.flatnonzero(weights[:-1] != edges[:, 2]).tolist():
        source, target, weight = edges[place].tolist()
        yield Discrepancy(f"weight from entity {source} to {target}", weight, int(weights[place]))
    crawled = pages_with(reader, "fetch")
    if not np.array_equal(crawled, joined(linking)):
        yield Discrepancy("crawled pages that have their links", len(joined(linking)), len(crawled))

    def cited_by(*statuses: str) -> Ints:
        citing = reader.column(select(entities.c.id).where(entities.c.status.in_(statuses)))
        cited: Ints = edges[np.isin(edges[:, 0], citing), 1]
        return cited

    for name, counted in {
        "pages": owners[owners != 0],
        "crawled_pages": owners[joined(linking)],
        "indegree": cited_by("IN", "UNDECIDED", "DISCOVERED"),
        "outdegree": edges[:, 0],
        "cited_by_in": cited_by("IN"),
    }.items():
        recounted = np.bincount(counted, minlength=size).tolist()
        stored = dict(reader.rows(select(entity_counts.c.id, entity_counts.c[name])))
        for entity_id, count in enumerate(recounted):
            if stored.get(entity_id, 0) != count:
                yield Discrepancy(f"{name} of entity {entity_id}", stored.get(entity_id), count)


def _places(reader: Reader) -> Iterator[Discrepancy]:
    for number, place in enumerate(PLACES, 1):
        placed = (b.keeping(b.places == number) for b in all_links(reader) if b.places is not None)
        weight = placed_links.c[place]
        rows = reader.rows(select(*placed_links.c["source", "target"], weight).where(weight != 0))
        stored = np.array(rows, np.int64).reshape(-1, 3)
        for source, target, held, counted in weight_changes(
            stored, weigh(reader, placed)[0]
        ).tolist():
            yield Discrepancy(f"{place} weight from entity {source} to {target}", held, counted)
