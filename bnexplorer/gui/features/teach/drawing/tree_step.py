"""A step's picture of the clique tree: each clique hangs from its separator, between two ports."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from bnexplorer.graphs.clique_tree import CliqueTree, clique_name
from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.gui.canvas.edges import Numbers, Shape, Stroke, arrowhead
from bnexplorer.gui.canvas.legend import LegendEntry
from bnexplorer.gui.canvas.painter import DASHED, SOLID, Detail, Painter, tone
from bnexplorer.gui.canvas.scene import Hit, Region, tooltip_html
from bnexplorer.gui.features.teach.drawing.fitting import PORT, TreeFit, members, shared
from bnexplorer.gui.features.teach.drawing.lettering import line_height
from bnexplorer.gui.features.teach.drawing.step_scene import StepScene, faded, has_text
from bnexplorer.gui.theme import mix
from bnexplorer.inference.ctp import Port
from bnexplorer.model import Network
from bnexplorer.teaching.frames import PortState, TreePicture
from bnexplorer.teaching.notation import counted, listed, port_name

_DROP = 12
"""From a separator down to its clique."""


class TreeStep(StepScene):
    def __init__(
        self,
        network: Network,
        tree: CliqueTree,
        fit: TreeFit,
        display: Display,
        picture: TreePicture,
        small_size: int,
    ) -> None:
        super().__init__(network, display, fit.centres, fit.sizes)
        self.tree, self.picture, self.fit, self.small_size = tree, picture, fit, small_size
        cliques = self.cliques = fit.cliques
        self._box = {clique: box for box, clique in enumerate(cliques)}
        unjoined = set(map(frozenset, self._boxed(picture.unjoined)))
        self._parent = {
            child: parent
            for child, parent in fit.parents.items()
            if parent is not None and {child, parent} not in unjoined
        }
        self._set_links([(parent, child) for child, parent in self._parent.items()])

    def variables(self, box: int) -> frozenset[str]:
        return frozenset(self.network.variables[v] for v in self.tree.cliques[self.cliques[box]])

    def boxes_of(self, variables: Iterable[str]) -> set[int]:
        numbers = map(self.network.index, variables)
        return self._boxes(clique for v in numbers for clique in self.tree.containing(v))

    def focus(self) -> QRectF:
        area = QRectF()
        for box in self._boxes(self.picture.focus):
            area |= self.rects[box] | self._separator_with_ports(box)
        return area

    def bounds(self, *, exact: bool = False) -> QRectF:
        area = super().bounds(exact=exact)
        for box in () if self.crowded else self.fit.parents:
            area |= self._separator_with_ports(box)
        return area

    def legend(self) -> list[LegendEntry]:
        ports = self.picture.ports
        used = {PortState.EMPTY, *ports.values()} if ports is not None else ()
        found = [LegendEntry(s.value, partial(_paint_port, s, -1)) for s in PortState if s in used]
        partial_view = len(self.cliques) < len(self.tree.cliques)
        return found + [LegendEntry("Neighbours out of view", _paint_plus)] * partial_view

    def ports(self, box: int) -> dict[Port, QRectF]:
        """On either side of the separator above a clique: the message up, and the message down."""
        if self.picture.ports is None or box not in self._parent:
            return {}
        here, above = self.cliques[box], self.cliques[self._parent[box]]
        area = self._separator_with_ports(box)
        disc = QRectF(area.left(), area.center().y() - PORT / 2, PORT, PORT)
        return {(here, above): disc, (above, here): disc.translated(area.width() - PORT, 0)}

    def port(self, hit: Hit) -> Port | None:
        return next((port for port, disc in self.ports(hit.box).items() if disc == hit.rect), None)

    def state(self, port: Port) -> PortState:
        return (self.picture.ports or {}).get(port, PortState.EMPTY)

    def on_the_way(self, fraction: float) -> QPointF | None:
        """Where the message being sent is, this far through its journey."""
        journey = self._boxed(filter(None, [self.picture.travelling]))
        for link, edge in enumerate(self.links):
            if edge in journey or edge[::-1] in journey:
                down = edge in journey
                return self.shape(link).line.pointAtPercent(fraction if down else 1 - fraction)
        return None

    def hit(self, point: QPointF, zoom: float) -> Hit | None:
        for box in self.within(self._with_cliques_below(QRectF(point, point))):
            for disc in self.ports(box).values():
                if disc.contains(point):
                    return Hit(box, Region.CLIQUE, disc)
        return super().hit(point, zoom)

    def tooltip(self, hit: Hit) -> str:
        if port := self.port(hit):
            return tooltip_html(port_name(port), [self.state(port).value])
        clique = self.cliques[hit.box]
        labels = (self.network.nodes[v].label for v in sorted(self.tree.cliques[clique]))
        cells = counted(self.tree.cells(clique), "cell")
        return tooltip_html(f"Clique {clique_name(clique)}", [listed(labels), cells])

    def paint(self, painter: Painter, area: QRectF) -> None:
        super().paint(painter, self._with_cliques_below(area))

    def _with_cliques_below(self, area: QRectF) -> QRectF:
        """A separator can be in an area while its clique is not."""
        return area.adjusted(-4 * PORT, 0, 4 * PORT, 5 * line_height(self.fit.size) + _DROP)

    def _separator(self, box: int) -> QRectF:
        (width, height), rect = self.fit.separators[box], self.rects[box]
        return QRectF(rect.center().x() - width / 2, rect.top() - _DROP - height, width, height)

    def _separator_with_ports(self, box: int) -> QRectF:
        separator = self._separator(box)
        return separator.adjusted(-PORT - 3, 0, PORT + 3, 0) if separator.width() else QRectF()

    def _rows(self, box: int) -> list[tuple[str, str, QRectF]]:
        rect, line = self.rects[box], line_height(self.fit.size)
        first = QRectF(rect.left() + 4, rect.top() + 5 + line, rect.width() - 8, line)
        rows = enumerate(members(self.network, self.tree, self.cliques[box]))
        return [(name, label, first.translated(0, r * line)) for r, (name, label) in rows]

    def _tags(self, close: bool) -> dict[int, str]:
        tags = {}
        if len(self.cliques) < len(self.tree.cliques):
            for box, clique in enumerate(self.cliques):
                if hidden := sum(c not in self._box for c in self.tree.neighbours[clique]):
                    tags[box] = f"+{hidden:,}"
        for clique in self.picture.tags.keys() & self._box.keys():
            box = self._box[clique]
            tags[box] = f"{self.picture.tags[clique]} {tags.get(box, '')}".strip()
        return tags

    def _boxes(self, cliques: Iterable[int]) -> set[int]:
        return {self._box[clique] for clique in cliques if clique in self._box}

    def _boxed(self, ports: Iterable[Port]) -> list[tuple[int, int]]:
        box = self._box
        return [(box[a], box[b]) for a, b in ports if a in box and b in box]

    def _place_tag(self, box: int, size: QSizeF) -> QRectF:
        """In line with the clique's name, clear of the ports."""
        rect = self.rects[box]
        left = max(rect.right() + 12 - size.width(), rect.left() + 3.2 * self.fit.size)
        return QRectF(QPointF(left, rect.top() + 1), size)

    def _lit(self) -> set[int]:
        return self._boxes(self.picture.lit)

    def _roles(self) -> Numbers:
        return np.full(len(self.boxes), Role.KEPT)

    def _strokes(self) -> Numbers:
        return np.where(
            self._joining(self._boxed(self.picture.lit_edges)), Stroke.LIT, Stroke.PLAIN
        )

    def _make_shape(self, link: int) -> Shape:
        parent, child = self.ends(link)
        above, end = self.rects[parent], self._separator(child)
        lean = np.clip(
            end.center().x() - above.center().x(), *(above.width() * np.array([-0.3, 0.3]))
        )
        start = QPointF(above.center().x() + lean, above.bottom())
        top, pull = QPointF(end.center().x(), end.top()), QPointF(0, 0.6 * (end.top() - start.y()))
        line = QPainterPath(start)
        line.cubicTo(start + pull, top - pull, top)
        line.lineTo(top.x(), self.rects[child].top())
        return Shape(line)

    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit:
        for name, _, row in self._rows(box) if detail > Detail.BLOCKS else ():
            if name and row.contains(point):
                return Hit(box, Region.TITLE, row, name)
        return Hit(box, Region.CLIQUE, self.rects[box])

    def _paint_box(self, painter: Painter, box: int) -> None:
        rect, theme, size = self.rects[box], painter.theme, self.fit.size
        with faded(painter, self.cliques[box] in self.picture.faded):
            painter.badge(rect, Role.KEPT)
            if has_text(painter):
                header = QRectF(rect.left() + 8, rect.top() + 3, rect.width(), line_height(size))
                painter.number(
                    header, clique_name(self.cliques[box]), theme.accent, size, bold=True, align=0
                )
                for name, label, row in self._rows(box):
                    role = self.display.role(name)
                    look, marked = tone(theme, role), role is not Role.KEPT
                    if marked:
                        painter.box(row, look.fill, radius=4)
                    painter.number(row, label, look.text, size, bold=marked, align=0.5)
        if box in self._parent:
            self._paint_separator(painter, box)

    def _paint_separator(self, painter: Painter, box: int) -> None:
        rect, theme, size = self._separator(box), painter.theme, self.fit.size
        painter.box(rect, theme.surface, mix(theme.canvas, theme.edge, 0.5), radius=10)
        lines = shared(self.network, self.tree, self.cliques[box], self.cliques[self._parent[box]])
        row = QRectF(rect.left(), rect.top() + 3, rect.width(), line_height(size))
        for r, (_, label) in enumerate(lines if has_text(painter) else ()):
            painter.number(row.translated(0, r * row.height()), label, theme.muted, size, align=0.5)
        for (port, disc), rise in zip(self.ports(box).items(), (-1, 1), strict=False):
            _paint_port(self.state(port), rise, painter, disc)


def _paint_plus(painter: Painter, place: QRectF) -> None:
    painter.box(place, painter.theme.text, radius=place.height() / 2)
    painter.number(place, "+", painter.theme.canvas, 12, bold=True, align=0.5)


def _paint_port(state: PortState, rise: int, painter: Painter, place: QRectF) -> None:
    theme, centre, r = painter.theme, place.center(), place.height() / 2
    fill, rim, arrow = {
        PortState.EMPTY: (theme.canvas, theme.barren, mix(theme.canvas, theme.barren, 0.3)),
        PortState.EMPTIED: (theme.canvas, theme.danger, None),
        PortState.FRESH: (theme.ctp, theme.ctp, theme.on_accent),
        PortState.REUSED: (theme.surface, theme.separated, theme.separated),
    }[state]
    width, dashes = (2, SOLID) if state.full else (1, DASHED)
    painter.use(fill, rim, width, dashes).drawEllipse(centre, r, r)
    if arrow:
        reach = QPointF(0, 0.68 * r * rise)
        painter.use(arrow).drawPolygon(arrowhead(centre + reach, centre - reach, 1.15 * r))
    else:
        arms = QPointF(r, r) * 0.42, QPointF(r, -r) * 0.42
        painter.use(None, rim, 2).drawLines([QLineF(centre - arm, centre + arm) for arm in arms])
