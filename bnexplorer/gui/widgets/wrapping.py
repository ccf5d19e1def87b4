"""Columns that wrap, in rows as tall as they need, so that no long name is cut."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bnexplorer.gui.widgets.deferred import Deferred
from bnexplorer.gui.widgets.grid import Cell, Index
from bnexplorer.gui.widgets.ranking import Ranking

INSET = 6

_MOST_LINES = 6
_PADDING = 4


class WrappingColumn(QStyledItemDelegate):
    """Paints one column of a ranking. A cell's first line is its name, and the rest is muted."""

    def __init__(self, ranking: Ranking[Any], column: int = 0) -> None:
        super().__init__(ranking)
        self.ranking, self.column = ranking, column
        ranking.setItemDelegateForColumn(column, self)
        refit = Deferred(self, lambda: fit_rows(ranking))  # The signals come before the change.
        ranking.horizontalHeader().sectionResized.connect(lambda *_: refit.start())
        ranking.horizontalHeader().sortIndicatorChanged.connect(lambda *_: refit.start())
        ranking.verticalScrollBar().valueChanged.connect(lambda _: fit_rows(ranking))

    def cell(self, row: int) -> Cell:
        return self.ranking.columns[self.column].cell(self.ranking.items[row])

    def height(self, row: int, width: int) -> int:
        """What the row's cell needs in this width, without padding."""
        font, lines = self.ranking.font(), self.cell(row).text.split("\n")
        needed = sum(_measure(font, line, width)[0] for line in lines)
        return min(needed, _MOST_LINES * self.ranking.fontMetrics().height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        # `initStyleOption` would ask the model for each of seven roles, which is most of the cost.
        if background := self.cell(index.row()).background:
            painter.fillRect(option.rect, background)
        if option.state & QStyle.StateFlag.State_Selected:
            element = QStyle.PrimitiveElement.PE_PanelItemViewItem
            self.ranking.style().drawPrimitive(element, option, painter, self.ranking)
        painter.save()
        painter.setClipRect(option.rect)
        self.paint_contents(painter, option, index.row())
        painter.restore()

    def paint_contents(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        area, cell = self.contents(option.rect, row), self.cell(row)
        painter.setPen(QColor(cell.colour) if cell.colour else option.palette.text().color())
        for line in cell.text.split("\n"):
            height, flags = _measure(self.ranking.font(), line, area.width())
            painter.drawText(area, flags, line)
            area.adjust(0, height, 0, 0)
            painter.setPen(option.palette.placeholderText().color())

    def contents(self, cell: QRect, row: int) -> QRect:
        """The part of the cell to paint, which is centred in a row that is taller."""
        area = cell.adjusted(INSET, 0, -INSET, 0)
        return area.adjusted(0, max(0, area.height() - self.height(row, area.width())) // 2, 0, 0)


@lru_cache(maxsize=1024)
def _measure(font: QFont, text: str, width: int) -> tuple[int, int]:
    """The height, and how to wrap: between words if it can, and otherwise anywhere."""
    metrics, room = QFontMetrics(font), QRect(0, 0, max(width, 1), 0)
    for flags in (Qt.TextFlag.TextWordWrap.value, Qt.TextFlag.TextWrapAnywhere.value):
        if (needed := metrics.boundingRect(room, flags, text)).width() <= width:
            break
    return needed.height(), flags


def fit_rows(ranking: Ranking[Any]) -> None:
    """Give each row in view the height that its wrapping columns need. Call it after filling."""
    top, least = max(ranking.rowAt(0), 0), ranking.verticalHeader().defaultSectionSize()
    columns = [
        (column, ranking.columnWidth(column.column) - 2 * INSET)
        for column in ranking.findChildren(WrappingColumn)
        if column.column < len(ranking.columns)
    ]
    in_view = ranking.screen().size().height() // least  # at most
    for row in range(top, min(top + in_view, len(ranking.items))):
        needed = [column.height(row, width) + 2 * _PADDING for column, width in columns]
        ranking.setRowHeight(row, max([least, *needed]))
