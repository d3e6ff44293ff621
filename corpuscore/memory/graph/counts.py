"""Keeps entity links and counts in step with pages, in the transaction that changes them."""

import numpy as np

from corpuscore.db import (
    LOW_HALF,
    Ints,
    Transaction,
    as_json,
    count_each,
    distinct,
    ints,
    joined,
    json_text,
    pair_keys,
)
from corpuscore.shapes.entities import Status
from corpuscore.shapes.network import PLACES

WEIGHTS = ("weight", *PLACES)
_COUNTS = ("pages", "crawled_pages", "indegree", "outdegree", "cited_by_in")
_NEVER = 1 << 62
_SOURCES_PER_QUERY = 200


class CountChanges:
    """Collects changes to entity counts and link weights, to write them in one batch."""

    def __init__(self) -> None:
        self._links: list[tuple[Ints, int, Ints]] = []  # edges, one of `WEIGHTS`, its changes
        self._counts: list[tuple[str, Ints, Ints]] = []
        self._seen_times: list[tuple[Ints, Ints]] = []

    def places(self, sources: Ints, targets: Ints, places: Ints | None, sign: int) -> None:
        """Count hyperlinks in the weights by place alone."""
        if places is not None:
            keys, between = pair_keys(sources, targets), sources != targets
            for number in range(1, len(WEIGHTS)):
                found, counts = count_each(keys[between & (places == number)])
                self._links.append((found, number, counts * sign))

    def links(self, sources: Ints, targets: Ints, sign: int, places: Ints | None) -> None:
        """Count hyperlinks, given as the owners of their two ends."""
        between = sources != targets
        keys, counts = count_each(pair_keys(sources[between], targets[between]))
        self._links.append((keys, 0, counts * sign))
        self.places(sources, targets, places, sign)

    def count(self, name: str, entity_ids: Ints, sign: int) -> None:
        ids, counts = count_each(entity_ids)
        self._counts.append((name, ids, counts * sign))

    def seen(self, entity_ids: Ints, times: Ints) -> None:
        """Note that entities were seen at these times, for `first_seen` and `last_seen`."""
        keys = distinct(pair_keys(entity_ids, times))
        self._seen_times.append((keys >> 32, keys & LOW_HALF))

    def statuses(self, reader: Transaction, changes: list[tuple[int, Status, Status]]) -> None:
        """Update the citation counts of the entities cited by those whose status changes."""
        for column, name in enumerate(("indegree", "cited_by_in")):
            for sign in (1, -1):
                ids = [
                    entity_id
                    for entity_id, old, new in changes
                    if _citing(new)[column] - _citing(old)[column] == sign
                ]
                for start in range(0, len(ids), _SOURCES_PER_QUERY):
                    targets = reader.sql_json(
                        "SELECT json_group_array(target)"
                        " FROM json_each(?) CROSS JOIN entity_links ON source = value",
                        json_text(ids[start : start + _SOURCES_PER_QUERY]),
                    )
                    self.count(name, ints(targets), sign)

    def write(self, writer: Transaction) -> None:
        self._write_links(writer)
        if self._counts or self._seen_times:
            self._write_counts(writer)

    def _write_links(self, writer: Transaction) -> None:
        if not len(keys := distinct(joined(keys for keys, _, _ in self._links))):
            return
        columns = WEIGHTS[: 1 + max(column for _, column, _ in self._links)]
        changes = np.zeros((len(keys), len(columns)), np.int64)
        for found, column, counts in self._links:
            changes[np.searchsorted(keys, found), column] += counts
        rows = np.column_stack([keys >> 32, keys & LOW_HALF, changes])[changes.any(axis=1)]
        keys, weighed = keys[changes[:, 0] != 0], rows[rows[:, 2] != 0]
        old = ints(
            writer.sql_json(
                "SELECT json_group_array(coalesce((SELECT weight FROM entity_links WHERE"
                f" source = value >> 32 AND target = value & {LOW_HALF}), 0)) FROM json_each(?)",
                as_json(keys),
            )
        )
        sums = ", ".join(f"{name} = {name} + excluded.{name}" for name in columns)
        writer.write_rows(
            f"INSERT INTO entity_links (source, target, {', '.join(columns)}) VALUES {{}}"
            f" ON CONFLICT DO UPDATE SET {sums}",
            rows,
        )
        if (is_gone := old + weighed[:, 2] == 0).any():
            writer.sql(
                "DELETE FROM entity_links WHERE (source, target) IN"
                f" (SELECT value >> 32, value & {LOW_HALF} FROM json_each(?))",
                as_json(keys[is_gone]),
            )
        for turned, sign in ((old == 0, 1), (is_gone, -1)):
            if turned.any():
                self._count_degrees(writer, weighed[turned, 0], weighed[turned, 1], sign)

    def _count_degrees(self, writer: Transaction, sources: Ints, targets: Ints, sign: int) -> None:
        """Update degrees for entity links that appear or vanish. `sources` must be sorted."""
        ids, repeats = count_each(sources)
        statuses = writer.sql_json(
            "SELECT json_group_array((SELECT status FROM entities WHERE entities.id = value))"
            " FROM json_each(?)",
            as_json(ids),
        )
        citing = np.repeat([_citing(status) for status in statuses], repeats, axis=0)
        self.count("outdegree", sources, sign)
        self.count("indegree", targets[citing[:, 0]], sign)
        self.count("cited_by_in", targets[citing[:, 1]], sign)

    def _write_counts(self, writer: Transaction) -> None:
        ids = distinct(
            joined([*(ids for _, ids, _ in self._counts), *(ids for ids, _ in self._seen_times)])
        )
        rows = np.zeros((len(ids), len(_COUNTS) + 3), np.int64)
        rows[:, 0], rows[:, -2] = ids, _NEVER
        for name, entity_ids, changes in self._counts:
            rows[np.searchsorted(ids, entity_ids), 1 + _COUNTS.index(name)] += changes
        for entity_ids, times in self._seen_times:
            places = np.searchsorted(ids, entity_ids)
            np.minimum.at(rows[:, -2], places, times)
            np.maximum.at(rows[:, -1], places, times)
        sums = ", ".join(f"{name} = {name} + excluded.{name}" for name in _COUNTS)
        writer.write_rows(
            f"INSERT INTO entity_counts VALUES {{}} ON CONFLICT (id) DO UPDATE SET {sums},"
            f" first_seen = nullif(min(coalesce(first_seen, {_NEVER}), excluded.first_seen),"
            f" {_NEVER}), last_seen = nullif(max(coalesce(last_seen, 0), excluded.last_seen), 0)",
            rows[ids != 0],
        )


def _citing(status: Status) -> tuple[bool, bool]:
    """Return whether an entity's links count towards `indegree`, and towards `cited_by_in`."""
    return status != "OUT", status == "IN"
