"""Figures and widgets as drawings, and as files."""

import math
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPicture, QRegion
from PySide6.QtWidgets import QWidget

from bnexplorer.formats.files import write_atomically
from bnexplorer.gui.canvas import Figure
from bnexplorer.gui.canvas import legend as key
from bnexplorer.gui.canvas.ink import Ink, font
from bnexplorer.gui.export.devices import Drawing, ExportError, checked_suffix, encode, rasterise
from bnexplorer.gui.theme import LIGHT, Theme

_MARGIN = 18
_LEAST_TEXT_WIDTH = 340
_PAGE_WIDTH = 1100
"""On a wider figure the legend and caption grow, to stay legible when it is shrunk to a page."""


def save_figure(
    figure: Figure,
    path: str | Path,
    *,
    theme: Theme = LIGHT,
    legend: bool = True,
    caption: str = "",
    transparent: bool = False,
    scale: float | None = None,
) -> None:
    """Write the whole figure at full detail, in the format that the suffix names."""
    suffix = checked_suffix(path)
    drawing = draw_figure(figure, theme, legend, caption, transparent)
    write_atomically(path, encode(drawing, suffix, scale))


def figure_image(
    figure: Figure,
    *,
    theme: Theme = LIGHT,
    legend: bool = True,
    caption: str = "",
    transparent: bool = False,
    scale: float | None = None,
) -> QImage:
    return rasterise(draw_figure(figure, theme, legend, caption, transparent), scale)


def save_widget(widget: QWidget, path: str | Path, *, scale: float | None = None) -> None:
    """Write a panel or the whole window as it looks now."""
    suffix = checked_suffix(path)

    def paint(painter: QPainter) -> None:
        if suffix == ".svg":
            _replay(widget, painter)
        else:
            QWidget.render(widget, painter, QPoint())

    write_atomically(
        path, encode(Drawing(widget.size(), paint, widget.windowTitle()), suffix, scale)
    )


def _replay(widget: QWidget, painter: QPainter) -> None:
    """Paint a widget and its children one by one. Qt's SVG writer misplaces a child's clipping."""
    picture = QPicture()
    with QPainter(picture) as recorder:
        filled = widget.isWindow()
        flags = QWidget.RenderFlag.DrawWindowBackground if filled else QWidget.RenderFlag(0)
        QWidget.render(widget, recorder, QPoint(), QRegion(), flags)
    painter.setClipRect(widget.rect(), Qt.ClipOperation.IntersectClip)
    painter.drawPicture(0, 0, picture)
    for child in widget.children():
        if isinstance(child, QWidget) and not (child.isHidden() or child.isWindow()):
            painter.save()
            painter.translate(child.pos())
            _replay(child, painter)
            painter.restore()


def draw_figure(
    figure: Figure, theme: Theme, legend: bool, caption: str, transparent: bool
) -> Drawing:
    display = replace(figure.display, selection=frozenset(), changes={})
    scene = replace(figure, display=display).scene()
    if scene is None:
        raise ExportError("This view is still being laid out. Try again when it appears.")
    bounds = scene.bounds(exact=True)
    entries = key.entries([figure.view], display) if legend else []
    width = max(bounds.width(), _LEAST_TEXT_WIDTH if entries or caption else 0)
    growth = max(1, width / _PAGE_WIDTH)
    text_width = width / growth
    wrap = Qt.TextFlag.TextWordWrap
    words = QRectF(0, key.height(entries, text_width) + 4, text_width, 0)
    if caption:
        words.setHeight(QFontMetricsF(font(12)).boundingRect(words, wrap, caption).height() + 2)
    footer = growth * (words.bottom() + 12) if entries or caption else 0
    size = QSize(math.ceil(width + 2 * _MARGIN), math.ceil(bounds.height() + footer + 2 * _MARGIN))

    def paint(painter: QPainter) -> None:
        if not transparent:
            paper = theme.canvas if theme.dark else theme.surface
            painter.fillRect(0, 0, size.width() + 1, size.height() + 1, QColor(paper))
        ink = Ink(painter, theme, controls=False)
        painter.save()
        painter.translate(size.width() / 2 - bounds.center().x(), _MARGIN - bounds.top())
        scene.paint(ink, bounds)
        painter.restore()
        painter.translate(_MARGIN, _MARGIN + bounds.height() + 16 * growth)
        painter.scale(growth, growth)
        key.paint(ink, entries, text_width)
        painter.setFont(font(12))
        painter.setPen(QColor(theme.text))
        painter.drawText(words, wrap, caption)

    return Drawing(size, paint, f"{figure.network.name} {figure.view.label}".strip())
