"""The functions of a graph, against networkx and against counting by hand."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from corpuscore.network import maths
from corpuscore.network.maths import Graph, centrality, cocitation
from corpuscore.network.maths.graph import SEED

SHAPES = {
    "random": nx.gnm_random_graph(90, 300, 1, directed=True),
    "sparse": nx.gnm_random_graph(60, 50, 2, directed=True),
    "grid": nx.grid_2d_graph(6, 5).to_directed(),
    "chain": nx.path_graph(40, nx.DiGraph),
    "karate": nx.karate_club_graph().to_directed(),
    "pair": nx.path_graph(2, nx.DiGraph),
}


def both(shape, weighted):
    random, theirs = np.random.default_rng(1), nx.convert_node_labels_to_integers(shape)
    for *_, data in theirs.edges(data=True):
        data["weight"] = int(random.integers(1, 7)) if weighted else 1
        data["length"] = 1 / data["weight"]
    edges = np.array(list(theirs.edges(data="weight")))
    return Graph.of(np.arange(len(theirs)), edges), theirs


def close_to(scores):
    return pytest.approx([scores[node] for node in sorted(scores)], abs=1e-8)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_measures_equal_those_of_networkx(shape, weighted, monkeypatch):
    monkeypatch.setattr(centrality, "_CELLS_AT_ONCE", 10_000)
    graph, theirs = both(SHAPES[shape], weighted)
    assert maths.pagerank(graph) == close_to(nx.pagerank(theirs, tol=1e-13, max_iter=1000))
    between = close_to(nx.betweenness_centrality(theirs, weight="length"))
    assert maths.betweenness(graph, None) == between
    assert maths.betweenness(graph, len(set(graph.sources))) == between
    if shape in ("random", "sparse", "karate"):  # in the others, networkx picks one of many
        assert [*maths.hubs_and_authorities(graph)] == [*map(close_to, nx.hits(theirs))]

    undirected = nx.empty_graph(graph.order)
    for one, other, weight in theirs.edges(data="weight"):
        back = theirs.get_edge_data(other, one, {}).get("weight", 0)
        undirected.add_edge(one, other, weight=weight + back if weighted else 1)
    numbers, modularity = maths.communities(graph, weighted)
    members = [np.flatnonzero(numbers == n).tolist() for n in range(1, numbers.max() + 1)]
    assert sorted(members, key=len, reverse=True) == members
    assert modularity == pytest.approx(nx.community.modularity(undirected, members))
    louvain = nx.community.louvain_communities(undirected, seed=1)
    assert modularity >= nx.community.modularity(undirected, louvain) - 1e-12
    assert (maths.communities(graph, weighted)[0] == numbers).all()


def test_equal_parts_share_authority_and_nearly_equal_ones_do_not():
    def authorities(weight):
        graph = Graph.of(np.arange(4), np.array([[0, 1, 10_000], [2, 3, weight]]))
        return maths.hubs_and_authorities(graph)[1]

    assert authorities(10_000) == pytest.approx([0, 0.5, 0, 0.5])
    assert authorities(10_001) == pytest.approx([0, 0, 0, 1], abs=1e-8)


def test_sampled_betweenness_estimates_the_exact(monkeypatch):
    graph, _ = both(nx.barabasi_albert_graph(300, 2, 1).to_directed(), False)
    assert maths.sample_size(graph) is None
    monkeypatch.setattr(centrality, "MAX_EXACT_STEPS", 300 * graph.size - 1)
    monkeypatch.setattr(centrality, "SAMPLED_SOURCES", 100)
    exact, sampled = (maths.betweenness(graph, n) for n in (None, maths.sample_size(graph)))
    assert 0 < np.abs(exact - sampled).max() < 0.15 * exact.max()
    assert sampled.sum() == pytest.approx(exact.sum(), rel=0.05)


@pytest.mark.parametrize("least, limit", [(1, 10_000), (2, 10_000), (1, 7), (1, 60), (1, 0)])
def test_the_pairs_most_cited_together(least, limit, monkeypatch):
    monkeypatch.setattr(cocitation, "_PAIRS_AT_ONCE", 50)
    graph, theirs = both(nx.gnm_random_graph(40, 250, 1, directed=True), True)
    counts = Counter(pair for node in theirs for pair in combinations(sorted(theirs[node]), 2))
    found = maths.most_cited_together(graph, least, limit).tolist()
    assert [n for *_, n in found] == [n for _, n in counts.most_common(limit) if n >= least]
    assert all(counts[tuple(sorted(pair))] == n for *pair, n in found)


def test_a_layout_keeps_communities_together_and_nodes_apart():
    shape = nx.connected_caveman_graph(5, 10).to_directed()
    shape.add_nodes_from([50, 51])
    graph, _ = both(shape, False)
    places = maths.lay_out(graph, np.ones(52, int), False)  # with no hint of the communities
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.diag([np.inf] * 52)
    assert (distances[:50, :50].argmin(axis=1) // 10 == np.arange(50) // 10).mean() > 0.9
    assert distances.min() > 30
    assert np.linalg.norm(places, axis=1).argsort()[-2:].tolist() == [50, 51]


@pytest.mark.parametrize("weighted", [False, True])
def test_shuffles_in_batches_are_those_made_one_by_one(weighted, monkeypatch):
    monkeypatch.setattr("corpuscore.network.maths.partitions._SHUFFLES_AT_ONCE", 70)
    random, matrix = np.random.default_rng(3), 1 - np.eye(60)
    matrix *= random.integers(0, 4 if weighted else 2, matrix.shape)
    graph = Graph(60, *matrix.nonzero(), matrix[matrix.nonzero()])
    matrix /= matrix.sum()
    matrix -= np.outer(matrix.sum(axis=1), matrix.sum(axis=0))
    groups, random = np.arange(60) // 45, np.random.default_rng(SEED)
    partitions = [groups, *(random.permutation(groups) for _ in range(maths.SHUFFLES))]
    each = np.array([matrix[own[:, None] == own].sum() for own in partitions])
    expected = each[0], np.mean(each >= each[0] - 1e-12)
    assert maths.modularity_against_chance(graph, groups) == pytest.approx(expected)
