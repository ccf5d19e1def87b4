"""The three forms that the state of a dynamic network takes.

*Unrolled*, it is a static network with names such as "Rain[3]", on which every feature works.
*Rolled*, it has each temporal node once, to be edited; its findings and targets are set aside.
*As saved*, it has the rolled network, and everything else under the unrolled names.
"""

from collections.abc import Iterable
from dataclasses import replace

from bnexplorer.model import Case, Evidence, InvalidNetwork, Network
from bnexplorer.model.unrolling import in_slice, split_slice
from bnexplorer.workspace.state import SetAside, State, Template


def unrolled(state: State) -> State:
    """The state to ask questions of. That of a static network is returned as it is."""
    if state.template or not (state := as_saved(state)).network.is_dynamic:
        return state
    if state.drafts:
        return rolled(state)  # Unfinished rows can be seen and mended only there.
    return replace(
        state,
        network=state.network.unroll(),
        positions=state.unrolled_positions,
        unrolled_positions={},
        template=Template(state.network, state.positions),
    )


def rolled(state: State) -> State:
    """The state to edit."""
    if not (saved := as_saved(state)).network.is_dynamic:
        return saved
    aside = SetAside(saved.evidence, saved.target, saved.pinned, saved.ordering)
    return replace(saved, evidence=Evidence(), target=None, pinned=(), ordering=None, aside=aside)


def as_saved(state: State) -> State:
    if template := state.template:
        return replace(
            state,
            network=template.network,
            positions=template.positions,
            unrolled_positions=state.positions,
            template=None,
        )
    if not (state.aside or state.network.is_dynamic):
        return state
    network, aside = state.network, state.aside or SetAside()
    targets = _names_in(network, [state.target or aside.target or ""])
    ordering = state.ordering or aside.ordering
    if ordering and set(ordering) != set(network.unroll().variables):
        ordering = None
    return replace(
        state,
        evidence=_evidence_in(network, Evidence({**aside.evidence, **state.evidence})),
        cases=tuple(Case(c.name, _evidence_in(network, c.evidence)) for c in state.cases),
        target=targets[0] if targets else None,
        pinned=_names_in(network, (*aside.pinned, *state.pinned)),
        ordering=ordering,
        unrolled_positions={
            name: place
            for name, place in state.unrolled_positions.items()
            if network.is_dynamic and _unrolled_name(network, name) == name
        },
        aside=None,
    )


def with_slices(state: State, slices: int) -> State:
    """The state unrolled to another number of slices. Raises if a finding would be lost."""
    saved = as_saved(state)
    if not saved.network.is_dynamic:
        raise InvalidNetwork("This network has no temporal nodes, and so no time slices.")
    in_cases = ((f"The case {case.name!r} has", case.evidence) for case in saved.cases)
    for where, evidence in (("There is", saved.evidence), *in_cases):
        for name in evidence:
            if name not in saved.network and (split_slice(name)[1] or 0) >= slices:
                raise InvalidNetwork(f"{where} a finding on {name}, so its slice must stay.")
    return unrolled(replace(saved, network=replace(saved.network, slices=slices, cases=())))


def _unrolled_name(network: Network, name: str) -> str | None:
    """The variable's name once the network is unrolled, though it became temporal or static."""
    if name in network:
        return in_slice(name, 0) if network.node(name).temporal else name
    variable, time = split_slice(name)
    if time is None or variable not in network:
        return None
    if network.node(variable).temporal:
        return name if time < network.slices else None
    return variable if time == 0 else None


def _names_in(network: Network, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_unrolled_name(network, name) for name in names))))


def _evidence_in(network: Network, evidence: Evidence) -> Evidence:
    return Evidence((v, f) for name, f in evidence.items() if (v := _unrolled_name(network, name)))
