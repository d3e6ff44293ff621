"""Who cites whom, in four bytes an edge. All work on the edges is done a block at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy  # its parts load on first use

from corpuscore.db import LOW_HALF, Ints, count_each, joined, parse_ints
from corpuscore.memory import Reader
from corpuscore.prospects.features import Flags, Floats, weigh_terms
from corpuscore.system.cancellation import check_cancelled

_EDGES_PER_BLOCK = 200_000
_FLAG_BITS, _IN_TEXT, _ONLY_IN_TEMPLATES = 2, 1, 2
_PACKED_EDGES = f"""SELECT group_concat((source << 32) + (target << {_FLAG_BITS})
    + iif(content > 0, {_IN_TEXT}, 0) + iif(template >= weight, {_ONLY_IN_TEMPLATES}, 0))
    FROM entity_links WHERE source >= ? AND source < ?"""


class _Block(NamedTuple):
    sources: Ints
    degrees: Ints
    ends: Ints
    """Each source's edges in turn, as the target's id followed by the flags."""

    @property
    def targets(self) -> Ints:
        return self.ends >> _FLAG_BITS


class Citers:
    """Like `Features` in which an entity's terms are the ids of those that cite it."""

    def __init__(self, reader: Reader) -> None:
        self._size = size = reader.counters.next_entity
        self._blocks = list(_read_blocks(reader))
        degrees = np.zeros(size, np.int64)
        for block in self._blocks:
            degrees[block.sources] = block.degrees
        cited = int(np.count_nonzero(self._sum_over_citers(np.ones(size))))
        _, self._weights = weigh_terms(degrees, cited)
        lengths = np.sqrt(self._sum_over_citers(self._weights**2))
        self._scales = np.divide(1, lengths, out=np.zeros(size), where=lengths > 0)

    def count(self, citing: Flags) -> tuple[Ints, Ints, Ints]:
        """Count those of `citing` that cite each entity: at all, in text, only in templates."""
        kinds = np.arange(1 << _FLAG_BITS)
        counts = np.zeros((self._size, len(kinds)), np.int64)
        for block in self._blocks:
            np.add.at(counts.ravel(), block.ends[citing[block.sources].repeat(block.degrees)], 1)
        in_text, in_templates = (kinds & flag > 0 for flag in (_IN_TEXT, _ONLY_IN_TEMPLATES))
        return counts.sum(axis=1), counts @ in_text, counts @ in_templates

    def rows(self, ids: Ints) -> "scipy.sparse.csr_array":
        """Return the rows of these distinct entities."""
        row_of, is_wanted = np.zeros(self._size, np.int32), np.zeros(self._size, bool)
        row_of[ids], is_wanted[ids] = np.arange(len(ids)), True
        cited, citing = [], []
        for block in self._blocks:
            edges = np.flatnonzero(is_wanted.take(targets := block.targets))
            cited.append(targets[edges])
            citing.append(block.sources.repeat(block.degrees)[edges])
        targets, sources = joined(cited), joined(citing)
        values = self._weights[sources] * self._scales[targets]
        return scipy.sparse.csr_array((values, (row_of[targets], sources)), (len(ids), self._size))

    def scores(self, weights: Floats) -> Floats:
        return self._sum_over_citers(weights * self._weights) * self._scales

    def _sum_over_citers(self, values: Floats) -> Floats:
        sums = np.zeros(self._size)
        for block in self._blocks:
            np.add.at(sums, block.targets, values[block.sources].repeat(block.degrees))
        return sums


def _read_blocks(reader: Reader) -> Iterator[_Block]:
    listed = "SELECT group_concat(id), group_concat(outdegree) FROM entity_counts WHERE outdegree"
    ids, degrees = map(parse_ints, reader.sql(listed).one())
    firsts = ids[np.diff(np.cumsum(degrees) // _EDGES_PER_BLOCK, prepend=0) > 0]
    for start, end in pairwise([0, *firsts.tolist(), reader.counters.next_entity]):
        check_cancelled()
        edges = np.sort(parse_ints(reader.sql(_PACKED_EDGES, start, end).scalar()))
        yield _Block(*count_each(edges >> 32), (edges & LOW_HALF).astype(np.int32))
