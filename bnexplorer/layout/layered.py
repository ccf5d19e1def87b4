"""Layouts in ranks, with every arc pointing down. Graphviz's dot does all but the largest."""

from collections.abc import Mapping, Sequence

from bnexplorer.layout import placement
from bnexplorer.layout.footprint import Size
from bnexplorer.layout.placement import GAP, Arc
from bnexplorer.layout.spacing import extent
from bnexplorer.model import Position

Route = tuple[Position, ...]
"""The control points of a chain of cubic Bézier curves, then the tip of the arrow."""
Drawing = tuple[list[Position], dict[Arc, Route]]

DOT_LIMIT = 9000
"""The most nodes, plus ranks crossed by arcs, that dot lays out in a few seconds."""
_ROUTING_LIMIT = 2500
_POINTS_PER_INCH = 72
_RANK_GAP = 38
_ARC_GAP = 6


def in_ranks(sizes: Sequence[Size], arcs: Sequence[Arc], space: Size) -> list[Position]:
    """A small graph, with crowded ranks staggered and the ranks spread if it is too wide."""
    wanted = space[0] / space[1]

    def drawn(gap: float = GAP, rank_gap: float = _RANK_GAP) -> list[Position]:
        return _dot(sizes, arcs, routed=False, lengths=lengths, gap=gap, rank_gap=rank_gap)[0]

    lengths: dict[Arc, int] = {}
    centres = drawn()
    if extent(centres, sizes)[0] < 0.6 * space[0]:
        return drawn(gap=2 * GAP)  # Width is going spare, so leave room for the marriages.
    if placement.aspect(centres, sizes) > 1.3 * wanted:
        lengths = placement.staggered(centres, arcs)
        centres = drawn() if lengths else centres
    width, height = extent(centres, sizes)
    spare = (min(width / wanted, 2 * height) - height) / max(*placement.ranks_of(centres), 1)
    return (
        drawn(rank_gap=_RANK_GAP + min(spare, _RANK_GAP))
        if spare > 4 and width > space[0]
        else centres
    )


def large_in_ranks(sizes: Sequence[Size], arcs: Sequence[Arc], dot_limit: int) -> Drawing:
    """A large graph, folded if it would be a ribbon, and otherwise with dot's own routes."""
    ranks = placement.ranks(len(sizes), arcs)
    work = len(sizes) + sum(ranks[head] - ranks[tail] for tail, head in arcs)
    if work > dot_limit:
        xs = placement.barycentres(ranks, arcs, sizes)
    else:
        routed = work <= _ROUTING_LIMIT
        centres, routes = _shaped(sizes, arcs) if routed else _dot(sizes, arcs, routed=False)
        if routed and not placement.is_ribbon(centres, sizes):
            return centres, routes
        xs, ranks = [x for x, _ in centres], placement.ranks_of(centres)
    return placement.fold(xs, ranks, sizes, 2 * _RANK_GAP, 1.5 * GAP), {}


def _shaped(sizes: Sequence[Size], arcs: Sequence[Arc]) -> Drawing:
    """dot's drawing, coaxed towards the shape of a screen."""
    centres, routes = _dot(sizes, arcs)
    aspect = placement.aspect(centres, sizes)
    if aspect < 1.3:
        # Width is going spare, so leave room for the marriages between neighbours.
        roomy = _dot(sizes, arcs, gap=2.4 * GAP, arc_gap=2.4 * GAP)
        return roomy if placement.aspect(roomy[0], sizes) < 1.6 else (centres, routes)
    if not 2.2 < aspect < 10:
        return centres, routes
    lengths = placement.staggered(centres, arcs)
    centres, routes = _dot(sizes, arcs, lengths=lengths)
    if (aspect := placement.aspect(centres, sizes)) > 2.2:
        return _dot(sizes, arcs, lengths=lengths, rank_gap=_RANK_GAP * min(aspect - 1, 3))
    return centres, routes


def _dot(
    sizes: Sequence[Size],
    arcs: Sequence[Arc],
    *,
    routed: bool = True,
    lengths: Mapping[Arc, int] | None = None,
    gap: float = GAP,
    arc_gap: float = _ARC_GAP,
    rank_gap: float = _RANK_GAP,
) -> Drawing:
    """dot sees only numbers, never a name."""
    import pygraphviz  # Slow to load, and only the process that lays out needs it.

    thorough = routed or len(sizes) + len(arcs) < _ROUTING_LIMIT / 5
    graph = pygraphviz.AGraph(
        directed=True,
        nodesep=arc_gap / _POINTS_PER_INCH,
        ranksep=rank_gap / _POINTS_PER_INCH,
        splines="spline" if routed else "none",
        nslimit=20 if thorough else 2,
        mclimit=2 if thorough else 0.5,
    )
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    for v, (width, height) in enumerate(sizes):
        # dot has one gap for nodes and arcs alike, so nodes bring the rest of theirs as padding.
        padded = width + gap - arc_gap
        graph.add_node(v, width=padded / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    for arc in arcs:
        graph.add_edge(*arc, minlen=lengths.get(arc, 1) if lengths else 1)
    graph.layout("dot")
    centres = [_point(graph.get_node(v).attr["pos"]) for v in range(len(sizes))]
    routes = {}
    for arc in arcs if routed else ():
        if spline := graph.get_edge(*arc).attr["pos"]:
            tip, *controls = spline.removeprefix("e,").split()
            routes[arc] = tuple(map(_point, [*controls, tip]))
    graph.close()
    return centres, routes


def _point(text: str) -> Position:
    x, y = text.split(",")
    return float(x), -float(y)
