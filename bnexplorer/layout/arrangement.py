"""Where the nodes of a network are drawn.

Units are pixels at 100 % zoom, with y growing downwards. A layout is made for a `space`, the
width and height that it will be fitted to. dot holds the interpreter while it works, and
annealing takes up to a second, so a window calls these functions in another process.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bnexplorer.layout import placement
from bnexplorer.layout.annotations import enclosing_groups, note_size
from bnexplorer.layout.footprint import (
    SCREEN,
    Room,
    Size,
    node_size,
)
from bnexplorer.layout.grid import MOST_ON_A_GRID, compact
from bnexplorer.layout.groups import Member, by_groups
from bnexplorer.layout.layered import DOT_LIMIT, Route, in_ranks, large_in_ranks
from bnexplorer.layout.placement import Arc
from bnexplorer.layout.routing import MOST_ROUTED, Points
from bnexplorer.layout.slices import in_columns, is_unrolled
from bnexplorer.layout.spacing import Space, grown, is_picture, respaced
from bnexplorer.model import Network, Node, Position
from bnexplorer.model.progress import checkpoint

Key = TypeVar("Key", str, int)

USUAL_SPACE = 1100, 640
_READABLE_ZOOM = 0.88
"""A layout that fits at this zoom is good enough, and a tighter one is not tried."""
_MOST_MARRIED = 6


class Direction(StrEnum):
    TOP_DOWN = "top-down"
    LEFT_TO_RIGHT = "left-to-right"
    COMPACT = "compact"


_PREFERENCE = {Direction.TOP_DOWN: 1, Direction.LEFT_TO_RIGHT: 0.93, Direction.COMPACT: 0.86}
"""Ranks show the flow best, so another layout must be this much larger to be chosen."""


class Rest(NamedTuple, Generic[Key]):
    """The whole graph that a close-up is a part of."""

    centres: Points
    shown: NDArray[np.bool_]
    beyond: Mapping[Key, int]
    """For each box on the close-up's rim, how many of its neighbours are left out."""

    def numbered(self, numbers: Mapping[Key, int]) -> "Rest[int]":
        return Rest(self.centres, self.shown, {numbers[k]: n for k, n in self.beyond.items()})


@dataclass(frozen=True)
class Layout(Generic[Key]):
    """Centres by variable name or clique number. Whatever has no position is not drawn."""

    positions: Mapping[Key, Position]
    routes: Mapping[tuple[Key, Key], Route] = field(default_factory=dict)
    room: Room = SCREEN
    """What the boxes were sized for."""
    sizes: Mapping[Key, Size] = field(default_factory=dict)
    parents: Mapping[Key, Key | None] = field(default_factory=dict)
    """In a tree, each clique's size and what it hangs from, so that no window works them out."""
    packed: bool = False
    """Whether a tree's cliques hold their separators, instead of hanging from them."""
    dragged: bool = field(default=False, compare=False)
    """Whether the user has moved anything in it."""
    rest: Rest[Key] | None = field(default=None, compare=False)

    def zoom(self, network: Network, space: Size) -> float:
        """At which it just fits."""
        keys = self.positions
        sizes = [self.sizes.get(k) or node_size(network.node(str(k)), self.room) for k in keys]
        return Space(space).zoom(list(self.positions.values()), sizes)

    def rearranges(self, old: "Layout[Key]") -> bool:
        """Whether this is a new arrangement, and not a few nodes moved."""
        before = old.positions
        moved = [before[key] != place for key, place in self.positions.items() if key in before]
        return 2 * sum(moved) > len(moved)

    def moved(self, positions: Mapping[Key, Position]) -> "Layout[Key]":
        """The layout with these new centres, and without the routes that led to the old ones."""
        routes = {
            (tail, head): route
            for (tail, head), route in self.routes.items()
            if tail not in positions and head not in positions
        }
        return replace(self, positions={**self.positions, **positions}, routes=routes, dragged=True)


def layout_network(
    network: Network,
    space: Size = USUAL_SPACE,
    *,
    automatic: bool = False,
    direction: Direction | None = None,
    only: Collection[str] | None = None,
    dot_limit: int = DOT_LIMIT,
    room: Room = SCREEN,
) -> Layout[str]:
    """The author's arrangement if there is one, or else the best of the `Direction`s for the space.

    Args:
        automatic: Ignore the author's arrangement. A `direction` implies this.
        only: Lay out just these variables.
    """
    checkpoint("Laying out the network")
    nodes = [network.nodes[v] for v in network.topological_order]
    nodes = [node for node in nodes if only is None or node.name in only]
    if not nodes:
        return Layout({})
    names = [node.name for node in nodes]
    authored = np.array([node.position or (np.nan, np.nan) for node in nodes], dtype=float)
    if not (automatic or direction) and is_picture(authored):
        return _respaced(network, nodes, authored, room, space, authored=True)

    sizes = np.array([node_size(node, room) for node in nodes], dtype=float)
    number = {name: v for v, name in enumerate(names)}
    arcs = [(number[p], v) for v, node in enumerate(nodes) for p in node.parents if p in number]
    paths = [_path(network, node.annotation.group) for node in nodes]
    if direction is None and is_unrolled(names):
        return Layout(keyed(names, in_columns(names, sizes, arcs)), room=room)
    if not any(paths) and not _suits_a_grid(len(nodes), direction):
        centres, routes = _large(sizes, arcs, direction, dot_limit)
        routed = {(names[tail], names[head]): route for (tail, head), route in routes.items()}
        return Layout(keyed(names, centres), routed, room)

    def arrange(members: Sequence[Member], sizes: Points, space: Space) -> Points:
        at = {box: member for member, (_, boxes) in enumerate(members) for box in boxes}
        joined = {(at[a], at[b]) for a, b in arcs if a in at and b in at and at[a] != at[b]}
        return _best(sizes, sorted(joined, key=lambda arc: arc[::-1]), space, direction, dot_limit)

    return Layout(keyed(names, by_groups(paths, sizes, _space(space, room), arrange)), room=room)


def layout_part(
    network: Network, variables: Collection[str], space: Size = USUAL_SPACE
) -> Layout[str]:
    """Just these variables, arranged afresh."""
    return layout_network(network, space, automatic=True, only=variables)


def refitted(
    network: Network, layout: Layout[str], room: Room, space: Size = USUAL_SPACE
) -> Layout[str]:
    """The same arrangement, stretched or drawn together if its nodes are to change size."""
    nodes = list(map(network.node, layout.positions))
    old, new = (np.array([node_size(n, each) for n in nodes]) for each in (layout.room, room))
    if np.array_equal(old, new):
        return replace(layout, room=room)
    centres = np.array(list(layout.positions.values()), dtype=float)
    if len(nodes) > MOST_ON_A_GRID and room.rows:
        return Layout(keyed(list(layout.positions), grown(centres, old, new)), room=room)
    if is_picture(centres) and not is_unrolled(list(layout.positions)):
        return _respaced(network, nodes, centres, room, space, authored=False)
    return layout_network(network, space, automatic=True, only=layout.positions, room=room)


def _space(size: Size, room: Room) -> Space:
    return Space(size) if room.rows else Space(size, (17, 21))


def keyed(keys: Sequence[Key], centres: Points) -> dict[Key, Position]:
    return {key: (x, y) for key, (x, y) in zip(keys, centres.tolist(), strict=True)}


def _path(network: Network, group: str) -> list[str]:
    return enclosing_groups(network, group)[::-1] if group else []


def _suits_a_grid(count: int, direction: Direction | None) -> bool:
    return count <= (MOST_ON_A_GRID if direction in (None, Direction.COMPACT) else MOST_ROUTED)


def _large(
    sizes: Points, arcs: Sequence[Arc], direction: Direction | None, dot_limit: int
) -> tuple[Points, dict[Arc, Route]]:
    order = -1 if direction is Direction.LEFT_TO_RIGHT else 1
    centres, routes = large_in_ranks(
        [(a, b) for a, b in sizes[:, ::order].tolist()], arcs, dot_limit
    )
    return np.array(centres)[:, ::order], routes if order == 1 else {}


def _best(
    sizes: Points, arcs: Sequence[Arc], space: Space, direction: Direction | None, dot_limit: int
) -> Points:
    """Try each direction in turn, until one is readable."""
    if not _suits_a_grid(len(sizes), direction):
        return _large(sizes, arcs, direction, dot_limit)[0]
    small = len(sizes) <= MOST_ROUTED
    found: list[tuple[float, Points]] = []
    for each in [direction] if direction else Direction if small else [Direction.COMPACT]:
        if each is Direction.COMPACT:
            centres = compact(sizes, arcs, space, _marriages(arcs))
        else:
            order = -1 if each is Direction.LEFT_TO_RIGHT else 1
            turned = [(a, b) for a, b in sizes[:, ::order].tolist()]
            along, across = space.size[::order]
            centres = np.array(in_ranks(turned, arcs, (along, across)))[:, ::order]
        zoom = min(space.zoom(centres, sizes), _READABLE_ZOOM)
        found.append((zoom * _PREFERENCE[each], centres))
        if zoom == _READABLE_ZOOM:
            break
    return max(found, key=lambda pair: pair[0])[1]


def _marriages(arcs: Sequence[Arc]) -> list[Arc]:
    families = placement.grouped((head, tail) for tail, head in arcs).values()
    pairs = {pair for f in families if len(f) <= _MOST_MARRIED for pair in combinations(f, 2)}
    return sorted(pairs - set(arcs))


def _respaced(
    network: Network,
    nodes: Sequence[Node],
    centres: Points,
    room: Room,
    space: Size,
    *,
    authored: bool,
) -> Layout[str]:
    """Keep a picture. If it is the author's, the text boxes keep their room in it too."""
    whole = authored and room.rows and len(nodes) == len(network.nodes)
    notes = network.annotation.text_boxes if whole else ()
    centres = np.vstack([centres, *(note.position for note in notes)])
    sizes = np.array(
        [*(node_size(node, room) for node in nodes), *map(note_size, notes)], dtype=float
    )
    groups = [*(node.annotation.group for node in nodes), *(note.group for note in notes)]
    icons = {g.name: g.position for g in network.annotation.groups if g.position and authored}

    def place_of(group: str, boxes: list[int]) -> Points:
        """GeNIe gives a submodel coordinates of its own, which then lie over the others'."""
        low, high = centres[boxes].min(axis=0), centres[boxes].max(axis=0)
        if group in icons:
            within = ((low - 40 <= centres) & (centres <= high + 40)).all(axis=1)
            if within.sum() > len(boxes):
                return np.array(icons[group])
        return np.asarray((low + high) / 2)

    def arrange(members: Sequence[Member], sizes: Points, space: Space) -> Points:
        places = [place_of(name, held) if name else centres[held[0]] for name, held in members]
        return respaced(np.array(places), sizes, space)

    placed = by_groups(
        [_path(network, group) for group in groups], sizes, _space(space, room), arrange
    )
    return Layout(keyed([node.name for node in nodes], placed[: len(nodes)]), room=room)
