"""Keeping a picture's arrangement while its boxes change size, and fitting it to a space."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bnexplorer.layout.footprint import Size
from bnexplorer.layout.routing import Points
from bnexplorer.model.progress import checkpoint

_ROOMY_GAP = 34
_GOOD_ZOOM = 0.92
"""A picture that fits at this zoom is not worth squeezing."""
POOR_ZOOM = 0.5
"""Below this, names are too small to read."""
_MOST_SPREAD, _MOST_SQUEEZED = 450, 1500
_MOST_SKEW = 2.6
"""How much more one axis may be stretched than the other."""
_DISTORTION = 0.22
"""The share of the zoom that is worth giving up to keep boxes a box's size nearer their places."""


class Space(NamedTuple):
    """What a picture is to fit, and the least gaps between its boxes."""

    size: Size
    gaps: Size = (22, 24)

    def zoom(self, centres: ArrayLike, sizes: ArrayLike) -> float:
        """At which the boxes just fit."""
        return float(np.divide(self.size, extent(centres, sizes)).min())


def extent(centres: ArrayLike, sizes: ArrayLike) -> Size:
    middle, half = np.asarray(centres), np.asarray(sizes) / 2
    width, height = (middle + half).max(axis=0) - (middle - half).min(axis=0)
    return float(width), float(height)


def is_picture(centres: Points) -> bool:
    """Whether these positions say anything: many programs put every node in the same place."""
    return bool(np.isfinite(centres).all()) and 2 * len(np.unique(centres, axis=0)) > len(centres)


def respaced(centres: Points, sizes: Points, space: Space) -> Points:
    """The same picture with no boxes overlapping.

    It stays in proportion if it fits. Otherwise it is squeezed and, failing that, spread evenly.
    """
    roomy = stretched(centres, sizes)
    if len(centres) > _MOST_SQUEEZED or space.zoom(roomy, sizes) >= _GOOD_ZOOM:
        return roomy
    tight = squeezed(centres, sizes, space)
    best = tight if space.zoom(tight, sizes) > 1.05 * space.zoom(roomy, sizes) else roomy
    if (zoom := space.zoom(best, sizes)) < POOR_ZOOM and len(centres) <= _MOST_SPREAD:
        even = spread(centres, sizes, space)
        return even if space.zoom(even, sizes) > 1.2 * zoom else best
    return best


def stretched(centres: Points, sizes: Points) -> Points:
    """The picture scaled along each axis until its boxes have room."""
    room, needs = sizes + _ROOMY_GAP, np.zeros((len(centres), 2))
    for v in range(len(centres) - 1):
        checkpoint()
        with np.errstate(divide="ignore"):
            factors = (room[v] + room[v + 1 :]) / 2 / np.abs(centres[v + 1 :] - centres[v])
        sideways = factors[:, 0] < factors[:, 1]
        needs[v] = factors[sideways, 0].max(initial=0), factors[~sideways, 1].max(initial=0)
    # A few boxes that nearly coincide are nudged apart instead of blowing up the whole picture.
    scale = np.zeros(2)
    for axis, need in enumerate(needs.T):
        if len(finite := need[(need > 0) & (need < math.inf)]):
            scale[axis] = min(finite.max(), 1.6 * np.quantile(finite, 0.75, method="lower"))
    order = np.argsort(centres[:, 1], kind="stable")
    placed, room = centres[order] * np.maximum(scale, 0.6 * scale.max() or 1), room[order] - 1e-6
    for v in range(1, len(placed)):
        reach = (room[:v] + room[v]) / 2
        column = np.abs(placed[:v, 0] - placed[v, 0]) < reach[:, 0] - _ROOMY_GAP / 3
        placed[v, 1] = (placed[:v, 1] + reach[:, 1])[column].max(initial=placed[v, 1])
    return np.asarray(placed[np.argsort(order)])


def grown(centres: Points, old_sizes: Points, sizes: Points) -> Points:
    """The picture with room made for boxes that have grown: whatever lay beyond one moves on."""
    growth, shifts = np.maximum(sizes - old_sizes, 0), np.zeros_like(centres)
    for axis, (extra, shift) in enumerate(zip(growth.T, shifts.T, strict=True)):
        middle, half = centres[:, axis], old_sizes[:, axis] / 2
        needed = 0.0
        for edge in np.argsort(np.concatenate([middle + half, middle - half]), kind="stable"):
            if edge < len(centres):
                needed = max(needed, shift[edge] + extra[edge])
            else:
                shift[edge - len(centres)] = needed
    return centres + shifts + growth / 2


def squeezed(centres: Points, sizes: Points, space: Space) -> Points:
    """The picture in the smallest frame of the space's shape that does not distort it much.

    Each trial scales the picture into a frame, and pushes apart the boxes that then collide:
    sideways if they stand side by side, and otherwise up and down.
    """
    room, spans = sizes + space.gaps, np.maximum(np.ptp(centres, axis=0), 1e-9)
    reach = (room[:, None] + room) / 2
    fullest = min(math.sqrt(0.95 * math.prod(space.size) / room.prod(axis=1).sum()), 1)
    trials, biases = (12, (0.5, 1, 2)) if len(centres) < 200 else (5, (1,))
    best, best_merit = centres, -math.inf
    for zoom in np.geomspace(fullest, fullest / 1.9, trials):
        frame = np.array(space.size) / zoom + space.gaps
        scale = np.maximum(frame - room.mean(axis=0), room.mean(axis=0)) / spans
        scale = np.minimum(scale, _MOST_SKEW * scale.min())
        wishes = (centres - centres.min(axis=0) - spans / 2) * scale + frame / 2
        apart = np.abs(wishes[:, None] - wishes) / reach
        for bias in biases:
            checkpoint()
            beside = (apart[..., 0] > bias * apart[..., 1]) & (apart[..., 1] < 0.9)
            xs = _separated(wishes[:, 0], room[:, 0], beside, frame[0])
            stacked = np.abs(xs[:, None] - xs) < reach[..., 0] - space.gaps[0] / 2
            placed = np.column_stack([xs, _separated(wishes[:, 1], room[:, 1], stacked, frame[1])])
            moved = (placed - wishes - (placed - wishes).mean(axis=0)) / room.mean(axis=0)
            merit = (
                min(space.zoom(placed, sizes), 1) * (1 - _DISTORTION) ** np.hypot(*moved.T).mean()
            )
            if merit > best_merit:
                best, best_merit = placed, merit
    return best


def spread(centres: Points, sizes: Points, space: Space) -> Points:
    """The picture without its empty parts: it fills the space, and neighbours stay neighbours."""
    room = sizes + space.gaps
    places = treemap(centres, room, space.size)[0]
    width, height = room.mean(axis=0)
    count = round(math.sqrt(len(sizes) * space.size[1] / space.size[0] * width / height))
    # Boxes of many sizes pack tightly only in rows. Each takes an equal share of their width.
    order = np.argsort(places[:, 1], kind="stable")
    before = np.cumsum(room[order, 0]) - room[order, 0] / 2
    row_of = (before / room[:, 0].sum() * count).astype(int)
    for number in np.unique(row_of):
        row = order[row_of == number]
        row = row[np.argsort(places[row, 0], kind="stable")]
        places[row, 0] = np.cumsum(room[row, 0]) - room[row, 0] / 2 - room[row, 0].sum() / 2
        places[row, 1] = number * height
    return squeezed(places, sizes, space)


def treemap(centres: Points, sizes: Points, space: Size) -> tuple[Points, Points]:
    """The centres and sizes of cells that fill the space, one for each box, with areas like theirs.

    The boxes are halved again and again by their places, so each cell keeps to its box's side.
    """
    areas, middles, cells = sizes.prod(axis=1), np.zeros_like(sizes), np.zeros_like(sizes)

    def divide(boxes: NDArray[np.intp], corner: Points, cell: Points) -> None:
        if len(boxes) == 1:
            middles[boxes], cells[boxes] = corner + cell / 2, cell
            return
        # Cut across the boxes' longer spread, if the cell holds two of them that way.
        fit, spans = cell / np.sqrt(cell.prod() / len(boxes)), np.ptp(centres[boxes], axis=0)
        axis = int(spans.argmax() if fit.min() > 1.5 and spans.any() else fit.argmax())
        boxes = boxes[np.argsort(centres[boxes, axis], kind="stable")]
        shares = np.cumsum(areas[boxes])[:-1] / areas[boxes].sum()
        cut = int(np.abs(shares - 0.5).argmin())
        second = np.eye(2)[axis] * cell * (1 - shares[cut])
        step = np.eye(2)[axis] * cell - second
        divide(boxes[: cut + 1], corner, cell - second)
        divide(boxes[cut + 1 :], corner + step, cell - step)

    divide(np.arange(len(sizes)), np.zeros(2), np.array(space, dtype=float))
    return middles, cells


def _separated(wishes: Points, room: Points, clash: NDArray[np.bool_], length: float) -> Points:
    """Places along one axis, near the wishes and within `length` if possible.

    The pairs that `clash` keep their order and do not overlap.
    """
    order = np.argsort(wishes, kind="stable")
    wishes, half = wishes[order], room[order] / 2
    gaps = np.where(clash[np.ix_(order, order)], half[:, None] + half, -np.inf)

    def pushed_on(places: Points, gaps: Points) -> Points:
        places = places.copy()
        for v in range(1, len(places)):
            places[v] = max(places[v], (places[:v] + gaps[v, :v]).max())
        return places

    def pushed_back(places: Points) -> Points:
        return -pushed_on(-places[::-1], gaps[::-1, ::-1])[::-1]

    lowest = pushed_on(half, gaps)
    spare = max((lowest + half).max() - length, 0)
    places = np.clip(wishes + spare / 2, lowest, pushed_back(length + spare - half))
    # Both pushes keep the boxes apart, and so does the point halfway between them.
    return np.asarray(((pushed_on(places, gaps) + pushed_back(places)) / 2)[np.argsort(order)])
