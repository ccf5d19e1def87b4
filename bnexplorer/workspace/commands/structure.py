"""The commands that change nodes, states and arcs. Whatever names them follows."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import count

from bnexplorer.model import InvalidNetwork, Network, Position, editing
from bnexplorer.model.editing import DefinitionKind
from bnexplorer.model.editing.families import lagged_name
from bnexplorer.workspace.commands.changing import edited
from bnexplorer.workspace.commands.exploring import Edit, name_or_count
from bnexplorer.workspace.commands.table_parts import restructured
from bnexplorer.workspace.state import State


def add_node(
    state: State,
    name: str,
    position: Position,
    parents: Sequence[str] = (),
    definition: DefinitionKind = DefinitionKind.TABLE,
) -> Edit:
    """A child of a temporal node is temporal too."""

    def added(network: Network) -> Network:
        network = editing.change_definition(editing.add_node(network, name), name, definition)
        temporal = any(network.node(parent).temporal for parent in parents)
        network = editing.set_temporal(network, name, temporal)
        for parent in parents:
            network = editing.add_arc(network, parent, name)
        return network

    state = restructured(state, added)
    return Edit(f"add {name}", replace(state, positions={**state.positions, name: position}))


def remove_nodes(state: State, variables: Sequence[str]) -> Edit:
    state = restructured(state, editing.remove_nodes, *variables)
    left = state.network

    def if_left(name: str) -> str | None:
        return name if left.rolled_name(name) in left else None

    state = replace(
        state,
        lesson=state.lesson.renamed(if_left),
        own_ordering=state.own_ordering.renamed(if_left),
        target=state.target if state.target in left else None,
        pinned=tuple(name for name in state.pinned if name in left),
        positions={name: place for name, place in state.positions.items() if name in left},
    )
    return Edit(f"delete {name_or_count(variables)}", state)


def rename_node(state: State, variable: str, name: str) -> Edit:
    def renamed(other: str) -> str:
        is_it = state.network.rolled_name(other) == variable
        return name + other.removeprefix(variable) if is_it else other

    def all_renamed(names: tuple[str, ...] | None) -> tuple[str, ...]:
        return tuple(map(renamed, names or ()))

    after = edited(state, editing.rename_node, variable, name)
    aside = after.aside and after.aside._replace(
        target=after.aside.target and renamed(after.aside.target),
        pinned=all_renamed(after.aside.pinned),
        ordering=all_renamed(after.aside.ordering) or None,
    )
    after = replace(
        after,
        target=state.target and renamed(state.target),
        pinned=all_renamed(state.pinned),
        positions={renamed(other): place for other, place in state.positions.items()},
        unrolled_positions={renamed(v): place for v, place in state.unrolled_positions.items()},
        drafts={renamed(other): rows for other, rows in state.drafts.items()},
        ordering=all_renamed(state.ordering) or None,
        aside=aside,
        lesson=after.lesson.renamed(renamed),
        own_ordering=state.own_ordering.renamed(renamed),
        data=state.data and state.data.renamed(renamed),
    )
    return Edit(f"rename {variable}", after)


def add_arc(state: State, parent: str, child: str, lag: int = 0) -> Edit:
    state = restructured(state, editing.add_arc, parent, child, lag)
    return Edit(f"add {lagged_name(parent, lag)} → {child}", state)


def remove_arc(state: State, parent: str, child: str, lag: int = 0) -> Edit:
    state = restructured(state, editing.remove_arc, parent, child, lag)
    return Edit(f"remove {lagged_name(parent, lag)} → {child}", state)


def reverse_arc(state: State, parent: str, child: str) -> Edit:
    for variable in (parent, child):
        if variable in state.drafts:
            raise InvalidNetwork(f"Finish the table of {variable} first: Bayes' rule needs it.")
    state = restructured(state, editing.reverse_arc, parent, child)
    return Edit(f"reverse {parent} → {child}", state)


def set_lag(state: State, parent: str, child: str, lag: int, new_lag: int) -> Edit:
    state = restructured(state, editing.set_lag, parent, child, lag, new_lag)
    return Edit(f"change the lag of {parent} → {child}", state)


def set_temporal(state: State, variables: Sequence[str], temporal: bool) -> Edit:
    state = restructured(state, editing.set_temporal, variables, temporal)
    return Edit(f"make {name_or_count(variables)} {'temporal' if temporal else 'static'}", state)


def set_states(state: State, variable: str, states: Sequence[str]) -> Edit:
    state = restructured(state, editing.set_states, variable, states)
    return Edit(f"change the states of {variable}", state)


def rename_state(state: State, variable: str, value: str, name: str) -> Edit:
    state = edited(state, editing.rename_state, variable, value, name)
    return Edit(f"rename {value} of {variable}", state)


def unused_name(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem}{number}") not in taken)
