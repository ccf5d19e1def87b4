"""The DAG and the moral graph: the same cards in the same places, joined differently."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.graphs.moral import marriages, moral_graph
from bnexplorer.gui.canvas import edges
from bnexplorer.gui.canvas.boxes import overlapping
from bnexplorer.gui.canvas.display import Display
from bnexplorer.gui.canvas.edges import MOST_BOW, Numbers, Shape, Stroke
from bnexplorer.gui.canvas.nodes.card import Card, NodeStyle, common_name_size
from bnexplorer.gui.canvas.nodes.marks import paint_change_mark
from bnexplorer.gui.canvas.nodes.tooltip import describe_node
from bnexplorer.gui.canvas.on_demand import OnDemand
from bnexplorer.gui.canvas.overlays.annotations import Annotations
from bnexplorer.gui.canvas.overlays.lagged_arcs import LaggedArcs, paint_lag
from bnexplorer.gui.canvas.painter import Detail, Painter
from bnexplorer.gui.canvas.scene import Hit, Region, tooltip_html
from bnexplorer.gui.canvas.variable_scene import VariableScene
from bnexplorer.layout.arrangement import Layout
from bnexplorer.layout.footprint import (
    NAME_TEXT,
    NAMES_ONLY,
    PADDING,
    ROW,
    Room,
    node_size,
    title_size,
)
from bnexplorer.model import Network
from bnexplorer.model.unrolling import split_slice
from bnexplorer.model.value import remember_last

_MOST_TO_FOLLOW = 50
"""Among more nodes than this, the arcs of the selection are picked out."""
_MOST_TO_COMPARE = 2000
"""Among more, it is quicker to paint what is in view than to find the numbers that changed."""
_LARGEST_NAME = 22
_NAMES_SAMPLED = 80
_LEAST_PIXELS = 9
_DIRECTED = Stroke.PLAIN, Stroke.LAGGED, Stroke.IMPLIED


class NetworkScene(VariableScene):
    def __init__(
        self,
        network: Network,
        layout: Layout[str],
        display: Display,
        *,
        moral: bool = False,
        tree: CliqueTree | None = None,
        style: NodeStyle = NodeStyle.BARS,
    ) -> None:
        """The `tree` supplies the moral graph's fill-in."""
        places, room = layout.positions, layout.room
        names = [name for name in network.variables if name in places]
        self.style = style = style if room.rows else NodeStyle.NAMES
        self._numbers = np.flatnonzero([name in places for name in network.variables])
        sizes, name_size = _sizes(network, room, style)
        centres = np.fromiter(chain.from_iterable(map(places.__getitem__, names)), float)
        super().__init__(network, names, display, centres, sizes[self._numbers])
        rects = self.rects
        self._cards = OnDemand(
            len(names), lambda b: Card(network.node(names[b]), rects[b], style, room, name_size)
        )
        self.rest = layout.rest and layout.rest.numbered(self._box)
        self._far_name = 0.0, NAME_TEXT
        self._layout = layout
        self._stray = None if layout.routes else MOST_BOW + room.node_width
        self._moral = moral
        self._tree = tree
        self.tangled = len(names) > _MOST_TO_FOLLOW
        self._link()

    @cached_property
    def annotations(self) -> Annotations:
        notes = len(self.names) == len(self.network.nodes) and bool(self._layout.room.rows)
        return Annotations(self.network, self.names, self.boxes, notes)

    @cached_property
    def lagged_arcs(self) -> LaggedArcs:
        return LaggedArcs(self.network, self._box, self)

    def bounds(self, *, exact: bool = False) -> QRectF:
        return super().bounds(exact=exact) | self.annotations.bounds() | self.lagged_arcs.bounds()

    def strokes(self) -> set[Stroke]:
        return super().strokes() | ({Stroke.LAGGED} if self.lagged_arcs.shapes else set())

    def card(self, box: int) -> Card:
        self._cards[box].choose_rows(self.display)
        return self._cards[box]

    def name_size(self, zoom: float) -> int:
        """That of most names at this zoom, in the scene's units."""
        if Detail.at(zoom) is Detail.FULL or self.style is NodeStyle.NAMES or not self.names:
            return self._cards[0].name_size if self.names else NAME_TEXT
        if self._far_name[0] != zoom:
            sample = range(0, len(self.names), len(self.names) // _NAMES_SAMPLED + 1)
            self._far_name = zoom, common_name_size([self._cards[box] for box in sample], zoom)
        return self._far_name[1]

    def legible(self, zoom: float) -> bool:
        return self.detail(zoom) > Detail.BLOCKS and self.name_size(zoom) * zoom >= _LEAST_PIXELS

    def selected(self) -> set[int]:
        return self.boxes_of(self.display.selection)

    def show(self, display: Display, detail: Detail) -> list[QRectF] | None:
        old, self.display = self.display, display
        if _whole_graph(display) != _whole_graph(old):
            if (display.fill_in, display.implied_arcs) != (old.fill_in, old.implied_arcs):
                self._link()
            return None
        repruned = display.relevance is not old.relevance and display.pruned != old.pruned
        if repruned or (self.tangled and display.selection != old.selection):
            return None
        changed = display.restyled_since(old)
        if detail > Detail.BLOCKS and not display.shares_numbers_with(old):
            if len(self.names) > _MOST_TO_COMPARE:
                return None
            changed |= display.renumbered_since(old)
        return [self.rects[box] for box in self.boxes_of(changed)]

    def move(self, centres: Mapping[int, QPointF]) -> QRectF:
        moved = {self.names[box]: (point.x(), point.y()) for box, point in centres.items()}
        self._layout = self._layout.moved(moved)
        before = self.annotations.bounds() | self.lagged_arcs.bounds()
        changed = super().move(centres)
        del self.annotations, self.lagged_arcs
        return changed | before | self.annotations.bounds() | self.lagged_arcs.bounds()

    def paint(self, painter: Painter, area: QRectF) -> None:
        super().paint(painter, area)
        self.annotations.paint_titles(painter)
        for box in self.boxes_of(self.display.most_changed):
            paint_change_mark(painter, self.rects[box].topLeft() - QPointF(1, 1) / painter.zoom)

    def tooltip(self, hit: Hit) -> str:
        name, display = hit.variable, self.display
        if hit.part is Region.PIN:
            return "Unpin" if name in display.pinned else "Pin as a target"
        card = self.card(hit.box)
        return tooltip_html(
            card.node.label, describe_node(self.network, name, display, card.rows, hit.state)
        )

    def _undirected(self) -> dict[Stroke, Numbers]:
        """The marriages and the fill-in, as pairs of variables' numbers."""
        groups = {Stroke.MARRIAGE: _marriages(self.network)} if self._moral else {}
        if self._moral and self.display.fill_in and self._tree:
            groups[Stroke.FILL_IN] = _fill_in(self.network, self._tree)
        return groups

    def _numbered(self, pairs: Iterable[tuple[str, str]]) -> Numbers:
        index = self.network.index
        return _pairs((index(a), index(b)) for a, b in pairs if a in self._box and b in self._box)

    def _link(self) -> None:
        groups = _arcs(self.network) | self._undirected()
        if not self._moral:
            groups[Stroke.IMPLIED] = self._numbered(sorted(self.display.implied_arcs))
        box_of = np.full(len(self.network.nodes), -1)
        box_of[self._numbers] = np.arange(len(self._numbers))
        ends = box_of[np.vstack(list(groups.values()))]
        kinds = np.repeat(list(groups), [len(pairs) for pairs in groups.values()])
        low, high = np.minimum(*ends.T), np.maximum(*ends.T)
        # Of two links between the same boxes, the earlier kind is drawn.
        first = np.sort(np.unique(low * len(box_of) + high, return_index=True)[1])
        shown = first[low[first] >= 0]
        self._kinds = kinds[shown]
        self._set_links(ends[shown])
        for link, (a, b) in enumerate(self.links if self._layout.routes else ()):
            if route := self._layout.routes.get((self.names[a], self.names[b])):
                xs, ys = zip(*route, strict=True)
                left, top, right, bottom = self._reach[link].tolist()
                self._reach[link] = min(left, *xs), min(top, *ys), max(right, *xs), max(bottom, *ys)

    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit:
        return self.card(box).part_at(box, point, detail, self.names[box] in self.display.targets)

    def _lit(self) -> set[int]:
        return self.boxes_of(self.display.emphasis.lit)

    def _faded(self) -> set[int]:
        return self.boxes_of(self.display.emphasis.faded)

    def _roles(self) -> Numbers:
        return self._variable_roles()[self._numbers]

    def _strokes(self) -> Numbers:
        emphasis, kinds = self.display.emphasis, self._kinds
        plain, pruned = kinds == Stroke.PLAIN, self._touching(self.boxes_of(self.display.pruned))
        faded = self._joining(self._boxed(emphasis.faded_edges))
        unsettled = () if self._moral else self.display.unsettled
        rules = {
            Stroke.LIT: self._joining(self._boxed(emphasis.lit_edges)),
            Stroke.FADED: faded | self._touching(self._faded()),
            Stroke.CUT: self._cut(),
            Stroke.UNSETTLED: plain & self._joining(self._boxed(unsettled)),
            Stroke.SELECTED: plain & self.tangled & self._touching(self.selected()),
            Stroke.PRUNED: (plain | (kinds == Stroke.LAGGED)) & pruned,
            Stroke.PRUNED_MARRIAGE: (kinds == Stroke.MARRIAGE) & pruned,
        }
        return np.select(list(rules.values()), list(rules), kinds)

    def _cut(self) -> NDArray[np.bool_]:
        """The arcs into intervened nodes, and the marriages that only those nodes made."""
        network, intervened = self.network, self.display.evidence.intervened
        cut = self._among(self.boxes_of(intervened))[self._ends[:, 1]] & np.isin(
            self._kinds, _DIRECTED
        )
        if self._moral and intervened:
            others = [v for v, name in enumerate(network.variables) if name not in intervened]
            names = network.variables
            # Two parents of an untouched child stay joined, even if the arc between them is cut.
            pairs = (pair for v in others for pair in combinations(network.parents[v], 2))
            married = self._joining(self._boxed((names[a], names[b]) for a, b in pairs))
            return np.asarray((cut | (self._kinds == Stroke.MARRIAGE)) & ~married)
        return np.asarray(cut)

    def _widths(self, links: Numbers) -> NDArray[np.float64]:
        strengths, names = self.display.strengths, self.names
        if self._moral or not strengths:
            return super()._widths(links)
        found = [strengths.get((names[a], names[b]), np.nan) for a, b in self._ends[links].tolist()]
        return np.nan_to_num(edges.width_for(np.array(found)), nan=1)

    def _make_shape(self, link: int) -> Shape:
        a, b = self.ends(link)
        directed = not self._moral and self._kinds[link] in _DIRECTED
        if route := self._layout.routes.get((self.names[a], self.names[b])):
            return edges.routed(route, self.rects[a], self.rects[b], directed=directed)
        return self._avoiding_boxes(link, directed=directed)

    def _paint_background(self, painter: Painter, area: QRectF) -> None:
        self.annotations.paint(painter, area)
        self.lagged_arcs.paint(painter)

    def _paint_foreground(self, painter: Painter, area: QRectF) -> None:
        """In an unrolled network, number the arcs that skip a slice."""
        lagged = (self._kinds == Stroke.LAGGED) & overlapping(self._reach, area)
        for link in np.flatnonzero(lagged).tolist():
            if (lag := _lag(*(self.names[box] for box in self.ends(link)))) > 1:
                paint_lag(painter, self.shape(link).line.pointAtPercent(0.5), lag)

    def _paint_box(self, painter: Painter, box: int) -> None:
        self.card(box).paint(painter, self.display, self.name_size(painter.zoom))


def _whole_graph(display: Display) -> object:
    cut = display.evidence.intervened.keys()
    arcs = display.implied_arcs, display.strengths, display.unsettled
    return display.fill_in, display.emphasis, arcs, cut


def _pairs(pairs: Iterable[tuple[int, int]]) -> Numbers:
    return np.fromiter(chain.from_iterable(pairs), np.intp).reshape(-1, 2)


def _lag(parent: str, child: str) -> int:
    earlier, later = split_slice(parent)[1], split_slice(child)[1]
    return 0 if earlier is None or later is None else later - earlier


@remember_last
def _sizes(network: Network, room: Room, style: NodeStyle) -> tuple[NDArray[np.float64], int]:
    """The size of each node in a layout that was made for `room`, and that of the names."""

    def measured(room: Room) -> NDArray[np.float64]:
        sizes = (node_size(node, room) for node in network.nodes)
        return np.fromiter(chain.from_iterable(sizes), float).reshape(-1, 2)

    sizes = measured(room)
    if style is NodeStyle.COMPACT:
        sizes[:, 1] = [
            title_size(node.label, room)[1] + ROW + 2 * PADDING for node in network.nodes
        ]
    elif style is NodeStyle.NAMES and room.rows:
        # The names grow into the room that the bars leave, and the layout can stay.
        names = measured(NAMES_ONLY)
        growth = ((sizes + 2 * PADDING) / names).min(axis=1, keepdims=True)
        size = min(int(NAME_TEXT * np.median(growth)), _LARGEST_NAME) if len(sizes) else NAME_TEXT
        return np.minimum(names * size / NAME_TEXT, sizes + 2 * PADDING), size
    return sizes, NAME_TEXT


@remember_last
def _arcs(network: Network) -> dict[Stroke, Numbers]:
    arcs = _pairs((p, child) for child, parents in enumerate(network.parents) for p in parents)
    times = [split_slice(name)[1] if name.endswith("]") else None for name in network.variables]
    lagged = np.diff(np.array(times, dtype=float)[arcs]).ravel() > 0
    return {Stroke.PLAIN: arcs[~lagged], Stroke.LAGGED: arcs[lagged]}


@remember_last
def _marriages(network: Network) -> Numbers:
    return _pairs(marriages(network))


@remember_last
def _fill_in(network: Network, tree: CliqueTree) -> Numbers:
    return _pairs(tree.ordering.fill_in(moral_graph(network)))
