"""The commands that change the author's notes. None of them changes a probability."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from bnexplorer.model import Network, TextBox, editing
from bnexplorer.workspace.commands.exploring import Edit, name_or_count
from bnexplorer.workspace.state import State


def describe_node(state: State, variable: str, description: str) -> Edit:
    network = editing.describe_node(state.network, variable, description)
    return _edit(f"describe {variable}", state, network)


def set_title(state: State, variable: str, title: str) -> Edit:
    return _edit(f"retitle {variable}", state, editing.set_title(state.network, variable, title))


def annotate_nodes(state: State, /, variables: Sequence[str], **fields: Any) -> Edit:
    network = state.network
    for variable in variables:
        network = editing.annotate_node(network, variable, **fields)
    what = " and ".join(fields).replace("_", " ")
    return _edit(f"change the {what} of {name_or_count(variables)}", state, network)


def label_state(state: State, variable: str, place: int, label: str) -> Edit:
    node = state.network.node(variable)
    labels = list(node.annotation.state_labels or [""] * len(node.states))
    labels[place] = label
    return annotate_nodes(state, [variable], state_labels=tuple(labels) if any(labels) else ())


def set_group(state: State, variables: Sequence[str], title: str) -> Edit:
    """Put nodes in the group of this title or name. One that this leaves empty is removed."""
    network = state.network
    names = {group.title: group.name for group in network.annotation.groups if group.title}
    left = {network.node(variable).annotation.group for variable in variables}
    network = editing.set_group(network, variables, names.get(title, title))
    notes = network.annotation
    used = {node.annotation.group for node in network.nodes}
    used |= {box.group for box in notes.text_boxes} | {group.parent for group in notes.groups}
    for group in notes.groups:
        if group.name in left - used and not group.description:
            network = editing.remove_group(network, group.name)
    return _edit(f"{'group' if title else 'ungroup'} {name_or_count(variables)}", state, network)


def update_group(state: State, /, group: str, **fields: Any) -> Edit:
    return _edit("change a group", state, editing.update_group(state.network, group, **fields))


def remove_group(state: State, group: str) -> Edit:
    return _edit("remove a group", state, editing.remove_group(state.network, group))


def add_text_box(state: State, box: TextBox) -> Edit:
    boxes = (*state.network.annotation.text_boxes, box)
    return _edit("add a text box", state, editing.set_text_boxes(state.network, boxes))


def update_text_box(state: State, /, place: int, **fields: Any) -> Edit:
    boxes = list(state.network.annotation.text_boxes)
    boxes[place] = structs.replace(boxes[place], **fields)
    return _edit("change a text box", state, editing.set_text_boxes(state.network, boxes))


def remove_text_box(state: State, place: int) -> Edit:
    boxes = list(state.network.annotation.text_boxes)
    del boxes[place]
    return _edit("delete a text box", state, editing.set_text_boxes(state.network, boxes))


def _edit(label: str, state: State, network: Network) -> Edit:
    return Edit(label, replace(state, network=network))
