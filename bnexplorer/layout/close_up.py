"""The part of a graph around a question: as much of it as can be read in a space."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.layout.arrangement import Key, Layout, Rest, layout_network
from bnexplorer.layout.cliques import packed_clique
from bnexplorer.layout.footprint import Room, Size, node_size
from bnexplorer.layout.trees import clique_labels, layout_tree
from bnexplorer.model import Network
from bnexplorer.model.ancestry import ancestral_set

_READABLE_ZOOM = 0.77
_GAP = 22
_FULLEST = 0.95
"""The share of the space that the first trial's boxes would take up, with their gaps."""
_MOST_BOXES = 24
_MOST_ON_PATHS = 0.7
"""The share of the room that the ways to the other targets and the findings may take."""

_DETOUR = 2.5
"""A step to a vertex that has no bearing on the question counts as this many."""

Neighbours = Sequence[Sequence[int]]


def graph_around(
    network: Network, whole: Layout[str], variables: Sequence[str], space: Size, room: Room
) -> Layout[str]:
    """The first of the `variables`, the shortest paths to the others, and then what lies nearest.

    With no variables, it starts from the one that has the most arcs.
    """
    neighbours = [(*p, *c) for p, c in zip(network.parents, network.children, strict=True)]
    wanted = list(map(network.index, variables)) or [_hub(neighbours)]
    names = network.variables

    def arrange(part: Collection[int]) -> Layout[str]:
        only = {names[v] for v in part}
        return layout_network(network, space, automatic=True, only=only, room=room)

    paths = _shortest_paths(neighbours, wanted[0], ancestral_set(network, wanted))
    layout, part = _readable_part(
        network, paths, wanted, lambda v: node_size(network.nodes[v], room), arrange, space
    )
    beyond = _beyond(neighbours, part)
    return _within(whole, layout, {names[v]: count for v, count in beyond.items()})


def tree_around(
    network: Network, tree: CliqueTree, whole: Layout[int], variables: Sequence[str], space: Size
) -> Layout[int]:
    """The same for cliques: from the one that answers for the first variable, to the others'."""
    numbers = list(map(network.index, variables))
    wanted = [tree.home[v] for v in numbers] or [_hub(tree.neighbours)]
    if numbers:
        wanted[0] = min(tree.containing(numbers[0]), key=tree.cells)
    bearing = {clique for v in numbers for clique in tree.containing(v)}
    paths = _shortest_paths(tree.neighbours, wanted[0], bearing)

    def size(clique: int) -> Size:
        return packed_clique(*clique_labels(network, tree, clique, whole.parents[clique])).size

    layout, part = _readable_part(
        network, paths, wanted, size, lambda c: layout_tree(network, tree, space, only=c), space
    )
    return _within(whole, layout, _beyond(tree.neighbours, part))


def _shortest_paths(neighbours: Neighbours, start: int, bearing: Collection[int]) -> dict[int, int]:
    """By Dijkstra's method, the vertex before each on its path from the start, nearest first."""
    previous: dict[int, int] = {}
    frontier = [(0.0, start, start)]
    while frontier:
        distance, v, before = heapq.heappop(frontier)
        if v not in previous:
            previous[v] = before
            for u in neighbours[v]:
                heapq.heappush(frontier, (distance + (1 if u in bearing else _DETOUR), u, v))
    return previous


def _readable_part(
    network: Network,
    previous: Mapping[int, int],
    wanted: Sequence[int],
    size: Callable[[int], Size],
    arrange: Callable[[Collection[int]], Layout[Key]],
    space: Size,
) -> tuple[Layout[Key], set[int]]:
    """Try smaller and smaller parts, until the layout of one can be read."""

    def area(vertices: Iterable[int]) -> float:
        return sum((width + _GAP) * (height + _GAP) for width, height in map(size, vertices))

    budget = _FULLEST * math.prod(space)
    while True:
        part = _grown(previous, wanted, area, budget)
        layout = arrange(part)
        if len(part) == 1 or layout.zoom(network, space) >= _READABLE_ZOOM:
            return layout, part
        budget = 0.8 * area(part)


def _grown(
    previous: Mapping[int, int],
    wanted: Sequence[int],
    area: Callable[[Iterable[int]], float],
    budget: float,
) -> set[int]:
    """The vertices that fit the budget. Each comes with its path to the first, if there is one."""
    part, used = {wanted[0]}, area(wanted[:1])
    nearest = islice(previous, _MOST_BOXES)
    for goal, share in chain(((v, _MOST_ON_PATHS) for v in wanted), ((v, 1) for v in nearest)):
        path: list[int] = []
        while goal not in part and len(path) < _MOST_BOXES:
            path.append(goal)
            goal = previous.get(goal, wanted[0])
        if len(part) + len(path) <= share * _MOST_BOXES and used + area(path) <= share * budget:
            part.update(path)
            used += area(path)
    return part


def _beyond(neighbours: Neighbours, part: set[int]) -> dict[int, int]:
    return {v: len(left_out) for v in part if (left_out := set(neighbours[v]) - part)}


def _within(whole: Layout[Key], part: Layout[Key], beyond: dict[Key, int]) -> Layout[Key]:
    shown = np.array([key in part.positions for key in whole.positions])
    centres = np.array(list(whole.positions.values()), dtype=float)
    return part if shown.all() else replace(part, rest=Rest(centres, shown, beyond))


def _hub(neighbours: Neighbours) -> int:
    return max(range(len(neighbours)), key=lambda v: len(neighbours[v]))
