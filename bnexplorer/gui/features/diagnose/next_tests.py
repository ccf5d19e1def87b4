"""The tests, the most informative first, each with a button for every result."""

from functools import cache, partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from bnexplorer.analysis import Diagnosis, DiagnosticTest
from bnexplorer.analysis.roles import diagnostic_tests
from bnexplorer.gui.features.analysis.value_of_information import bits_cell
from bnexplorer.gui.features.diagnose.chips import MORE, ChipColumn
from bnexplorer.gui.features.diagnose.session import DiagnosisSession
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, menu_text, passing_menu
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.ranking import Bar, Column, Ranking
from bnexplorer.gui.widgets.wrapping import WrappingColumn, fit_rows
from bnexplorer.model import Observed
from bnexplorer.model.display import format_chances, format_number, plural
from bnexplorer.reports.diagnosis import tests_sheet
from bnexplorer.workspace.commands import exploring

RESULTS_COLUMN = 1

_LONG_NAME = 22  # letters, past which a name wraps to leave room for the results


class DiagnosticTestList(QWidget):
    def __init__(self, shell: Shell, session: DiagnosisSession) -> None:
        super().__init__()
        self._shell, self._session = shell, session
        self.by_cost = QCheckBox("Weigh costs")
        self.by_cost.setChecked(True)
        self.by_cost.setToolTip("Rank by the information divided by 1 plus the cost")
        self.summary = label(role="muted", wrap=True)
        self.grid: Ranking[DiagnosticTest] = Ranking("Tests")
        self.grid.setSelectionMode(self.grid.SelectionMode.NoSelection)
        self.grid.captions = lambda: ["Tests", self.summary.text()]
        self.grid.offer_node_menu(lambda at: self.grid.items[at].variable)
        WrappingColumn(self.grid)
        self.chips = ChipColumn(self.grid, RESULTS_COLUMN)
        self.setLayout(column(self.grid, self.summary))
        self.grid.viewport().installEventFilter(self)
        self.grid.picked.connect(self._on_picked)

    def show_nothing(self, reason: str) -> None:
        self.summary.clear()
        self.grid.show_nothing(reason)

    def present(self, result: Diagnosis) -> None:
        network, theme = self._shell.state.network, self._shell.theme
        has_costs = any(test.cost for test in result.tests)
        by_cost = has_costs and self.by_cost.isChecked()
        self.by_cost.setVisible(has_costs)
        if not result.tests:
            self.show_nothing("There is no test left to do.")
            return

        def score(test: DiagnosticTest) -> float:
            return test.value if by_cost else test.information

        def results(test: DiagnosticTest) -> Cell:
            labels = network.node(test.variable).state_labels
            chances = zip(labels, format_chances(test.probabilities), strict=True)
            return Cell(", ".join(labels), tip="\n".join(map(": ".join, chances)))

        tests = sorted(result.tests, key=score, reverse=True)
        names = [node.label[:_LONG_NAME] for node in diagnostic_tests(network)]
        best = score(tests[0]) or 1
        columns: list[Column[DiagnosticTest]] = [
            Column(
                "Test",
                lambda test: Cell(network.node(test.variable).label),
                lambda test: network.node(test.variable).label.casefold(),
                max("A test", *names, key=self.fontMetrics().horizontalAdvance),
            ),
            Column("Click its result", cache(results)),
            Column(
                "Bits for the cost" if by_cost else "Information",
                lambda test: bits_cell(score(test)),
                score,
                "Bits for the cost",
                lambda test: [Bar(0, score(test) / best, theme.accent)],
            ),
            Column("Cost", lambda test: Cell(format_number(test.cost)), lambda t: t.cost, "Cost"),
        ]
        self.chips.texts = lambda test: network.node(test.variable).state_labels
        self.grid.tabulate = partial(tests_sheet, network)
        self.grid.show_items(columns[: 3 + has_costs], tests, text_columns=2)
        fit_rows(self.grid)
        self.summary.setText(self._measure(result, by_cost))

    def _measure(self, result: Diagnosis, by_cost: bool) -> str:
        faults = "each ticked fault" if self._session.about else "each fault"
        text = (
            f"A test's value of information is the bits that it would tell about {faults}, added up"
        )
        text += ", and divided by 1 plus its cost." if by_cost else "."
        if result.counted < result.uncertain:
            counted = plural(result.uncertain, "fault")
            text += (
                f" So far that covers {result.counted:,} of {counted}, the most uncertain first."
            )
        return text

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The buttons take a click before the table does."""
        if event.type() in (QEvent.Type.MouseMove, QEvent.Type.Leave):
            self.chips.follow_pointer()
        if not isinstance(event, QMouseEvent):
            return False
        point = event.position().toPoint()
        if event.button() is not Qt.MouseButton.LeftButton:
            return False
        # The tests change places after a click, so the second of a double click is a stray one.
        if event.type() is QEvent.Type.MouseButtonPress:
            result = self.chips.chip_at(point)
            if result is not None:
                self._enter(self.grid.items[self.grid.rowAt(point.y())], result)
        return self.grid.columnAt(point.x()) == RESULTS_COLUMN

    def _on_picked(self, test: DiagnosticTest, column: int) -> None:
        """From the keyboard, or on a test's name: offer its results in a menu."""
        self._shell.locate(test.variable)
        self._enter(test, MORE)

    def _enter(self, test: DiagnosticTest, result: int) -> None:
        network = self._shell.state.network
        if test.variable not in network or len(network.states(test.variable)) != len(
            test.probabilities
        ):
            return  # The list is about to follow a change of the network.
        node = network.node(test.variable)
        if result != MORE:
            self._shell.do(exploring.enter_finding, node.name, Observed(node.states[result]))
            return
        menu = passing_menu(self)
        for at, chance in enumerate(format_chances(test.probabilities)):
            text = f"{menu_text(node.state_labels[at])}\t{chance}"
            menu.addAction(text, partial(self._enter, test, at))
        index = self.grid.model().index(self.grid.items.index(test), RESULTS_COLUMN)
        menu.popup(self.grid.viewport().mapToGlobal(self.grid.visualRect(index).bottomLeft()))
