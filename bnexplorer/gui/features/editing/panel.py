"""The Editor panel. It shows the selected node, or whatever else is chosen on the canvas."""

from functools import cached_property, partial
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QTabWidget, QWidget

from bnexplorer.gui.features.editing.choice import CanvasChoice, ChosenArc, ChosenGroup, ChosenText
from bnexplorer.gui.features.editing.edits import NodePart, apply_to_tables, rename
from bnexplorer.gui.features.editing.equation import EquationEditor
from bnexplorer.gui.features.editing.fields import LineField
from bnexplorer.gui.features.editing.items import (
    MARGIN,
    ArcPage,
    GroupPage,
    SelectionPage,
    TemporalBox,
    TextPage,
)
from bnexplorer.gui.features.editing.notes import NodeNotes
from bnexplorer.gui.features.editing.sheet_grid import SheetGrid
from bnexplorer.gui.features.editing.states import StateList
from bnexplorer.gui.features.editing.table import TableEditor
from bnexplorer.gui.features.editing.unapplied import UnappliedEquations
from bnexplorer.gui.features.editing.values import ValueEditor
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, row
from bnexplorer.gui.widgets.deferred import Deferred
from bnexplorer.model import Node
from bnexplorer.model.editing import DefinitionKind
from bnexplorer.model.editing.families import parts_of
from bnexplorer.workspace.commands import definitions

W = TypeVar("W", bound=QWidget)

DEFINITIONS = {
    DefinitionKind.TABLE: "Table (CPT)",
    DefinitionKind.NOISY_MAX: "Noisy-OR / MAX",
    DefinitionKind.NOISY_MIN: "Noisy-AND / MIN",
    DefinitionKind.DETERMINISTIC: "Deterministic",
    DefinitionKind.EQUATION: "Equation",
    DefinitionKind.DECISION: "Decision",
    DefinitionKind.UTILITY: "Utility",
    DefinitionKind.WEIGHTED_SUM: "Weighted sum",
}
_HINT = (
    "Select a node to edit its states and its definition.\n\n"
    "Double-click the canvas to add a node, and drag from a node's dot to draw an arc.\n\n"
    "Click an arc to reverse it, or to give it a lag."
)
_DECISION = (
    "A decision has no probabilities. An arc into it says that the parent is known "
    "when the choice is made."
)


class _DecisionNote(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setLayout(column(label(_DECISION, "muted", wrap=True), None))

    def show_part(self, part: NodePart | None) -> None:
        """It is the same for every decision."""


Editor = TableEditor | ValueEditor | EquationEditor | _DecisionNote
E = TypeVar("E", bound=Editor)


class NodePage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._part: NodePart | None = None
        self.name = LineField(shell, "Name of the variable", self._rename)
        self.definition = QComboBox()
        self.definition.setToolTip("How the node depends on its parents")
        self.definition.setAccessibleName("Definition")
        self.definition.addItems(list(DEFINITIONS.values()))
        self.definition.activated.connect(self._redefine)
        self.temporal = TemporalBox(shell)
        self.slices = QTabBar(expanding=False)
        self.slices.setAccessibleName("Time slices")
        self.slices.currentChanged.connect(self.show_slices)
        self.states, self.notes = StateList(shell), NodeNotes(shell)
        self._unapplied = UnappliedEquations(shell)
        self._editors: list[Editor] = []
        """Those that have been needed so far. To build them all would stall the window."""
        self._stack = QStackedWidget()
        first = QWidget()
        first.setLayout(layout := column(self.states, self.slices, margin=MARGIN, spacing=10))
        layout.addWidget(self._stack, stretch=1)
        self.tabs = QTabWidget()
        self.tabs.addTab(first, "Definition")
        self.tabs.addTab(self.notes, "Notes and colour")
        corner = QWidget()
        corner.setLayout(row(self.temporal, margin=6))
        self.tabs.setCornerWidget(corner)
        top = row(self.name, self.definition)
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        self.setLayout(column(top, self.tabs, spacing=2))

    @cached_property
    def table(self) -> TableEditor:
        return self._added(TableEditor(self._shell))

    @cached_property
    def values(self) -> ValueEditor:
        return self._added(ValueEditor(self._shell, self._unapplied))

    @cached_property
    def equation(self) -> EquationEditor:
        return self._added(EquationEditor(self._shell, self._unapplied))

    @cached_property
    def _decision(self) -> _DecisionNote:
        return self._added(_DecisionNote())

    def show_node(self, node: Node | None) -> None:
        if node is None:
            self._part = None
            for editor in self._editors:
                editor.show_part(None)
            return
        captions, last = _slice_captions(node), len(node.transitions)
        same = self._part and self._part.variable == node.name and self.slices.count() == last + 1
        part = self._part = self._part if self._part and same else NodePart(node.name, last)
        with QSignalBlocker(self.slices):
            while self.slices.count():
                self.slices.removeTab(0)
            for caption in captions:
                self.slices.addTab(caption)
            self.slices.setCurrentIndex(part.number)
        self.slices.setVisible(last > 0)
        definition = DefinitionKind.of(parts_of(node)[part.number].local)
        self.name.show_value(node.name, node.name)
        self.definition.setCurrentText(DEFINITIONS[definition])
        self.temporal.setChecked(node.temporal)
        self.states.show_node(node)
        self.states.setVisible(node.has_states)
        self.notes.show_node(node)
        shown = self._editor_of(definition)
        for editor in self._editors:
            editor.show_part(part if editor is shown else None)
        self._stack.setCurrentWidget(shown)

    def show_slices(self, number: int) -> None:
        """Turn to one of a temporal node's local distributions."""
        if self._part:
            self._shell.interrupting.emit()
            self._part = self._part._replace(number=number)
            self.show_node(self._shell.state.network.node(self._part.variable))

    def go_to(self, row: int = 0, column: int = 0) -> None:
        """Put the cursor in the definition: at this entry, if it is a grid."""
        self.tabs.setCurrentIndex(0)
        if grid := self._grid():
            grid.go_to(row, column)
        elif isinstance(editor := self._stack.currentWidget(), EquationEditor):
            editor.expression.setFocus()
            editor.expression.selectAll()

    def begin_typing(self, start: str) -> None:
        self.tabs.setCurrentIndex(0)
        if (grid := self._grid()) and grid.model().rowCount():
            grid.begin_typing(start)

    def _grid(self) -> SheetGrid | None:
        editor = self._stack.currentWidget()
        if isinstance(editor, TableEditor | ValueEditor) and editor.grid.part:
            return editor.grid
        return None

    def _added(self, editor: E) -> E:
        self._editors.append(editor)
        self._stack.addWidget(editor)
        return editor

    def _editor_of(self, definition: DefinitionKind) -> QWidget:
        if definition in (DefinitionKind.TABLE, DefinitionKind.NOISY_MAX, DefinitionKind.NOISY_MIN):
            return self.table
        if definition is DefinitionKind.EQUATION:
            return self.equation
        return self._decision if definition is DefinitionKind.DECISION else self.values

    def _rename(self, name: str) -> bool:
        return bool(self._part and rename(self._shell, self._part.variable, name))

    def _redefine(self, at: int) -> None:
        if part := self._part:
            self._shell.interrupting.emit()
            command = partial(
                definitions.change_definition,
                variable=part.variable,
                definition=list(DEFINITIONS)[at],
                part=part.number,
            )
            apply_to_tables(self._shell, [part.variable], command, self.go_to)
            self.show_node(self._shell.state.network.node(part.variable))  # If nothing has changed.


def _slice_captions(node: Node) -> list[str]:
    starts = [0, *(transition.order for transition in node.transitions)]
    earlier = [
        f"Slice {start}" if end - start == 1 else f"Slices {start} to {end - 1}"
        for start, end in pairwise(starts)
    ]
    return [*earlier, f"From slice {starts[-1]} on"]


class EditorPanel(QStackedWidget):
    """A page for whatever is selected. Each is built on first use, so that Edit opens fast."""

    def __init__(self, shell: Shell, choice: CanvasChoice) -> None:
        super().__init__()
        self._shell, self._choice = shell, choice
        self._hint = label(_HINT, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(40)
        self.addWidget(self._hint)
        self._page: QWidget = self._hint
        # A rename deselects for a moment, and hiding the page then would move the focus.
        self._turn = Deferred(self, lambda: self.setCurrentWidget(self._page))
        changes = shell.workspace.changed, shell.workspace.selection_changed, choice.changed
        shell.watch(self._refresh, *changes, shell.theme_changed, shell.mode_changed)

    @cached_property
    def node(self) -> NodePage:
        return self._added(NodePage(self._shell))

    @cached_property
    def several(self) -> SelectionPage:
        return self._added(SelectionPage(self._shell, self._choice))

    @cached_property
    def arc(self) -> ArcPage:
        return self._added(ArcPage(self._shell, self._choice))

    @cached_property
    def text(self) -> TextPage:
        return self._added(TextPage(self._shell, self._choice))

    @cached_property
    def group(self) -> GroupPage:
        return self._added(GroupPage(self._shell, self._choice))

    def _added(self, page: W) -> W:
        self.addWidget(page)
        return page

    def _refresh(self) -> None:
        shell, editing = self._shell, self._shell.mode is Mode.EDIT
        nodes = list(map(shell.state.network.node, shell.workspace.selection)) if editing else []
        if len(nodes) == 1 or "node" in vars(self):
            self.node.show_node(nodes[0] if len(nodes) == 1 else None)
        match self._choice.item:
            case ChosenArc() as arc:
                self.arc.show_arc(arc)
                self._page = self.arc
            case ChosenText() as text:
                self.text.show_text(text)
                self._page = self.text
            case ChosenGroup() as group:
                self.group.show_group(group)
                self._page = self.group
            case None if len(nodes) > 1:
                self.several.show_nodes(nodes)
                self._page = self.several
            case None:
                self._page = self.node if nodes else self._hint
        if self._page is self._hint:
            self._turn.start()
        else:
            self.setCurrentWidget(self._page)
