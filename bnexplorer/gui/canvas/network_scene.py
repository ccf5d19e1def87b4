"""The DAG and the moral graph: the same cards in the same places, joined differently."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QPointF, QRectF

from bnexplorer.graphs.clique_tree import CliqueTree
from bnexplorer.graphs.footprint import node_size
from bnexplorer.graphs.layout import Layout
from bnexplorer.graphs.moral import marriages, moral_graph
from bnexplorer.gui.canvas import edges
from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.gui.canvas.edges import MOST_BOW, Shape, Stroke
from bnexplorer.gui.canvas.ink import Detail, Ink
from bnexplorer.gui.canvas.node import COMPACT_HEIGHT, Card, paint_change_mark
from bnexplorer.gui.canvas.scene import Hit, Part, Scene, tooltip_html
from bnexplorer.model import Network, TooLarge
from bnexplorer.model.display import format_percent, format_probability

_MOST_OBSTACLES = 40
_MOST_TO_FOLLOW = 50
"""Among more nodes than this, the arcs of the selection are picked out."""
_LONGEST_DESCRIPTION = 400


class NetworkScene(Scene):
    def __init__(
        self,
        network: Network,
        layout: Layout[str],
        display: Display,
        *,
        moral: bool = False,
        tree: CliqueTree | None = None,
        compact: bool = False,
    ) -> None:
        """The `tree` supplies the moral graph's fill-in."""
        nodes = [node for node in network.nodes if node.name in layout.positions]
        sizes = [node_size(node, layout.room) for node in nodes]
        if compact:
            sizes = [(width, COMPACT_HEIGHT) for width, _ in sizes]
        super().__init__(network, display, [layout.positions[n.name] for n in nodes], sizes)
        self.names = [node.name for node in nodes]
        self._box = {name: box for box, name in enumerate(self.names)}
        self._cards = [
            Card(node, rect, compact, layout.room.rows)
            for node, rect in zip(nodes, self.rects, strict=True)
        ]
        self._layout = layout
        self._moral = moral
        self._tree = tree
        self._tangled = len(nodes) > _MOST_TO_FOLLOW
        self._link()

    def card(self, box: int) -> Card:
        self._cards[box].choose_rows(self.display)
        return self._cards[box]

    def variables(self, box: int) -> frozenset[str]:
        return frozenset([self.names[box]])

    def boxes_of(self, variables: Iterable[str]) -> set[int]:
        return {self._box[name] for name in variables if name in self._box}

    def role(self, box: int) -> Role:
        return self.display.role(self.names[box])

    def selected(self) -> set[int]:
        return self.boxes_of(self.display.selection)

    def show(self, display: Display, detail: Detail) -> list[QRectF] | None:
        old, self.display = self.display, display
        if (display.fill_in, display.emphasis) != (old.fill_in, old.emphasis):
            if (display.fill_in, display.emphasis.extra_edges) != self._linked_for:
                self._link()
            return None
        if display.pruned != old.pruned or (self._tangled and display.selection != old.selection):
            return None
        changed = display.restyled_since(old)
        if detail > Detail.BLOCKS:
            changed |= display.renumbered_since(old)
        return [self.rects[box] for box in self.boxes_of(changed)]

    def move(self, centres: Mapping[int, QPointF]) -> QRectF:
        moved = {self.names[box]: (point.x(), point.y()) for box, point in centres.items()}
        self._layout = self._layout.moved(moved)
        return super().move(centres)

    def paint(self, ink: Ink, area: QRectF) -> None:
        super().paint(ink, area)
        for box in self.boxes_of(self.display.most_changed):
            paint_change_mark(ink, self.rects[box].topLeft() - QPointF(1, 1) / ink.zoom)

    def tooltip(self, hit: Hit) -> str:
        name, display = hit.variable, self.display
        if hit.part is Part.PIN:
            return "Unpin" if name in display.pinned else "Pin as a target"
        node, posterior = self.network.node(name), display.posterior(name)
        lines = [node.title if node.title != name else ""]
        if hit.state:
            lines.append(hit.state)
            if posterior is not None:
                lines[-1] += f": {format_probability(posterior[node.state_index(hit.state)])}"
        else:
            cut = len(node.description) > _LONGEST_DESCRIPTION
            lines.append(node.description[:_LONGEST_DESCRIPTION] + "…" * cut)
            if posterior is not None:
                rows = self.card(hit.box).rows
                lines += [f"{node.states[s]}: {format_percent(posterior[s])} %" for s in rows]
        if finding := display.evidence.get(name):
            lines.append(f"Finding: {finding.describe(name)}")
        if isinstance(refusal := display.posteriors.get(name), TooLarge):
            lines.append(str(refusal))
        if name in display.most_changed:
            lines.append(f"Last moved by {format_percent(display.changes[name])} points.")
        if display.relevance:
            lines.append(display.relevance.reason(name))
        return tooltip_html(name, lines)

    def _undirected(self) -> dict[tuple[str, str], Stroke]:
        """The marriages and the fill-in."""
        network, display = self.network, self.display

        def named(pairs: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
            return [(network.variables[a], network.variables[b]) for a, b in pairs]

        married = named(marriages(network)) if self._moral else []
        kinds = dict.fromkeys(married, Stroke.MARRIAGE)
        extra = sorted(display.emphasis.extra_edges)
        if self._moral and display.fill_in and self._tree:
            extra += named(self._tree.ordering.fill_in(moral_graph(network)))
        return kinds | {edge: Stroke.FILL_IN for edge in extra if edge not in kinds}

    def _link(self) -> None:
        self._linked_for = self.display.fill_in, self.display.emphasis.extra_edges
        arcs = ((parent, node.name) for node in self.network.nodes for parent in node.parents)
        kinds = dict.fromkeys(arcs, Stroke.PLAIN)
        for (a, b), kind in self._undirected().items():
            if (b, a) not in kinds:
                kinds.setdefault((a, b), kind)
        shown = [(a, b) for a, b in kinds if a in self._box and b in self._box]
        self._kinds = [kinds[pair] for pair in shown]
        self._set_links([(self._box[a], self._box[b]) for a, b in shown])
        for link, pair in enumerate(shown):
            if route := self._layout.routes.get(pair):
                xs, ys = zip(*route, strict=True)
                left, top, right, bottom = self._reach[link].tolist()
                self._reach[link] = min(left, *xs), min(top, *ys), max(right, *xs), max(bottom, *ys)

    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit:
        return self.card(box).part_at(box, point, detail)

    def _lit(self) -> set[int]:
        return self.boxes_of(self.display.emphasis.lit)

    def _faded(self, box: int) -> bool:
        return self.names[box] in self.display.emphasis.faded

    def _stroke(self, link: int) -> Stroke:
        tail, head = self.links[link]
        a, b, kind = self.names[tail], self.names[head], self._kinds[link]
        emphasis = self.display.emphasis
        if (a, b) in emphasis.lit_edges or (b, a) in emphasis.lit_edges:
            return Stroke.LIT
        faded = (a, b) in emphasis.faded_edges or (b, a) in emphasis.faded_edges
        if faded or a in emphasis.faded or b in emphasis.faded:
            return Stroke.FADED
        if kind is Stroke.PLAIN and self._tangled and not self.display.selection.isdisjoint((a, b)):
            return Stroke.SELECTED
        if kind is not Stroke.FILL_IN and (a in self.display.pruned or b in self.display.pruned):
            return Stroke.PRUNED if kind is Stroke.PLAIN else Stroke.PRUNED_MARRIAGE
        return kind

    def _make_shape(self, link: int) -> Shape:
        a, b = self.links[link]
        tail, head = self.rects[a], self.rects[b]
        directed = not self._moral and self._kinds[link] is Stroke.PLAIN
        if route := self._layout.routes.get((self.names[a], self.names[b])):
            return edges.routed(route, tail, head, directed=directed)
        around = (tail | head).adjusted(-MOST_BOW, -MOST_BOW, MOST_BOW, MOST_BOW)
        obstacles = [box for box in self.within(around) if box not in (a, b)]
        if len(obstacles) > _MOST_OBSTACLES:
            obstacles = []  # No single curve gets through such a crowd.
        return edges.bowed(tail, head, self.boxes[obstacles], directed=directed)

    def _paint_box(self, ink: Ink, box: int) -> None:
        self.card(box).paint(ink, self.display)
