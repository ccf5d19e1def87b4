"""Fitting a graph to a pane by moving its boxes, so that their text keeps a size that can be read.

Units are the pane's pixels.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSizeF

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.gui.canvas.painter import text_width
from bnexplorer.gui.features.teach.drawing.lettering import TypeRange, line_height
from bnexplorer.layout import placement
from bnexplorer.layout.footprint import Size
from bnexplorer.layout.text import ems, wrapped
from bnexplorer.model import Kind, Network, Node, Position
from bnexplorer.model.value import remember_last

Pairs = NDArray[np.float64]
"""A row of x and y, or of width and height, for each box."""

MARGIN = 16
PORT = 24
_MOST_FITTED = 120
"""Boxes. More are never seen whole with their names."""
_MOST_BUTTONS = 3
_WIDEST_BUTTONS = 12
_WIDE_NAME, _NARROW_NAME = 12, 6
"""These three are in ems."""
_CARD_TYPE = 11
"""A name of this size fits the cards that the positions were chosen for."""
_MOST_STRETCH = 1.5
_GAPS = np.array([0.8, 1.25])
"""The least room between two nodes, across and down, in ems."""
_MOST_MEMBERS, _MOST_SHARED = 8, 4


class NetworkFit(NamedTuple):
    names: list[str]
    centres: Pairs
    sizes: Pairs
    scale: Pairs
    """From the network's own positions to `centres`."""
    size: int
    """Of the names."""
    wrap: float
    """The width in ems at which names wrap."""
    state_size: int
    """0 if there is no room for the states."""
    whole: bool


class TreeFit(NamedTuple):
    cliques: list[int]
    """The clique in each box."""
    parents: dict[int, int | None]
    """By box."""
    centres: Pairs
    sizes: Pairs
    separators: list[Size]
    size: int
    extent: Size

    def within(self, room: QSizeF) -> bool:
        return self.extent[0] <= room.width() and self.extent[1] <= room.height()


def state_buttons(node: Node) -> tuple[str, ...]:
    """The states that a node offers side by side. Too many, or too long, go in a menu."""
    labels = node.state_labels
    few = 1 < len(labels) <= _MOST_BUTTONS
    return labels if few and len(labels) * max(map(ems, labels)) <= _WIDEST_BUTTONS else ()


def name_lines(node: Node, wrap: float) -> tuple[str, ...]:
    return wrapped(node.label, wrap, True).lines


def fit_network(
    network: Network, places: Mapping[str, Position], room: QSizeF, sizes: TypeRange, states: bool
) -> NetworkFit:
    """The same arrangement, stretched each way to fill the room. Names give way last."""
    names = [name for name in network.variables if name in places]
    points = np.array([places[name] for name in names], dtype=float).reshape(-1, 2)
    least = max(sizes.least, 13)
    usual = np.full(2, least / _CARD_TYPE)
    if len(names) > _MOST_FITTED:
        boxes = _narrow_sizes(network, least)[[name in places for name in network.variables]]
        return NetworkFit(names, points * usual, boxes, usual, least, _NARROW_NAME, 0, False)
    nodes = list(map(network.node, names))
    apart, space = np.abs(points[:, None] - points), np.array(room.toTuple()) - 2 * MARGIN
    for size, wrap, state_size in _styles(sizes, states):
        boxes = _node_sizes(nodes, size, wrap, state_size)
        reach = (boxes[:, None] + boxes) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            scale = np.nanmin((space - reach) / apart, axis=(0, 1), initial=np.inf)
        scale = np.clip(scale, 0, _MOST_STRETCH * size / _CARD_TYPE)
        clear = (apart * scale >= reach + size * _GAPS).any(axis=2)
        if scale.min() > 0 and (clear | np.eye(len(names), dtype=bool)).all():
            return NetworkFit(names, points * scale, boxes, scale, size, wrap, state_size, True)
    # As close together as the names allow, in the shape of the room.
    boxes = _node_sizes(nodes, least, _NARROW_NAME, 0)
    shape = space.clip(1) / apart.max(axis=(0, 1)).clip(1)
    with np.errstate(divide="ignore"):
        needed = (((boxes[:, None] + boxes) / 2 + least / 2) / (apart * shape)).min(axis=2)
    scale = np.minimum(usual, shape * needed.max(where=np.isfinite(needed), initial=1))
    return NetworkFit(names, points * scale, boxes, scale, least, _NARROW_NAME, 0, False)


def clique_lines(network: Network, variables: frozenset[int], most: int) -> list[tuple[str, str]]:
    """A name and a label to a line. The last of too many stands for the rest, and has no name."""
    nodes = [network.nodes[v] for v in sorted(variables)]
    if len(nodes) <= most:
        return [(node.name, node.label) for node in nodes] or [("", "∅")]
    rest = f"{len(nodes) - most + 1:,} more"
    return [*((node.name, node.label) for node in nodes[: most - 1]), ("", rest)]


def members(network: Network, tree: CliqueTree, clique: int) -> list[tuple[str, str]]:
    return clique_lines(network, tree.cliques[clique], _MOST_MEMBERS)


def shared(network: Network, tree: CliqueTree, a: int, b: int) -> list[tuple[str, str]]:
    return clique_lines(network, tree.separator(a, b), _MOST_SHARED)


def fit_tree(
    network: Network, tree: CliqueTree, hanging: Mapping[int, int | None], size: int
) -> TreeFit:
    """A tidy tree at its most compact. Each clique hangs from its separator, between two ports.

    `hanging` has the cliques to draw, each after its parent.
    """
    cliques, line = sorted(hanging), line_height(size)
    box_of = {clique: box for box, clique in enumerate(cliques)}
    parents = {box_of[c]: None if p is None else box_of[p] for c, p in hanging.items()}

    def block(lines: Sequence[tuple[str, str]], extra: int, bold: bool) -> Size:
        width = max(text_width(label, size, bold) for _, label in lines)
        return max(width + 18, 4.5 * size * bold), (len(lines) + extra) * line + 6 + 4 * bold

    boxes = [block(members(network, tree, c), 1, True) for c in cliques]
    separators = [
        (0.0, 0.0) if (p := hanging[c]) is None else block(shared(network, tree, c, p), 0, False)
        for c in cliques
    ]
    footprints = [
        (max(box[0], separator[0] + 2 * PORT + 6) - placement.GAP + 12, box[1])
        for box, separator in zip(boxes, separators, strict=True)
    ]
    xs, depths = placement.tidy_tree(parents, footprints)
    heights = np.zeros((max(depths) + 1, 2))
    np.maximum.at(heights, depths, [(s[1], b[1]) for s, b in zip(separators, boxes, strict=True)])
    heights[1:, 0] += 2 * size + 8  # for the edges to fan out
    tops = heights.sum(axis=1).cumsum() - heights[:, 1]
    sizes = np.array(boxes)
    centres = np.column_stack([xs, tops[depths] + sizes[:, 1] / 2])
    halves = (np.array(footprints)[:, 0] + placement.GAP - 12) / 2
    width = (centres[:, 0] + halves).max() - (centres[:, 0] - halves).min()
    extent = width + 2 * MARGIN, heights.sum() + 2 * MARGIN
    return TreeFit(cliques, parents, centres, sizes, separators, size, extent)


def around(tree: CliqueTree, cliques: Collection[int], most: int) -> list[int]:
    """These cliques and the nearest others, or nothing if they are not joined."""
    joined = sum(c in cliques for clique in cliques for c in tree.neighbours[clique]) // 2
    near = sorted(cliques) if joined == len(cliques) - 1 else []
    for clique in near:
        near += [c for c in tree.neighbours[clique] if c not in near][: max(most - len(near), 0)]
    return near


def spread(fit: TreeFit, room: QSizeF) -> TreeFit:
    """Farther apart, if there is room to spare."""
    spare = np.array(room.toTuple()) / fit.extent
    return fit._replace(centres=fit.centres * np.clip(spare, 1, 1.25))


def _styles(sizes: TypeRange, states: bool) -> Iterator[tuple[int, float, int]]:
    for with_states in (True, False) if states else (False,):
        for size in sizes.descending(extra=2):
            for wrap in (_WIDE_NAME, _NARROW_NAME):
                yield size, wrap, max(size - 4, sizes.least) * with_states


@remember_last
def _narrow_sizes(network: Network, size: int) -> Pairs:
    """They serve every walk through a large network, in a pane of any size."""
    return _node_sizes(network.nodes, size, _NARROW_NAME, 0)


def _node_sizes(nodes: Sequence[Node], size: int, wrap: float, state_size: int) -> Pairs:
    return np.array([_node_size(node, size, wrap, state_size) for node in nodes]).reshape(-1, 2)


def _node_size(node: Node, size: int, wrap: float, state_size: int) -> Size:
    name = wrapped(node.label, wrap, True)
    width, height = name.width * size + size, len(name.lines) * 1.14 * size + 0.75 * size
    if state_size and len(node.states) > 1:
        labels = state_buttons(node) or (f"{len(node.states):,} states",)
        width = max(width, len(labels) * (max(ems(s, True) for s in labels) * state_size + 8) + 4)
        height += line_height(state_size)
    pointed = node.kind is Kind.UTILITY
    return max(width + size * pointed, 3 * size), height
