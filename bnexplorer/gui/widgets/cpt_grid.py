"""A grid for a conditional probability table, which keeps the parents' names and states legible."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bnexplorer.gui.widgets.grid import Grid, Index
from bnexplorer.model import Network, Node
from bnexplorer.model.display import plural

_LONGEST_NAME = 28
_LONGEST_CONDITION = 32
_MOST_STEPS = 6
_INDENT, _PADDING = 4, 14


def table_caption(node: Node, network: Network) -> str:
    """Such as "P(Wet | Rain), 2 rows"."""
    if not node.parents:
        return f"P({node.label})"
    given = ", ".join(network.node(name).label for name in node.parents)
    if len(given) > _LONGEST_CONDITION:
        given = plural(len(node.parents), "parent")
    return f"P({node.label} | {given}), {plural(len(node.table), 'row')}"


def labelled_row(network: Network, variable: str, row: int) -> list[tuple[str, str]]:
    """The label of each parent, and of its state in this row of the variable's table."""
    given = [
        (network.node(parent), state) for parent, state in network.given(variable, row).items()
    ]
    return [(node.label, node.state_label(state)) for node, state in given]


def condition(given: Iterable[tuple[str, str]]) -> str:
    """For a tooltip: a line for each parent."""
    return "".join(f"\n{parent} = {state}" for parent, state in given)


class SteppedHeadings(QWidget):
    """Headings wider than their columns: each has a line to itself, and a rule down to its own."""

    def __init__(self, grid: QTableView) -> None:
        super().__init__(grid)
        self._grid = grid
        self.names: tuple[str, ...] = ()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def place(self, step: int) -> QRect:
        line = self.fontMetrics().height()
        left = self._grid.horizontalHeader().sectionPosition(step) + _INDENT
        return QRect(left, step * line + 2, self.width() - left, line)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, foot = self.palette(), self.height() - 2
        parents = self._grid.horizontalHeader().sectionPosition(len(self.names))
        with QPainter(self) as painter:
            painter.fillRect(0, 0, parents, foot, palette.base())
            for step, name in enumerate(self.names):
                place = self.place(step)
                text = self.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideMiddle, place.width()
                )
                painter.setPen(palette.placeholderText().color())
                painter.drawText(place, Qt.TextFlag.TextSingleLine, text)
                painter.setPen(palette.mid().color())
                painter.drawLine(place.left() - 4, place.top() + 2, place.left() - 4, foot)


class CptGrid(Grid):
    """A CPT whose parents' columns stay in place while its states scroll sideways.

    Where they would leave no room for a number, the parents' columns scroll with the rest.
    """

    def __init__(self, name: str) -> None:
        self._names: tuple[str, ...] = ()
        self._narrow: list[int] = []
        """The widths that the parents' states need."""
        self._wide: list[int] = []
        """The widths that their names need too."""
        self._frozen = 0
        super().__init__(name)
        parents = self.parents = QTableView(self, showGrid=False, wordWrap=False)
        parents.setModel(self.model())
        parents.setSelectionModel(self.selectionModel())
        parents.setAccessibleName("States of the parents")
        parents.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        parents.setAutoScroll(False)
        parents.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        parents.customContextMenuRequested.connect(self._open_menu)
        parents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        parents.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        parents.setObjectName("parents")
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
        self.setItemDelegate(_WholeNumbers(self))
        self.steps = SteppedHeadings(self)

    def fit_columns(self, network: Network, node: Node, number: str, *extra: str) -> None:
        """`number` is a sample of the widest entry, and `extra` heads any further columns."""
        parents = [(p.label, p.state_labels) for p in map(network.node, node.parents)]
        self.fit(parents, (*node.state_labels, *extra), number)

    def fit(
        self, parents: Sequence[tuple[str, Sequence[str]]], headers: Sequence[str], number: str
    ) -> None:
        """Fit the columns to each parent's heading and texts, and to the numbers' `headers`."""

        def width(*texts: str) -> int:
            advance = self.fontMetrics().horizontalAdvance
            return max(advance(text[:_LONGEST_NAME]) for text in texts) + _PADDING

        self._names = tuple(name for name, _ in parents)
        self._narrow = [width(*texts) for _, texts in parents]
        self._wide = list(map(max, self._narrow, map(width, self._names)))
        for at, name in enumerate(headers, len(parents)):
            self.setColumnWidth(at, width(name, number) + 2)
        self.parents.setSelectionMode(self.selectionMode())
        self.parents.setShowGrid(self.showGrid())
        self._share_width()
        self._show_numbers()

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        super().scrollTo(index, hint)
        if index.column() >= self._frozen:
            covered = self._parents_width() - self.columnViewportPosition(index.column())
            bar = self.horizontalScrollBar()
            bar.setValue(bar.value() - max(covered, 0))

    def number_room(self, index: Index) -> QRect | None:
        """What is in view of a number's cell, if that is not all of it."""
        cell = self.visualRect(index)
        seen = QRect(cell)
        seen.setLeft(max(cell.left(), self._parents_width()))
        seen.setRight(min(cell.right(), self.viewport().width() - 1))
        return seen if index.column() >= len(self._names) and seen.width() < cell.width() else None

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        frozen = self._frozen
        self._share_width()
        if self._frozen != frozen:
            self._show_numbers()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if not hasattr(self, "steps"):  # Qt calls this while the grid is being made.
            return
        header, area = self.horizontalHeader(), self.viewport().geometry()
        self.parents.horizontalHeader().setFixedHeight(header.height())
        self.parents.setGeometry(
            area.left(), header.y(), self._parents_width(), header.height() + area.height()
        )
        self.parents.setVisible(bool(self._frozen and self.model().rowCount()))
        self.parents.raise_()
        self.steps.setGeometry(header.geometry())
        self.steps.setVisible(bool(self.steps.names and self.model().rowCount()))
        self.steps.raise_()

    def _open_menu(self, point: QPoint) -> None:
        """Qt does not pass a right click on from one view to another."""
        on_screen = self.parents.viewport().mapToGlobal(point)
        self.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, on_screen))

    def _parents_width(self) -> int:
        return sum(map(self.columnWidth, range(self._frozen)))

    def _show_numbers(self) -> None:
        """Scroll to the start; or, past parents that fill the width, to the first two numbers."""
        header, count = self.horizontalHeader(), len(self._names)
        last = min(count + 1, header.count() - 1)
        beyond = header.sectionPosition(last) + header.sectionSize(last) - self.viewport().width()
        self.horizontalScrollBar().setValue(0 if self._frozen == count else beyond)

    def _rescale(self, across: float, down: float) -> None:
        super()._rescale(across, down)
        self.parents.verticalHeader().setDefaultSectionSize(
            self.verticalHeader().defaultSectionSize()
        )
        self._narrow = [round(width * across) for width in self._narrow]
        self._wide = [round(width * across) for width in self._wide]
        self._share_width()

    def _share_width(self) -> None:
        """Names go in steps if, side by side, they would push numbers out of view."""
        count, header = len(self._names), self.horizontalHeader()
        # The scroll bar is counted always, or taller headings could bring it and then lose it.
        width = self.width() - self.verticalScrollBar().sizeHint().width()
        numbers = header.length() - header.sectionPosition(count)
        room = width - self.columnWidth(count)
        wide, narrow = sum(self._wide), sum(self._narrow)
        excess = wide + numbers - width
        gains = excess > 0 and wide - narrow >= min(excess, self.columnWidth(count))
        stepped = count <= _MOST_STEPS and narrow <= room and (wide > room or gains)
        widths = self._narrow if stepped else self._wide
        self._frozen = count if sum(widths) <= room else 0
        for at, share in enumerate(widths):
            for view in (self, self.parents):
                view.setColumnWidth(at, share)
        self.steps.names = self._names if stepped else ()
        steps = len(self.steps.names) * self.fontMetrics().height()
        header.setMinimumHeight(steps and steps + header.sizeHint().height() - 2)
        self.updateGeometries()
        self.steps.update()


class _WholeNumbers(QStyledItemDelegate):
    """Cut off by the edge of the view, 0.8 would read as 0. So a number shows whole, or as dots."""

    def __init__(self, grid: CptGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if (room := self._grid.number_room(index)) is not None:
            option.rect = room
            if option.fontMetrics.horizontalAdvance(option.text) > room.width() - _PADDING / 2:
                option.text = "…" if room.width() > 2 * _PADDING else ""
