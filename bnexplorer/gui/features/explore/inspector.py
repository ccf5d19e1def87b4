"""The selected variable: its author's notes, why it is pruned or kept, and how it is defined."""

import operator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from bnexplorer.gui.features.explore.definitions import Definition, define
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, tooltip
from bnexplorer.gui.widgets.cpt_grid import CptGrid
from bnexplorer.gui.widgets.deferred import Deferred
from bnexplorer.gui.widgets.grid import Grid
from bnexplorer.model import Kind, Network, Node
from bnexplorer.model.annotation import DiagnosticRole, Properties
from bnexplorer.model.display import format_number, plural
from bnexplorer.model.equations.outside import discretisation_notes
from bnexplorer.workers.live_query import LiveQuery, Question
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.state import State

LONGEST_TEXT, MOST_LINES = 240, 4
NAMES_LISTED = 12
LEAST_ROWS = 3
TALL_PANELS = {"analysis", "cases", "all_posteriors"}
_TALLEST = 10_000
TABULATING = Activity("inspector", "Tabulating the equation")


class InspectorPanel(QScrollArea):
    def __init__(self, shell: Shell) -> None:
        super().__init__(widgetResizable=True)
        self._shell, self._dock = shell, shell.docks["inspector"]
        self._fitted: tuple[Network, Node] | None = None
        self.heading = label(role="heading", wrap=True)
        self.description = label(role="muted", wrap=True)
        self.facts = label(role="muted", wrap=True)
        self.reason = label(wrap=True)
        self.caption = label(role="muted", wrap=True)
        self.discretised = label(wrap=True)
        self._labels = (
            *(self.heading, self.description, self.facts),
            *(self.reason, self.caption, self.discretised),
        )
        self.grid = CptGrid("Conditional probability table")
        self.grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        words = column(*self._labels, spacing=4)
        words.setContentsMargins(6, 4, 6, 0)
        layout = column(words, margin=4, spacing=4)
        layout.addWidget(self.grid, stretch=1)
        layout.addStretch()
        self._contents = QWidget()
        self._contents.setLayout(layout)
        self.setWidget(self._contents)
        self._contents.setBackgroundRole(self.palette().ColorRole.Base)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        workspace = shell.workspace
        self._notes: LiveQuery[list[str]] = shell.computations.live_query(
            TABULATING, discretisation_notes, self._ask_for_notes, enabled=False, low_priority=True
        )
        workspace.selection_changed.connect(lambda *_: self._notes.refresh())
        changes = workspace.changed, workspace.selection_changed, self._notes.changed
        shell.watch(self._refresh, *changes, shell.theme_changed, self._dock.in_view_changed)

    def _selected(self) -> Node | None:
        network, selection = self._shell.state.network, self._shell.workspace.selection
        return (
            network.node(selection[0]) if len(selection) == 1 and selection[0] in network else None
        )

    def _ask_for_notes(self, state: State) -> Question | None:
        node = self._selected()
        wanted = node and node.local.discretised and not state.unfinished
        return (state.network, (node.name,)) if node and wanted else None

    def _refresh(self) -> None:
        shell, network = self._shell, self._shell.state.network
        self._notes.set_enabled(self._dock.in_view)
        if not self._dock.in_view:
            return
        definition = Definition("")
        if node := self._selected():
            relevance, definition = shell.state.relevance, define(shell.state, node, shell.theme)
            reason = relevance.reason(node.name, network) if relevance else ""
            # The first note is about the network as a whole.
            found = (self._notes.result or [])[1:] or [str(self._notes.error or "")]
            notes = " ".join([f"Discretised into {plural(len(node.states), 'state')}.", *found])
            about = node.label, node.description, _facts(network, node)
            self._say(*about, reason, definition.caption, notes * node.local.discretised)
        elif selection := shell.workspace.selection:
            names = [network.node(name).label for name in selection[:NAMES_LISTED]]
            more = "…" if len(selection) > NAMES_LISTED else ""
            self._say(plural(len(selection), "variable"), ", ".join(names) + more)
        else:
            hint = "" if network.description else "Select a node to see how it is defined."
            properties = _listed(network.annotation.properties)
            self._say(shell.workspace.title, network.description, properties, hint)
        self._show_table(node, definition)
        self._dock.fit_height(self.grid.height_with(self._contents))

    def _say(self, *texts: str) -> None:
        for at, widget in enumerate(self._labels):
            text = texts[at].strip() if at < len(texts) else ""
            short = "\n".join(text[:LONGEST_TEXT].splitlines()[:MOST_LINES])
            whole = short.split() == text.split()
            whole |= widget is self.discretised  # A warning about the numbers is never cut.
            widget.setText(text if whole else short + "…")
            widget.setToolTip("" if whole else tooltip(text))
            widget.setVisible(bool(text))

    def _show_table(self, node: Node | None, table: Definition) -> None:
        headers = [*(heading for heading, _ in table.conditions), *table.headers]
        self.grid.fill(headers, table.rows, table.cell, len(table.conditions), table.sheet)
        self.grid.setVisible(table.rows > 0)
        line = self.grid.verticalHeader().defaultSectionSize()
        self.grid.setMinimumHeight(line * (1 + min(table.rows, LEAST_ROWS)))
        # With room for stepped headings, and for a scroll bar that stays near the rows.
        most = line * (table.rows + len(table.conditions) + 2)
        self.grid.setMaximumHeight(min(most, _TALLEST))
        shown = (self._shell.state.network, node) if node and table.rows else None
        if shown and not (self._fitted and all(map(operator.is_, shown, self._fitted))):
            self.grid.fit(table.conditions, table.headers, table.widest())
        self._fitted = shown


def _facts(network: Network, node: Node) -> str:
    """The name behind a title, the diagnostic role, the unit, the group and the properties."""
    notes, facts = node.annotation, []
    if node.label != node.name:
        facts.append(f"Name: {node.name}")
    if notes.role is DiagnosticRole.FAULT:
        faulty = list(map(node.state_label, notes.faulty_states))
        facts.append(f"A fault when {' or '.join(faulty)}" if faulty else "A fault")
    elif notes.role is DiagnosticRole.TEST:
        facts.append(f"A test that costs {format_number(notes.cost)}" if notes.cost else "A test")
    if node.quantity and node.quantity.unit:
        facts.append(f"Unit: {node.quantity.unit}")
    groups = (group for group in network.annotation.groups if group.name == notes.group)
    facts += [f"Group: {group.title or group.name}" for group in groups]
    return f"{' · '.join(facts)}\n{_listed(notes.properties)}"


def _listed(properties: Properties) -> str:
    return "\n".join(f"{name}: {value}" for name, value in properties)


def gives_way(shell: Shell) -> bool:
    """It takes no room when it has nothing to say, or while another panel needs the height."""
    in_view = {name for name, dock in shell.docks.items() if dock.in_view}
    network, selection = shell.state.network, shell.workspace.selection
    deciding = "decisions" in in_view and set(selection) <= set(network.of_kind(Kind.DECISION))
    return bool(in_view & TALL_PANELS) or deciding or not (selection or network.description)


def install(shell: Shell) -> None:
    dock = shell.add_panel(
        "inspector",
        "Inspector",
        lambda: InspectorPanel(shell),
        "right",
        modes=(Mode.EXPLORE, Mode.DIAGNOSE, Mode.TEACH),
        shown=(Mode.EXPLORE,),
        height=280,
        empty=lambda: gives_way(shell),
    )
    others = Deferred(dock, lambda: dock.set_empty(gives_way(shell)))
    shell.panels.view_changed.connect(others.start)
