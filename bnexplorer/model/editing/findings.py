"""Keeping the findings of a network's cases in step with an edit."""

from collections.abc import Callable
from dataclasses import replace

from bnexplorer.model.domain import Intervals, Variable
from bnexplorer.model.errors import InvalidFinding
from bnexplorer.model.evidence import (
    Case,
    Evidence,
    Finding,
    InRange,
    Intervened,
    Likelihood,
    Observed,
    RuledOut,
)
from bnexplorer.model.local.base import NEW, VariableChange
from bnexplorer.model.network import Network
from bnexplorer.model.node import Node

FindingMap = Callable[[str, str, Finding], tuple[str, Finding | None]]
"""From a node's name, a slice such as "[3]" or "", and a finding, to its new name and form."""


def mapped_cases(network: Network, change: FindingMap) -> tuple[Case, ...]:
    """The cases, with each finding changed, or dropped for None."""

    def changed(evidence: Evidence) -> Evidence:
        found = (
            change(variable := network.rolled_name(name), name.removeprefix(variable), finding)
            for name, finding in evidence.items()
        )
        return Evidence((name, finding) for name, finding in found if finding)

    return tuple(replace(case, evidence=changed(case.evidence)) for case in network.cases)


def without_findings(network: Network, variables: set[str]) -> tuple[Case, ...]:
    return mapped_cases(
        network, lambda name, time, f: (name + time, None if name in variables else f)
    )


def refitted(finding: Finding, old: Variable, node: Node, change: VariableChange) -> Finding | None:
    """What a finding says about the node's new states, if it still makes sense."""
    sources = change.sources

    def new_states(state: str) -> list[str]:
        source = old.states.index(state)
        return [new for new, origin in zip(node.states, sources, strict=True) if origin == source]

    found: Finding | None = finding
    if isinstance(finding, Observed | Intervened):
        states = new_states(finding.state)
        found = replace(finding, state=states[0]) if states else None
    elif isinstance(finding, RuledOut):
        left = [new for state in finding.states for new in new_states(state)]
        found = RuledOut(left) if left else None
    elif isinstance(finding, Likelihood):
        # Any weight for a new state would be made up.
        found = None if NEW in sources else Likelihood([finding.weights[s] for s in sources])
    return if_fitting(found, node)


def as_numbers(finding: Finding, old: Variable, node: Node) -> Finding | None:
    """What a finding says about a numeric node whose intervals have been laid out anew."""
    if not isinstance(finding, Observed | Intervened):
        return if_fitting(finding, node) if isinstance(finding, InRange) else None
    state, quantity = old.states.index(finding.state), old.quantity
    low, high = (float(end[state]) for end in quantity.bounds())
    if isinstance(quantity, Intervals) and low < high:
        low, high = quantity.edges[state : state + 2]
    if if_fitting(InRange(low, high), node) is None:
        return None
    weights = InRange(low, high).vector(node)
    if (weights > 0).sum() == 1 and (low == high or weights.max() == 1):
        return replace(finding, state=node.states[weights.argmax()])
    return InRange(low, high) if isinstance(finding, Observed) else None


def if_fitting(finding: Finding | None, node: Node) -> Finding | None:
    try:
        return finding if finding and finding.vector(node).any() else None
    except InvalidFinding:
        return None
