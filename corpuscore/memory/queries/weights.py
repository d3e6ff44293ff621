"""Links between entities, worked out from the links of pages rather than read from their table."""

from collections.abc import Iterable
from itertools import compress

import numpy as np
from sqlalchemy import select

from corpuscore.db import LOW_HALF, Ints, count_each, group_starts, ints, joined, pair_keys
from corpuscore.memory import Reader
from corpuscore.memory.graph import LinkBlock, all_links
from corpuscore.memory.schema.core import entities, entity_counts
from corpuscore.shapes.network import PLACES
from corpuscore.system.cancellation import check_cancelled

DEGREES = "indegree", "outdegree", "cited_by_in"


def weigh(reader: Reader, blocks: Iterable[LinkBlock]) -> tuple[Ints, Ints, int]:
    """Return the edges that pages' links make, the entity of each page, and how many links."""
    owners, keys, weights, sources, links = reader.owners, [], [], [], 0
    for block in blocks:
        check_cancelled()
        sources.append(owners[block.page_ids])
        starts, ends = np.repeat(sources[-1], block.lengths), owners[block.targets]
        found, counts = count_each(pair_keys(starts, ends)[starts != ends])
        keys.append(found)
        weights.append(counts)
        links += len(ends)
    pairs, sums = _summed(joined(keys), joined(weights))
    return np.column_stack([pairs >> 32, pairs & LOW_HALF, sums]), joined(sources), links


def weight_changes(before: Ints, after: Ints) -> Ints:
    """Return rows of source, target and both weights where two networks differ, most first."""
    keys = joined(pair_keys(edges[:, 0], edges[:, 1]) for edges in (before, after))
    pairs, old = _summed(keys, joined([before[:, 2], np.zeros_like(after[:, 2])]))
    _, new = _summed(keys, joined([np.zeros_like(before[:, 2]), after[:, 2]]))
    rows: Ints = np.column_stack([pairs >> 32, pairs & LOW_HALF, old, new])[old != new]
    return rows[np.argsort(-np.abs(rows[:, 3] - rows[:, 2]), kind="stable")]


def degrees(edges: Ints, statuses: dict[str, Ints], size: int) -> list[Ints]:
    """Return each of the `DEGREES` by entity id, given the IN and OUT ids."""
    sources, targets = edges[:, 0], edges[:, 1]
    is_in, is_out = (np.isin(sources, statuses[status]) for status in ("IN", "OUT"))
    return [np.bincount(ids, minlength=size) for ids in (targets[~is_out], sources, targets[is_in])]


def _summed(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys in order, and the sum of the values of each."""
    if not len(keys):
        return keys, values
    order = np.argsort(keys, kind="stable")
    starts = group_starts(keys[order])
    return keys[order][starts], np.add.reduceat(values[order], starts)


def stand_in(reader: Reader, key: object, with_counts: bool) -> None:
    """Make the reader's links between entities those that its wave and its masks keep.

    `key` tells its filter from others. Without `with_counts`, degrees may stay the present's.
    """
    reader.take_connection()
    if reader.only_places is not None and reader.only_pages is None and not reader.wave_id:
        weight = " + ".join(compress(PLACES, reader.only_places[1:]))
        reader.sql(
            f"CREATE TEMP VIEW entity_links AS SELECT source, target, {weight} AS weight"
            f" FROM main.entity_links WHERE {weight} > 0"
        )
        if not with_counts:
            return
    counters, cache = reader.counters, reader.memory.weighed
    key = key, reader.wave_id, counters.revision, counters.owners_version
    if (found := cache.get(key)) is None:
        found = weigh(reader, all_links(reader))
        kept = list(cache.items())[-1:]
        reader.memory.weighed = dict([*kept, (key, found)])
    reader.edges, fetched, counters.page_links = found
    if with_counts or reader.wave_id:
        _hide_counts(reader, found[0], fetched)


def _hide_counts(reader: Reader, edges: Ints, fetched: Ints) -> None:
    """Hide `entity_counts` behind a view with the degrees of these edges."""
    size = reader.counters.next_entity
    statuses = {
        status: ints(reader.column(select(entities.c.id).filter_by(status=status)))
        for status in ("IN", "OUT")
    }
    counts = dict(zip(DEGREES, degrees(edges, statuses, size), strict=True))
    if reader.wave_id:
        counts["crawled_pages"] = np.bincount(fetched, minlength=size)
    rows = np.column_stack([np.arange(size), *counts.values()])
    reader.sql(f"CREATE TEMP TABLE counted (id INTEGER PRIMARY KEY, {', '.join(counts)})")
    reader.write_rows("INSERT INTO counted VALUES {}", rows[rows[:, 1:].any(axis=1)])
    columns = (
        f"coalesce((SELECT {name} FROM counted WHERE id = own.id), 0) AS {name}"
        if name in counts
        else name
        for name in entity_counts.c.keys()  # noqa: SIM118 (its items are not its keys)
    )
    reader.sql(
        f"CREATE TEMP VIEW entity_counts AS SELECT {', '.join(columns)}"
        " FROM main.entity_counts AS own"
    )
