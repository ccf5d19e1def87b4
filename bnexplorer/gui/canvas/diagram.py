"""The geometry of a graph: boxes, and the links between them.

A diagram keeps arrays, not an object for each item: it is built in a moment, finds what is in
view with one comparison, and works out a link's shape only when that link is first drawn.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QMarginsF, QPointF, QRectF

from bnexplorer.gui.canvas import edges
from bnexplorer.gui.canvas.boxes import around, overlapping, rect_of
from bnexplorer.gui.canvas.edges import MOST_BOW, Numbers, Shape
from bnexplorer.gui.canvas.on_demand import OnDemand
from bnexplorer.layout.routing import CLEARANCES, MOST_ROUTED, Boxes, route
from bnexplorer.model import Position

_FEW_LINKS, _MANY_LINKS = 80, 300
_TOO_LONG_TO_BEND = 650
_MOST_OBSTACLES = 40
_MOST_ROUTED_LINKS = 900
_FEW_BOXES = 16
_DETOUR = 50
"""Few routes go further than this outside the rectangle that holds their ends."""


class Diagram(ABC):
    """The boxes and links of a graph, as arrays."""

    def __init__(self, centres: ArrayLike, sizes: ArrayLike) -> None:
        middle, half = np.reshape(centres, (-1, 2)), np.reshape(sizes, (-1, 2)) / 2
        # Column by column, since every search goes down one side of all the boxes.
        boxes = self.boxes = np.asfortranarray(np.hstack([middle - half, middle + half]))
        self.rects = OnDemand(len(boxes), lambda box: rect_of(*boxes[box].tolist()))
        self._ends: Numbers = np.zeros((0, 2), dtype=np.intp)
        self._reach: Boxes = np.zeros((0, 4))
        self._stray: float | None = None
        """How far a link can be from the line between its boxes' centres, if that is known."""
        self._direct = np.zeros(0, dtype=np.bool_)
        """Which links are too long to find a way round the crowd, and so run straight."""
        self._shapes: dict[int, Shape] = {}
        self._density = 0.0
        """The length of link on a unit of area."""
        self._frame = around(boxes) if len(boxes) else QRectF()

    @abstractmethod
    def _make_shape(self, link: int) -> Shape: ...

    @property
    def links(self) -> list[tuple[int, int]]:
        return [(tail, head) for tail, head in self._ends.tolist()]

    @property
    def crowded(self) -> bool:
        return len(self._ends) > _MANY_LINKS

    @property
    def routes_links(self) -> bool:
        """Whether it is small enough for every link to be led round the boxes in its way."""
        return len(self.boxes) <= MOST_ROUTED and len(self._ends) <= _MOST_ROUTED_LINKS

    def ends(self, link: int) -> tuple[int, int]:
        tail, head = self._ends[link].tolist()
        return tail, head

    def bounds(self, *, exact: bool = False) -> QRectF:
        """Around the boxes and the links. Unless `exact`, a link may stray a little outside."""
        if not self.rects:
            return QRectF()
        bounds = around(self.boxes)
        if self.routes_links and not exact:
            margin = CLEARANCES[0]
            return bounds.adjusted(-margin, -margin, margin, margin)
        if exact or not self.crowded:
            for link in range(len(self._ends)):
                bounds |= self._link_bounds(link)
        return bounds

    def centre(self, box: int) -> Position:
        centre = self.rects[box].center()
        return centre.x(), centre.y()

    def within(self, area: QRectF) -> list[int]:
        return np.flatnonzero(overlapping(self.boxes, area)).tolist()

    def near(self, tail: QRectF, head: QRectF) -> list[int]:
        """The boxes that a curve between these two could meet; none, if no curve misses them."""
        found = self.within((tail | head).adjusted(-MOST_BOW, -MOST_BOW, MOST_BOW, MOST_BOW))
        return found if len(found) <= _MOST_OBSTACLES else []

    def links_near(self, point: QPointF) -> list[int]:
        """The links that may pass through the point."""
        return np.flatnonzero(overlapping(self._reach, QRectF(point, point))).tolist()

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

    def _avoiding_boxes(self, link: int, *, directed: bool) -> Shape:
        """A link that goes round the boxes in its way; in a large diagram, as far as a bow can."""
        a, b = self.ends(link)
        tail, head = self.rects[a], self.rects[b]
        if self.routes_links:
            return self._routed(a, b, directed)
        near = [] if self._direct[link] else [n for n in self.near(tail, head) if n not in (a, b)]
        shape = edges.bowed(tail, head, self.boxes[near], directed=directed)
        # A crowded diagram is fitted to the window by its boxes, so a bow must stay among them.
        if self.crowded and near and not self._frame.contains(shape.line.boundingRect()):
            return edges.bowed(tail, head, self.boxes[:0], directed=directed)
        return shape

    def _routed(self, a: int, b: int, directed: bool) -> Shape:
        """Far boxes are left out if they can be, so that an edit spares most cached routes."""
        ends = self.boxes[[a, b]]
        area, margins = around(ends) + QMarginsF(*[_DETOUR] * 4), QMarginsF(*[CLEARANCES[0]] * 4)
        others, airy = ~self._among([a, b]), len(self.boxes) <= _FEW_BOXES

        def among(chosen: NDArray[np.bool_]) -> Shape:
            return _shape_of_route(ends.tobytes() + self.boxes[chosen].tobytes(), airy, directed)

        shape = among(others & overlapping(self.boxes, area + margins))
        return shape if area.contains(shape.line.controlPointRect()) else among(others)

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

    def _lines(self, links: Numbers) -> Boxes:
        """For each of these links, the centres of its two boxes."""
        tails, heads = self._boxes_joined(links)
        return np.vstack([tails[:2] + tails[2:], heads[:2] + heads[2:]]).T / 2

    def _boxes_joined(self, links: Numbers) -> list[NDArray[np.float64]]:
        """The tails' boxes and the heads', each with a row for a side."""
        return [self.boxes.T.take(ends.take(links), axis=1) for ends in self._ends.T]

    def _link_bounds(self, link: int) -> QRectF:
        return self.shape(link).line.boundingRect()

    def _set_links(self, links: ArrayLike) -> None:
        self._ends = np.asfortranarray(np.reshape(links, (-1, 2)), dtype=np.intp)
        self._reach = np.zeros((len(self._ends), 4), order="F")
        self._direct = np.zeros(len(self._ends), dtype=np.bool_)
        self._shapes.clear()
        self._reshape(np.arange(len(self._ends)))
        if len(self._ends) > _FEW_LINKS:
            x0, y0, x1, y1 = self._lines(np.arange(len(self._ends))).T
            whole = around(self.boxes)
            self._density = np.hypot(x1 - x0, y1 - y0).sum() / (whole.width() * whole.height())

    def _reshape(self, links: Numbers) -> None:
        """Forget the shapes of these links, and note how far each new one could stray."""
        tails, heads = self._boxes_joined(links)
        low, high = np.minimum(tails[:2], heads[:2]), np.maximum(tails[2:], heads[2:])
        for side, values in zip(self._reach.T, [*low - MOST_BOW, *high + MOST_BOW], strict=True):
            side[links] = values
        unrouted = self.crowded and self._stray is not None and not self.routes_links
        self._direct[links] = unrouted & ((high - low).sum(axis=0) > _TOO_LONG_TO_BEND)
        for link in self._shapes.keys() & links.tolist() if self._shapes else ():
            del self._shapes[link]


@lru_cache(maxsize=4096)  # The DAG, the moral graph and every step of a walk share their routes.
def _shape_of_route(packed_boxes: bytes, airy: bool, directed: bool) -> Shape:
    """From the first of the boxes to the second, round the others."""
    boxes = np.frombuffer(packed_boxes).reshape(-1, 4)
    tail, head = (rect_of(*box) for box in boxes[:2].tolist())
    path = route(boxes[:2], boxes[2:], airy)
    return edges.rounded(path, tail, head, boxes[2:], directed=directed)
