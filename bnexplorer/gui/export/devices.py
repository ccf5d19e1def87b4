"""One drawing, encoded as PNG, SVG or PDF."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bnexplorer.model import BNExplorerError

SUFFIXES = (".png", ".svg", ".pdf")
MOST_PIXELS = 120_000_000
_USUAL_PIXELS = 30_000_000
_USUAL_SCALE = 2.0
_LONGEST_SIDE = 32_000
_LONGEST_PAGE = 14_400
"""In points. PDF readers refuse more."""
_DPI = 96


class ExportError(BNExplorerError):
    """A picture cannot be made as asked."""


class Drawing(NamedTuple):
    size: QSize
    paint: Callable[[QPainter], None]
    title: str = ""


def checked_suffix(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise ExportError(f"The name of a picture must end in .png, .svg or .pdf: {str(path)!r}.")
    return suffix


def encode(drawing: Drawing, suffix: str, scale: float | None = None) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        _write_svg(drawing, buffer)
    elif suffix == ".pdf":
        _write_pdf(drawing, buffer)
    elif not (writer := QImageWriter(buffer, b"png")).write(rasterise(drawing, scale)):
        raise ExportError(f"The PNG could not be made: {writer.errorString()}.")
    data = bytes(buffer.data().data())
    # A viewer that lacks a font would fall back to a serif one.
    return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", data) if suffix == ".svg" else data


def rasterise(drawing: Drawing, scale: float | None = None) -> QImage:
    """Without a `scale`, two pixels a unit, or fewer if the drawing is very large."""
    width, height = drawing.size.width(), drawing.size.height()

    def scale_for(pixels: int) -> float:
        return min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))

    if scale is None:
        scale = min(_USUAL_SCALE, scale_for(_USUAL_PIXELS))
    elif not scale > 0:
        raise ExportError("The scale of a bitmap must be above 0.")
    elif scale > (most := scale_for(MOST_PIXELS)):
        raise ExportError(
            f"A bitmap at scale {scale:g} is too large. Scale {0.95 * most:.2g} would fit, "
            "and so would SVG or PDF."
        )
    image = QImage(
        math.ceil(width * scale),
        math.ceil(height * scale),
        QImage.Format.Format_ARGB32_Premultiplied,
    )
    if image.isNull():
        raise ExportError("There is not enough memory for this bitmap. SVG or PDF needs less.")
    image.fill(0)
    with QPainter(image) as painter:
        painter.scale(image.width() / width, image.height() / height)
        drawing.paint(painter)
    dots_per_metre = round(scale * _DPI / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def _write_svg(drawing: Drawing, buffer: QBuffer) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(_DPI)
    generator.setSize(drawing.size)
    generator.setViewBox(QRectF(0, 0, drawing.size.width(), drawing.size.height()))
    generator.setTitle("".join(filter(str.isprintable, drawing.title)))
    with QPainter(generator) as painter:
        drawing.paint(painter)


def _write_pdf(drawing: Drawing, buffer: QBuffer) -> None:
    points = QSizeF(drawing.size) * (72 / _DPI)
    shrink = min(1, _LONGEST_PAGE / max(points.width(), points.height()))
    writer = QPdfWriter(buffer)
    writer.setTitle(drawing.title)
    writer.setCreator("BN Explorer")
    writer.setResolution(_DPI)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points * shrink, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.scale(shrink, shrink)
        drawing.paint(painter)
