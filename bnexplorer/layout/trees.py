"""Where the cliques of a tree are drawn."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.layout import placement
from bnexplorer.layout.arrangement import Layout, keyed
from bnexplorer.layout.cliques import packed_clique
from bnexplorer.layout.footprint import (
    SCREEN,
    SEPARATOR_ROOM,
    Room,
    Size,
    clique_grid,
    separator_width,
)
from bnexplorer.layout.grid import MOST_ON_A_GRID, compact
from bnexplorer.layout.spacing import Space
from bnexplorer.model import Network

_READABLE_ZOOM = 0.76


def layout_tree(
    network: Network,
    tree: CliqueTree,
    space: Size | None = None,
    *,
    only: Collection[int] | None = None,
    room: Room = SCREEN,
) -> Layout[int]:
    """A tidy tree that hangs from its central clique; or packed, if that suits a `space` better.

    Args:
        only: Lay out just these cliques, and those between them.
    """
    if not tree.cliques:
        return Layout({})
    parents = placement.hang(tree.neighbours)
    if only is not None:
        parents = _spanning(parents, only)
    cliques = sorted(parents)
    number = {clique: at for at, clique in enumerate(cliques)}
    labels = [clique_labels(network, tree, clique, parents[clique]) for clique in number]
    boxes = [clique_grid(shared + others, room).size for shared, others in labels]
    sizes = [
        (max(width, separator_width(shared, room)), height)
        for (width, height), (shared, _) in zip(boxes, labels, strict=True)
    ]
    renumbered = {number[c]: None if p is None else number[p] for c, p in parents.items()}
    xs, depths = placement.tidy_tree(renumbered, sizes)
    centres = placement.fold(xs, depths, sizes, SEPARATOR_ROOM + 28, SEPARATOR_ROOM + 16)
    hanging = Layout(
        keyed(cliques, np.array(centres)), {}, room, dict(zip(cliques, boxes, strict=True)), parents
    )
    if space is None or len(number) > MOST_ON_A_GRID:
        return hanging
    fitted = Space(space, (20, 21))
    if fitted.zoom(centres, sizes) >= _READABLE_ZOOM:
        return hanging
    boxes = [packed_clique(*pair).size for pair in labels]
    edges = [(parent, child) for child, parent in renumbered.items() if parent is not None]
    packed = compact(np.array(boxes), edges, fitted, flow=False)
    packed_sizes = dict(zip(cliques, boxes, strict=True))
    return replace(hanging, positions=keyed(cliques, packed), sizes=packed_sizes, packed=True)


def clique_members(
    tree: CliqueTree, clique: int, parent: int | None
) -> tuple[list[int], list[int]]:
    """The variables that a clique shares with its parent, and the others."""
    shared = frozenset() if parent is None else tree.separator(clique, parent)
    return sorted(shared), sorted(tree.cliques[clique] - shared)


def clique_labels(
    network: Network, tree: CliqueTree, clique: int, parent: int | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    shared, others = clique_members(tree, clique, parent)
    nodes = network.nodes
    return tuple(nodes[v].label for v in shared), tuple(nodes[v].label for v in others)


def _spanning(parents: dict[int, int | None], wanted: Collection[int]) -> dict[int, int | None]:
    """The smallest subtree that holds the wanted vertices."""
    below = {v: int(v in wanted) for v in parents}
    for v, parent in reversed(parents.items()):
        if parent is not None:
            below[parent] += below[v]
    root = next(v for v in reversed(parents) if below[v] == len(wanted))
    return {root: None} | {v: p for v, p in parents.items() if 0 < below[v] < len(wanted)}
