"""Communities by the Leiden algorithm, and how far given groups are communities."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from corpuscore.db import Ints
from corpuscore.network.maths.graph import SEED, Floats, Graph

SHUFFLES = 999
# The best of several runs is kept. A small network, where luck matters most, gets more of them.
_MOST_TRIALS, _EDGES_OVER_ALL_TRIALS = 100, 200_000
_PASSES = 3
_SHUFFLES_AT_ONCE, _CELLS_AT_ONCE = 500, 1 << 25
_MOST_IN_A_BYTE = 255


def communities(graph: Graph, weighted: bool) -> tuple[Ints, float]:
    """Return each node's community, from 1 for the largest, and their modularity.

    The network is read as undirected. Two nodes that link both ways have one edge, whose weight,
    if `weighted`, is the sum of both.
    """
    from graspologic_native import leiden_csr  # type: ignore[attr-defined]

    if not len(graph.weights):
        return np.arange(1, graph.order + 1), 0.0
    matrix = graph.matrix()
    matrix = (matrix + matrix.T).tocsr()
    if not weighted:
        matrix.data[:] = 1
    _, found = leiden_csr(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data,
        graph.order,
        iterations=_PASSES,
        seed=SEED,
        trials=min(max(_EDGES_OVER_ALL_TRIALS // len(graph.weights), 1), _MOST_TRIALS),
    )
    _, firsts, labels, sizes = np.unique(
        [found[node] for node in range(graph.order)], True, True, True
    )
    numbers = np.argsort(np.lexsort((firsts, -sizes)))[labels]
    both_ways = matrix.tocoo()
    undirected = Graph(graph.order, both_ways.row, both_ways.col, both_ways.data)
    return numbers + 1, float(_modularities(undirected, numbers[None])[0])


def modularity_against_chance(graph: Graph, groups: Ints) -> tuple[float, float]:
    """Return the directed modularity of groups, and the chance that shuffled ones reach it."""
    random, groups = np.random.default_rng(SEED), groups.astype(np.min_scalar_type(groups.max()))
    found, reached = float(_modularities(graph, groups[None])[0]), 0
    step = min(max(_CELLS_AT_ONCE // graph.order, 1), _SHUFFLES_AT_ONCE)
    for done in range(0, SHUFFLES, step):
        shuffled = np.array([random.permutation(groups) for _ in range(min(step, SHUFFLES - done))])
        reached += int(np.count_nonzero(_modularities(graph, shuffled) >= found - 1e-12))
    return found, (1 + reached) / (1 + SHUFFLES)


def _modularities(graph: Graph, partitions: Ints) -> Floats:
    """Return the modularity of each row of groups, as Leicht and Newman define it."""
    total = graph.weights.sum()
    given, got = (
        np.bincount(end, graph.weights, graph.order) / total
        for end in (graph.sources, graph.targets)
    )
    expected = [np.bincount(groups, given) @ np.bincount(groups, got) for groups in partitions]
    by_node, within = np.ascontiguousarray(partitions.T), np.zeros(len(partitions))
    # Each edge is compared in all the partitions at once, and counted in bytes, which is quickest.
    for sources, targets, weight in _runs_of_equal_weight(graph):
        is_within = by_node.take(sources, axis=0) == by_node.take(targets, axis=0)
        within += weight * is_within.view(np.uint8).sum(axis=0, dtype=np.uint8)
    modularities: Floats = within / total - expected
    return modularities


def _runs_of_equal_weight(graph: Graph) -> Iterator[tuple[Ints, Ints, np.float64]]:
    order = np.argsort(graph.weights, kind="stable")
    starts = np.flatnonzero(np.diff(graph.weights[order], prepend=0))
    for start, end in pairwise([*starts.tolist(), len(order)]):
        for at in range(start, end, _MOST_IN_A_BYTE):
            edges = order[at : min(at + _MOST_IN_A_BYTE, end)]
            yield graph.sources[edges], graph.targets[edges], graph.weights[edges[0]]
