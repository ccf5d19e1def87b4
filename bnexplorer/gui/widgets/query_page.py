"""A table that shows the answer to one question, or says why there is none."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.gui.widgets.ranking import Ranking
from bnexplorer.model import ImpossibleEvidence
from bnexplorer.workers.live_query import LiveQuery, Question
from bnexplorer.workers.worker import Activity

R = TypeVar("R")

WIDTH = 420
"""The least that leaves room for a name, a bar and two numbers."""

ANALYSING = Activity("analysis", "Analysing")
TRYING = Activity("other_findings", "Trying other findings")
"""Activities that several features share, since each activity costs a process."""


class QueryPage(QWidget, Generic[R]):
    """Subclasses say what to `ask` and how to `present` the answer, and then call `start`."""

    def __init__(self, shell: Shell, name: str, *, tall: bool = False) -> None:
        super().__init__()
        self.shell, self.locate = shell, shell.locate
        self.in_view = False
        self.summary = label(role="muted", wrap=True)
        self.grid: Ranking[Any] = Ranking(name, tall=tall)
        self.grid.captions = self.captions
        self.again = button("Try Again", lambda: self.query.refresh(again=True))
        self.body = column(self.summary, margin=8)
        self.body.addWidget(self.grid, stretch=1)
        self.body.addLayout(row(None, self.again, None))
        self.setLayout(self.body)

    def ask(self) -> Question | str:
        """The function's arguments; or, if there is nothing to ask yet, what the user should do."""
        raise NotImplementedError

    def present(self, result: R) -> None:
        raise NotImplementedError

    def captions(self) -> list[str]:
        """Away from the window, a chart must say what it answers."""
        findings = "; ".join(self.shell.state.evidence.describe(self.shell.state.network)) or "none"
        return [self.grid.accessibleName(), self.summary.text(), f"Findings: {findings}."]

    def start(self, function: Callable[..., R], activity: Activity = ANALYSING) -> None:
        self.query: LiveQuery[R] = self.shell.computations.live_query(
            activity,
            function,
            lambda _: None if isinstance(q := self._question(), str) else q,
            enabled=False,
        )
        self.shell.watch(self.refresh, self.query.changed, self.shell.theme_changed)
        self.shell.workspace.changed.connect(lambda _: self._renew_hint())

    def set_in_view(self, in_view: bool) -> None:
        self.in_view = in_view
        self.query.set_enabled(in_view)

    def reconsider(self) -> None:
        """Call when the question has changed through something other than the state."""
        self.query.refresh()
        self.refresh()

    def refresh(self) -> None:
        query, question = self.query, self._question()
        stopped = not (isinstance(question, str) or query.pending or query.result is not None)
        self.again.setVisible(stopped and not isinstance(query.error, ImpossibleEvidence))
        self.summary.clear()
        if isinstance(question, str):
            self.grid.show_nothing(question)
        elif query.result is None:
            self.grid.show_nothing(str(query.error or "Cancelled.") if stopped else "Computing…")
        else:
            self.present(query.result)
        self.summary.setVisible(bool(self.summary.text()))

    def _question(self) -> Question | str:
        return self.shell.state.unfinished or self.ask()

    def _renew_hint(self) -> None:
        if self.query.question is None:
            self.refresh()
