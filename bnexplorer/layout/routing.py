"""The way for an edge to go round the boxes that stand between its ends."""

import numpy as np
from numpy.typing import NDArray

from bnexplorer.model import Position

Boxes = NDArray[np.float64]
"""A row of left, top, right and bottom for each box."""
Points = NDArray[np.float64]

MOST_ROUTED = 130
"""Among this many boxes or fewer, every edge is led round those in its way."""
CLEARANCES = 6.0, 9.0, 12.0
"""Edges keep different distances from a corner, so that they can be told apart as they pass it."""
_AIRY = 8
_MARGIN = 3.5
_BEND = 14
"""The detour that is worth taking to save a bend."""
_OUTWARDS = np.array([-1, -1, 1, 1])
_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]


def route(pair: Boxes, others: Boxes, airy: bool = False) -> list[Position]:
    """The shortest path between the centres of two boxes that enters no other, as its corners.

    The visibility graph holds only the boxes that an earlier attempt ran into, which are few.
    If there is no way through, as when boxes overlap, the path is straight. An `airy` one keeps
    further from the corners.
    """
    ends = (pair[:, :2] + pair[:, 2:]) / 2
    preferred = CLEARANCES[round(ends.sum()) % len(CLEARANCES)] + _AIRY * airy
    solid = np.vstack([pair, others]) + _MARGIN * _OUTWARDS
    walls = solid[2:]
    path, met = ends, np.zeros(len(others), dtype=np.bool_)
    while (hit := blocked(path[:-1], path[1:], walls).any(axis=0) & ~met).any():
        met |= hit
        wide, tight = (
            (others[met] + gap * _OUTWARDS)[:, _CORNERS].reshape(-1, 2)
            for gap in (preferred, _MARGIN + 0.5)
        )
        corners = np.where(_inside(wide, solid)[:, None], tight, wide)
        points = np.vstack([ends, corners[~_inside(corners, solid)]])
        if (found := _shortest(points, walls[met])) is None:
            path = ends
            break
        path = points[found]
    return [(x, y) for x, y in path.tolist()]


def blocked(starts: Points, ends: Points, boxes: Boxes) -> NDArray[np.bool_]:
    """For each segment and each box, whether the one enters the other."""
    middle, half = (starts + ends)[..., None, :] / 2, (ends - starts)[..., None, :] / 2
    reach = (boxes[:, 2:] - boxes[:, :2]) / 2
    apart = middle - (boxes[:, :2] + reach)
    x, y, dx, dy = apart[..., 0], apart[..., 1], half[..., 0], half[..., 1]
    width, height = reach.T
    # They meet unless the x axis, the y axis or the segment's normal separates them.
    near = (abs(x) < width + abs(dx)) & (abs(y) < height + abs(dy))
    return np.asarray(near & (abs(x * dy - y * dx) < width * abs(dy) + height * abs(dx)))


def _inside(points: Points, boxes: Boxes) -> NDArray[np.bool_]:
    within = (boxes[:, :2] < points[:, None]) & (points[:, None] < boxes[:, 2:])
    return np.asarray(np.any(within.all(axis=2), axis=1))


def _shortest(points: Points, walls: Boxes) -> list[int] | None:
    """From the first point to the second, by Bellman and Ford's method."""
    starts, ends = points[:, None], points[None]
    lengths = np.hypot(*(starts - ends).T) + _BEND
    lengths[blocked(starts, ends, walls).any(axis=2)] = np.inf
    np.fill_diagonal(lengths, 0)
    left = lengths[1]
    while ((shorter := (lengths + left).min(axis=1)) < left).any():
        left = shorter
    if left[0] == np.inf:
        return None
    np.fill_diagonal(lengths, np.inf)
    path = [0]
    while path[-1] != 1:
        path.append(int((lengths[path[-1]] + left).argmin()))
    return path
