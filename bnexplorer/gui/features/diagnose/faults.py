"""The faults, the most probable first."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from PySide6.QtWidgets import QWidget

from bnexplorer.analysis import Diagnosis, Fault
from bnexplorer.gui.features.diagnose.session import DiagnosisSession
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.ranking import Bar, Column, Ranking, chance_cell, points_cell
from bnexplorer.gui.widgets.wrapping import WrappingColumn, fit_rows
from bnexplorer.model.display import format_chance
from bnexplorer.reports.diagnosis import faults_sheet

TICK_COLUMN = 0

_RARE = 0.1  # below this the bars are stretched, or there would be none to see
_PRESENT = frozenset({"yes", "true", "present"})
"""States that add nothing to the name of a fault."""


class FaultList(QWidget):
    def __init__(self, shell: Shell, session: DiagnosisSession) -> None:
        super().__init__()
        self._shell, self._session = shell, session
        self.summary = label(role="muted", wrap=True)
        self.grid: Ranking[Fault] = Ranking("Faults")
        self.grid.setSelectionMode(self.grid.SelectionMode.NoSelection)
        self.grid.captions = lambda: ["Faults", self.summary.text()]
        self.grid.offer_node_menu(lambda at: self.grid.items[at].variable)
        WrappingColumn(self.grid, 1)
        self.setLayout(column(self.grid, self.summary))
        self.grid.picked.connect(self._on_picked)

    def show_nothing(self, reason: str) -> None:
        self.summary.clear()
        self.grid.show_nothing(reason)

    def present(self, result: Diagnosis) -> None:
        network, theme = self._shell.state.network, self._shell.theme
        about, explained, last = (
            self._session.about,
            self._session.explained,
            self._session.last_change(),
        )
        leading = result.faults[0].probability
        full_bar = leading if 0 < leading < _RARE else 1
        alone = len({fault.variable for fault in result.faults}) == 1 < len(result.faults)

        def lit(cell: Callable[[Fault], Cell], fault: Fault) -> Cell:
            is_explained = (fault.variable, fault.state) == explained
            return replace(cell(fault), background=theme.accent_soft if is_explained else "")

        def tick(fault: Fault) -> Cell:
            ticked = (fault.variable, fault.state) in about
            tip = "Rank the tests for the ticked faults alone"
            return Cell("☑" if ticked else "☐", theme.accent if ticked else theme.muted, tip=tip)

        def name(fault: Fault) -> Cell:
            node = network.node(fault.variable)
            state = node.state_label(fault.state)
            if len(node.states) == 2 and state.casefold() in _PRESENT:
                return Cell(node.label)
            return Cell(state if alone else f"{node.label}: {state}")

        def bars(fault: Fault) -> list[Bar]:
            return [Bar(0, fault.probability / full_bar, theme.accent)]

        def change(fault: Fault) -> Cell:
            if not (last and fault.before >= 0):
                return Cell()
            cell, colour = points_cell(fault.change), theme.accent if fault.change > 0 else theme.ve
            tip = f"From {format_chance(fault.before)}, by {cell.tip}"
            return replace(cell, colour=theme.muted if cell.text == "0" else colour, tip=tip)

        columns: list[Column[Fault]] = [
            Column("", tick, width="☑"),
            Column("Fault", name, lambda fault: name(fault).text.casefold()),
            Column(
                "Probability",
                lambda fault: chance_cell(fault.probability),
                lambda fault: fault.probability,
                "Probability       ",
                bars,
            ),
            Column("Change", change, lambda fault: fault.change, "Change"),
        ]
        columns = [replace(c, cell=cache(partial(lit, c.cell))) for c in columns]
        self.grid.tabulate = partial(faults_sheet, network)
        self.grid.show_items(columns, result.faults, text_columns=2)
        fit_rows(self.grid)
        moved = f"The change, in percentage points, is from {last}. " if last else ""
        self.summary.setText(f"{moved}Click a fault to see why. Tick some to test for those alone.")

    def _on_picked(self, fault: Fault, column: int) -> None:
        key = fault.variable, fault.state
        if column == TICK_COLUMN:
            self._session.set_about(self._session.about ^ {key})
        else:
            self._session.explain(key)
            self._shell.docks["reasons"].reveal()
            self._shell.locate(fault.variable)
