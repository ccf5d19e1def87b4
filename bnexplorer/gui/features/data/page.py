"""Data mode's page: the file, and the three steps from its columns to a tested network."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabWidget, QWidget

from bnexplorer.gui.features.data.columns import ColumnsTab
from bnexplorer.gui.features.data.growth import GrowingGraph
from bnexplorer.gui.features.data.learn import LearnTab
from bnexplorer.gui.features.data.parts import choice
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.features.data.validate import ValidateTab
from bnexplorer.gui.shell.dock import LazyFrame
from bnexplorer.gui.widgets.basic import OneLine, button, column, label, row
from bnexplorer.model.display import plural

_SHARES = 1, 0.4, 0.58
"""Of the window's width, for each tab. The graph has the rest."""
_POLICY = QSizePolicy.Policy
_INVITATION = (
    "Open a file with a column for each variable and a row for each case: CSV, an Excel workbook "
    "or a Netica case file. You can then learn a network from it, fill in the tables of the open "
    "one, or test its predictions."
)


class DataPage(QWidget):
    def __init__(self, session: DataSession, set_share: Callable[[float], None]) -> None:
        super().__init__()
        self.session, self._set_share = session, set_share
        self.growth = GrowingGraph(session.shell)
        size, loop = QSize(), session.shell.loop
        self.columns = LazyFrame(partial(ColumnsTab, session, lambda: self.show_tab(1)), size, loop)
        self.learn = LazyFrame(partial(LearnTab, session, self.growth), size, loop)
        self.validate = LazyFrame(partial(ValidateTab, session), size, loop)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.columns, "Columns")
        self.tabs.addTab(self.learn, "Learn")
        self.tabs.addTab(self.validate, "Validate")

        self._file = OneLine()
        self.worksheet = choice("Worksheet")
        self.worksheet.textActivated.connect(
            lambda name: session.update("change the worksheet", worksheet=name)
        )
        header = row(
            self.worksheet,
            button("Reload", session.reload, "quiet", "Read the file again"),
            button("Open…", session.choose_file, "quiet", "Open other data"),
            spacing=2,
        )
        header.insertWidget(0, self._file, 1)
        header.setContentsMargins(13, 4, 6, 0)
        self._work = QWidget()
        self._work.setLayout(column(header, self.tabs, spacing=0))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._invitation())
        self._stack.addWidget(self._work)
        layout = row(spacing=0)
        layout.addWidget(self.growth, 6)
        layout.addWidget(self._stack, 4)
        self.setLayout(layout)

        self.tabs.currentChanged.connect(lambda _: self._take_room())
        session.shell.watch(self._refresh, session.changed, self.growth.toggled)

    def show_tab(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)

    def _invitation(self) -> QWidget:
        self._heading, self._words = label(role="heading"), label(role="muted", wrap=True)
        for text in (self._heading, self._words):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._words.setFixedWidth(440)
        self.open_button = button("Open Data…", self.session.choose_file, "primary")
        again = self._again = button("Try Again", self.session.reload)
        buttons = row(None, self.open_button, again, None)
        invitation = QWidget()
        words = row(None, self._words, None)
        invitation.setLayout(column(None, self._heading, words, buttons, None, spacing=14))
        return invitation

    def _refresh(self) -> None:
        session, source, preview = self.session, self.session.source, self.session.preview
        self._stack.setCurrentIndex(int(preview is not None))
        self._again.setVisible(source is not None)
        if source is None:
            self._heading.setText("Start from data")
        else:
            self._heading.setText(
                "The data cannot be read" if session.error else "Reading the data…"
            )
        self._words.setText(session.error or _INVITATION)
        if source and preview:
            size = plural(round(preview.cases), "case"), plural(len(preview.columns), "column")
            self._file.setText(f"{Path(source.path).name}: {', '.join(size)}")
            self.worksheet.clear()
            self.worksheet.addItems(preview.worksheets)
            self.worksheet.setVisible(len(preview.worksheets) > 1)
        self._take_room()

    def _take_room(self) -> None:
        for tab in (self.columns, self.learn, self.validate):  # A hidden tab must claim no width.
            shown = tab is self.tabs.currentWidget()
            tab.setSizePolicy(_POLICY.Preferred if shown else _POLICY.Ignored, _POLICY.Preferred)
        beside = self.session.preview and self.session.shell.state.network.nodes
        self._set_share(
            _SHARES[self.tabs.currentIndex()] if beside and self.growth.isHidden() else 1
        )
