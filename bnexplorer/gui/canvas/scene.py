"""Boxes and the links between them.

A scene keeps arrays, not an object for each item: it is built in a moment, finds what is in
view with one comparison, and works out a link's shape only when that link is first drawn.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from html import escape
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from bnexplorer.graphs.footprint import Size
from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.gui.canvas.edges import ARROW, MOST_BOW, Boxes, Shape, Stroke, arrowhead
from bnexplorer.gui.canvas.ink import Detail, Ink, tone
from bnexplorer.gui.theme import mix
from bnexplorer.model import Network, Position

OVERHANG = 14
"""How far rings and marks reach beyond a box, in scene units or pixels, whichever is more."""
_MANY_LINKS = 300
_TOO_MANY_TO_SMOOTH = 3000


class Part(Enum):
    TITLE = auto()
    PIN = auto()
    STATE = auto()
    MENU = auto()
    """Where the states would be if there were room."""
    CLIQUE = auto()


class Hit(NamedTuple):
    """What lies under the pointer."""

    box: int
    part: Part
    rect: QRectF
    variable: str = ""
    state: str = ""
    pin: QRectF | None = None
    """Where to offer a pin while the pointer is here."""


class Scene(ABC):
    def __init__(
        self,
        network: Network,
        display: Display,
        centres: Sequence[Position],
        sizes: Sequence[Size],
    ) -> None:
        self.network = network
        self.display = display
        middle, half = np.reshape(centres, (-1, 2)), np.reshape(sizes, (-1, 2)) / 2
        self.boxes: Boxes = np.hstack([middle - half, middle + half])
        self.rects = [QRectF(x, y, r - x, b - y) for x, y, r, b in self.boxes.tolist()]
        self.links: list[tuple[int, int]] = []
        self._ends = np.zeros((0, 2), dtype=np.intp)
        self._reach: Boxes = np.zeros((0, 4))
        self._shapes: dict[int, Shape] = {}

    @abstractmethod
    def variables(self, box: int) -> frozenset[str]: ...

    @abstractmethod
    def boxes_of(self, variables: Iterable[str]) -> set[int]: ...

    @abstractmethod
    def role(self, box: int) -> Role: ...

    @abstractmethod
    def selected(self) -> set[int]: ...

    @abstractmethod
    def tooltip(self, hit: Hit) -> str: ...

    @abstractmethod
    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit: ...

    @abstractmethod
    def _lit(self) -> set[int]: ...

    @abstractmethod
    def _faded(self, box: int) -> bool: ...

    @abstractmethod
    def _stroke(self, link: int) -> Stroke: ...

    @abstractmethod
    def _make_shape(self, link: int) -> Shape: ...

    @abstractmethod
    def _paint_box(self, ink: Ink, box: int) -> None: ...

    @abstractmethod
    def show(self, display: Display, detail: Detail) -> list[QRectF] | None:
        """Take a new display. Returns the areas that changed, or None for everything."""

    def bounds(self, *, exact: bool = False) -> QRectF:
        """Around the boxes, and around the links too if `exact` or if there are few."""
        if not self.rects:
            return QRectF()
        bounds = _around(self.boxes)
        if exact or len(self.links) < _MANY_LINKS:
            for link in range(len(self.links)):
                bounds |= self._link_bounds(link)
        return bounds

    def strokes(self) -> set[Stroke]:
        """The kinds of line in use."""
        return set(map(self._stroke, range(len(self.links))))

    def centre(self, box: int) -> Position:
        centre = self.rects[box].center()
        return centre.x(), centre.y()

    def within(self, area: QRectF) -> list[int]:
        return _overlapping(self.boxes, area)

    def links_near(self, point: QPointF) -> list[int]:
        """The links that may pass through the point."""
        return _overlapping(self._reach, QRectF(point, point))

    def hit(self, point: QPointF, zoom: float) -> Hit | None:
        slack = 2 / zoom
        here = QRectF(point, point)
        found = self.within(here) or self.within(here.adjusted(-slack, -slack, slack, slack))
        return self._part_at(found[-1], point, Detail.at(zoom)) if found else None

    def nearest(self, box: int, direction: tuple[int, int]) -> int:
        """The box that an arrow key leads to."""
        centres = (self.boxes[:, :2] + self.boxes[:, 2:]) / 2
        offsets = centres - centres[box]
        ahead, aside = offsets @ direction, np.abs(offsets @ direction[::-1])
        cost = np.where(ahead > aside / 4, ahead + 2 * aside, np.inf)
        return int(cost.argmin()) if cost.min() < np.inf else box

    def move(self, centres: Mapping[int, QPointF]) -> QRectF:
        """Put boxes in new places. Returns the area that changed."""
        boxes = list(centres)
        links = np.flatnonzero(np.isin(self._ends, boxes).any(axis=1)).tolist()
        before = self.boxes[boxes], self._reach[links]
        for box, centre in centres.items():
            rect = self.rects[box]
            rect.moveCenter(centre)
            self.boxes[box] = rect.left(), rect.top(), rect.right(), rect.bottom()
        self._reshape(links)
        return _around(np.vstack([*before, self.boxes[boxes], self._reach[links]]))

    def shape(self, link: int) -> Shape:
        if link not in self._shapes:
            self._shapes[link] = self._make_shape(link)
        return self._shapes[link]

    def paint(self, ink: Ink, area: QRectF) -> None:
        overhang = OVERHANG / min(ink.zoom, 1)
        area = area.adjusted(-overhang, -overhang, overhang, overhang)
        self._paint_links(ink, _overlapping(self._reach, area))
        boxes = self.within(area)
        if ink.detail is Detail.BLOCKS:
            self.paint_blocks(ink, boxes)
        else:
            for box in boxes:
                with ink.faded(self._faded(box)):
                    self._paint_box(ink, box)
        for box in (self.selected() | self._lit()).intersection(boxes):
            ink.ring(self.rects[box], ink.theme.accent)

    def paint_blocks(self, ink: Ink, boxes: Iterable[int]) -> None:
        """From afar: barren boxes are hollow, separated ones have a core, the rest are solid."""
        groups = defaultdict(list)
        for box in boxes:
            groups[self.role(box), self._faded(box)].append(self.rects[box])
        ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for role, faded in sorted(groups, key=lambda group: -group[0].value):
            look, rects = tone(ink.theme, role), groups[role, faded]
            with ink.faded(faded):
                if role.pruned:
                    outline = mix(ink.theme.canvas, look.outline, 0.7)
                    ink.use(look.fill, outline).drawRects(rects)
                    if role is Role.SEPARATED:
                        ink.use(look.outline).drawRects([_core(rect) for rect in rects])
                elif role is Role.KEPT:
                    ink.use(mix(ink.theme.surface, look.bar, 0.6), look.bar).drawRects(rects)
                else:
                    ink.use(look.bar, look.bar, 3 / ink.zoom).drawRects(rects)
        ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _link_bounds(self, link: int) -> QRectF:
        return self.shape(link).line.boundingRect()

    def _set_links(self, links: list[tuple[int, int]]) -> None:
        self.links = links
        self._ends = np.array(links, dtype=np.intp).reshape(-1, 2)
        self._reach = np.zeros((len(links), 4))
        self._shapes.clear()
        self._reshape(list(range(len(links))))

    def _reshape(self, links: list[int]) -> None:
        """Forget the shapes of these links, and note how far each new one could stray."""
        ends = self.boxes[self._ends[links]]
        self._reach[links, :2] = ends[..., :2].min(axis=1) - MOST_BOW
        self._reach[links, 2:] = ends[..., 2:].max(axis=1) + MOST_BOW
        for link in self._shapes.keys() & links:
            del self._shapes[link]

    def _paint_links(self, ink: Ink, links: Collection[int]) -> None:
        groups = defaultdict(list)
        for link in links:
            groups[self._stroke(link)].append(link)
        crowded = len(self.links) > _MANY_LINKS
        arrow = min(max(ARROW, 6 / ink.zoom), 2 * ARROW)
        for stroke in sorted(groups, key=lambda stroke: stroke.value):
            colour, width, dashes = stroke.pen(ink.theme)
            if stroke in (Stroke.LIT, Stroke.RECOMPUTED):
                width = max(width, 1.6 / ink.zoom)
            elif crowded and ink.detail < Detail.FULL and stroke is not Stroke.SELECTED:
                colour = mix(ink.theme.canvas, colour, 0.55)
            painter = ink.use(None, colour, width, dashes)
            if crowded and ink.detail is Detail.BLOCKS:
                smooth = len(self.links) < _TOO_MANY_TO_SMOOTH
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
                ends = self.boxes[self._ends[groups[stroke]]]
                lines = ((ends[..., :2] + ends[..., 2:]) / 2).reshape(-1, 4)
                painter.drawLines([QLineF(*line) for line in lines.tolist()])
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                continue
            shapes = [self.shape(link) for link in groups[stroke]]
            for shape in shapes:
                painter.drawPath(shape.line)
            ink.use(colour)
            for shape in shapes:
                if shape.arrow is not None:
                    painter.drawConvexPolygon(arrowhead(*shape.arrow, arrow))


def tooltip_html(title: str, lines: Iterable[str]) -> str:
    """Rich text in which the user's names stay plain text."""
    return f"<b>{escape(title)}</b>" + "".join(f"<br>{escape(line)}" for line in lines if line)


def _overlapping(boxes: Boxes, area: QRectF) -> list[int]:
    left, top, right, bottom = boxes.T
    across = (left <= area.right()) & (right >= area.left())
    return np.flatnonzero(across & (top <= area.bottom()) & (bottom >= area.top())).tolist()


def _around(boxes: Boxes) -> QRectF:
    return QRectF(QPointF(*boxes[:, :2].min(axis=0)), QPointF(*boxes[:, 2:].max(axis=0)))


def _core(rect: QRectF) -> QRectF:
    dx, dy = 0.35 * rect.width(), 0.3 * rect.height()
    return rect.adjusted(dx, dy, -dx, -dy)
