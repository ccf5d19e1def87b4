"""Changing variables' names, states or domains, with all that refers to them."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from msgspec import structs

from bnexplorer.model.annotation import NodeAnnotation
from bnexplorer.model.domain import Variable
from bnexplorer.model.editing.families import (
    family_of_part,
    has_parent_among,
    lagged_variable,
    parts_of,
    with_parts,
)
from bnexplorer.model.editing.findings import mapped_cases, refitted
from bnexplorer.model.evidence import Finding
from bnexplorer.model.local import Decision, Local
from bnexplorer.model.local.base import Family, VariableChange
from bnexplorer.model.network import Network
from bnexplorer.model.node import LaggedParent, Node, Transition

Refit = Callable[[Finding, Variable, Node, VariableChange], Finding | None]
Redefine = Callable[[Local, Family, VariableChange], Local]


def in_place(new: Variable) -> VariableChange:
    """The change in which every state keeps its place."""
    return VariableChange(new, tuple(range(len(new.states))))


def change_variables(
    network: Network,
    changes: Mapping[str, VariableChange],
    refit: Refit = refitted,
    redefine: Redefine = lambda local, family, change: local.with_changed_child(family, change),
) -> Network:
    """`refit` gives the findings on the variables, and `redefine` their local distributions."""
    for change in changes.values():  # Refuse a faulty variable before tables are built on it.
        Node(change.new.name, change.new.states, (), local=Decision(), domain=change.new.domain)
    nodes = {
        node.name: _changed(network, node, changes, redefine)
        for node in network.nodes
        if node.name in changes or has_parent_among(node, changes)
    }

    def carried_over(name: str, time: str, finding: Finding) -> tuple[str, Finding | None]:
        if (change := changes.get(name)) is None:
            return name + time, finding
        old = network.node(name).variable
        return change.new.name + time, refit(finding, old, nodes[name], change)

    every = tuple(nodes.get(node.name, node) for node in network.nodes)
    return replace(network, nodes=every, cases=mapped_cases(network, carried_over))


def _changed(
    network: Network, node: Node, changes: Mapping[str, VariableChange], redefine: Redefine
) -> Node:
    own, parts = changes.get(node.name), []
    for part in parts_of(node):
        family, local, parents = family_of_part(network, node, part), part.local, list(part.parents)
        for place, (name, lag) in enumerate(part.parents):
            if change := changes.get(name):
                new = lagged_variable(change.new, lag)
                local = local.with_changed_parent(family, place, change._replace(new=new))
                family = Family(family.child, family.replacing(place, new))
                parents[place] = LaggedParent(change.new.name, lag)
        parts.append(Transition(tuple(parents), redefine(local, family, own) if own else local))
    if not own:
        return with_parts(node, parts)
    name, states, domain = own.new
    title = name if node.title == node.name else node.title
    annotation = _annotation(node, own)
    return with_parts(
        node, parts, name=name, states=states, domain=domain, title=title, annotation=annotation
    )


def _annotation(node: Node, change: VariableChange) -> NodeAnnotation:
    old, kept = node.annotation, list(zip(change.new.states, change.sources, strict=True))
    by_source = dict(enumerate(old.state_labels))
    labels = tuple(by_source.get(source, "") for source in change.sources)
    faulty = {node.states.index(state) for state in old.faulty_states}
    return structs.replace(
        old,
        state_labels=labels if any(labels) else (),
        faulty_states=tuple(state for state, source in kept if source in faulty),
    )
