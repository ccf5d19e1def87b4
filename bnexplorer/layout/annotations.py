"""Where an author's text boxes and group frames go, once the nodes have been moved."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from bnexplorer.layout.footprint import Size
from bnexplorer.layout.routing import Boxes
from bnexplorer.layout.text import ems
from bnexplorer.model import Network, Position
from bnexplorer.model.annotation import TextBox

NOTE_TEXT, NOTE_LINE, NOTE_PADDING = 12, 15, 6
FRAME_PADDING, FRAME_TITLE = 11, 17
_CLEARANCE = 8
_NARROWEST_NOTE, _WIDEST_NOTE = 60, 900
_MOST_NOTE_LINES = 60
_NEAREST = 60
_FARTHEST = 900


class Stretch(NamedTuple):
    """The scale and shift, along each axis, from an author's coordinates to a layout's."""

    scale: Position = (1, 1)
    shift: Position = (0, 0)

    @classmethod
    def between(
        cls, network: Network, positions: Mapping[str, Position], group: str = ""
    ) -> "Stretch":
        """Judged by the nodes of a group, which may have coordinates of its own."""
        nodes = [n for n in network.nodes if n.annotation.group == group] or network.nodes
        pairs = [
            (n.position, positions[n.name]) for n in nodes if n.position and n.name in positions
        ]
        if not pairs or not np.isfinite(points := np.array(pairs)).all():
            return cls()
        (before, after), centres = points.std(axis=0), points.mean(axis=0)
        scale = np.divide(after, before, out=np.ones(2), where=(before > 1) & (after > 1))
        return cls(tuple(scale.tolist()), tuple((centres[1] - scale * centres[0]).tolist()))

    def apply(self, point: Position) -> Position:
        return point[0] * self.scale[0] + self.shift[0], point[1] * self.scale[1] + self.shift[1]

    def undo(self, point: Position) -> Position:
        x, y = point[0] - self.shift[0], point[1] - self.shift[1]
        return x / self.scale[0], y / self.scale[1]


def with_notes_following(network: Network, positions: Mapping[str, Position]) -> Network:
    """The network with its text boxes and its groups' icons moved along with its nodes."""
    annotation = network.annotation
    if not positions or not (annotation.text_boxes or annotation.groups):
        return network
    stretch = cache(partial(Stretch.between, network, positions))
    notes = [
        structs.replace(note, position=stretch(note.group).apply(note.position))
        for note in annotation.text_boxes
    ]
    groups = [
        structs.replace(
            group, position=group.position and stretch(group.parent).apply(group.position)
        )
        for group in annotation.groups
    ]
    return replace(
        network,
        annotation=structs.replace(annotation, text_boxes=tuple(notes), groups=tuple(groups)),
    )


def note_lines(note: TextBox) -> list[str]:
    """The text, broken between words to the width that its author gave it."""
    width = min(max(note.size[0], _NARROWEST_NOTE), _WIDEST_NOTE) / NOTE_TEXT
    lines: list[str] = []
    for paragraph in note.text.strip().splitlines():
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and ems(f"{lines[-1]} {word}") > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines if len(lines) <= _MOST_NOTE_LINES else [*lines[:_MOST_NOTE_LINES], "…"]


def note_size(note: TextBox) -> Size:
    lines = note_lines(note) or ["…"]
    width = min(NOTE_TEXT * max(map(ems, lines)), _WIDEST_NOTE)
    return math.ceil(width) + 2 * NOTE_PADDING, len(lines) * NOTE_LINE + 2 * NOTE_PADDING


def free_place(centre: Position, size: Size, boxes: Boxes) -> Position:
    """The nearest centre for a box of this size that covers none of the others, yet is by them."""
    if not len(boxes):
        return centre
    x, y = np.clip(
        centre, boxes[:, :2].min(axis=0) - _FARTHEST, boxes[:, 2:].max(axis=0) + _FARTHEST
    )
    centre = x, y
    reach = np.array(size) / 2 + _CLEARANCE
    low, high = boxes[:, :2] - reach, boxes[:, 2:] + reach
    if not ((low < centre) & (centre < high)).all(axis=1).any():
        return float(x), float(y)
    near = np.argsort(np.abs((low + high) / 2 - centre).sum(axis=1))[:_NEAREST]
    # The best place touches a box, or keeps its own coordinate, along each axis.
    xs, ys = (
        np.unique(
            [
                centre[i],
                *low[near, i],
                *high[near, i],
                low[:, i].min(initial=centre[i]),
                high[:, i].max(initial=centre[i]),
            ]
        )
        for i in (0, 1)
    )
    across = (low[:, 0] < xs[:, None]) & (xs[:, None] < high[:, 0])
    down = (low[:, 1] < ys[:, None]) & (ys[:, None] < high[:, 1])
    covered = across.astype(np.float32) @ down.T.astype(np.float32) > 0
    distances = np.where(covered, np.inf, np.hypot(xs[:, None] - centre[0], ys - centre[1]))
    column, row = np.unravel_index(distances.argmin(), distances.shape)
    return float(xs[column]), float(ys[row])


def enclosing_groups(network: Network, group: str) -> list[str]:
    """A group and those that it lies in, from the inside out."""
    parents = {each.name: each.parent for each in network.annotation.groups}
    chain: list[str] = []
    while group in parents and group not in chain:
        chain.append(group)
        group = parents[group]
    return chain
