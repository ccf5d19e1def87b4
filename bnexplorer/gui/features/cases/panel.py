"""The list of cases, above a comparison of those that are ticked."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSplitter, QWidget

from bnexplorer.gui.features.cases import naming, spreadsheets
from bnexplorer.gui.features.cases.comparison import ComparisonPage
from bnexplorer.gui.shell.dock import Dock
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, passing_menu, row
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.query_page import WIDTH
from bnexplorer.gui.widgets.ranking import Column, Ranking
from bnexplorer.model import Case, Network
from bnexplorer.model.display import plural
from bnexplorer.model.value import remember_last
from bnexplorer.workspace.commands import cases, exploring
from bnexplorer.workspace.state import Change

TICK_COLUMN, MENU_COLUMN = 0, 3
MOST_COMPARED = 4
NO_CASES = "Keep the current findings as a case, or import some."


class CasesPanel(QWidget):
    def __init__(self, shell: Shell, dock: Dock[Any]) -> None:
        super().__init__()
        self._shell = shell
        self._ticked = [case.name for case in shell.state.cases[:2]]
        self.grid: Ranking[int] = Ranking("Cases", header=False)
        self.grid.setSelectionMode(Ranking.SelectionMode.NoSelection)
        self.search = QLineEdit(
            placeholderText="Search by name or finding", clearButtonEnabled=True
        )
        self.search.setAccessibleName("Search the cases")
        self.keep = button("Keep Findings…", partial(naming.keep, shell))
        self.load = button("Import…", partial(spreadsheets.import_cases, shell))
        self.comparison = ComparisonPage(shell, self._compared)
        buttons = row(self.keep, self.load, None, self.comparison.scope)
        top, splitter = QWidget(), QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        top.setLayout(column(self.search, self.grid, buttons, margin=8))
        splitter.addWidget(top)
        splitter.addWidget(self.comparison)
        splitter.setSizes([1000, 1000])
        self.setLayout(column(splitter))
        self.setMinimumWidth(WIDTH)

        self.search.textChanged.connect(lambda _: self._refresh())
        self.grid.picked.connect(self._on_picked)
        shell.workspace.changed.connect(self._on_change)
        shell.watch(self._refresh, shell.theme_changed)
        shell.watch(lambda: self.comparison.set_in_view(dock.in_view), dock.in_view_changed)

    def _compared(self) -> tuple[Case, ...]:
        """The ticked cases. One alone is compared with the current findings."""
        state = self._shell.state
        ticked = [case for case in state.cases if case.name in self._ticked][:MOST_COMPARED]
        if len(ticked) == 1 and ticked[0].evidence != state.evidence:
            ticked.append(Case("Now", state.evidence))
        return tuple(ticked)

    def _on_change(self, change: Change) -> None:
        if change.opened or len(change.after.cases) > len(change.before.cases):
            self.search.clear()
        if change.touches("cases"):
            old = set() if change.opened else {case.name for case in change.before.cases}
            names = [case.name for case in change.after.cases]
            kept = [name for name in self._ticked if name in old and name in names]
            new = [name for name in names if name not in old][:2]
            self._ticked = [*kept, *new][-MOST_COMPARED:]
            self.comparison.reconsider()
        self._refresh()
        if change.after.cases and change.after.cases[:-1] == change.before.cases:
            self.grid.scrollToBottom()

    def _refresh(self) -> None:
        state, theme, ticked = self._shell.state, self._shell.theme, set(self._ticked)

        def tick(at: int) -> Cell:
            on = state.cases[at].name in ticked
            return Cell("☑" if on else "☐", theme.accent if on else theme.muted, tip="Compare")

        def name(at: int) -> Cell:
            case = state.cases[at]
            applied = case.evidence == state.evidence
            colour = theme.accent if applied else ""
            return Cell(case.name, colour, bold=applied, tip=naming.contents(state.network, case))

        def findings(at: int) -> Cell:
            case = state.cases[at]
            tip = naming.contents(state.network, case)
            return Cell(plural(len(case.evidence), "finding"), theme.muted, tip=tip)

        more = Cell("…", bold=True, tip="Rename, duplicate, update or delete")
        columns: list[Column[int]] = [
            Column("Compare", tick, width="☑"),
            Column("Case", name),
            Column("Findings", findings, width="1,000 findings"),
            Column("", lambda _: more, width="…"),
        ]
        words, shown = self.search.text().casefold().split(), list(range(len(state.cases)))
        if words:
            texts = _searched_texts(state.network, state.cases)
            shown = [at for at in shown if all(word in texts[at] for word in words)]
        self.search.setVisible(bool(state.cases))
        self.grid.placeholder = "No case matches." if state.cases else NO_CASES
        self.grid.show_items(columns, shown, text_columns=3)

    def _on_picked(self, at: int, column: int) -> None:
        case = self._shell.state.cases[at]
        if column == TICK_COLUMN:
            others = [name for name in self._ticked if name != case.name]
            self._ticked = (
                others if others != self._ticked else [*others, case.name][-MOST_COMPARED:]
            )
            self._refresh()
            self.comparison.reconsider()
        elif column == MENU_COLUMN:
            self._open_menu(at)
        else:
            self._shell.do(exploring.apply_case, case)

    def _open_menu(self, at: int) -> None:
        shell, menu = self._shell, passing_menu(self)
        menu.addAction("&Rename…", partial(naming.rename, shell, at))
        menu.addAction("D&uplicate", partial(shell.do, cases.duplicate_case, at))
        update = menu.addAction(
            "Update with the &Current Findings", partial(shell.do, cases.update_case, at)
        )
        update.setEnabled(shell.state.cases[at].evidence != shell.state.evidence)
        menu.addAction("&Delete", partial(shell.do, cases.delete_case, at))
        cell = self.grid.visualRect(self.grid.model().index(self.grid.items.index(at), MENU_COLUMN))
        menu.popup(self.grid.viewport().mapToGlobal(cell.bottomLeft()))


@remember_last
def _searched_texts(network: Network, cases: tuple[Case, ...]) -> list[str]:
    return [" ".join([case.name, *case.evidence.describe(network)]).casefold() for case in cases]
