"""The arc, text box or group that is chosen on the canvas. Nodes have the workspace's selection."""

from dataclasses import dataclass
from functools import partial

from bnexplorer.gui.features.editing.edits import apply, apply_to_tables
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.model.editing.families import all_parents
from bnexplorer.workspace.commands import annotations, structure
from bnexplorer.workspace.events import Event


@dataclass(frozen=True)
class ChosenArc:
    parent: str
    child: str
    lag: int = 0


@dataclass(frozen=True)
class ChosenText:
    place: int


@dataclass(frozen=True)
class ChosenGroup:
    name: str


Item = ChosenArc | ChosenText | ChosenGroup


class CanvasChoice:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._item: Item | None = None
        self.changed: Event[[]] = Event()
        shell.workspace.opened.connect(partial(self.choose, None))
        shell.workspace.selection_changed.connect(self._on_selection)

    @property
    def item(self) -> Item | None:
        """None once an edit has removed it."""
        network = self._shell.state.network
        match self._item:
            case ChosenArc(parent, child, lag):
                there = child in network and (parent, lag) in all_parents(network.node(child))
            case ChosenText(place):
                there = place < len(network.annotation.text_boxes)
            case ChosenGroup(name):
                there = any(group.name == name for group in network.annotation.groups)
            case None:
                there = False
        return self._item if there else None

    def choose(self, item: Item | None) -> None:
        if item:
            self._shell.workspace.select([])
        if item != self._item:
            self._item = item
            self.changed.emit()

    def delete(self) -> None:
        """Delete the item, or else the selected nodes."""
        shell, item = self._shell, self.item
        self.choose(None)
        match item:
            case ChosenArc(parent, child, lag):
                apply(shell, structure.remove_arc, parent, child, lag)
            case ChosenText(place):
                apply(shell, annotations.remove_text_box, place)
            case ChosenGroup(name):
                apply(shell, annotations.remove_group, name)
            case None if shell.workspace.selection:
                apply(shell, structure.remove_nodes, shell.workspace.selection)

    def reverse_arc(self) -> None:
        if isinstance(arc := self.item, ChosenArc):
            command = partial(structure.reverse_arc, parent=arc.parent, child=arc.child)
            choose = partial(self.choose, ChosenArc(arc.child, arc.parent))
            apply_to_tables(self._shell, (arc.parent, arc.child), command, choose)

    def set_lag(self, lag: int) -> None:
        arc = self.item
        if isinstance(arc, ChosenArc) and apply(
            self._shell, structure.set_lag, arc.parent, arc.child, arc.lag, lag
        ):
            self.choose(ChosenArc(arc.parent, arc.child, lag))

    def _on_selection(self) -> None:
        if self._shell.workspace.selection:
            self.choose(None)
