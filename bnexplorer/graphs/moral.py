"""Undirected graphs in which the variables that share a table are neighbours."""

from collections.abc import Collection, Iterable
from itertools import combinations

from bnexplorer.model import Network

Graph = dict[int, set[int]]


def interaction_graph(scopes: Iterable[Collection[int]]) -> Graph:
    graph: Graph = {}
    for scope in scopes:
        for v in scope:
            if v in graph:
                graph[v].update(scope)
            else:
                graph[v] = set(scope)
    for v, neighbours in graph.items():
        neighbours.remove(v)
    return graph


def families(network: Network) -> list[tuple[int, ...]]:
    """The scope of each variable's table."""
    return [(*parents, v) for v, parents in enumerate(network.parents)]


def moral_graph(network: Network) -> Graph:
    """The DAG with each node's parents married and the directions dropped."""
    return interaction_graph(families(network))


def marriages(network: Network, children: Iterable[int] | None = None) -> list[tuple[int, int]]:
    """The edges of the moral graph that are not arcs; or just those due to these children."""
    parents = network.parents
    wedded = parents if children is None else [parents[child] for child in children]
    couples = {pair for family in wedded for pair in combinations(sorted(family), 2)}
    return sorted((a, b) for a, b in couples if a not in parents[b] and b not in parents[a])
