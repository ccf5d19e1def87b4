"""Confounding: the back-door paths from a cause to an effect, and what closes them (Pearl, 2009).

Seeing the cause in a state says the same about the effect as setting it, once the two are
d-separated in the graph without the arcs that leave the cause.
"""

from dataclasses import dataclass
from itertools import pairwise

from bnexplorer.graphs.separation import Separation
from bnexplorer.model import Evidence, Kind, Network, Node
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.intervention import as_observations

MOST_PATHS = 12


@dataclass(frozen=True)
class BackDoorPath:
    """A path from a cause to an effect that starts with an arc into the cause."""

    variables: tuple[str, ...]
    """From the cause to the effect."""
    forward: tuple[bool, ...]
    """For each step, whether its arc points towards the effect."""
    blockers: tuple[str, ...]
    """Where the findings leave it blocked. With none, it is open."""

    def describe(self, network: Network | None = None) -> str:
        """Such as "X ← Z → Y". With the network, in its author's labels."""
        first, *rest = [network.node(v).label if network else v for v in self.variables]
        steps = zip(self.forward, rest, strict=True)
        return first + "".join(f" {'→' if forward else '←'} {name}" for forward, name in steps)


@dataclass(frozen=True)
class Confounding:
    """The back-door paths, and an adjustment set that blocks them all."""

    paths: tuple[BackDoorPath, ...]
    """The shortest few, with the open ones first. If any is open, so is one of these."""
    adjustment: tuple[str, ...] | None
    """Variables that close every path, of which none can be spared. None if no set does."""


def confounding(network: Network, evidence: Evidence, cause: str, effect: str) -> Confounding:
    """The back-door paths, given the findings on the other variables."""
    import networkx

    evidence = evidence.without(cause, effect)
    whole = network.to_networkx()
    whole.remove_edges_from(list(whole.in_edges(list(evidence.intervened))))
    affected = networkx.descendants(whole, cause)
    whole.remove_edges_from(list(whole.out_edges(cause)))

    arcs = Network(Node(name, ["any"], list(whole.pred[name]), [1]) for name in network.variables)
    informed = {*map(arcs.index, evidence), *network.evidence_carriers}
    ends = arcs.index(cause), arcs.index(effect)
    # No path can be open beyond these, and no minimal set holds a variable beyond them.
    arcs = Network(arcs.nodes[v] for v in sorted(ancestral_set(arcs, informed.union(ends))))
    seen = [network.variables[v] for v in informed]
    observed = as_observations(evidence).observed
    separation = Separation(arcs, map(arcs.index, observed), map(arcs.index, seen))
    paths = [
        BackDoorPath(
            tuple(arcs.variables[v] for v in trail),
            tuple(a in arcs.parents[b] for a, b in pairwise(trail)),
            tuple(arcs.variables[v] for v in separation.blockers(trail)),
        )
        for trail in separation.trails(arcs.index(cause), arcs.index(effect), MOST_PATHS)
    ]
    paths.sort(key=lambda path: bool(path.blockers))

    # Virtual evidence acts as an observed child does.
    children = [(name, ("seen", name)) for name in seen if name not in observed]
    graph = arcs.to_networkx()
    graph.add_edges_from(children)
    given = {*observed, *(child for _, child in children)}
    chance = set(network.of_kind(Kind.CHANCE)).intersection(graph)
    found = networkx.find_minimal_d_separator(
        graph,
        cause,
        effect,
        included=given,
        restricted=(chance - affected - {cause, effect}) | given,
    )
    if found is None:
        return Confounding(tuple(paths), None)
    return Confounding(tuple(paths), tuple(v for v in arcs.variables if v in found - given))
