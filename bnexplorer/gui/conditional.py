"""A grid for a conditional probability table, whose parents' columns never scroll away."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from bnexplorer.gui.widgets import Grid, Index
from bnexplorer.model import Network, Node

_LONGEST_NAME = 16
_PARENTS_SHARE = 0.6
"""Of the width. They may have more if that leaves room for all the numbers."""


def condition(given: Mapping[str, str]) -> str:
    """For a tooltip: a line for each parent."""
    return "".join(f"\n{parent} = {state}" for parent, state in given.items())


class ConditionalGrid(Grid):
    """A second view of the same model lies over the parents' columns, and scrolls only down."""

    def __init__(self, name: str) -> None:
        self._wanted: list[int] = []
        super().__init__(name)
        parents = self.parents = QTableView(self, showGrid=False, wordWrap=False)
        parents.setModel(self.model())
        parents.setSelectionModel(self.selectionModel())
        parents.setAccessibleName("States of the parents")
        parents.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        parents.setAutoScroll(False)
        parents.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        parents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        parents.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        parents.setStyleSheet("QTableView::item, QHeaderView::section { padding-right: 0; }")
        rows, columns = parents.verticalHeader(), parents.horizontalHeader()
        rows.hide()
        rows.setMinimumSectionSize(0)
        rows.setDefaultSectionSize(self.verticalHeader().defaultSectionSize())
        columns.setMinimumSectionSize(self.horizontalHeader().minimumSectionSize())
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setHighlightSections(False)
        columns.setTextElideMode(self.horizontalHeader().textElideMode())
        self.verticalScrollBar().valueChanged.connect(parents.verticalScrollBar().setValue)
        parents.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        parents.horizontalScrollBar().rangeChanged.connect(
            lambda *_: parents.horizontalScrollBar().setMaximum(0)
        )
        parents.hide()

    def fit_columns(self, network: Network, node: Node, number: str, *extra: str) -> None:
        """`number` is a sample of the widest entry, and `extra` heads any further columns."""
        widest = [max(parent, *network.states(parent), key=len) for parent in node.parents]
        widest += [max(name, number, key=len) for name in (*node.states, *extra)]
        self.set_widths(*(text[:_LONGEST_NAME] for text in widest))
        self._wanted = [self.columnWidth(at) for at in range(len(node.parents))]
        self.parents.setSelectionMode(self.selectionMode())
        self.parents.setShowGrid(self.showGrid())
        self._share_width()
        self.horizontalScrollBar().setValue(0)

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        super().scrollTo(index, hint)
        if index.column() >= len(self._wanted):
            covered = self._parents_width() - self.columnViewportPosition(index.column())
            bar = self.horizontalScrollBar()
            bar.setValue(bar.value() - max(covered, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if not hasattr(self, "parents"):  # Qt calls this while the grid is being made.
            return
        header, area = self.horizontalHeader(), self.viewport().geometry()
        self.parents.horizontalHeader().setFixedHeight(header.height())
        self.parents.setGeometry(
            area.left(), header.y(), self._parents_width(), header.height() + area.height()
        )
        self.parents.setVisible(bool(self._wanted and self.model().rowCount()))
        self.parents.raise_()

    def _parents_width(self) -> int:
        return sum(map(self.columnWidth, range(len(self._wanted))))

    def _share_width(self) -> None:
        """The widest of the parents' columns give way first, so that numbers stay in view."""
        width, numbers = self.viewport().width(), self.horizontalHeader().length()
        room = max(round(_PARENTS_SHARE * width), width - numbers + self._parents_width())
        order = sorted(range(len(self._wanted)), key=self._wanted.__getitem__)
        for done, at in enumerate(order):
            share = min(self._wanted[at], room // (len(order) - done))
            for view in (self, self.parents):
                view.setColumnWidth(at, share)
            room -= share
        self.updateGeometries()
