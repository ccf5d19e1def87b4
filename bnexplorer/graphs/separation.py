"""d-separation: which independences the arcs imply, and the trails that show why."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice

from bnexplorer.model import Evidence, Finding, Network
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.intervention import as_observations, mutilated
from bnexplorer.model.progress import checkpoint

Trail = tuple[int, ...]
"""Distinct variables, each joined to the next by an arc in either direction."""

_Visit = tuple[int, bool]
"""A variable, and whether it was reached along an arc that points to it."""


class Junction(Enum):
    """How two arcs of a trail meet at a variable."""

    CHAIN = auto()
    FORK = auto()
    COLLIDER = auto()


class Separation:
    """The trails of a network under some findings.

    Only an observation blocks a chain or a fork. A finding of any kind opens the colliders at
    and above its variable.
    """

    def __init__(self, network: Network, observed: Iterable[int], informed: Iterable[int]) -> None:
        self.network = network
        self.observed = frozenset(observed)
        self.informed = network.evidence_carriers.union(informed)
        self._open_colliders = ancestral_set(network, self.informed)

    @classmethod
    def given(cls, network: Network, evidence: Mapping[str, Finding | str]) -> "Separation":
        """On the graph that is left once the arcs into intervened variables are cut."""
        evidence = Evidence.of(evidence)
        observed = map(network.index, as_observations(evidence).observed)
        return cls(mutilated(network, evidence), observed, map(network.index, evidence))

    def reached(self, sources: Iterable[int]) -> list[int]:
        """The variables that an active trail joins to a source, nearest first."""
        return list(dict.fromkeys(v for v, _ in self._search(sources)))

    def dependents(self, sources: Iterable[int]) -> list[int]:
        """The unobserved variables that are not d-separated from the sources, nearest first."""
        return [v for v in self.reached(sources) if v not in self.observed]

    def active_trail(self, start: int, end: int) -> Trail | None:
        """A shortest one. It may end at an observed variable, whose finding then counts."""
        previous = self._search([start])
        visit = next((visit for visit in previous if visit[0] == end), None)
        trail = []
        while visit:
            trail.append(visit[0])
            visit = previous[visit]
        return tuple(reversed(trail)) or None

    def trails(self, start: int, end: int, most: int) -> list[Trail]:
        """The `most` shortest trails. If any trail is active, so is one of these."""
        found = list(islice(_shortest_trails(self.network, start, end), most))
        if all(map(self.blockers, found)) and (active := self.active_trail(start, end)):
            found[-1] = active
        return found

    def junctions(self, trail: Sequence[int]) -> dict[int, Junction]:
        """The junction at each variable inside the trail."""
        parents, by_arcs_in = (
            self.network.parents,
            (Junction.FORK, Junction.CHAIN, Junction.COLLIDER),
        )
        return {
            v: by_arcs_in[(before in parents[v]) + (after in parents[v])]
            for before, v, after in zip(trail, trail[1:], trail[2:], strict=False)
        }

    def blockers(self, trail: Sequence[int]) -> list[int]:
        """The variables at which the trail is blocked. With none, it is active."""
        junctions = self.junctions(trail).items()
        return [v for v, kind in junctions if not self._passes(v, kind is Junction.COLLIDER)]

    def opening_path(self, collider: int) -> Trail:
        """From an open collider down to a variable with a finding, which may be itself."""
        below = [collider]
        for v in below:
            if v in self.informed:
                break
            below += [c for c in self.network.children[v] if c in self._open_colliders][:1]
        return tuple(below)

    def _passes(self, v: int, as_collider: bool) -> bool:
        return v in self._open_colliders if as_collider else v not in self.observed

    def _search(self, sources: Iterable[int]) -> dict[_Visit, _Visit | None]:
        """Breadth first along active trails: each visit, and the one before it."""
        network = self.network
        previous: dict[_Visit, _Visit | None] = {(v, False): None for v in sources}
        pending = list(previous)
        for visit in pending:
            v, from_parent = visit
            onward = [(child, True) for child in network.children[v] if self._passes(v, False)]
            if self._passes(v, from_parent):
                onward += [(parent, False) for parent in network.parents[v]]
            for later in onward:
                if later not in previous:
                    previous[later] = visit
                    pending.append(later)
        return previous


def d_separated(
    network: Network,
    xs: Iterable[str] | str,
    ys: Iterable[str] | str,
    given: Mapping[str, Finding | str] | Iterable[str] | str = (),
) -> bool:
    """Whether the arcs alone make `xs` independent of `ys`, whatever the probabilities are.

    Args:
        network: A dynamic network is unrolled to its own number of slices.
        xs: A variable's name, or several. One that is observed is independent of everything.
        ys: Likewise.
        given: The names of the observed variables, or evidence. Virtual evidence opens colliders
            but blocks nothing, and an intervention cuts the arcs into its variable.

    Raises:
        UnknownName: There is no such variable.

    Example:
        >>> from bnexplorer import Node
        >>> coins = [Node(name, ["heads", "tails"], [], [0.5, 0.5]) for name in "AB"]
        >>> same = Node("Same", ["yes", "no"], ["A", "B"], [[1, 0], [0, 1], [0, 1], [1, 0]])
        >>> network = Network([*coins, same])
        >>> d_separated(network, ["A"], ["B"]), d_separated(network, ["A"], ["B"], ["Same"])
        (True, False)
    """
    network = network.unroll()

    def numbers(names: Iterable[str] | str) -> set[int]:
        return set(map(network.index, [names] if isinstance(names, str) else names))

    if isinstance(given, Mapping):
        separation = Separation.given(network, given)
    else:
        separation = Separation(network, observed := numbers(given), observed)
    return numbers(ys).isdisjoint(separation.dependents(numbers(xs)))


def _shortest_trails(network: Network, start: int, end: int) -> Iterator[Trail]:
    import networkx

    skeleton = networkx.Graph()
    skeleton.add_nodes_from([start, end])
    skeleton.add_edges_from((p, v) for v, parents in enumerate(network.parents) for p in parents)
    if networkx.has_path(skeleton, start, end):
        for path in networkx.shortest_simple_paths(skeleton, start, end):
            checkpoint()
            yield tuple(path)
