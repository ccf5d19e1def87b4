"""The clique tree: each clique hangs from its separator, with the messages that cross it."""

import math
from collections.abc import Collection, Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from bnexplorer.graphs.clique_tree import CliqueTree, clique_name
from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.gui.canvas.edges import Numbers, Shape, Stroke, arrowhead
from bnexplorer.gui.canvas.on_demand import OnDemand
from bnexplorer.gui.canvas.painter import Detail, Painter, text_width, tone
from bnexplorer.gui.canvas.scene import Hit, Region, Scene, tooltip_html
from bnexplorer.gui.theme import Theme, mix
from bnexplorer.layout.arrangement import Layout
from bnexplorer.layout.cliques import CHIP_TEXT
from bnexplorer.layout.footprint import (
    CHIP,
    HEADER,
    PADDING,
    SEPARATOR_ROOM,
    WIDEST_SEPARATOR,
    clique_grid,
    separator_width,
)
from bnexplorer.model import Network
from bnexplorer.model.display import format_count, plural

_PILL = 19
_LEGIBLE_ZOOM = 0.33
_MOST_LISTED = 60


class CliqueScene(Scene):
    def __init__(
        self, network: Network, tree: CliqueTree, layout: Layout[int], display: Display
    ) -> None:
        self.tree = tree
        self._room = layout.room
        cliques = self.cliques = list(layout.positions)
        sizes = [layout.sizes[clique] for clique in cliques]
        super().__init__(network, display, list(layout.positions.values()), sizes)
        held = [tree.cliques[clique] for clique in cliques]
        self._members = OnDemand(len(held), lambda box: self._names(held[box]))
        self._held = np.fromiter(chain.from_iterable(held), np.intp)
        self._holder = np.repeat(np.arange(len(held)), [len(members) for members in held])
        """With `_held`, the box and the variable of every chip."""
        box = self._box = {clique: box for box, clique in enumerate(cliques)}
        self.rest = layout.rest and layout.rest.numbered(box)
        self._parent = {
            box[child]: box[parent]
            for child, parent in layout.parents.items()
            if child in box and parent in box
        }
        self._set_links([(parent, child) for child, parent in self._parent.items()])

    def variables(self, box: int) -> frozenset[str]:
        return frozenset(self._members[box])

    def boxes_of(self, variables: Iterable[str]) -> set[int]:
        return set(np.flatnonzero(self._counts(variables)).tolist())

    def selected(self) -> set[int]:
        """The cliques that hold the whole selection, or failing that any of it."""
        selection = self.display.selection
        return set(np.flatnonzero(self._holding_all(selection)).tolist()) or self.boxes_of(
            selection
        )

    def show(self, display: Display, detail: Detail) -> list[QRectF] | None:
        old, self.display = self.display, display
        if _whole_tree(display) != _whole_tree(old):
            return None
        return [self.rects[box] for box in self.boxes_of(display.restyled_since(old))]

    def paint(self, painter: Painter, area: QRectF) -> None:
        # A separator can be in view while its clique is not.
        aside = WIDEST_SEPARATOR / 2
        super().paint(painter, area.adjusted(-aside, 0, aside, SEPARATOR_ROOM))

    def _link_bounds(self, link: int) -> QRectF:
        return super()._link_bounds(link) | self._pill(self.ends(link)[1])[0]

    def tooltip(self, hit: Hit) -> str:
        clique = self.cliques[hit.box]
        lines = [_listed(self._labels(self._members[hit.box])), cells_text(self.tree.cells(clique))]
        if (parent := self._parent.get(hit.box)) is not None:
            above, shared = self.cliques[parent], self._separator(hit.box)
            cells = cells_text(math.prod(len(self.network.states(name)) for name in shared))
            lines.append(
                f"Separator with {clique_name(above)}: {_listed(self._labels(shared))} ({cells})"
            )
            for message in (clique, above), (above, clique):
                if message in self.display.recomputed or message in self.display.reused:
                    fate = "recomputed" if message in self.display.recomputed else "reused"
                    lines.append(f"Message {' → '.join(map(clique_name, message))} was {fate}.")
        if hit.variable and self.display.relevance:
            lines.append(self.display.relevance.reason(hit.variable, self.network))
        return tooltip_html(f"Clique {clique_name(clique)}", lines)

    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit:
        if detail > Detail.BLOCKS:
            for name, chip in self._chips(box):
                if name and chip.contains(point):
                    return Hit(box, Region.TITLE, chip, name)
        return Hit(box, Region.CLIQUE, self.rects[box])

    def _counts(self, variables: Iterable[str]) -> Numbers:
        """How many of these variables each box holds."""
        numbers = [self.network.index(name) for name in variables if name in self.network]
        return np.bincount(self._holder[np.isin(self._held, numbers)], minlength=len(self.boxes))

    def _holding_all(self, variables: Collection[str]) -> NDArray[np.bool_]:
        return np.equal(self._counts(variables), max(len(variables), 1))

    def _carrying(self, messages: Iterable[tuple[int, int]]) -> NDArray[np.bool_]:
        """For every link, whether it joins one of these pairs of cliques."""
        box = self._box
        return self._joining((box[a], box[b]) for a, b in messages if a in box and b in box)

    def _roles(self) -> Numbers:
        """A clique has the role of its most important variable."""
        roles = np.full(len(self.boxes), Role.BARREN)
        np.minimum.at(roles, self._holder, self._variable_roles()[self._held])
        return roles

    def _strokes(self) -> Numbers:
        held = [self.tree.cliques[clique] for clique in self.cliques]
        apart = [held[a].isdisjoint(held[b]) for a, b in self._ends.tolist()]
        rules = {
            Stroke.RECOMPUTED: self._carrying(self.display.recomputed),
            Stroke.SELECTED: self._holding_all(self.display.selection)[self._ends].all(axis=1),
            Stroke.PRUNED: np.array(apart, dtype=np.bool_),
        }
        return np.select(list(rules.values()), list(rules), Stroke.PLAIN)

    def _make_shape(self, link: int) -> Shape:
        parent, child = (self.rects[box] for box in self.ends(link))
        end = QPointF(child.center().x(), child.top() - SEPARATOR_ROOM + 4)
        spread = 0.38 * parent.width()
        lean = spread * math.tanh((end.x() - parent.center().x()) / (6 * spread))
        start = QPointF(parent.center().x() + lean, parent.bottom())
        pull = QPointF(0, max(0.6 * (end.y() - start.y()), 20))
        line = QPainterPath(start)
        line.cubicTo(start + pull, end - pull, end)
        line.lineTo(end.x(), child.top())
        return Shape(line)

    def _paint_box(self, painter: Painter, box: int) -> None:
        rect, theme, clique = self.rects[box], painter.theme, self.cliques[box]
        role = self.role(box)
        painter.box(rect, theme.surface)
        painter.outline(rect, role if role.pruned else Role.KEPT)
        header = QRectF(rect.left() + 8, rect.top(), rect.width() - 16, HEADER)
        if painter.detail < Detail.FULL:
            size = int(min(8.5 / painter.zoom, 20))
            painter.text(header, clique_name(clique), theme.text, size, bold=True)
            painter.text(
                header, format_count(self.tree.cells(clique)), theme.muted, size - 2, align=1
            )
        else:
            painter.text(header, clique_name(clique), theme.text, 12, bold=True)
            painter.text(header, cells_text(self.tree.cells(clique)), theme.muted, 11, align=1)
        for name, chip in self._chips(box):
            self._paint_chip(painter, chip, name, box)
        if box in self._parent:
            self._paint_separator(painter, box)

    def _paint_chip(self, painter: Painter, chip: QRectF, name: str, box: int) -> None:
        display, label = self.display, chip.adjusted(4, 0, -4, 0)
        if not name:
            more = len(self._members[box]) - self._room.chips + 1
            painter.text(label, f"{more:,} more…", painter.theme.muted, align=0.5)
            return
        role = display.role(name)
        look = tone(painter.theme, role)
        chosen = name in display.selection or name in display.emphasis.lit
        with painter.faded(name in display.emphasis.faded):
            rim = mix(painter.theme.surface, look.outline, 0.35) if role.pruned else None
            painter.box(chip, look.fill, rim, radius=4)
            painter.pattern(chip, role)
            if chosen:
                painter.box(chip, None, painter.theme.accent, 1.5, radius=4)
            if painter.zoom >= _LEGIBLE_ZOOM:
                bold = chosen or role is Role.TARGET
                text = self.network.node(name).label
                painter.text(label, text, look.text, CHIP_TEXT, bold=bold, align=0.5)

    def _pill(self, box: int) -> tuple[QRectF, str]:
        """The place and the text of the separator above a clique."""
        rect, shared = self.rects[box], self._labels(self._separator(box))
        room = separator_width(shared, self._room)
        label = ", ".join(shared) if room or len(shared) == 1 else plural(len(shared), "variable")
        label = label or "∅"
        width = min(text_width(label, 12) + 16, max(room, rect.width()) + 8)
        return QRectF(rect.center().x() - width / 2, rect.top() - _PILL - 12, width, _PILL), label

    def _paint_separator(self, painter: Painter, box: int) -> None:
        rect, theme, (pill, label) = self.rects[box], painter.theme, self._pill(box)
        here, above = self.cliques[box], self.cliques[self._parent[box]]
        painter.box(
            pill, separator_fill(theme), mix(theme.canvas, theme.edge, 0.5), radius=_PILL / 2
        )
        if painter.zoom >= _LEGIBLE_ZOOM:
            painter.text(pill.adjusted(7, 0, -7, 0), label, theme.text, 12, align=0.5)
        for message, tip in ((here, above), pill.top() - 11), ((above, here), rect.top() - 1):
            if message in self.display.recomputed or message in self.display.reused:
                fresh = message in self.display.recomputed
                paint_message(painter, QPointF(pill.center().x(), tip), pill.center(), fresh=fresh)

    def _separator(self, box: int) -> list[str]:
        return self._names(self.tree.separator(self.cliques[box], self.cliques[self._parent[box]]))

    def _names(self, variables: Iterable[int]) -> list[str]:
        return [self.network.variables[v] for v in sorted(variables)]

    def _labels(self, names: Iterable[str]) -> list[str]:
        return [self.network.node(name).label for name in names]

    def _chips(self, box: int) -> list[tuple[str, QRectF]]:
        """A place for each variable. In a large clique the last, unnamed, stands for the rest."""
        names, rect = self._members[box], self.rects[box]
        columns = clique_grid(self._labels(names), self._room).columns
        if len(names) > self._room.chips:
            names = [*names[: self._room.chips - 1], ""]
        step = (rect.width() - 2 * PADDING) / columns
        first = QRectF(rect.left() + PADDING + 1.5, rect.top() + HEADER, step - 3, CHIP - 3)
        return [
            (name, first.translated(i % columns * step, i // columns * CHIP))
            for i, name in enumerate(names)
        ]


def separator_fill(theme: Theme) -> str:
    return mix(theme.surface, theme.edge, 0.17)


def paint_message(
    painter: Painter, tip: QPointF, source: QPointF, *, fresh: bool, length: float = 10.5
) -> None:
    """A solid arrowhead for a message that was recomputed, a hollow one if it was reused."""
    theme = painter.theme
    fill, outline = (theme.ctp, theme.ctp) if fresh else (theme.surface, theme.edge)
    painter.use(fill, outline, 1.2).drawPolygon(arrowhead(tip, source, length))


def _whole_tree(display: Display) -> object:
    """The parts of a display that show on the edges too."""
    return display.recomputed, display.reused, display.selection, display.emphasis


def cells_text(count: int) -> str:
    return f"{format_count(count)} cell{'s' * (count != 1)}"


def _listed(names: Collection[str]) -> str:
    return ", ".join(list(names)[:_MOST_LISTED]) + "…" * (len(names) > _MOST_LISTED) or "nothing"
