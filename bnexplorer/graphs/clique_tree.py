"""The clique tree that an elimination ordering induces."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bnexplorer.graphs.elimination import Heuristic, Ordering, eliminate_in_order, find_ordering
from bnexplorer.graphs.moral import families, moral_graph
from bnexplorer.model import Network
from bnexplorer.model.value import Cached

# Every message out of a clique multiplies all the others, so a hub costs its degree squared.
MOST_SIBLINGS_ON_A_SEPARATOR = 4


@dataclass(frozen=True)
class CliqueTree(Cached):
    """One connected tree; empty separators join the parts of a disconnected network."""

    ordering: Ordering
    sizes: tuple[int, ...]
    cliques: tuple[frozenset[int], ...]
    edges: tuple[tuple[int, int], ...]
    """Each clique but the root, with its parent."""
    home: tuple[int, ...]
    """The clique that holds each variable's table, and its finding."""

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        neighbours: list[list[int]] = [[] for _ in self.cliques]
        for child, parent in self.edges:
            neighbours[child].append(parent)
            neighbours[parent].append(child)
        return tuple(map(tuple, neighbours))

    def separator(self, a: int, b: int) -> frozenset[int]:
        return self.cliques[a] & self.cliques[b]

    def cells(self, clique: int) -> int:
        return math.prod(self.sizes[v] for v in self.cliques[clique])

    @property
    def total_cells(self) -> int:
        """The cells of all the cliques."""
        return sum(map(self.cells, range(len(self.cliques))))

    def covers(self, network: Network) -> bool:
        """Whether each of the network's tables fits the clique that this tree gives it."""
        homes = map(self.cliques.__getitem__, self.home)
        return network.sizes == self.sizes and all(
            map(frozenset.issuperset, homes, families(network))
        )

    def containing(self, variable: int) -> tuple[int, ...]:
        return self._containing[variable]

    @cached_property
    def _containing(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.sizes]
        for index, clique in enumerate(self.cliques):
            for v in clique:
                found[v].append(index)
        return tuple(map(tuple, found))


def compile_tree(
    network: Network,
    heuristic: Heuristic = Heuristic.WEIGHTED_MIN_FILL,
    ordering: Sequence[str] | None = None,
) -> CliqueTree:
    """The tree of the maximal cliques of `ordering`, or of the one that `heuristic` finds."""
    graph = moral_graph(network)
    if ordering is None:
        return tree_of(network, find_ordering(graph, network.sizes, heuristic))
    return tree_of(network, eliminate_in_order(graph, network.sizes, network.permutation(ordering)))


def tree_of(network: Network, ordering: Ordering) -> CliqueTree:
    rank = {v: place for place, v in enumerate(ordering.variables)}.__getitem__
    cliques: list[frozenset[int]] = []
    clique_of: dict[int, int] = {}
    siblings: dict[frozenset[int], list[int]] = defaultdict(list)
    for v, near in zip(ordering.variables, ordering.neighbours, strict=True):
        clique = near | {v}
        if clique in siblings:
            # Not maximal: it is the separator of an earlier clique, which takes its place.
            clique_of[v] = siblings[clique].pop()
        else:
            clique_of[v] = len(cliques)
            cliques.append(clique)
        siblings[near].append(clique_of[v])

    edges = []
    for separator, children in siblings.items():
        top = clique_of[min(separator, key=rank)] if separator else children.pop()
        members = [top, *sorted(children, key=lambda c: len(cliques[c]))]
        edges += [
            (child, members[place // MOST_SIBLINGS_ON_A_SEPARATOR])
            for place, child in enumerate(members[1:])
        ]
    home = [clique_of[min(family, key=rank)] for family in families(network)]
    return CliqueTree(ordering, network.sizes, tuple(cliques), tuple(edges), tuple(home))


def clique_name(clique: int) -> str:
    return f"C{clique + 1}"
