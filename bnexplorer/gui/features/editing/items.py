"""The Editor's pages for what is not one node: an arc, a text box, a group, several nodes."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QWidget

from bnexplorer.gui.features.editing.choice import CanvasChoice, ChosenArc, ChosenGroup, ChosenText
from bnexplorer.gui.features.editing.edits import apply
from bnexplorer.gui.features.editing.fields import LineField, TextField
from bnexplorer.gui.features.editing.notes import Looks, Swatches
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, fill_form, label, row, spin_box
from bnexplorer.model import Node
from bnexplorer.model.display import plural
from bnexplorer.model.editing.arcs import MAX_LAG
from bnexplorer.workspace.commands import annotations, structure

MARGIN = 10


class TemporalBox(QCheckBox):
    """For the selected nodes."""

    def __init__(self, shell: Shell) -> None:
        super().__init__("Temporal")
        self.setToolTip("Repeat it in every time slice of a dynamic network")
        self.clicked.connect(lambda: self._set(shell, self.isChecked()))

    def _set(self, shell: Shell, on: bool) -> None:
        if not apply(shell, structure.set_temporal, shell.workspace.selection, on):
            self.setChecked(not on)


class ArcPage(QWidget):
    def __init__(self, shell: Shell, choice: CanvasChoice) -> None:
        super().__init__()
        self._shell, self._choice = shell, choice
        self.heading = label(role="heading", wrap=True)
        self.reverse = button("Reverse", choice.reverse_arc)
        self.lag = spin_box(0, MAX_LAG, 0)
        self.lag.setKeyboardTracking(False)
        self.lag.setAccessibleName("Lag, in time slices")
        self.lag.valueChanged.connect(self._set_lag)
        reversal = (
            "Reversing keeps the joint distribution, by Bayes' rule. "
            "Each node takes the other's parents."
        )
        lags = "How many time slices earlier the parent is. A lag makes both nodes temporal."
        self.setLayout(
            column(
                self.heading,
                row(self.reverse, button("Delete", choice.delete), None),
                label(reversal, "muted", wrap=True),
                row(label("Lag"), self.lag, None),
                label(lags, "muted", wrap=True),
                None,
                margin=MARGIN,
                spacing=10,
            )
        )

    def show_arc(self, arc: ChosenArc) -> None:
        parent, child = map(self._shell.state.network.node, (arc.parent, arc.child))
        self.heading.setText(f"{parent.label} → {child.label}")
        self.reverse.setEnabled(not arc.lag)
        with QSignalBlocker(self.lag):
            self.lag.setValue(arc.lag)

    def _set_lag(self, lag: int) -> None:
        self._choice.set_lag(lag)
        if isinstance(arc := self._choice.item, ChosenArc):
            self.show_arc(arc)


class TextPage(QWidget):
    def __init__(self, shell: Shell, choice: CanvasChoice) -> None:
        super().__init__()
        self._shell, self._place = shell, 0
        self.text = TextField(shell, "Text", lambda text: self._update(text=text))
        self.box_width = spin_box(40, 2000, 160)
        self.box_width.setSingleStep(20)
        self.box_width.setKeyboardTracking(False)
        self.box_width.setAccessibleName("Width of the text box")
        self.box_width.valueChanged.connect(self._set_width)
        tools = row(label("Width"), self.box_width, None, button("Delete", choice.delete))
        self.setLayout(column(label("Text box", "heading"), self.text, tools, margin=MARGIN))

    def show_text(self, chosen: ChosenText) -> None:
        self._place = chosen.place
        box = self._shell.state.network.annotation.text_boxes[chosen.place]
        self.text.show_value(chosen, box.text)
        with QSignalBlocker(self.box_width):
            self.box_width.setValue(round(box.size[0]))

    def _set_width(self, width: int) -> None:
        box = self._shell.state.network.annotation.text_boxes[self._place]
        self._update(size=(float(width), box.size[1]))

    def _update(self, **fields: object) -> None:
        if self._place < len(self._shell.state.network.annotation.text_boxes):
            apply(self._shell, annotations.update_text_box, self._place, **fields)


class GroupPage(QWidget):
    def __init__(self, shell: Shell, choice: CanvasChoice) -> None:
        super().__init__()
        self._shell, self._name = shell, ""
        self.title = LineField(shell, "Title of the group", lambda text: self._update(title=text))
        self.colours = Swatches(lambda colour: self._update(colour=colour))
        self.notes = TextField(shell, "Notes on this group", lambda t: self._update(description=t))
        fill_form(form := QWidget(), ("Title", self.title, ""), ("Colour", self.colours, ""))
        tools = row(
            button("Select Its Nodes", self._select), None, button("Ungroup", choice.delete)
        )
        self.setLayout(column(label("Group", "heading"), form, self.notes, tools, margin=MARGIN))

    def show_group(self, chosen: ChosenGroup) -> None:
        self._name, groups = chosen.name, self._shell.state.network.annotation.groups
        group = next(group for group in groups if group.name == chosen.name)
        self.title.show_value(chosen, group.title or group.name)
        self.colours.show_colour(group.colour)
        self.notes.show_value(chosen, group.description)

    def _select(self) -> None:
        nodes = self._shell.state.network.nodes
        self._shell.workspace.select(n.name for n in nodes if n.annotation.group == self._name)

    def _update(self, **fields: object) -> bool:
        return apply(self._shell, annotations.update_group, self._name, **fields)


class SelectionPage(QWidget):
    def __init__(self, shell: Shell, choice: CanvasChoice) -> None:
        super().__init__()
        self.heading = label(role="heading")
        self.looks, self.temporal = Looks(shell, titled=False), TemporalBox(shell)
        duplicate = button("Duplicate", shell.actions["duplicate_nodes"].trigger)
        tools = row(duplicate, button("Delete", choice.delete), None)
        self.setLayout(
            column(self.heading, self.looks, self.temporal, tools, None, margin=MARGIN, spacing=10)
        )

    def show_nodes(self, nodes: list[Node]) -> None:
        self.heading.setText(plural(len(nodes), "node"))
        self.looks.show_nodes(nodes)
        self.temporal.setChecked(all(node.temporal for node in nodes))
