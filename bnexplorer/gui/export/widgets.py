"""A plot, a panel or the whole window as a picture."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPicture, QRegion
from PySide6.QtWidgets import QWidget

from bnexplorer.formats.files import write_atomically
from bnexplorer.gui.export.devices import (
    Drawing,
    checked_suffix,
    encode,
    encode_png,
    rasterise,
    write_unless_cancelled,
)


def save_widget(widget: QWidget, path: str | Path, *, scale: float | None = None) -> None:
    write_atomically(path, encode(draw_widget(widget), checked_suffix(path), scale))


def grab_widget(widget: QWidget, path: Path) -> Callable[[], None]:
    """Paint the widget now. Returns the rest of saving it, which a worker can do."""
    drawing, suffix = draw_widget(widget), checked_suffix(path)
    if suffix != ".png":
        return partial(write_unless_cancelled, path, encode(drawing, suffix))
    image = rasterise(drawing)
    shape = image.width(), image.height(), image.format()
    return partial(_save_pixels, path, bytes(image.constBits()), *shape, image.dotsPerMeterX())


def _save_pixels(
    path: Path, pixels: bytes, width: int, height: int, form: QImage.Format, dots_per_metre: int
) -> None:
    image = QImage(pixels, width, height, form)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    write_unless_cancelled(path, encode_png(image))


def draw_widget(widget: QWidget) -> Drawing:
    """The widget as it looks when the drawing is painted."""

    def paint(painter: QPainter) -> None:
        if painter.paintEngine().type() is QPaintEngine.Type.SVG:
            _replay(widget, painter)
        else:
            QWidget.render(widget, painter, QPoint())

    return Drawing(widget.size(), paint, widget.windowTitle() or widget.accessibleName())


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
