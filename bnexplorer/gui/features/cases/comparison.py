"""Where the posteriors of a few cases differ most."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox

from bnexplorer.analysis import CaseComparison, Difference, compare_cases
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.query_page import TRYING, QueryPage
from bnexplorer.gui.widgets.ranking import PERCENT, Bar, Column, chance_cell, points_cell
from bnexplorer.model import Case, Network
from bnexplorer.workers.analyses import unanswered
from bnexplorer.workers.live_query import Question

UNOBSERVED, TARGETS = "Unobserved", "Targets"


class ComparisonPage(QueryPage[CaseComparison]):
    def __init__(self, shell: Shell, cases: Callable[[], tuple[Case, ...]]) -> None:
        super().__init__(shell, "Differences between the cases", tall=True)
        self._cases = cases
        self.scope = QComboBox()
        self.scope.setToolTip("Which variables to compare")
        self.scope.setAccessibleName(self.scope.toolTip())
        self.scope.addItems([UNOBSERVED, TARGETS, "All variables"])
        self.scope.currentIndexChanged.connect(lambda _: self.reconsider())
        self.grid.picked.connect(lambda difference, _: self.locate(difference.variable))
        self.start(compare_cases, TRYING)

    def ask(self) -> Question | str:
        state, cases, scope = self.shell.state, self._cases(), self.scope.currentText()
        if len(cases) < 2:
            return "Tick two cases to compare them; or tick one, and change the findings."
        variables = state.targets if scope == TARGETS else state.network.variables
        variables = tuple(name for name in variables if state.network.node(name).has_states)
        if scope == UNOBSERVED:
            found = {name for case in cases for name in case.evidence}
            variables = tuple(name for name in variables if name not in found)
        if not variables:
            return f"There is nothing to compare under “{scope}”."
        return state.network, cases, variables

    def present(self, result: CaseComparison) -> None:
        self.summary.setText("\n".join(unanswered(result)))
        colour, network = self.shell.theme.ve, self.shell.state.network
        columns: list[Column[Difference]] = [
            Column(
                "Variable",
                partial(_name, network),
                lambda d: network.node(d.variable).label.casefold(),
            ),
            *(
                self._case_column(at, name, len(result.names))
                for at, name in enumerate(result.names)
            ),
            Column(
                "Gap",
                lambda d: points_cell(d.spread, signed=False),
                lambda d: d.spread,
                "100.0",
                lambda d: [Bar(0, d.spread, colour)],
            ),
        ]
        # The second of two states would only mirror the first.
        mirrors = {
            (n.name, n.states[1]) for n in self.shell.state.network.nodes if len(n.states) == 2
        }
        differences = [d for d in result.differences if (d.variable, d.state) not in mirrors]
        self.grid.show_items(columns, differences)

    def captions(self) -> list[str]:
        key = "Blue is the posterior in each case, and orange the widest gap, in percentage points."
        return [self.grid.accessibleName(), key, self.summary.text()]

    def _case_column(self, at: int, name: str, among: int) -> Column[Difference]:
        accent = self.shell.theme.accent

        def share(difference: Difference) -> float:
            return 0 if math.isnan(p := difference.probabilities[at]) else float(p)

        width = PERCENT if among > 2 else PERCENT + "00000"
        return Column(
            name,
            lambda d: chance_cell(d.probabilities[at]),
            share,
            width,
            lambda d: [Bar(0, share(d), accent)],
        )


def _name(network: Network, difference: Difference) -> Cell:
    node = network.node(difference.variable)
    state = node.state_label(difference.state)
    both = f"{node.label} = {state}"
    return Cell(f"{node.label}\n{state}", tip=both, value=both)
