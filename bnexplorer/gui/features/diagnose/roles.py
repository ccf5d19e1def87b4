"""The list in which the user says which variables are faults and tests."""

from collections.abc import Callable
from functools import partial
from itertools import compress

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from bnexplorer.analysis.roles import faulty_states
from bnexplorer.gui.features.diagnose import ROLE_NAMES
from bnexplorer.gui.features.diagnose.session import faults_of
from bnexplorer.gui.features.explore.find import matching
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.gui.widgets.grid import Cell, Grid
from bnexplorer.model import DiagnosticRole, Kind, Node
from bnexplorer.model.display import format_number
from bnexplorer.workspace.commands.diagnosis import Assignment, guess_roles, set_roles

INTRODUCTION = (
    "Faults are what you want to find out, and tests are what you can observe. Select some "
    "variables and give them a role. While no test is marked, every leaf counts as one."
)

_FAULT, _TEST = DiagnosticRole.FAULT, DiagnosticRole.TEST
_SIDE_WIDTH = 250


class RolesEditor(QWidget):
    def __init__(self, shell: Shell, done: Callable[[], object]) -> None:
        super().__init__()
        self._shell = shell
        self._nodes: list[Node] = []
        self.filter = QLineEdit(placeholderText="Filter by name", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the variables")
        self.grid = Grid("Roles")
        self.grid.placeholder = "No chance variable matches."
        self.grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        self.buttons = {role: QPushButton(name) for role, name in ROLE_NAMES.items()}
        self.states = QListWidget()
        self.states.setAccessibleName("Faulty states")
        self.cost = QDoubleSpinBox(maximum=1e9)
        self.cost.setKeyboardTracking(False)
        self.cost.setAccessibleName("Cost")
        self.guess = button("Roots Are Faults, Leaves Are Tests", lambda: shell.do(guess_roles))
        self.done = button("Diagnose", done, "primary")
        self._states_title, self._cost_title = (
            label("Faulty states", "muted"),
            label("Cost", "muted"),
        )

        side = QWidget(maximumWidth=_SIDE_WIDTH, minimumWidth=_SIDE_WIDTH)
        choices = row(*self.buttons.values(), spacing=4)
        side.setLayout(
            column(choices, self._cost_title, self.cost, self._states_title, self.states, None)
        )
        heading = row(label("Faults and tests", "heading"), None, self.guess, self.done)
        body = row(column(self.filter, self.grid), side, spacing=14)
        self.setLayout(column(heading, label(INTRODUCTION, "muted", wrap=True), body, margin=10))

        for role, choice in self.buttons.items():
            choice.setCheckable(True)
            choice.clicked.connect(partial(self._assign, Assignment(role)))
        self.cost.valueChanged.connect(lambda cost: self._assign(Assignment(_TEST, cost=cost)))
        self.states.itemChanged.connect(lambda _: shell.loop.post(self._assign_states))
        self.filter.textChanged.connect(lambda _: self.refresh())
        self.grid.selectionModel().selectionChanged.connect(lambda *_: self._show_selection())

    def refresh(self) -> None:
        network, theme = self._shell.state.network, self._shell.theme
        selected = {node.name for node in self._selected()}
        found = map(network.node, matching(network, self.filter.text()))
        self._nodes = nodes = [node for node in found if node.kind is Kind.CHANCE]

        def cell(at: int, column: int) -> Cell:
            node, role = nodes[at], nodes[at].annotation.role
            if column == 0:
                return Cell(node.label)
            if role is DiagnosticRole.AUXILIARY:
                return Cell()
            if column == 1:
                return Cell(
                    ROLE_NAMES[role], theme.accent if role is _FAULT else "", bold=role is _FAULT
                )
            if role is _TEST:
                cost = node.annotation.cost
                return Cell(f"costs {format_number(cost)}" if cost else "", theme.muted)
            return Cell(", ".join(map(node.state_label, faulty_states(node))), theme.muted)

        self.grid.fill(("Variable", "Role", "Faulty states, or cost"), len(nodes), cell, 3)
        self.grid.set_widths(None, "Neither", None)
        if {node.name for node in self._selected()} != selected:
            self._select(selected)
        self.done.setEnabled(bool(faults_of(network)))
        self._show_selection()

    def _selected(self) -> list[Node]:
        rows = (index.row() for index in self.grid.selectionModel().selectedRows())
        return [self._nodes[at] for at in rows if at < len(self._nodes)]

    def _select(self, names: set[str]) -> None:
        flag = QItemSelectionModel.SelectionFlag
        self.grid.clearSelection()
        for at, node in enumerate(self._nodes):
            if node.name in names:
                self.grid.selectionModel().select(
                    self.grid.model().index(at, 0), flag.Select | flag.Rows
                )

    def _show_selection(self) -> None:
        nodes = self._selected()
        roles = {node.annotation.role for node in nodes}
        for role, choice in self.buttons.items():
            choice.setEnabled(bool(nodes))
            choice.setChecked(roles == {role})
        one_fault = len(nodes) == 1 and roles == {_FAULT}
        self._states_title.setVisible(one_fault)
        self.states.setVisible(one_fault)
        self._cost_title.setVisible(roles == {_TEST})
        self.cost.setVisible(roles == {_TEST})
        with QSignalBlocker(self.cost), QSignalBlocker(self.states):
            self.cost.setValue(nodes[0].annotation.cost if nodes else 0)
            self.states.clear()
            if one_fault:
                faulty = faulty_states(nodes[0])
                for state, text in zip(nodes[0].states, nodes[0].state_labels, strict=True):
                    ticked = Qt.CheckState.Checked if state in faulty else Qt.CheckState.Unchecked
                    QListWidgetItem(text, self.states).setCheckState(ticked)

    def _assign_states(self) -> None:
        if len(nodes := self._selected()) == 1 and len(nodes[0].states) == self.states.count():
            items = map(self.states.item, range(self.states.count()))
            ticked = (item.checkState() is Qt.CheckState.Checked for item in items)
            self._assign(Assignment(_FAULT, tuple(compress(nodes[0].states, ticked))))

    def _assign(self, assignment: Assignment, _checked: bool = False) -> None:
        if nodes := self._selected():
            self._shell.do(set_roles, {node.name: assignment for node in nodes})
        self._show_selection()
