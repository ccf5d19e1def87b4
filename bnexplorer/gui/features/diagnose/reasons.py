"""Why a fault is as probable as it is: what each finding adds to the others."""

from typing import Any

from bnexplorer.analysis import Effects, finding_effects
from bnexplorer.gui.features.analysis.why import describe_effects, effects_table
from bnexplorer.gui.features.diagnose.session import DiagnosisSession, faults_of
from bnexplorer.gui.shell.dock import Dock
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import label
from bnexplorer.gui.widgets.query_page import QueryPage
from bnexplorer.gui.widgets.wrapping import WrappingColumn, fit_rows
from bnexplorer.model import Evidence
from bnexplorer.workers.live_query import Question


class ReasonsPanel(QueryPage[Effects]):
    def __init__(self, shell: Shell, session: DiagnosisSession, dock: Dock[Any]) -> None:
        super().__init__(shell, "Effects of the findings")
        self._session, self._fault = session, session.explained
        self.heading = label(role="heading", wrap=True)
        self.body.insertWidget(0, self.heading)
        WrappingColumn(self.grid)
        self.grid.offer_node_menu(lambda at: self.grid.items[at].variable)
        self.start(finding_effects)
        session.changed.connect(self._follow)
        shell.watch(lambda: self.set_in_view(dock.in_view), dock.in_view_changed)

    def ask(self) -> Question | str:
        network, evidence = self.shell.state.network, self.shell.state.evidence
        if not evidence:
            return "Enter some findings, and this says how each one moves a fault."
        if self._fault is None or self._fault not in faults_of(network):
            return "Click a fault, to see how each finding moves it."
        return network, evidence, self._fault[0]

    def captions(self) -> list[str]:
        name, *notes = super().captions()
        return [f"{name}: {self.heading.text()}", *notes]

    def refresh(self) -> None:
        self.heading.clear()
        super().refresh()
        self.heading.setVisible(bool(self.heading.text()))
        fit_rows(self.grid)

    def present(self, result: Effects) -> None:
        assert self._fault is not None
        at = result.states.index(self._fault[1])
        self.heading.setText(Evidence([self._fault]).describe(self.shell.state.network)[0])
        self.summary.setText(describe_effects(result, at))
        [finding, _, effect], effects = effects_table(self.shell, result, at)
        self.grid.show_items([finding, effect], effects)

    def _follow(self) -> None:
        if (fault := self._session.explained) and fault != self._fault:
            self._fault = fault
            self.query.refresh()
            if self.query.result is not None:  # Another state of the same fault needs no new one.
                self.refresh()
