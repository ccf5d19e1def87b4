"""Plain text, broken into lines."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption

from bnexplorer.gui.canvas.painter import font
from bnexplorer.layout.text import printable

_LEADING = 1.38


class Paragraph:
    """Lines break between words, or within a word that is too long for the `measure`."""

    def __init__(
        self, text: str, measure: float, size: int, *, bold: bool = False, fixed: bool = False
    ) -> None:
        self._font = _typewriter(size) if fixed else font(size, bold)
        self._size = size
        self.leading = _LEADING * size
        self.lines = [line for part in text.splitlines() for line in self._broken(part, measure)]
        """Each with its width."""
        self.width = max((width for _, width in self.lines), default=0)
        self.height = self.leading * len(self.lines)

    def paint(
        self, painter: QPainter, at: QPointF, colour: str, align: float = 0, only: int | None = None
    ) -> None:
        """`at` is the top left corner, or with an `align` of 1 the top right. `only` is a line."""
        painter.setFont(self._font)
        painter.setPen(QColor(colour))
        for row, (line, width) in enumerate(self.lines if only is None else [self.lines[only]]):
            baseline = (row + 0.5) * self.leading + 0.35 * self._size
            painter.drawText(at + QPointF(-align * width, baseline), line)

    def _broken(self, text: str, measure: float) -> list[tuple[str, float]]:
        text = printable(text)
        unbroken = text.replace(" %", "\N{NO-BREAK SPACE}%")  # The sign stays with its number.
        layout, option = QTextLayout(unbroken, self._font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.beginLayout()
        units, lines = text.encode("utf-16-le"), []  # Qt counts in these.
        while (line := layout.createLine()).isValid():
            line.setLineWidth(measure)
            piece = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
            lines.append((piece.decode("utf-16-le").rstrip(), line.naturalTextWidth()))
        layout.endLayout()
        return lines


def _typewriter(size: int) -> QFont:
    result = QFont(font(size))
    result.setFamily("Courier New")
    result.setStyleHint(QFont.StyleHint.Monospace)
    return result
