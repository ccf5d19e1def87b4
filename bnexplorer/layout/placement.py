"""Steps for placing numbered boxes in ranks, each in about linear time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bnexplorer.layout.footprint import Size
from bnexplorer.layout.spacing import extent
from bnexplorer.model import Position
from bnexplorer.model.progress import checkpoint

Arc = tuple[int, int]

GAP = 22
_SCREEN_ASPECT = 1.7
_SCREENFUL = 1500
_CROWDED_RANK = 7


def aspect(centres: Sequence[Position], sizes: Sequence[Size]) -> float:
    width, height = extent(centres, sizes)
    return width / height


def is_ribbon(centres: Sequence[Position], sizes: Sequence[Size]) -> bool:
    """Whether the picture is too long and thin to read when it is fitted to a screen."""
    short, long = sorted(extent(centres, sizes))
    return long > _SCREENFUL and long > 3.6 * short


def ranks(count: int, arcs: Sequence[Arc]) -> list[int]:
    """Ranks that rise along every arc. Boxes are in topological order, and arcs in head order."""
    rank = [0] * count
    for tail, head in arcs:
        rank[head] = max(rank[head], rank[tail] + 1)
    children = grouped(arcs)
    for v in sorted(children, reverse=True):
        rank[v] = min(rank[child] for child in children[v]) - 1
    return rank


def ranks_of(centres: Sequence[Position]) -> list[int]:
    """The ranks of boxes that already stand in rows."""
    rank_at = {y: rank for rank, y in enumerate(sorted({round(y) for _, y in centres}))}
    return [rank_at[round(y)] for _, y in centres]


def staggered(centres: Sequence[Position], arcs: Sequence[Arc]) -> dict[Arc, int]:
    """Least lengths for arcs, in ranks, that deal a crowded rank's leaves and roots over three."""
    rank = ranks_of(centres)
    tails, heads = {tail for tail, _ in arcs}, {head for _, head in arcs}
    shift: dict[int, int] = {}
    for row in grouped(
        (rank[v], v) for v in sorted(tails | heads, key=centres.__getitem__)
    ).values():
        if len(row) >= _CROWDED_RANK:
            loose = [v for v in row if (v in tails) != (v in heads)]
            shift |= {v: i % 3 for i, v in enumerate(loose)}
    lengths = {}
    for tail, head in arcs:
        if extra := shift.get(tail if head in tails else head, 0):
            lengths[tail, head] = rank[head] - rank[tail] + extra
    return lengths


def barycentres(rank: Sequence[int], arcs: Sequence[Arc], sizes: Sequence[Size]) -> list[float]:
    """Horizontal places that draw each box towards its neighbours."""
    count = len(sizes)
    ends = np.array([*arcs, *((v, v) for v in range(count))])
    here, there = np.concatenate([ends, ends[:, ::-1]]).T
    degree = np.bincount(here)
    level, room = np.array(rank) - min(rank), np.array(sizes)[:, 0] + GAP
    widths = np.bincount(level, room)
    starts = np.cumsum(widths) - widths
    xs = np.arange(count, dtype=np.float64)
    for _ in range(40):
        checkpoint()
        for _ in range(4):
            xs = np.bincount(here, xs[there]) / degree
        order = np.lexsort((xs, level))
        xs[order] = np.cumsum(room[order]) - room[order] / 2
        xs = (xs - starts[level]) / widths[level] * widths.max()
    return [float(x) for x in xs]


def fold(
    xs: Sequence[float], rank: Sequence[int], sizes: Sequence[Size], rank_gap: float, row_gap: float
) -> list[Position]:
    """Stack the ranks. Wide ones are folded into several rows, and a tall stack is wrapped."""
    by_rank = grouped((rank[v], v) for v in sorted(range(len(xs)), key=xs.__getitem__))
    levels = [by_rank[level] for level in sorted(by_rank)]

    def stack(ranks: Iterable[list[dict[int, float]]], rank_gap: float) -> list[Position]:
        centres, top = [(0.0, 0.0)] * len(xs), 0.0
        for rows in ranks:
            for row in rows:
                for v, x in row.items():
                    centres[v] = x, top + sizes[v][1] / 2
                top += max(sizes[v][1] for v in row) + row_gap
            top += rank_gap - row_gap
        return centres

    centres = stack(([{v: xs[v] for v in level}] for level in levels), rank_gap)
    if not is_ribbon(centres, sizes):
        return centres
    if aspect(centres, sizes) < 1:
        return _wrapped(centres, sizes)
    left, span = min(xs), max(xs) - min(xs)
    width = extent(centres, sizes)[0]
    narrowest = max(box_width for box_width, _ in sizes) + GAP
    while width > narrowest and aspect(centres, sizes) > _SCREEN_ASPECT:
        checkpoint()
        width *= min(0.93, (_SCREEN_ASPECT / aspect(centres, sizes)) ** 0.4)
        wishes = [(x - left) / span * width for x in xs]
        # Arcs in a wide picture are nearly level unless its ranks stand well apart.
        gap = max(rank_gap, width / _SCREEN_ASPECT / 2.2 / len(levels))
        centres = stack((_rows(level, wishes, sizes, width) for level in levels), gap)
    return centres


def hang(neighbours: Sequence[Iterable[int]]) -> dict[int, int | None]:
    """Each vertex's parent when a tree hangs from its centre. Parents come before children."""

    def search(root: int) -> dict[int, int | None]:
        parents: dict[int, int | None] = {root: None}
        queue = [root]
        for v in queue:
            children = sorted(u for u in neighbours[v] if u not in parents)
            parents.update(dict.fromkeys(children, v))
            queue += children
        return parents

    if not neighbours:
        return {}
    from_end = search(next(reversed(search(0))))
    longest = [next(reversed(from_end))]
    while (parent := from_end[longest[-1]]) is not None:
        longest.append(parent)
    return search(longest[len(longest) // 2])


@dataclass
class _Outline:
    """The left and right edges of a subtree, deepest level first, less `shift`."""

    edges: list[tuple[float, float]]
    shift: float = 0

    def join(self, other: "_Outline") -> float:
        """Take in `other` as close on the right as it goes, and say how far it moved."""
        shared = range(-min(len(self.edges), len(other.edges)), 0)
        apart = GAP + max(self.edges[d][1] - other.edges[d][0] for d in shared)
        moved = apart + self.shift - other.shift
        both = [(self.edges[d][0], other.edges[d][1] + apart) for d in shared]
        if len(other.edges) > len(self.edges):
            self.edges, self.shift = other.edges, self.shift + apart
            both = [(left - apart, right - apart) for left, right in both]
        self.edges[shared.start :] = both
        return moved


def tidy_tree(
    parents: dict[int, int | None], sizes: Sequence[Size]
) -> tuple[list[float], list[int]]:
    """Reingold and Tilford's horizontal places, and the depths, for the result of `hang`."""
    children = grouped((parent, v) for v, parent in parents.items() if parent is not None)
    xs, depths = [0.0] * len(sizes), [0] * len(sizes)
    outlines: dict[int, _Outline] = {}
    for v in reversed(parents):
        outline = _Outline([])
        if below := children.get(v):
            outline = outlines.pop(below[0])
            for child in below[1:]:
                xs[child] = outline.join(outlines.pop(child))
            middle = xs[below[-1]] / 2
            outline.shift -= middle
            for child in below:
                xs[child] -= middle
        half = sizes[v][0] / 2
        outline.edges.append((-half - outline.shift, half - outline.shift))
        outlines[v] = outline
    for v, parent in parents.items():
        if parent is not None:
            xs[v] += xs[parent]
            depths[v] = depths[parent] + 1
    return xs, depths


def _rows(
    boxes: Sequence[int], wishes: Sequence[float], sizes: Sequence[Size], width: float
) -> list[dict[int, float]]:
    """Deal a rank into as few rows as fit the width, each box as near its wish as there is room."""
    count = min(len(boxes), math.ceil(1.2 * sum(sizes[v][0] + GAP for v in boxes) / width))
    rows = []
    for row in (boxes[first::count] for first in range(count)):
        room = np.array([sizes[v][0] + GAP for v in row])
        packed = np.cumsum(room) - room / 2
        slack = np.array([wishes[v] for v in row]) - packed
        # Slack that never falls keeps boxes apart. Meet halfway between pushing right and left.
        slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        placed = packed + slack.clip(0, max(width - room.sum(), 0))
        rows.append(dict(zip(row, placed.tolist(), strict=True)))
    return rows


def _wrapped(centres: Sequence[Position], sizes: Sequence[Size]) -> list[Position]:
    """Cut a tall picture into columns that read like a newspaper's."""
    width, height = extent(centres, sizes)
    width += 4 * GAP
    length = height / math.ceil(math.sqrt(_SCREEN_ASPECT * height / width))
    placed = []
    for (x, y), (_, box_height) in zip(centres, sizes, strict=True):
        column = max(y - box_height / 2 + 1e-6, 0) // length
        placed.append((x + column * width, y - column * length))
    return placed


def grouped(pairs: Iterable[Arc]) -> dict[int, list[int]]:
    groups = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return groups
