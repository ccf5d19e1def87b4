"""A step's picture of the network: large names in place of bars, over the states to click."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF

from bnexplorer.graphs.relevance import Relevance
from bnexplorer.gui.canvas.display import Display, Role, View
from bnexplorer.gui.canvas.edges import Numbers, Shape, Stroke
from bnexplorer.gui.canvas.legend import LegendEntry, entries
from bnexplorer.gui.canvas.nodes.shapes import paint_frame, paint_outline
from bnexplorer.gui.canvas.painter import Detail, Painter, text_width, tone
from bnexplorer.gui.canvas.scene import Hit, Region, tooltip_html
from bnexplorer.gui.canvas.variable_scene import VariableScene
from bnexplorer.gui.features.teach.drawing.fitting import NetworkFit, name_lines, state_buttons
from bnexplorer.gui.features.teach.drawing.lettering import line_height
from bnexplorer.gui.features.teach.drawing.step_scene import (
    MOST_TAGS_FROM_AFAR,
    StepScene,
    faded,
    has_text,
)
from bnexplorer.gui.theme import mix
from bnexplorer.model import Intervened, Network, Observed
from bnexplorer.model.display import plural
from bnexplorer.model.evidence import describe_finding
from bnexplorer.teaching.frames import Graphs, NetworkPicture


class NetworkStep(StepScene, VariableScene):
    def __init__(
        self,
        network: Network,
        graphs: Graphs,
        fit: NetworkFit,
        display: Display,
        picture: NetworkPicture,
        small_size: int,
    ) -> None:
        none: frozenset[str] = frozenset()
        pruned = Relevance(none, none, none, picture.barren, picture.separated, none)
        display = replace(display, relevance=pruned)
        super().__init__(network, fit.names, display, fit.centres, fit.sizes)
        self.picture, self.fit, self.small_size = picture, fit, small_size
        self._pale = self.boxes_of(picture.faded)
        groups = {
            Stroke.PLAIN: graphs.arcs,
            Stroke.CUT: graphs.severed if picture.directed else (),
            Stroke.MARRIAGE: picture.marriages,
            Stroke.FILL_IN: picture.fill_in,
        }
        links: dict[frozenset[int], tuple[tuple[int, int], Stroke]] = {}
        for stroke, edges in groups.items():
            for ends in self._boxed(edges):
                links.setdefault(frozenset(ends), (ends, stroke))
        self._kinds = np.array([stroke for _, stroke in links.values()], dtype=np.intp)
        self._set_links([ends for ends, _ in links.values()])

    def focus(self) -> QRectF:
        area = QRectF()
        for box in self.boxes_of(self.picture.focus):
            area |= self.rects[box]
        return area

    def legend(self) -> list[LegendEntry]:
        found = entries(View.MORAL, self)
        if self.picture.dependent is not None:
            found += [
                LegendEntry("Not d-separated", partial(_paint_shade, True)),
                LegendEntry("d-separated", partial(_paint_shade, False)),
            ]
        return found + [LegendEntry("Blocks the trail", _paint_block)] * bool(self.picture.blocking)

    def tooltip(self, hit: Hit) -> str:
        node, finding = self.network.node(hit.variable), self.display.evidence.get(hit.variable)
        state = hit.state and node.state_label(hit.state)
        lines = [describe_finding(self.network, node.name, finding) if finding else ""]
        return tooltip_html(node.label, [*lines, state and f"Observe or clear {state}"])

    def buttons(self, box: int) -> list[Hit]:
        """The strip along the foot of a node: its states, or one place that offers them."""
        name, rect = self.names[box], self.rects[box]
        node, height = self.network.node(name), line_height(self.fit.state_size)
        if not height or len(node.states) == 1:
            return []
        strip = QRectF(rect.left() + 2, rect.bottom() - height - 3, rect.width() - 4, height)
        if not state_buttons(node):
            return [Hit(box, Region.MENU, strip, name)]
        first = QRectF(strip.topLeft(), QSizeF(strip.width() / len(node.states), height))
        return [
            Hit(box, Region.STATE, first.translated(s * first.width(), 0), name, state)
            for s, state in enumerate(node.states)
        ]

    def _tags(self, close: bool) -> dict[int, str]:
        if not close:
            return self._names_from_afar()
        findings = self.display.evidence.keys() & self._box.keys()
        tags = {name: self._finding_tag(name) for name in findings}
        tags |= self.picture.tags
        return {self._box[name]: tag for name, tag in tags.items() if tag and name in self._box}

    def _names_from_afar(self) -> dict[int, str]:
        """The target, what the step lights up, and the findings, as far as they are few."""
        named: set[int] = set()
        for group in (self.display.targets, self.picture.lit, self.display.evidence):
            if len(more := named | self.boxes_of(group)) <= MOST_TAGS_FROM_AFAR:
                named = more
        return {box: self.network.node(self.names[box]).label for box in named}

    def _place_tag(self, box: int, size: QSizeF) -> QRectF:
        """At a corner of the node: the first at which it hides no arrowhead, and no other node."""
        rect, overlap = self.rects[box], 0.27 * size.height()
        lefts = rect.right() + 8 - size.width(), rect.left() - 8
        tops = rect.top() + overlap - size.height(), rect.bottom() - overlap
        shapes = map(self.shape, np.flatnonzero(self._touching([box])).tolist())
        tips = [shape.arrow[0] for shape in shapes if shape.arrow]

        def hidden(tag: QRectF) -> int:
            return sum(map(tag.adjusted(-6, -6, 6, 6).contains, tips)) + len(self.within(tag))

        return min((QRectF(QPointF(x, y), size) for y in tops for x in lefts), key=hidden)

    def _finding_tag(self, name: str) -> str:
        """What the node's own strip cannot show of its finding."""
        node, finding = self.network.node(name), self.display.evidence[name]
        if not isinstance(finding, Observed | Intervened):
            return describe_finding(self.network, name, finding).removeprefix(node.label).strip()
        on_strip = any(map(self._chosen, self.buttons(self._box[name])))
        state = "" if on_strip else node.state_label(finding.state)
        return f"do {state}".strip() if isinstance(finding, Intervened) else state

    def _lit(self) -> set[int]:
        return self.boxes_of(self.picture.lit)

    def _roles(self) -> Numbers:
        return np.array([self.display.role(name) for name in self.names], dtype=np.intp)

    def _strokes(self) -> Numbers:
        picture, plain = self.picture, self._kinds == Stroke.PLAIN
        lit = self._joining(self._boxed(picture.lit_edges))
        pale = self._joining(self._boxed(picture.faded_edges)) | self._touching(self._pale)
        # Lit, a marriage or a fill-in edge would pass for an arc, so it is only made wider.
        return np.select([lit & plain, pale & ~lit], [Stroke.LIT, Stroke.FADED], self._kinds)

    def _widths(self, links: Numbers) -> NDArray[np.float64]:
        lit = self._joining(self._boxed(self.picture.lit_edges)) & (self._kinds != Stroke.PLAIN)
        return np.where(lit[links], 2.2, 1.25)

    def _draw_links(
        self,
        painter: Painter,
        links: Numbers,
        colour: str,
        plain: NDArray[np.bool_],
        weight: float = 1,
    ) -> None:
        """With large arrowheads, since a lecture turns on where the arrows meet."""
        super()._draw_links(painter, links, colour, plain, weight + self.small_size / 5)

    def _make_shape(self, link: int) -> Shape:
        directed = self.picture.directed and self._kinds[link] in (Stroke.PLAIN, Stroke.CUT)
        return self._avoiding_boxes(link, directed=directed)

    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit:
        title = Hit(box, Region.TITLE, self.rects[box], self.names[box])
        buttons = self.buttons(box) if detail > Detail.BLOCKS else []
        return next((hit for hit in buttons if hit.rect.contains(point)), title)

    def _paint_box(self, painter: Painter, box: int) -> None:
        name, rect, role = self.names[box], self.rects[box], self.role(box)
        node, dependent = self.network.node(name), self.picture.dependent
        with faded(painter, box in self._pale):
            if dependent is not None and role is Role.KEPT:
                _paint_shade(name in dependent, painter, rect)
            else:
                paint_frame(painter, rect, node.kind, role)
                paint_outline(painter, rect, node.kind, role)
            if name in self.picture.blocking:
                _paint_block(painter, rect)
            if has_text(painter):
                buttons, colour = self.buttons(box), tone(painter.theme, role).text
                title = rect.adjusted(2, 0, -2, -buttons[0].rect.height() if buttons else 0)
                lines = name_lines(node, self.fit.wrap)
                painter.lines(title, lines, colour, self.fit.size, bold=True)
                for hit in buttons:
                    self._paint_button(painter, hit, colour)

    def _chosen(self, button: Hit) -> str:
        """The observed state, if this button is its own, or is a menu with room to name it."""
        finding = self.display.evidence.get(button.variable)
        if not (isinstance(finding, Observed | Intervened) and button.state in ("", finding.state)):
            return ""
        label = self.network.node(button.variable).state_label(finding.state)
        fits = text_width(label, self.fit.state_size, True) < button.rect.width()
        return finding.state if button.state or fits else ""

    def _paint_button(self, painter: Painter, hit: Hit, colour: str) -> None:
        node, theme = self.network.node(hit.variable), painter.theme
        if chosen := self._chosen(hit):
            painter.box(hit.rect, theme.surface, theme.observed, radius=5)
        state = hit.state or chosen
        text = node.state_label(state) if state else plural(len(node.states), "state")
        colour = theme.text if chosen else colour
        painter.number(hit.rect, text, colour, self.fit.state_size, bold=bool(chosen), align=0.5)


def _paint_shade(dependent: bool, painter: Painter, rect: QRectF) -> None:
    theme = painter.theme
    fill = mix(theme.surface, theme.accent, 0.38) if dependent else theme.surface
    painter.box(
        rect, fill, theme.accent if dependent else theme.barren, radius=min(8, rect.height() / 4)
    )


def _paint_block(painter: Painter, rect: QRectF) -> None:
    painter.box(
        rect, None, painter.theme.danger, rect.height() ** 0.5 * 0.7, radius=rect.height() / 5
    )
