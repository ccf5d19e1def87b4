"""Steps for placing numbered boxes in ranks, each in about linear time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bnexplorer.graphs.footprint import Size
from bnexplorer.model import Position
from bnexplorer.model.progress import checkpoint

Arc = tuple[int, int]

GAP = 22
_SCREEN_ASPECT = 1.7
_SCREENFUL = 1500


def aspect(centres: Sequence[Position], sizes: Sequence[Size]) -> float:
    width, height = _extent(centres, sizes)
    return width / height


def is_ribbon(centres: Sequence[Position], sizes: Sequence[Size]) -> bool:
    """Whether the picture is too long and thin to read when it is fitted to a screen."""
    short, long = sorted(_extent(centres, sizes))
    return long > _SCREENFUL and long > 3.6 * short


def ranks(count: int, arcs: Sequence[Arc]) -> list[int]:
    """Ranks that rise along every arc. Boxes are in topological order, and arcs in head order."""
    rank = [0] * count
    for tail, head in arcs:
        rank[head] = max(rank[head], rank[tail] + 1)
    children = _grouped(arcs)
    for v in sorted(children, reverse=True):
        rank[v] = min(rank[child] for child in children[v]) - 1
    return rank


def staggered(arcs: Sequence[Arc], depth: int) -> dict[Arc, int]:
    """Lengths of 1 to `depth` ranks for the arcs that end in a box with no other arc."""
    degree = Counter(v for arc in arcs for v in arc)
    dealt: Counter[tuple[int, bool]] = Counter()
    lengths = {}
    for tail, head in arcs:
        if 1 in (degree[tail], degree[head]):
            fan = (tail, True) if degree[head] == 1 else (head, False)
            lengths[tail, head] = 1 + dealt[fan] % depth
            dealt[fan] += 1
    return lengths


def barycentres(rank: Sequence[int], arcs: Sequence[Arc], sizes: Sequence[Size]) -> list[float]:
    """Horizontal places that draw each box towards its neighbours."""
    count = len(sizes)
    ends = np.array([*arcs, *((v, v) for v in range(count))])
    here, there = np.concatenate([ends, ends[:, ::-1]]).T
    degree = np.bincount(here)
    level, room = np.array(rank), np.array(sizes)[:, 0] + GAP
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
    """Stack the ranks. Wide ones are squeezed into several rows, and a tall stack is wrapped."""
    levels = _grouped((rank[v], v) for v in sorted(range(len(xs)), key=xs.__getitem__))

    def stack(squeeze: float) -> list[Position]:
        centres, top = [(0.0, 0.0)] * len(xs), 0.0
        for level in sorted(levels):
            for row in _rows(levels[level], [xs[v] / squeeze for v in levels[level]], sizes):
                for v in row:
                    centres[v] = xs[v] / squeeze, top + sizes[v][1] / 2
                top += max(sizes[v][1] for v in row) + row_gap
            top += rank_gap - row_gap
        return centres

    centres, squeeze = stack(1), 1.0
    if not is_ribbon(centres, sizes):
        return centres
    if aspect(centres, sizes) < 1:
        return _wrapped(centres, sizes)
    for _ in range(4):
        squeeze = max(1, squeeze * math.sqrt(aspect(centres, sizes) / _SCREEN_ASPECT))
        centres = stack(squeeze)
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
    children = _grouped((parent, v) for v, parent in parents.items() if parent is not None)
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


def _rows(boxes: Sequence[int], xs: Sequence[float], sizes: Sequence[Size]) -> list[list[int]]:
    """Deal boxes, from left to right, into the first row that has room."""
    rows: list[list[int]] = []
    ends: list[float] = []
    for v, x in zip(boxes, xs, strict=True):
        half = sizes[v][0] / 2
        row = next((r for r, end in enumerate(ends) if end <= x - half), len(rows))
        if row == len(rows):
            rows.append([])
            ends.append(0)
        rows[row].append(v)
        ends[row] = x + half + GAP / 2
    return rows


def _wrapped(centres: Sequence[Position], sizes: Sequence[Size]) -> list[Position]:
    """Cut a tall picture into columns that read like a newspaper's."""
    width, height = _extent(centres, sizes)
    width += 4 * GAP
    length = height / math.ceil(math.sqrt(_SCREEN_ASPECT * height / width))
    placed = []
    for (x, y), (_, box_height) in zip(centres, sizes, strict=True):
        column = max(y - box_height / 2 + 1e-6, 0) // length
        placed.append((x + column * width, y - column * length))
    return placed


def _extent(centres: Sequence[Position], sizes: Sequence[Size]) -> Size:
    middle, half = np.array(centres), np.array(sizes) / 2
    width, height = (middle + half).max(axis=0) - (middle - half).min(axis=0)
    return float(width), float(height)


def _grouped(pairs: Iterable[Arc]) -> dict[int, list[int]]:
    groups = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return groups
