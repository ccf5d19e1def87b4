"""Adding, removing and renaming nodes, and repeating them over time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from bnexplorer.model.domain import Variable
from bnexplorer.model.editing.families import cut_off, has_parent_among
from bnexplorer.model.editing.findings import mapped_cases, without_findings
from bnexplorer.model.editing.variables import change_variables, in_place
from bnexplorer.model.errors import InvalidNetwork
from bnexplorer.model.evidence import Finding
from bnexplorer.model.local import CPT
from bnexplorer.model.local.base import Family
from bnexplorer.model.network import Network
from bnexplorer.model.node import Node
from bnexplorer.model.unrolling import in_slice


def add_node(
    network: Network,
    name: str,
    states: Sequence[str] = ("yes", "no"),
    parents: Sequence[str] = (),
    table: ArrayLike | None = None,
) -> Network:
    """Add a chance node. Without a `table`, every row is uniform, and marked as not filled in.

    Args:
        parents: Variables that are already in the network.
        table: A row for each combination of parent states, the first parent changing slowest.

    Raises:
        InvalidNetwork: The name is taken, or the table does not fit.
        UnknownName: There is no such parent.

    Example:
        >>> add_node(Network(), "Rain", table=[0.2, 0.8]).states("Rain")
        ('yes', 'no')
    """
    check_unused(network, name)
    if not states:
        raise InvalidNetwork(f"{name!r} has no states.")
    family = Family(Variable(name, tuple(states)), tuple(network.node(p).variable for p in parents))
    family.check_size()
    node = Node(name, states, parents, table, local=CPT.uniform(family) if table is None else None)
    return replace(network, nodes=(*network.nodes, node))


def remove_nodes(network: Network, *variables: str) -> Network:
    """Remove nodes. Their children lose them as `remove_arc` describes.

    Raises:
        UnknownName: There is no such variable.

    Example:
        >>> asia = bnexplorer.load("asia.bif")
        >>> "X-ray" in remove_nodes(asia, "X-ray", "Smoker")
        False
    """
    gone = {network.node(variable).name for variable in variables}
    nodes = tuple(
        cut_off(network, node, lambda parent: parent.name in gone)
        if has_parent_among(node, gone)
        else node
        for node in network.nodes
        if node.name not in gone
    )
    return replace(network, nodes=nodes, cases=without_findings(network, gone))


def rename_node(network: Network, variable: str, name: str) -> Network:
    """Rename a node. Its children's equations and the cases follow.

    Args:
        name: The new name.

    Raises:
        InvalidNetwork: The name is empty or taken.
        UnknownName: There is no such variable.

    Example:
        >>> asia = bnexplorer.load("asia.bif")
        >>> rename_node(asia, "Smoker", "Smokes").node("Bronchitis").parents
        ('Smokes',)
    """
    if (node := network.node(variable)).name != name:
        check_unused(network, name)
    return change_variables(network, {variable: in_place(node.variable._replace(name=name))})


def set_temporal(network: Network, variables: str | Iterable[str], temporal: bool) -> Network:
    """Repeat one node or several in every time slice, or stop doing so.

    A node that becomes static keeps its first slice's table and findings, but no lagged arc.

    Args:
        temporal: False makes them static.

    Raises:
        UnknownName: There is no such variable.

    Example:
        >>> asia = bnexplorer.load("asia.bif")
        >>> "X-ray[3]" in set_temporal(asia, "X-ray", True).unroll()
        True
    """
    nodes = map(network.node, [variables] if isinstance(variables, str) else variables)
    if not (names := {node.name for node in nodes if node.temporal != temporal}):
        return network

    def changed(node: Node) -> Node:
        if node.name in names:
            return replace(node, temporal=temporal, transitions=())
        if not node.transitions:
            return node
        return cut_off(network, node, lambda parent: parent.name in names and parent.lag > 0)

    def moved(name: str, time: str, finding: Finding) -> tuple[str, Finding | None]:
        if name not in names:
            return name + time, finding
        first = in_slice(name, 0)
        return first if temporal else name, finding if name + time in (name, first) else None

    return replace(
        network, nodes=tuple(map(changed, network.nodes)), cases=mapped_cases(network, moved)
    )


def check_unused(network: Network, name: str) -> None:
    if name in network:
        raise InvalidNetwork(f"There is already a variable named {name!r}.")
