"""Boxes and the links between them.

A scene keeps arrays, not an object for each item: it is built in a moment, finds what is in
view with one comparison, and works out a link's shape only when that link is first drawn.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from html import escape
from itertools import repeat, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from bnexplorer.gui.canvas.boxes import around, overlapping, paint_blocks, rect_of
from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.gui.canvas.edges import (
    ARROW,
    MOST_BOW,
    Boxes,
    Numbers,
    Shape,
    Stroke,
    arrowhead,
    crossing,
)
from bnexplorer.gui.canvas.ink import Detail, Ink
from bnexplorer.gui.canvas.lazy import OnDemand
from bnexplorer.gui.theme import mix
from bnexplorer.model import Network, Position

OVERHANG = 14
"""How far rings and marks reach beyond a box, in scene units or pixels, whichever is more."""
_MANY_LINKS = 300
_TOO_MANY_TO_SMOOTH = 3000
_SPECK_ZOOM = 0.06
"""Below this, thousands of links merge into one grey, and a sample of them shows more."""
_SAMPLE = 1200
_PICKED_OUT = Stroke.SELECTED, Stroke.LIT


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
        self, network: Network, display: Display, centres: ArrayLike, sizes: ArrayLike
    ) -> None:
        self.network = network
        self.display = display
        middle, half = np.reshape(centres, (-1, 2)), np.reshape(sizes, (-1, 2)) / 2
        boxes = self.boxes = np.hstack([middle - half, middle + half])
        self.rects = OnDemand(len(boxes), lambda box: rect_of(*boxes[box].tolist()))
        self._ends: Numbers = np.zeros((0, 2), dtype=np.intp)
        self._reach: Boxes = np.zeros((0, 4))
        self._stray: float | None = None
        """How far a link can be from the line between its boxes' centres, if that is known."""
        self._shapes: dict[int, Shape] = {}
        self._styled: tuple[Display, Numbers, Numbers] | None = None

    @abstractmethod
    def variables(self, box: int) -> frozenset[str]: ...

    @abstractmethod
    def boxes_of(self, variables: Iterable[str]) -> set[int]: ...

    @abstractmethod
    def selected(self) -> set[int]: ...

    @abstractmethod
    def tooltip(self, hit: Hit) -> str: ...

    @abstractmethod
    def _part_at(self, box: int, point: QPointF, detail: Detail) -> Hit: ...

    @abstractmethod
    def _lit(self) -> set[int]: ...

    @abstractmethod
    def _faded(self) -> set[int]: ...

    @abstractmethod
    def _roles(self) -> Numbers:
        """The `Role` of every box."""

    @abstractmethod
    def _strokes(self) -> Numbers:
        """The `Stroke` of every link."""

    @abstractmethod
    def _make_shape(self, link: int) -> Shape: ...

    @abstractmethod
    def _paint_box(self, ink: Ink, box: int) -> None: ...

    @abstractmethod
    def show(self, display: Display, detail: Detail) -> list[QRectF] | None:
        """Take a new display. Returns the areas that changed, or None for everything."""

    @property
    def links(self) -> list[tuple[int, int]]:
        return [(tail, head) for tail, head in self._ends.tolist()]

    def ends(self, link: int) -> tuple[int, int]:
        tail, head = self._ends[link].tolist()
        return tail, head

    def role(self, box: int) -> Role:
        return Role(self._styles()[0][box])

    def bounds(self, *, exact: bool = False) -> QRectF:
        """Around the boxes, and around the links too if `exact` or if there are few."""
        if not self.rects:
            return QRectF()
        bounds = around(self.boxes)
        if exact or len(self._ends) < _MANY_LINKS:
            for link in range(len(self._ends)):
                bounds |= self._link_bounds(link)
        return bounds

    def all_variables(self) -> frozenset[str]:
        return frozenset().union(*map(self.variables, range(len(self.boxes))))

    def strokes(self) -> set[Stroke]:
        """The kinds of line in use."""
        return set(map(Stroke, np.unique(self._styles()[1]).tolist()))

    def centre(self, box: int) -> Position:
        centre = self.rects[box].center()
        return centre.x(), centre.y()

    def within(self, area: QRectF) -> list[int]:
        return np.flatnonzero(overlapping(self.boxes, area)).tolist()

    def links_near(self, point: QPointF) -> list[int]:
        """The links that may pass through the point."""
        return np.flatnonzero(overlapping(self._reach, QRectF(point, point))).tolist()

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
        links = np.flatnonzero(self._touching(boxes))
        before = self.boxes[boxes], self._reach[links]
        for box, centre in centres.items():
            rect = self.rects[box]
            rect.moveCenter(centre)
            self.boxes[box] = rect.left(), rect.top(), rect.right(), rect.bottom()
        self._reshape(links)
        return around(np.vstack([*before, self.boxes[boxes], self._reach[links]]))

    def shape(self, link: int) -> Shape:
        if link not in self._shapes:
            self._shapes[link] = self._make_shape(link)
        return self._shapes[link]

    def paint(self, ink: Ink, area: QRectF) -> None:
        overhang = OVERHANG / min(ink.zoom, 1)
        area = area.adjusted(-overhang, -overhang, overhang, overhang)
        self._paint_links(ink, area)
        in_view = overlapping(self.boxes, area)
        if ink.detail is Detail.BLOCKS:
            self.paint_blocks(ink, in_view)
        else:
            faded = self._faded()
            for box in np.flatnonzero(in_view).tolist():
                with ink.faded(box in faded):
                    self._paint_box(ink, box)
        for box in self.selected() | self._lit():
            if in_view[box]:
                ink.ring(self.rects[box], ink.theme.accent)

    def paint_blocks(self, ink: Ink, among: NDArray[np.bool_] | bool = True) -> None:
        """From afar: barren boxes are hollow, separated ones have a core, the rest are solid."""
        roles, faded = self._styles()[0], self._among(self._faded())
        ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for role in reversed(Role):
            for dim in (True, False):
                if len(boxes := self.boxes[among & (roles == role) & (faded == dim)]):
                    with ink.faded(dim):
                        paint_blocks(ink, boxes, role)
        ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _among(self, boxes: Iterable[int]) -> NDArray[np.bool_]:
        """For every box, whether it is one of these."""
        chosen = np.zeros(len(self.boxes), dtype=np.bool_)
        chosen[list(boxes)] = True
        return chosen

    def _touching(self, boxes: Iterable[int]) -> NDArray[np.bool_]:
        """For every link, whether it has an end among these boxes."""
        chosen = self._among(boxes)
        return chosen[self._ends[:, 0]] | chosen[self._ends[:, 1]]

    def _joining(self, pairs: Iterable[tuple[int, int]]) -> NDArray[np.bool_]:
        """For every link, whether it joins one of these pairs of boxes, either way round."""
        wanted, count = np.array(list(pairs), dtype=np.intp).reshape(-1, 2), len(self.boxes)
        codes = np.concatenate([wanted @ (count, 1), wanted @ (1, count)])
        return np.isin(self._ends @ (count, 1), codes)

    def _styles(self) -> tuple[Numbers, Numbers]:
        if self._styled is None or self._styled[0] is not self.display:
            self._styled = self.display, self._roles(), self._strokes()
        return self._styled[1:]

    def _link_bounds(self, link: int) -> QRectF:
        return self.shape(link).line.boundingRect()

    def _set_links(self, links: ArrayLike) -> None:
        self._ends = np.array(links, dtype=np.intp).reshape(-1, 2)
        self._reach = np.zeros((len(self._ends), 4))
        self._styled = None
        self._reshape(np.arange(len(self._ends)))
        self._shapes.clear()

    def _variable_roles(self) -> Numbers:
        """The `Role` of every variable of the network, by its number."""
        roles, variables = self.display.roles, self.network.variables
        return np.fromiter(map(roles.get, variables, repeat(Role.KEPT)), np.intp, len(variables))

    def _reshape(self, links: Numbers) -> None:
        """Forget the shapes of these links, and note how far each new one could stray."""
        tails, heads = self.boxes[self._ends[links].T]
        self._reach[links, :2] = np.minimum(tails, heads)[:, :2] - MOST_BOW
        self._reach[links, 2:] = np.maximum(tails, heads)[:, 2:] + MOST_BOW
        for link in self._shapes.keys() & links.tolist():
            del self._shapes[link]

    def _paint_links(self, ink: Ink, area: QRectF) -> None:
        links = np.flatnonzero(overlapping(self._reach, area))
        crowded, vast = len(self._ends) > _MANY_LINKS, len(self._ends) > _TOO_MANY_TO_SMOOTH
        straight = crowded and ink.detail is Detail.BLOCKS
        centres = (self.boxes[:, :2] + self.boxes[:, 2:]) / 2
        if (stray := 0 if straight else self._stray) is not None:
            near = area.adjusted(-stray, -stray, stray, stray)
            links = links[crossing(centres[self._ends[links]].reshape(-1, 4), near)]
        strokes = self._styles()[1][links]
        arrow = min(max(ARROW, 6 / ink.zoom), 2 * ARROW)
        for stroke in Stroke:
            if not len(group := links[strokes == stroke]):
                continue
            if vast and ink.zoom < _SPECK_ZOOM and stroke not in _PICKED_OUT:
                step = np.count_nonzero(self._styles()[1] == stroke) // _SAMPLE + 1
                group = group[group % step == 0]
            colour, width, dashes = stroke.pen(ink.theme)
            if stroke in (Stroke.LIT, Stroke.RECOMPUTED):
                width = max(width, 1.6 / ink.zoom)
            elif crowded and ink.detail < Detail.FULL and stroke is not Stroke.SELECTED:
                colour = mix(ink.theme.canvas, colour, 0.55)
            painter = ink.use(None, colour, width, dashes)
            if straight:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, not vast)
                lines = centres[self._ends[group]].reshape(-1, 4)
                painter.drawLines(list(starmap(QLineF, lines.tolist())))
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                continue
            shapes = [self.shape(link) for link in group.tolist()]
            for shape in shapes:
                painter.drawPath(shape.line)
            ink.use(colour)
            for shape in shapes:
                if shape.arrow is not None:
                    painter.drawConvexPolygon(arrowhead(*shape.arrow, arrow))


def tooltip_html(title: str, lines: Iterable[str]) -> str:
    """Rich text in which the user's names stay plain text."""
    return f"<b>{escape(title)}</b>" + "".join(f"<br>{escape(line)}" for line in lines if line)
