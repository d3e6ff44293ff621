"""Checking a corpus: everything that is kept up to date, worked out again from the start."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np
from sqlalchemy import select

from corpuscore.db import LOW_HALF, PACKED, Ints, count_each, distinct, ints, joined, pair_keys
from corpuscore.lru import lru_to_url
from corpuscore.memory import Reader
from corpuscore.memory.graph import WEIGHTS, all_links, all_pages
from corpuscore.memory.pages import inconsistencies, pages_with
from corpuscore.memory.prefix_trie import PrefixTrie
from corpuscore.memory.queries.network import edge_blocks
from corpuscore.memory.schema.core import entities, entity_counts
from corpuscore.shapes.history import Discrepancy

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
    return list(islice(chain(*checks), MAX_REPORTED))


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
    edges = np.concatenate(
        [np.empty((0, 2 + len(WEIGHTS)), PACKED), *edge_blocks(reader, weights=WEIGHTS)]
    )
    keys = np.append(pair_keys(edges[:, 0], edges[:, 1]), np.iinfo(np.int64).max)
    weights = np.zeros((len(edges), len(WEIGHTS)), PACKED)
    linking, links, unknown = [], 0, []
    for block in all_links(reader):
        advance(links, reader.counters.page_links, "Counting links")
        sources, targets = owners[block.sources], owners[block.targets]
        pairs, between = pair_keys(sources, targets), sources != targets
        for column in range(1 if block.places is None else len(WEIGHTS)):
            chosen = between & (block.places == column) if column else between
            found, counts = count_each(pairs[chosen])
            known = keys[rows := np.searchsorted(keys, found)] == found
            weights[rows[known], column] += counts[known]
            unknown.append(found[~known])
        linking.append(block.page_ids)
        links += len(targets)
    if links != reader.counters.page_links:
        yield Discrepancy("hyperlinks", reader.counters.page_links, links)
    for key in distinct(joined(unknown)).tolist():
        yield Discrepancy(f"link from entity {key >> 32} to {key & LOW_HALF}", None, "present")
    for row, column in np.argwhere(weights != edges[:, 2:])[:MAX_REPORTED].tolist():
        source, target, *held = edges[row].tolist()
        what = f"{WEIGHTS[column]} weight" if column else "weight"
        counted = int(weights[row, column])
        yield Discrepancy(f"{what} from entity {source} to {target}", held[column], counted)
    crawled = pages_with(reader, "fetch")
    if not np.array_equal(crawled, joined(linking)):
        yield Discrepancy("crawled pages that have their links", len(joined(linking)), len(crawled))

    def cited_by(*statuses: str) -> Ints:
        citing = reader.column(select(entities.c.id).where(entities.c.status.in_(statuses)))
        cited: Ints = edges[np.isin(edges[:, 0], citing), 1]
        return cited

    for name, ids in {
        "pages": owners[owners != 0],
        "crawled_pages": owners[joined(linking)],
        "indegree": cited_by("IN", "UNDECIDED", "DISCOVERED"),
        "outdegree": edges[:, 0],
        "cited_by_in": cited_by("IN"),
    }.items():
        recounted = np.bincount(ids, minlength=size).tolist()
        stored = dict(reader.rows(select(entity_counts.c.id, entity_counts.c[name])))
        for entity_id, count in enumerate(recounted):
            if stored.get(entity_id, 0) != count:
                yield Discrepancy(f"{name} of entity {entity_id}", stored.get(entity_id), count)
