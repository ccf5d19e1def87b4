"""A node's local distributions, each with its parents: one, or several if the node is temporal.

They are numbered from 0, which is that of a static node or of the first slice.
"""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace

from bnexplorer.model.domain import Variable
from bnexplorer.model.local.base import Family
from bnexplorer.model.network import Network
from bnexplorer.model.node import LaggedParent, Node, Transition


def parts_of(node: Node) -> list[Transition]:
    return [node.initial, *node.transitions]


def with_parts(node: Node, parts: Iterable[Transition], **changes: object) -> Node:
    """Of two transitions that now start in the same slice, the later one stays."""
    first, *rest = parts
    transitions: list[Transition] = []
    for transition in reversed(rest):
        if not transitions or transition.order < transitions[0].order:
            transitions.insert(0, transition)
    if transitions and transitions[0] == first:
        del transitions[0]
    parents = tuple(parent.name for parent in first.parents)
    return replace(node, parents=parents, local=first.local, transitions=transitions, **changes)  # type: ignore[arg-type]


def all_parents(node: Node) -> list[LaggedParent]:
    return list(dict.fromkeys(parent for part in parts_of(node) for parent in part.parents))


def has_parent_among(node: Node, names: Container[str]) -> bool:
    lagged = (parent.name for transition in node.transitions for parent in transition.parents)
    return any(name in names for name in (*node.parents, *lagged))


def lagged_name(name: str, lag: int) -> str:
    return f"{name}[t-{lag}]" if lag else name


def lagged_variable(variable: Variable, lag: int) -> Variable:
    return variable._replace(name=lagged_name(variable.name, lag))


def family_of_part(network: Network, node: Node, part: Transition) -> Family:
    parents = (lagged_variable(network.node(name).variable, lag) for name, lag in part.parents)
    return Family(node.variable, tuple(parents))


def with_parent(network: Network, node: Node, part: Transition, parent: LaggedParent) -> Transition:
    if parent in part.parents:
        return part
    added = lagged_variable(network.node(parent.name).variable, parent.lag)
    local = part.local.with_parent(family_of_part(network, node, part), added)
    return Transition((*part.parents, parent), local)


def without_parents(
    network: Network, node: Node, part: Transition, gone: Callable[[LaggedParent], bool]
) -> Transition:
    for parent in filter(gone, part.parents):
        place = part.parents.index(parent)
        local = part.local.without_parent(family_of_part(network, node, part), place)
        part = Transition(part.parents[:place] + part.parents[place + 1 :], local)
    return part


def cut_off(network: Network, node: Node, gone: Callable[[LaggedParent], bool]) -> Node:
    """The node without these parents, in any slice."""
    if not any(map(gone, all_parents(node))):
        return node
    return with_parts(node, [without_parents(network, node, part, gone) for part in parts_of(node)])
