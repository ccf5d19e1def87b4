"""A graph whose boxes stand for variables, are painted as a `Display` says, and take clicks."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from html import escape
from itertools import repeat, starmap
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from bnexplorer.gui.canvas.boxes import overlapping, paint_blocks
from bnexplorer.gui.canvas.diagram import Diagram
from bnexplorer.gui.canvas.display import Display, Role
from bnexplorer.gui.canvas.edges import ARROW, Numbers, Stroke, arrowhead, cross, crossing
from bnexplorer.gui.canvas.overlays.rest import paint_count
from bnexplorer.gui.canvas.painter import Detail, Painter
from bnexplorer.gui.theme import LIGHT, mix
from bnexplorer.layout.arrangement import Rest
from bnexplorer.layout.footprint import FULL_ZOOM
from bnexplorer.layout.grid import MOST_ON_A_GRID
from bnexplorer.model import Network

OVERHANG = 16
"""How far rings and marks reach beyond a box, in scene units or pixels, whichever is more."""
_TOO_MANY_TO_SMOOTH = 3000
_SAMPLING_ZOOM = 0.06
"""Below this, thousands of links merge into one grey, and a sample of them shows more."""
_SAMPLE = 1200
_RECEDING = Stroke.PLAIN, Stroke.MARRIAGE
_TANGLE, _LONG_LINK, _LONG_STRENGTH = 80, 380, 0.45
"""Among this many of those, the long ones are paler, so that the short ones can be followed."""
_PICKED_OUT = Stroke.SELECTED, Stroke.LIT
_CALM_COVER = 0.035
"""Links that would cover more than this share of the screen are drawn paler."""
_PALEST, _PALEST_CLOSE_BY = 0.2, 0.65
_MOST_TRACED = 300
_LEAST_ZOOM_WHEN_LARGE = 0.34
_PREPARING_SECONDS = 0.006


class Region(Enum):
    TITLE = auto()
    PIN = auto()
    STATE = auto()
    MENU = auto()
    """Where the states would be if there were room."""
    CLIQUE = auto()


class Hit(NamedTuple):
    """What lies under the pointer."""

    box: int
    part: Region
    rect: QRectF
    variable: str = ""
    state: str = ""
    pin: QRectF | None = None
    """Where to offer a pin while the pointer is here."""


class Scene(Diagram):
    """A graph whose nodes show posteriors and respond to clicks."""

    def __init__(
        self, network: Network, display: Display, centres: ArrayLike, sizes: ArrayLike
    ) -> None:
        super().__init__(centres, sizes)
        self.network = network
        self.display = display
        self.rest: Rest[int] | None = None
        """For a close-up, the whole graph. Its counts are by box."""
        self._measured: set[int] = set()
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
    def _roles(self) -> Numbers:
        """The `Role` of every box."""

    @abstractmethod
    def _strokes(self) -> Numbers:
        """The `Stroke` of every link."""

    @abstractmethod
    def _paint_box(self, painter: Painter, box: int) -> None: ...

    @abstractmethod
    def show(self, display: Display, detail: Detail) -> list[QRectF] | None:
        """Take a new display. Returns the areas that changed, or None for everything."""

    def detail(self, zoom: float) -> Detail:
        """A large scene turns to blocks sooner, before it has too many boxes to paint quickly."""
        large = len(self.boxes) > MOST_ON_A_GRID
        return Detail.BLOCKS if large and zoom < _LEAST_ZOOM_WHEN_LARGE else Detail.at(zoom)

    def legible(self, zoom: float) -> bool:
        """Whether names can be read at this zoom."""
        return zoom >= FULL_ZOOM

    def role(self, box: int) -> Role:
        return Role(self._styles()[0][box])

    def all_variables(self) -> frozenset[str]:
        return frozenset().union(*map(self.variables, range(len(self.boxes))))

    def strokes(self) -> set[Stroke]:
        """The kinds of line in use."""
        return set(map(Stroke, np.flatnonzero(np.bincount(self._styles()[1])).tolist()))

    def hit(self, point: QPointF, zoom: float) -> Hit | None:
        slack = 2 / zoom
        here = QRectF(point, point)
        found = self.within(here) or self.within(here.adjusted(-slack, -slack, slack, slack))
        return self._part_at(found[-1], point, self.detail(zoom)) if found else None

    def prepare(self, area: QRectF, zoom: float) -> bool:
        """Do a moment's worth of what painting this area first needs. False if none was left."""
        area, detail = with_overhang(area, zoom), self.detail(zoom)
        if self._straight(detail):
            return False
        links, passing = self._links_in(area, straight=False)
        steps: list[Callable[[], object]] = [
            partial(self.shape, link)
            for link in links[~passing].tolist()
            if link not in self._shapes
        ]
        if detail > Detail.BLOCKS and not self.routes_links:
            fresh = set(self.within(area)) - self._measured
            steps += [partial(self._measure, box, zoom) for box in fresh]
        deadline = perf_counter() + _PREPARING_SECONDS
        for step in steps:
            step()
            if perf_counter() > deadline:
                break
        return bool(steps)

    def paint(self, painter: Painter, area: QRectF) -> None:
        area, painter.detail = (
            with_overhang(area, painter.zoom),
            min(painter.detail, self.detail(painter.zoom)),
        )
        in_view = overlapping(self.boxes, area)
        self._paint_background(painter, area)
        self._paint_links(painter, area)
        if painter.detail is Detail.BLOCKS:
            self.paint_blocks(painter, in_view)
        else:
            faded = self._faded()
            for box in np.flatnonzero(in_view).tolist():
                with painter.faded(box in faded):
                    self._paint_box(painter, box)
            self._paint_foreground(painter, area)
        for box in self.selected() | self._lit():
            if in_view[box]:
                painter.ring(self.rects[box], painter.theme.accent)
        for box, count in self.rest.beyond.items() if self.rest else ():
            paint_count(painter, self.rects[box].bottomRight() + QPointF(-1, 3), f"+{count:,}")

    def trace(self, painter: Painter, box: int) -> None:
        """Pick out a box's links and the boxes that they lead to, over a finished picture."""
        links = np.flatnonzero(self._touching([box]))[:_MOST_TRACED]
        painter.use(None, painter.theme.text, 1)
        self._draw_links(painter, links, painter.theme.text, np.zeros(len(links), dtype=np.bool_))
        qt = painter.use(None, painter.theme.text)
        qt.drawRects([self.rects[end] for end in {*self._ends[links].ravel().tolist()}])

    def paint_blocks(self, painter: Painter, among: NDArray[np.bool_] | bool = True) -> None:
        """From afar: barren boxes are hollow, separated ones have a core, the rest are solid."""
        roles, faded = self._styles()[0], self._among(self._faded())
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for role in reversed(Role):
            for dim in (True, False):
                if len(boxes := self.boxes[among & (roles == role) & (faded == dim)]):
                    with painter.faded(dim):
                        paint_blocks(painter, boxes, role)
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _measure(self, box: int, zoom: float) -> None:
        """Paint a box out of sight, which leaves the ways to wrap its names in their caches."""
        self._measured.add(box)
        pixel = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(pixel) as qt:
            self._paint_box(Painter(qt, LIGHT, zoom), box)

    def _lit(self) -> set[int]:
        return set()

    def _faded(self) -> set[int]:
        return set()

    def _paint_background(self, painter: Painter, area: QRectF) -> None:
        """Whatever lies behind the links."""

    def _paint_foreground(self, painter: Painter, area: QRectF) -> None:
        """Whatever lies over the boxes, when they are more than blocks."""

    def _widths(self, links: Numbers) -> NDArray[np.float64]:
        """For each of these links, a multiple of its stroke's usual width."""
        return np.ones(len(links))

    def _styles(self) -> tuple[Numbers, Numbers]:
        if self._styled is None or self._styled[0] is not self.display:
            self._styled = self.display, self._roles(), self._strokes()
        return self._styled[1:]

    def _set_links(self, links: ArrayLike) -> None:
        super()._set_links(links)
        self._styled = None

    def _variable_roles(self) -> Numbers:
        """The `Role` of every variable of the network, by its number."""
        roles, variables = self.display.roles, self.network.variables
        return np.fromiter(map(roles.get, variables, repeat(Role.KEPT)), np.intp, len(variables))

    def _straight(self, detail: Detail) -> bool:
        return self.crowded and detail is Detail.BLOCKS

    def _strength(self, painter: Painter) -> float:
        """How much of their colour links keep. The same all over, or panning would leave seams."""
        if self.routes_links and not painter.controls:
            return 1  # In a figure, nobody can point at a node to pick out its links.
        calm = _CALM_COVER / 2 if self.routes_links else _CALM_COVER  # They bunch in the gaps.
        cover = max(self._density / painter.zoom, calm)
        palest = _PALEST_CLOSE_BY if painter.detail is Detail.FULL or self.routes_links else _PALEST
        strength = max(math.sqrt(calm / cover), palest)
        return (
            min(strength * math.sqrt(painter.fineness), 1)
            if self._straight(painter.detail)
            else strength
        )

    def _long(self, links: Numbers) -> NDArray[np.bool_]:
        """Which of these links wind far through a tangle."""
        if not self.routes_links or np.isin(self._styles()[1], _RECEDING).sum() < _TANGLE:
            return np.zeros(len(links), dtype=np.bool_)
        x0, y0, x1, y1 = self._lines(links).T
        return np.asarray(np.hypot(x1 - x0, y1 - y0) > _LONG_LINK)

    def _links_in(self, area: QRectF, straight: bool) -> tuple[Numbers, NDArray[np.bool_]]:
        """Those that may cross the area, and which of them only pass straight through it."""
        links = np.flatnonzero(overlapping(self._reach, area))
        if (stray := 0 if straight else self._stray) is not None and not self.routes_links:
            near = area.adjusted(-stray, -stray, stray, stray)
            links = links[crossing(self._lines(links), near)]
        ends_in_view = overlapping(self.boxes, area)[self._ends[links]].any(axis=1)
        return links, self._direct[links] & ~ends_in_view

    def _paint_links(self, painter: Painter, area: QRectF) -> None:
        links, passing = self._links_in(area, self._straight(painter.detail))
        strokes = self._styles()[1][links]
        sampled = len(self._ends) > _TOO_MANY_TO_SMOOTH and painter.zoom < _SAMPLING_ZOOM
        strength, widths = self._strength(painter), self._widths(links)
        long = self._long(links)
        for stroke in Stroke:
            if not (chosen := strokes == stroke).any():
                continue
            if sampled and stroke not in _PICKED_OUT:
                step = np.count_nonzero(self._styles()[1] == stroke) // _SAMPLE + 1
                chosen &= links % step == 0
            colour, width, dashes = stroke.pen(painter.theme)
            if stroke is Stroke.RECOMPUTED and self._straight(painter.detail):
                colour = mix(painter.theme.canvas, colour, math.sqrt(strength))
            elif stroke in (Stroke.LIT, Stroke.RECOMPUTED):
                width = max(width, 1.6 / painter.zoom)
            elif stroke is not Stroke.SELECTED:
                colour = mix(painter.theme.canvas, colour, strength)
            for factor in np.unique(widths[chosen]).tolist():
                pale = long & (stroke in _RECEDING)
                for among, share in (pale, _LONG_STRENGTH), (~pale, 1):
                    if (alike := chosen & among & (widths == factor)).any():
                        line = mix(painter.theme.canvas, colour, share)
                        painter.use(None, line, width * factor, dashes)
                        self._draw_links(painter, links[alike], colour, passing[alike], factor)
            if stroke is Stroke.CUT and painter.detail > Detail.BLOCKS:
                for link in links[chosen].tolist():
                    painter.use(None, painter.theme.danger, 2).drawLines(
                        cross(self.shape(link).line)
                    )

    def _draw_links(
        self,
        painter: Painter,
        links: Numbers,
        colour: str,
        plain: NDArray[np.bool_],
        weight: float = 1,
    ) -> None:
        """With the pen in use. The `plain` ones, and all from afar, run from centre to centre."""
        qt, afar = painter.qt, self._straight(painter.detail)
        if len(lines := links if afar else links[plain]):
            rough = afar and len(self._ends) > _TOO_MANY_TO_SMOOTH
            qt.setRenderHint(QPainter.RenderHint.Antialiasing, not rough)
            qt.drawLines(list(starmap(QLineF, self._lines(lines).tolist())))
            qt.setRenderHint(QPainter.RenderHint.Antialiasing)
        shapes = [] if afar else [self.shape(link) for link in links[~plain].tolist()]
        for shape in shapes:
            qt.drawPath(shape.line)
        painter.use(colour)
        arrow = min(max(ARROW, 6 / painter.zoom), 2 * ARROW) + 1.8 * max(weight - 1, 0)
        for shape in shapes:
            if shape.arrow is not None:
                qt.drawConvexPolygon(arrowhead(*shape.arrow, arrow))


def with_overhang(area: QRectF, zoom: float) -> QRectF:
    reach = OVERHANG / min(zoom, 1)
    return area.adjusted(-reach, -reach, reach, reach)


def tooltip_html(title: str, lines: Iterable[str]) -> str:
    """Rich text in which the user's names stay plain text."""
    return f"<b>{escape(title)}</b>" + "".join(f"<br>{escape(line)}" for line in lines if line)
