"""The commands of exploring. Each is a pure function from a state to the next, with a label."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from bnexplorer.model import Case, Evidence, Finding, Intervened, Observed, Position, RuledOut
from bnexplorer.model.display import plural
from bnexplorer.model.evidence import describe_finding
from bnexplorer.workspace.state import State

Positions = Mapping[str, Position]


@dataclass(frozen=True)
class Edit:
    """What a command returns: the next state, and what Undo and Redo call the step."""

    label: str
    state: State


def set_evidence(state: State, evidence: Evidence, label: str = "set the evidence") -> Edit:
    state.network.check(evidence)
    return Edit(label, replace(state, evidence=evidence))


def enter_finding(state: State, variable: str, finding: Finding) -> Edit:
    evidence = state.evidence.with_finding(variable, finding)
    return set_evidence(state, evidence, describe_finding(state.network, variable, finding))


def clear_finding(state: State, variable: str) -> Edit:
    label = f"clear {_label(state, variable)}"
    return set_evidence(state, state.evidence.without(variable), label)


def toggle_observation(state: State, variable: str, value: str) -> Edit:
    """Observe a state, or clear it if it is the one observed."""
    if state.evidence.get(variable) == Observed(value):
        return clear_finding(state, variable)
    return enter_finding(state, variable, Observed(value))


def toggle_intervention(state: State, variable: str, value: str) -> Edit:
    """do(variable = value), or clear it if that is what is set."""
    if state.evidence.get(variable) == Intervened(value):
        return clear_finding(state, variable)
    return enter_finding(state, variable, Intervened(value))


def toggle_ruled_out(state: State, variable: str, value: str) -> Edit:
    """Rule a state out, or allow it again if it is ruled out."""
    finding = state.evidence.get(variable)
    excluded = {value} ^ set(finding.states if isinstance(finding, RuledOut) else ())
    if not excluded:
        return clear_finding(state, variable)
    states = sorted(excluded, key=state.network.node(variable).state_index)
    return enter_finding(state, variable, RuledOut(tuple(states)))


def clear_evidence(state: State) -> Edit:
    return set_evidence(state, Evidence(), "clear all findings")


def apply_case(state: State, case: Case) -> Edit:
    return set_evidence(state, case.evidence, f"apply {case.name}")


def set_target(state: State, variable: str) -> Edit:
    return Edit(f"target {_label(state, variable)}", replace(state, target=variable))


def toggle_pin(state: State, variable: str) -> Edit:
    label = _label(state, variable)
    if variable in state.pinned:
        return Edit(f"unpin {label}", replace(state, pinned=_without(state.pinned, variable)))
    return Edit(f"pin {label}", replace(state, pinned=(*state.pinned, variable)))


def drop_target(state: State, variable: str) -> Edit:
    target = None if state.target == variable else state.target
    pinned = _without(state.pinned, variable)
    label = f"drop the target {_label(state, variable)}"
    return Edit(label, replace(state, target=target, pinned=pinned))


def clear_targets(state: State) -> Edit:
    return Edit("clear the targets", replace(state, target=None, pinned=()))


def move_nodes(state: State, positions: Positions) -> Edit:
    moved = replace(state, positions={**state.positions, **positions})
    return Edit(f"move {name_or_count(positions)}", moved)


def arrange(state: State, positions: Positions) -> Edit:
    """Replace all of the user's positions. With none, every node goes back to where it opened."""
    return Edit("arrange the nodes", replace(state, positions=dict(positions)))


def name_or_count(variables: Collection[str]) -> str:
    """For an edit's label: "Rain", or "3 nodes"."""
    return next(iter(variables)) if len(variables) == 1 else plural(len(variables), "node")


def _label(state: State, variable: str) -> str:
    return state.network.node(variable).label


def _without(variables: tuple[str, ...], variable: str) -> tuple[str, ...]:
    return tuple(name for name in variables if name != variable)
