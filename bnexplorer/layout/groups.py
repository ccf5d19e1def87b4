"""Laying out a network one group at a time, so that each frame holds only its own members."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from bnexplorer.layout.annotations import FRAME_PADDING, FRAME_TITLE
from bnexplorer.layout.routing import Points
from bnexplorer.layout.spacing import POOR_ZOOM, Space, extent, squeezed, treemap

Member = tuple[str, list[int]]
"""What a group holds directly: a group's name with all of its boxes, or "" with one box."""
Arrange = Callable[[Sequence[Member], Points, Space], Points]
"""Gives the centres of one group's members, from their sizes and the space for them."""

_FILLED = 0.85
"""Of its share of the space's width and height, what a group is laid out for."""


def by_groups(
    paths: Sequence[Sequence[str]], sizes: Points, space: Space, arrange: Arrange
) -> Points:
    """Arrange each group's members, and then treat the group as one box in the group around it.

    `paths` has for each box the groups that it lies in, from the outside in.
    """
    if not any(paths):
        return arrange([("", [box]) for box in range(len(sizes))], sizes, space)
    areas = sizes.prod(axis=1)

    def place(boxes: list[int], depth: int, space: Space) -> Points:
        """The centres of these boxes, among zeros for the others."""
        members = _members(paths, boxes, depth)
        shares = np.array([areas[held].sum() for _, held in members]) / areas[boxes].sum()

        def framed(rooms: Points) -> tuple[Points, Points]:
            """Each group laid out for its room, about the origin; and the members' sizes."""
            centres, outer = np.zeros_like(sizes), []
            for (name, held), (width, height) in zip(members, rooms.tolist(), strict=True):
                if name:
                    centres += place(held, depth + 1, space._replace(size=(width, height)))
                size = np.array(extent(centres[held], sizes[held]))
                levels = max(len(paths[box]) for box in held) - depth
                title = np.array([0, FRAME_TITLE * levels])
                corner = (centres[held] - sizes[held] / 2).min(axis=0)
                centres[held] -= corner + size / 2 - title / 2
                outer.append(size + 2 * FRAME_PADDING * levels + title)
            return centres, np.array(outer)

        centres, outer = framed(np.outer(_FILLED * np.sqrt(shares), space.size))
        places = arrange(members, outer, space)
        zoom = space.zoom(places, outer)
        if depth == 0 and zoom < POOR_ZOOM and 1 < len(members) < len(boxes):
            # Frames of one shape leave gaps, so try giving each the shape of its share.
            by_area = np.outer(np.sqrt(shares), space.size)
            middles, cells = treemap(places, by_area, space.size)
            inner, frames = framed(_FILLED * cells)
            tiled = squeezed(middles, frames, space)
            if space.zoom(tiled, frames) > zoom:
                centres, places = inner, tiled
        for (_, held), centre in zip(members, places, strict=True):
            centres[held] += centre
        return centres

    return place(list(range(len(sizes))), 0, space)


def _members(paths: Sequence[Sequence[str]], boxes: list[int], depth: int) -> list[Member]:
    inner = defaultdict(list)
    for box in boxes:
        if len(paths[box]) > depth:
            inner[paths[box][depth]].append(box)
    return [*(("", [box]) for box in boxes if len(paths[box]) == depth), *inner.items()]
