"""The few widgets that panels are built from. All of them show users' text as text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QMenu,
    QSpinBox,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bnexplorer.formats.sheets import Sheet, Shown
from bnexplorer.gui.sharing import offer_table, passing_menu

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` is "heading", "muted" or "error"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(60)  # Or one long name would widen the whole panel.
    return widget


def flat_button(text: str, tip: str, on_click: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    button.setStyleSheet("QToolButton { padding: 0 3px; }")
    button.clicked.connect(lambda: on_click())
    return button


def spin_box(least: int, most: int, value: int) -> QSpinBox:
    return QSpinBox(minimum=least, maximum=most, value=value)


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Text for a menu or a button, where an ampersand would mark a mnemonic."""
    text = " ".join(text.split())
    return (text if len(text) <= 60 else text[:59] + "…").replace("&", "&&")


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """The items from top to bottom. None is space that stretches."""
    return _filled(QVBoxLayout(), items, margin, spacing)


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def _filled(
    layout: QBoxLayout, items: Sequence[QWidget | QLayout | None], margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


@dataclass(frozen=True)
class Cell:
    text: str = ""
    colour: str = ""
    background: str = ""
    bold: bool = False
    tip: str = ""
    """The tooltip, if it is not the text in full."""
    value: float | str | None = None
    """What CSV holds, if it is not the text: the number at full precision."""


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = ()
        self.text_columns = 1
        self.rows = 0
        self.cell: Callable[[int, int], Cell] = lambda *_: Cell()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.headers):
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        if role == Role.ToolTipRole:
            return tooltip(self.headers[section])
        return self.headers[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        show = _ROLES.get(role)
        return show(self.cell(index.row(), index.column())) if show else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _LEFT if column < self.text_columns else _RIGHT


def _font(cell: Cell) -> QFont | None:
    if not cell.bold:
        return None
    font = QFont()
    font.setWeight(QFont.Weight.DemiBold)
    return font


_ROLES: dict[int, Callable[[Cell], object]] = {
    Role.DisplayRole: lambda cell: cell.text,
    Role.ToolTipRole: lambda cell: tooltip(cell.tip or cell.text),
    Role.ForegroundRole: lambda cell: QColor(cell.colour) if cell.colour else None,
    Role.BackgroundRole: lambda cell: QColor(cell.background) if cell.background else None,
    Role.FontRole: _font,
}


class Grid(QTableView):
    """A read-only table that asks only for the cells on screen, and says what to do when empty."""

    chosen = Signal(int, int)
    """The row and column of a cell that was clicked, or entered from the keyboard."""

    def __init__(self, name: str, *, header: bool = True) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.placeholder = ""
        self.sheet: Callable[[], Sheet] = self._sheet_as_shown
        """What is copied and saved."""
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(48)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(16)
        self.horizontalHeader().setResizeContentsPrecision(0)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._header = header
        self.clicked.connect(lambda index: self.chosen.emit(index.row(), index.column()))

    def fill(
        self,
        headers: Sequence[str],
        rows: int,
        cell: Callable[[int, int], Cell],
        text_columns: int = 1,
    ) -> None:
        """Show `cell(row, column)`. Columns after the first `text_columns` align to the right.

        `cell` is called at any later repaint, so it should read from a snapshot.
        """
        model = self._model
        reshaped = (tuple(headers), rows) != (model.headers, model.rows)
        if reshaped:
            model.beginResetModel()
        model.headers, model.rows = tuple(headers), rows
        model.cell, model.text_columns = cell, text_columns
        if reshaped:
            model.endResetModel()
        self.horizontalHeader().setVisible(self._header and rows > 0)
        self.viewport().update()

    def set_widths(self, *samples: str | None) -> None:
        """Make each column wide enough for a sample text. Those with None share what is left."""
        header = self.horizontalHeader()
        for section, sample in enumerate(samples):
            if sample is None:
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
            else:
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Interactive)
                header.resizeSection(section, self.width_for(sample))

    def width_for(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + 18

    def texts(self) -> list[list[str]]:
        model = self._model
        columns = range(len(model.headers))
        return [[model.cell(r, c).text for c in columns] for r in range(model.rows)]

    def offer_export(self, menu: QMenu) -> None:
        if self._model.rows:
            offer_table(menu, self, self.sheet)

    def _sheet_as_shown(self) -> Sheet:
        model = self._model
        cells = ([model.cell(r, c) for c in range(len(model.headers))] for r in range(model.rows))
        rows = [[c.text if c.value is None else Shown(c.text, c.value) for c in r] for r in cells]
        return Sheet(model.headers, rows, model.text_columns)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._model.rows:
            self.offer_export(menu := passing_menu(self))
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(self.sheet().csv("\t"))
        elif index.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit(index.row(), index.column())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                area = self.viewport().rect().adjusted(14, 0, -14, 0)
                painter.drawText(area, flags, self.placeholder)
