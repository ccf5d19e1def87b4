"""What lies under a figure's graph: its legend, the key to its short labels, and its caption."""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bnexplorer.gui.canvas import legend
from bnexplorer.gui.canvas.painter import Painter
from bnexplorer.gui.export.text import Paragraph

TEXT = 12
_GAP, _GUTTER = 6, 14
_ABOVE, _BETWEEN = 12, 4


class Footer:
    """Each block is centred in the `width`, as the graph is."""

    def __init__(
        self,
        entries: Sequence[legend.LegendEntry],
        meanings: Mapping[str, str],
        caption: str,
        width: float,
        zoom: float,
    ) -> None:
        self.zoom, self._entries = zoom, entries
        measure = self._measure = width / zoom
        self._labels, self._caption = LabelKey(meanings, measure), Paragraph(caption, measure, TEXT)
        self._labels_top = legend.height(entries, measure) + _BETWEEN * bool(entries and meanings)
        gap = _BETWEEN * bool((entries or meanings) and caption)
        self._caption_top = self._labels_top + self._labels.height + gap
        bottom = self._caption_top + self._caption.height
        self.height = zoom * (_ABOVE + bottom) if bottom else 0

    def paint(self, painter: Painter) -> None:
        qt, colour, labels, caption = painter.qt, painter.theme.text, self._labels, self._caption
        used = max((at.right() for at in legend.flow(self._entries, self._measure)), default=0)
        qt.scale(self.zoom, self.zoom)
        qt.translate((self._measure - used) / 2, _ABOVE)
        legend.paint(painter, self._entries, self._measure)
        labels.paint(qt, QPointF((used - labels.width) / 2, self._labels_top), colour)
        caption.paint(qt, QPointF((used - caption.width) / 2, self._caption_top), colour)


class LabelKey:
    def __init__(self, meanings: Mapping[str, str], measure: float) -> None:
        """`meanings` gives the full label for each short one. They are set in columns."""
        shorts = [Paragraph(short, measure, TEXT, bold=True) for short in meanings]
        self._indent = max([0, *(short.width for short in shorts)]) + _GAP
        widths = sorted(Paragraph(full, measure, TEXT).width for full in meanings.values()) or [0]
        # A few long names wrap, rather than widen every column.
        wish = self._indent + widths[len(widths) * 9 // 10] + _GUTTER + 1
        columns = max(1, min(len(meanings), int((measure + _GUTTER) / wish)))
        self._step = min((measure + _GUTTER) / columns, self._indent + widths[-1] + _GUTTER + 1)
        room = max(self._step - self._indent - _GUTTER, 4 * TEXT)
        entries = [
            (short, Paragraph(full, room, TEXT))
            for short, full in zip(shorts, meanings.values(), strict=True)
        ]
        depth = max(1, math.ceil(len(entries) / columns))
        self._columns = [entries[first : first + depth] for first in range(0, len(entries), depth)]
        self.width = max(0, len(self._columns) * self._step - _GUTTER)
        self.height = max([0, *(sum(full.height for _, full in each) for each in self._columns)])

    def paint(self, qt: QPainter, corner: QPointF, colour: str) -> None:
        for number, column in enumerate(self._columns):
            at = corner + QPointF(number * self._step, 0)
            for short, full in column:
                short.paint(qt, at, colour)
                full.paint(qt, at + QPointF(self._indent, 0), colour)
                at += QPointF(0, full.height)
