"""A dynamic network in the form that GeNIe's temporal plate needs.

In GeNIe a node has the same parents within every slice, except that anchors feed only the first.
Its table of order k has those parents, then the ones at each lag from 1 to k.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bnexplorer.formats.xdsl.conventions import strength_order
from bnexplorer.model import (
    CPT,
    Decision,
    Deterministic,
    FormatError,
    InvalidNetwork,
    LaggedParent,
    Local,
    Network,
    Node,
    NoisyGate,
    Transition,
    UtilityTable,
    WeightedSum,
)
from bnexplorer.model.local.base import MAX_ENTRIES, count_rows
from bnexplorer.model.rows import row_index, row_states


def is_noisy_max(local: Local) -> bool:
    """GeNIe's gate has its strongest state first, and a state of each parent with no effect."""
    return (
        isinstance(local, NoisyGate)
        and (local.function, local.strongest_first) == ("max", True)
        and not any(any(link[strength_order(link)[-1]][:-1]) for link in local.links)
    )


class Plate:
    """GeNIe's temporal plate: the part of a file that makes a network dynamic."""

    def __init__(self, network: Network) -> None:
        self._given = network
        self._anchors = _anchors(network)
        self.network = network
        """With arcs added where GeNIe needs them. No probability depends on those."""
        if network.is_dynamic:
            try:
                aligned = replace(network, nodes=tuple(map(self._aligned, network.nodes)))
            except InvalidNetwork as error:
                raise FormatError(f"XDSL needs the same arcs in every slice. {error}") from None
            order = aligned.topological_order if aligned.parents != network.parents else None
            nodes = tuple(aligned.nodes[v] for v in order) if order else aligned.nodes
            self.network = replace(aligned, nodes=nodes)
        self._terminal: set[str] = set()
        for node in self.network.nodes:
            parents = map(self.network.node, node.parents)
            if not node.temporal and any(p.temporal or p.name in self._terminal for p in parents):
                self._terminal.add(node.name)

    def timing(self, node: Node) -> str:
        """The attribute that says where on the plate the node lies, or "" if it is off it."""
        if node.temporal:
            return ' dynamic="plate"'
        if node.name in self._terminal:
            return ' dynamic="terminal"'
        return ' dynamic="anchor"' if node.name in self._anchors else ""

    def tables(self) -> Iterator[tuple[Node, int, list[str], Local]]:
        """A table for every order up to a node's highest, with the parents at that lag."""
        for node in self.network.nodes:
            by_order = {each.order: each for each in node.transitions}
            for order in range(1, 1 + max(by_order, default=0)):
                each = by_order[order] = by_order.get(order) or by_order[order - 1]
                lagged = [parent.name for parent in each.parents if parent.lag == order]
                yield node, order, lagged, each.local

    def _aligned(self, node: Node) -> Node:
        if not node.transitions:
            return node
        initial = node.initial
        later = [parent for each in node.transitions for parent in each.parents]
        present = list(dict.fromkeys([*initial.parents, *(p for p in later if not p.lag)]))
        common = [parent for parent in present if parent.name not in self._anchors]
        lagged = sorted(dict.fromkeys(p for p in later if p.lag), key=lambda parent: parent.lag)
        orders = {1, *(parent.lag for parent in lagged)}
        transitions = []
        for order in sorted(orders):
            applying = [initial, *(each for each in node.transitions if each.order <= order)][-1]
            parents = common + [parent for parent in lagged if parent.lag <= order]
            transitions.append(Transition(tuple(parents), self._over(node, applying, parents)))
        return replace(
            node,
            parents=tuple(parent.name for parent in present),
            local=self._over(node, initial, present),
            transitions=tuple(transitions),
        )

    def _over(self, node: Node, given: Transition, parents: Sequence[LaggedParent]) -> Local:
        """The same distribution over more parents, or over them in another order."""
        local, network = given.local, self._given
        as_it_is = isinstance(local, CPT | Deterministic | UtilityTable | WeightedSum)
        if isinstance(local, Decision) or (
            list(given.parents) == list(parents) and (as_it_is or is_noisy_max(local))
        ):
            return local
        if isinstance(local, WeightedSum):
            weights = dict(zip(given.parents, local.weights, strict=True))
            return WeightedSum(tuple(weights.get(parent, 0) for parent in parents))
        variables = [network.node(parent.name).variable for parent in parents]
        if count_rows(variables) * len(node.states) > MAX_ENTRIES:
            raise FormatError(f"In XDSL, a table of {node.name!r} would be too large.")
        every_row = np.arange(count_rows(variables))
        states = row_states(every_row, [len(variable.states) for variable in variables])
        places = [parents.index(parent) for parent in given.parents]
        sizes = [len(variables[place].states) for place in places]
        rows = row_index((states[place] for place in places), sizes, every_row * 0)
        if isinstance(local, UtilityTable):
            return UtilityTable(tuple(np.take(local.values, rows).tolist()))
        return CPT(local.tabulate(node.variable, [variables[place] for place in places])[rows])


def _anchors(network: Network) -> set[str]:
    """The static nodes that feed temporal nodes, and only in their first slice."""
    first: set[str] = set()
    later: set[str] = set()
    for node in network.nodes:
        repeats = node.temporal and not (node.transitions and node.transitions[0].order == 1)
        (later if repeats or not node.temporal else first).update(node.parents)
        later.update(parent.name for each in node.transitions for parent in each.parents)
    return {name for name in first - later if not network.node(name).temporal}
