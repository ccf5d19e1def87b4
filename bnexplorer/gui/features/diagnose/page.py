"""The centre of the Diagnose mode: the two rankings, or the roles while those are being set."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from bnexplorer.gui.features.diagnose.faults import FaultList
from bnexplorer.gui.features.diagnose.next_tests import DiagnosticTestList
from bnexplorer.gui.features.diagnose.roles import RolesEditor
from bnexplorer.gui.features.diagnose.session import DiagnosisSession, faults_of
from bnexplorer.gui.features.diagnose.typing_box import FindingBox
from bnexplorer.gui.shell.dock import Page
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.workspace.state import Change

_SHARE_BESIDE_THE_GRAPH = 0.55
_LEAST_WIDTH_SIDE_BY_SIDE = 800


class DiagnosePage(QStackedWidget):
    def __init__(self, shell: Shell, session: DiagnosisSession, page: Page[Any]) -> None:
        super().__init__()
        self._shell, self._session, self._page = shell, session, page
        self._setting_roles = False
        self._shown: tuple[object, ...] = ()
        self.faults, self.tests = FaultList(shell, session), DiagnosticTestList(shell, session)
        self.box = FindingBox(shell)
        self.roles = RolesEditor(shell, lambda: self.show_roles(False))
        tip = "Say which variables are faults and tests"
        self.set_roles = button("Roles…", self.show_roles, "quiet", tip)
        self.graph = button("Graph", self._share, "quiet", "Show the graph beside the rankings")
        self.graph.setCheckable(True)
        rank_again = partial(session.query.refresh, again=True)
        self.again = button("Try Again", rank_again, "quiet", "Rank the faults and tests again")

        keep = shell.actions["keep_as_a_case"]
        self.keep = button("Keep Case…", keep.trigger, "quiet", keep.statusTip())
        buttons = self.again, self.keep, self.set_roles, self.graph
        faults_heading = row(label("Faults", "heading"), None, *buttons)
        tests_heading = row(label("Tests", "heading"), spacing=14)
        tests_heading.addWidget(self.box, stretch=1)
        tests_heading.addWidget(self.tests.by_cost)
        self.rankings = QSplitter(childrenCollapsible=False)
        for heading, table in ((faults_heading, self.faults), (tests_heading, self.tests)):
            heading.addStrut(self.box.sizeHint().height())
            half = QWidget()
            half.setLayout(column(heading, table, margin=10))
            self.rankings.addWidget(half)
        self.rankings.setSizes([4600, 5400])
        self.addWidget(self.rankings)
        self.addWidget(self.roles)

        self.tests.by_cost.toggled.connect(lambda _: self._redraw())
        shell.workspace.changed.connect(self._on_change)
        shell.watch(self._turn, page.in_view_changed, shell.theme_changed)
        shell.theme_changed.connect(lambda _: self._redraw())
        shell.watch(self._refresh, session.changed)

    def show_roles(self, setting: bool = True) -> None:
        self._setting_roles = setting
        self._turn()
        self._take_keys()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._shell.loop.post(self._take_keys)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        wide = self.width() >= _LEAST_WIDTH_SIDE_BY_SIDE
        self.rankings.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)

    def _share(self) -> None:
        self._page.set_share(_SHARE_BESIDE_THE_GRAPH if self.graph.isChecked() else 1)
        if self.graph.isChecked() and (fault := self._session.explained):
            # In so narrow a pane, a whole graph has no room for names.
            self._shell.loop.post(partial(self._shell.locate, fault[0]))

    def _on_change(self, change: Change) -> None:
        if change.opened:
            self._setting_roles = False
        if change.touches("network"):
            self._turn()

    def _turn(self) -> None:
        """Without a fault there is nothing to rank, and marking the first does not end the job."""
        in_view = self._page.in_view
        self._setting_roles |= in_view and not faults_of(self._shell.state.network)
        self.setCurrentWidget(self.roles if self._setting_roles else self.rankings)
        self._shell.docks["reasons"].set_empty(self._setting_roles)
        self._session.query.set_enabled(in_view and not self._setting_roles)
        if in_view and self._setting_roles:
            self.roles.refresh()

    def _take_keys(self) -> None:
        """Typing should enter a finding, or look for a variable, without a click first."""
        if self._page.in_view:
            (self.roles.filter if self._setting_roles else self.box).setFocus()

    def _redraw(self) -> None:
        self._shown = ()
        self._refresh()

    def _refresh(self) -> None:
        query = self._session.query
        result, stopped = query.result, query.question is not None and not query.pending
        unfinished = result is None or result.counted < result.uncertain
        self.again.setVisible(stopped and unfinished and not self._shell.answers.impossible)
        if result:
            # A result is announced more than once, and painting takes longer than ranking.
            session, shown = self._session, self._shown
            self._shown = query.question, session.explained, result
            if shown[:-1] != self._shown[:-1]:
                self.faults.present(result)
            if shown[-1:] != self._shown[-1:]:
                self.tests.present(result)
            return
        self._shown = ()
        waiting = self._shell.state.unfinished or "Computing…"
        self.faults.show_nothing(str(query.error or "Cancelled.") if stopped else waiting)
        self.tests.show_nothing("")
        self.tests.by_cost.hide()
