"""The tabs of the Analysis panel. They share one worker, so only the one in view computes."""

from typing import Any

from PySide6.QtWidgets import QTabWidget

from bnexplorer.gui.dock import Dock
from bnexplorer.gui.features.analysis.explanation import ExplanationPage
from bnexplorer.gui.features.analysis.joint import JointPage
from bnexplorer.gui.features.analysis.outcome import Outcome
from bnexplorer.gui.features.analysis.what_if import WhatIfPage
from bnexplorer.gui.features.analysis.what_next import WhatNextPage
from bnexplorer.gui.features.analysis.why import WhyPage
from bnexplorer.gui.page import WIDTH, Page
from bnexplorer.gui.shell import Shell


class AnalysisPanel(QTabWidget):
    def __init__(self, shell: Shell, dock: Dock[Any]) -> None:
        super().__init__(usesScrollButtons=False)
        self._dock = dock
        self.setMinimumWidth(WIDTH)
        outcome = Outcome(shell)
        self.pages: dict[str, Page[Any]] = {
            "Why": WhyPage(shell, outcome),
            "What next": WhatNextPage(shell, outcome),
            "What if": WhatIfPage(shell, outcome),
            "Explanation": ExplanationPage(shell),
            "Joint": JointPage(shell),
        }
        for title, page in self.pages.items():
            self.addTab(page, title)
        self.currentChanged.connect(lambda _: self._compute_what_is_seen())
        shell.watch(self._compute_what_is_seen, dock.in_view_changed)

    def turn_to(self, title: str) -> None:
        self.setCurrentWidget(self.pages[title])

    def _compute_what_is_seen(self) -> None:
        current = self.currentWidget()
        # The others let go of the worker first.
        for page in sorted(self.pages.values(), key=lambda page: page is current):
            page.set_in_view(self._dock.in_view and page is current)
