"""The key to a picture's marks, under the views and in figures."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from bnexplorer.gui.canvas.clique_scene import paint_message, separator_fill
from bnexplorer.gui.canvas.display import Display, Role, View
from bnexplorer.gui.canvas.edges import Stroke, cross
from bnexplorer.gui.canvas.network_scene import NetworkScene
from bnexplorer.gui.canvas.nodes.card import NodeStyle, is_unfilled
from bnexplorer.gui.canvas.nodes.marks import (
    FINDING_SIGNS,
    UNFILLED_SIGN,
    paint_change_mark,
    paint_sign,
    paint_tick,
)
from bnexplorer.gui.canvas.nodes.shapes import paint_frame, paint_outline
from bnexplorer.gui.canvas.overlays.rest import paint_count
from bnexplorer.gui.canvas.packed_cliques import PackedCliqueScene, paint_knob
from bnexplorer.gui.canvas.painter import Painter, text_width
from bnexplorer.gui.canvas.scene import Scene
from bnexplorer.gui.theme import LIGHT, Theme
from bnexplorer.model import Network
from bnexplorer.model.local import Kind
from bnexplorer.model.value import remember_last

Swatch = Callable[[Painter, QRectF], object]

LINE = 22
_SWATCH = 24
_MARGIN = 12
_GAPS = 6, 16
ROLE_LABELS = {
    Role.TARGET: "Target",
    Role.OBSERVED: "Finding",
    Role.BARREN: "Barren",
    Role.SEPARATED: "m-separated",
}


_LINES = {
    Stroke.MARRIAGE: "Marriage",
    Stroke.FILL_IN: "Fill-in",
    Stroke.CUT: "Cut",
    Stroke.IMPLIED: "No forgetting",
    Stroke.UNSETTLED: "Direction unsettled",
    Stroke.LAGGED: "From an earlier slice",
}


class LegendEntry(NamedTuple):
    label: str
    paint: Swatch

    @property
    def width(self) -> float:
        return _SWATCH + 6 + text_width(self.label, 12)


_CHANGED = LegendEntry("Changed most", lambda painter, at: paint_change_mark(painter, _end(at)))
_LEFT_OUT = LegendEntry("More neighbours", lambda painter, at: paint_count(painter, _end(at), "+2"))


def entries(view: View, scene: Scene) -> list[LegendEntry]:
    """The marks that a figure uses."""
    names, display = scene.all_variables(), scene.display
    roles = set(map(display.role, names & display.roles.keys()))
    if display.targets & names:
        roles.add(Role.TARGET)
    found = [
        LegendEntry(label, partial(_badge, r)) for r, label in ROLE_LABELS.items() if r in roles
    ]
    if view is View.CLIQUES:
        return (
            found + _separators([scene]) + _messages(bool(display.recomputed), bool(display.reused))
        )
    return found + _node_marks(scene, display) + _line_marks(scene.strokes(), [view], display)


def entries_on_screen(
    views: Collection[View], display: Display, scenes: Sequence[Scene]
) -> list[LegendEntry]:
    """Those in use, and all that a plain click could bring, so that the legend holds still."""
    found = [LegendEntry(label, partial(_badge, role)) for role, label in ROLE_LABELS.items()]
    if networks := [scene for scene in scenes if isinstance(scene, NetworkScene)]:
        strokes = set().union(*(scene.strokes() for scene in networks))
        found += [_CHANGED, *_node_marks(networks[0], display)]
        found += _line_marks(strokes, views, display)
    found += [_LEFT_OUT] * any(scene.rest for scene in scenes)
    return found + _separators(scenes) + _messages(View.CLIQUES in views, View.CLIQUES in views)


def _node_marks(scene: Scene, display: Display) -> list[LegendEntry]:
    kinds, unfilled = _special_nodes(scene.network)
    found = [
        LegendEntry(kind.capitalize(), partial(_shape, kind))
        for kind, names in kinds.items()
        if scene.boxes_of(names)
    ]
    with_bars = isinstance(scene, NetworkScene) and scene.style is NodeStyle.BARS
    if with_bars and any(
        display.answer(name).utilities is not None for name in kinds[Kind.DECISION]
    ):
        found.append(LegendEntry("Best option", lambda painter, at: paint_tick(painter, _end(at))))
    findings = {
        type(finding) for name, finding in display.evidence.items() if scene.boxes_of([name])
    }
    signs = [sign for kind, sign in FINDING_SIGNS.items() if kind in findings]
    if scene.boxes_of(unfilled):
        signs.append((UNFILLED_SIGN, "Not filled in"))
    return found + [LegendEntry(label, partial(_sign, sign)) for sign, label in signs]


def _line_marks(
    strokes: set[Stroke], views: Collection[View], display: Display
) -> list[LegendEntry]:
    if Stroke.PRUNED_MARRIAGE in strokes:
        strokes = strokes | {Stroke.MARRIAGE}
    found = [LegendEntry(label, partial(_line, s)) for s, label in _LINES.items() if s in strokes]
    if display.strengths and View.DAG in views:
        found.append(LegendEntry(display.strengths_name, _wedge))
    return found


def _separators(scenes: Sequence[Scene]) -> list[LegendEntry]:
    packed = any(isinstance(scene, PackedCliqueScene) for scene in scenes)
    return [LegendEntry("Separator", _separator)] * packed


def _messages(recomputed: bool, reused: bool) -> list[LegendEntry]:
    both = (recomputed, "Recomputed", True), (reused, "Reused", False)
    return [LegendEntry(label, partial(_message, fresh)) for shown, label, fresh in both if shown]


@remember_last
def _special_nodes(network: Network) -> tuple[dict[Kind, tuple[str, ...]], list[str]]:
    """The decisions and the utilities, and the nodes whose CPTs nobody has filled in."""
    kinds = {kind: network.of_kind(kind) for kind in (Kind.DECISION, Kind.UTILITY)}
    return kinds, [node.name for node in network.nodes if is_unfilled(node)]


def flow(items: Sequence[LegendEntry], width: float) -> list[QRectF]:
    """A place for each entry, in lines no wider than `width`."""
    places, x, y = [], 0.0, 0.0
    # The gaps narrow, if that saves a second line.
    spare = (width - sum(entry.width for entry in items)) // max(len(items) - 1, 1)
    gap = spare if _GAPS[0] <= spare < _GAPS[1] else _GAPS[1]
    for entry in items:
        if x and x + entry.width > width:
            x, y = 0, y + LINE
        places.append(QRectF(x, y, entry.width, LINE))
        x += entry.width + gap
    return places


def height(items: Sequence[LegendEntry], width: float) -> float:
    return flow(items, width)[-1].bottom() if items else 0


def paint(painter: Painter, items: Sequence[LegendEntry], width: float) -> None:
    for entry, place in zip(items, flow(items, width), strict=True):
        entry.paint(painter, QRectF(place.left() + 0.5, place.top() + 3.5, _SWATCH, LINE - 7))
        painter.text(place.adjusted(_SWATCH + 6, 0, 1, 0), entry.label, painter.theme.muted)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries: list[LegendEntry] = []
        self._theme = LIGHT
        self.setAccessibleName("Legend")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def describe(self, items: list[LegendEntry], theme: Theme) -> None:
        if [e.label for e in items] != [e.label for e in self._entries] or theme != self._theme:
            self._entries, self._theme = items, theme
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(LINE * self._scale()) + 4)

    def heightForWidth(self, width: int) -> int:
        return round(self._scale() * height(self._entries, self._measure(width))) + 4

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qt:
            qt.fillRect(self.rect(), QColor(self._theme.canvas))
            qt.translate(_MARGIN, 2)
            qt.scale(self._scale(), self._scale())
            paint(Painter(qt, self._theme), self._entries, self._measure(self.width()))

    def _scale(self) -> float:
        """It grows with the window's text, as in a presentation."""
        pixels = self.fontInfo().pixelSize()
        return pixels / 13 if pixels > 14 else 1

    def _measure(self, width: int) -> float:
        return (width - 2 * _MARGIN) / self._scale()


def _badge(role: Role, painter: Painter, rect: QRectF) -> None:
    painter.badge(rect, role, 3)


def _end(rect: QRectF) -> QPointF:
    """Where a small mark goes, close to its label."""
    return rect.adjusted(8, 0, 0, 0).center()


def _sign(sign: str, painter: Painter, rect: QRectF) -> None:
    paint_sign(painter, _end(rect), sign)


def _shape(kind: Kind, painter: Painter, rect: QRectF) -> None:
    paint_frame(painter, rect, kind, Role.KEPT)
    paint_outline(painter, rect, kind, Role.KEPT)


def _separator(painter: Painter, rect: QRectF) -> None:
    band = rect.adjusted(9, 0, 0, 0)
    _line(Stroke.PLAIN, painter, rect)
    painter.box(band, separator_fill(painter.theme), painter.theme.edge, radius=2)
    paint_knob(painter, QPointF(band.left(), band.center().y()))


def _wedge(painter: Painter, rect: QRectF) -> None:
    tip = QPointF(rect.left(), rect.center().y())
    wide = [tip + QPointF(rect.width(), rise) for rise in (-3, 3)]
    painter.use(painter.theme.edge).drawPolygon(QPolygonF([tip, *wide]))


def _line(stroke: Stroke, painter: Painter, rect: QRectF) -> QLineF:
    line = QLineF(rect.left(), rect.center().y(), rect.right(), rect.center().y())
    painter.use(None, *stroke.pen(painter.theme)).drawLine(line)
    if stroke is Stroke.CUT:
        path = QPainterPath(line.p1())
        path.lineTo(line.p2())
        painter.use(None, painter.theme.danger, 2).drawLines(cross(path))
    return line


def _message(fresh: bool, painter: Painter, rect: QRectF) -> None:
    line = _line(Stroke.RECOMPUTED if fresh else Stroke.PLAIN, painter, rect)
    paint_message(painter, line.p2(), line.p1(), fresh=fresh)
