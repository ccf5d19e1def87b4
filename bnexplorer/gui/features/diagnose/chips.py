"""A column of buttons, one for each result of a test."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.ranking import Ranking
from bnexplorer.gui.widgets.wrapping import WrappingColumn

MORE = -1
"""The one button that opens a menu, where the results take too much room to show them all."""

_MOST_LINES = 3
_GAP, _SIDES = 4, 7


class ChipColumn(WrappingColumn):
    def __init__(self, ranking: Ranking[Any], column: int) -> None:
        self.texts: Callable[[Any], tuple[str, ...]] = lambda _: ()
        """The results of one of the ranking's items."""
        self._hovered = QRect()
        super().__init__(ranking, column)
        ranking.setMouseTracking(True)

    def chips(self, row: int) -> dict[int, QRect]:
        """Where each button of a row is in the viewport, by the number of its result."""
        cell = self.ranking.visualRect(self.ranking.model().index(row, self.column))
        area = self.contents(cell, row)
        return {at: r.translated(area.topLeft()) for at, r in self._flow(row, area.width()).items()}

    def chip_at(self, point: QPoint) -> int | None:
        row = self.ranking.rowAt(point.y())
        chips = self.chips(row) if row >= 0 else {}
        return next((at for at, rect in chips.items() if rect.contains(point)), None)

    def follow_pointer(self) -> None:
        """Repaint the button that the pointer has left, and the one that it has reached."""
        viewport = self.ranking.viewport()
        point = viewport.mapFromGlobal(QCursor.pos())
        at = self.chip_at(point)
        hovered = QRect() if at is None else self.chips(self.ranking.rowAt(point.y()))[at]
        if hovered != self._hovered:
            viewport.update(self._hovered)
            viewport.update(hovered)
            self._hovered = hovered

    def height(self, row: int, width: int) -> int:
        return max((rect.bottom() + 1 for rect in self._flow(row, width).values()), default=0)

    def paint_contents(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        theme, texts = Shell.of(self.ranking).theme, self.texts(self.ranking.items[row])
        pointer = self.ranking.viewport().mapFromGlobal(QCursor.pos())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for at, rect in self.chips(row).items():
            hovered = rect.contains(pointer)
            painter.setPen(QColor(theme.accent if hovered else theme.border))
            painter.setBrush(QColor(theme.accent_soft if hovered else theme.window))
            painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.setPen(QColor(theme.text))
            text = "Choose…" if at == MORE else texts[at]
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)

    def _flow(self, row: int, width: int) -> dict[int, QRect]:
        return _flow(self.ranking.font(), self.texts(self.ranking.items[row]), width)


@lru_cache(maxsize=256)
def _flow(font: QFont, texts: tuple[str, ...], width: int) -> dict[int, QRect]:
    """The buttons from left to right, in as many lines as it takes."""
    metrics = QFontMetrics(font)
    height, x, line, chips = metrics.height() + 4, 0, 0, {}
    for at, text in enumerate(texts):
        size = metrics.horizontalAdvance(text) + 2 * _SIDES
        if x and x + size > width:
            x, line = 0, line + 1
        if line == _MOST_LINES or size > width:
            return {MORE: QRect(0, 0, 4 * height, height)}
        chips[at] = QRect(x, line * (height + _GAP), size, height)
        x += size + _GAP
    return chips
