"""A clique tree that is too large to hang in ranks: each clique holds its own separator."""

from PySide6.QtCore import QPointF, QRectF

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.gui.canvas.clique_scene import (
    CliqueScene,
    cells_text,
    paint_message,
    separator_fill,
)
from bnexplorer.gui.canvas.display import Role
from bnexplorer.gui.canvas.edges import Shape
from bnexplorer.gui.canvas.painter import Painter, tone
from bnexplorer.layout.cliques import CHIP_TEXT, TITLE, PackedClique, packed_clique
from bnexplorer.layout.trees import clique_labels, clique_members

_LEGIBLE_ZOOM = 0.38
_KNOB = 6.5


class PackedCliqueScene(CliqueScene):
    """The shaded names are the separator, and a knob marks the edge that it belongs to."""

    def _make_shape(self, link: int) -> Shape:
        return self._avoiding_boxes(link, directed=False)

    def _link_bounds(self, link: int) -> QRectF:
        return self.shape(link).line.boundingRect()

    def _paint_box(self, painter: Painter, box: int) -> None:
        rect, theme, clique, role = (
            self.rects[box],
            painter.theme,
            self.cliques[box],
            self.role(box),
        )
        if painter.zoom < _LEGIBLE_ZOOM:
            self._paint_number_alone(painter, box)
            return
        painter.box(rect, theme.surface, radius=5)
        band = QRectF(
            rect.left(),
            rect.top() + TITLE,
            rect.width(),
            self._packed(box).separator_bottom - TITLE,
        )
        painter.bar(band, separator_fill(theme))
        painter.outline(rect, role if role.pruned else Role.KEPT, radius=5)
        title = QRectF(rect.left() + 5, rect.top() + 1, rect.width() - 10, TITLE - 1)
        taken = painter.number(title, clique_name(clique), theme.text, 11, bold=True, align=0)
        painter.number(
            title.adjusted(taken + 4, 0, 0, 0), cells_text(self.tree.cells(clique)), theme.muted, 11
        )
        for name, chip in self._chips(box):
            if chip.left() > rect.left() + _KNOB:  # A name can have several words.
                painter.bar(
                    QRectF(chip.left() - 0.4, chip.top() + 3, 0.8, chip.height() - 6), theme.barren
                )
            self._paint_chip(painter, chip, name, box)

    def _paint_number_alone(self, painter: Painter, box: int) -> None:
        rect, role = self.rects[box], self.role(box)
        painter.badge(rect, role, radius=5)
        name, colour = clique_name(self.cliques[box]), tone(painter.theme, role).text
        painter.wrapped(rect.adjusted(3, 0, -3, 0), name, colour, round(10 / painter.zoom))

    def _paint_chip(self, painter: Painter, chip: QRectF, name: str, box: int) -> None:
        display, role = self.display, self.display.role(name)
        chosen = name in display.selection or name in display.emphasis.lit
        look, inner = tone(painter.theme, role), chip.adjusted(1, 0.5, -1, -0.5)
        with painter.faded(name in display.emphasis.faded):
            if role in (Role.TARGET, Role.OBSERVED):
                painter.box(inner, look.fill, radius=3)
            elif role is Role.KEPT and display.relevance:
                painter.box(inner, look.fill, look.bar, 0.7, radius=3)
            painter.pattern(inner, role)
            if chosen:
                painter.box(inner, None, painter.theme.accent, 1.5, radius=3)
            label = self.network.node(name).label
            painter.wrapped(chip.adjusted(3, 0, -3, 0), label, look.text, CHIP_TEXT)

    def _paint_foreground(self, painter: Painter, area: QRectF) -> None:
        for link in self._links_in(area, straight=False)[0].tolist():
            line, (above, here) = self.shape(link).line, (self.cliques[b] for b in self.ends(link))
            paint_knob(painter, line.pointAtPercent(max(1 - 2.5 / max(line.length(), 1), 0)))
            step = min(11 / max(line.length(), 1), 0.45)
            for message, sign in ((above, here), 1), ((here, above), -1):
                if message in self.display.recomputed or message in self.display.reused:
                    tip, source = line.pointAtPercent(0.48 + sign * step), line.pointAtPercent(0.48)
                    paint_message(
                        painter, tip, source, fresh=message in self.display.recomputed, length=8
                    )

    def _packed(self, box: int) -> PackedClique:
        return packed_clique(*clique_labels(self.network, self.tree, *self._with_parent(box)))

    def _with_parent(self, box: int) -> tuple[int, int | None]:
        parent = self._parent.get(box)
        return self.cliques[box], None if parent is None else self.cliques[parent]

    def _chips(self, box: int) -> list[tuple[str, QRectF]]:
        shared, others = clique_members(self.tree, *self._with_parent(box))
        corner, names = self.rects[box].topLeft(), self.network.variables
        return [
            (names[v], QRectF(*chip).translated(corner))
            for v, chip in zip(shared + others, self._packed(box).chips, strict=True)
        ]


def paint_knob(painter: Painter, centre: QPointF) -> None:
    knob = QRectF(centre.x() - _KNOB / 2, centre.y() - _KNOB / 2, _KNOB, _KNOB)
    painter.box(knob, painter.theme.edge, radius=1.5)
