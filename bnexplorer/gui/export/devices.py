"""One drawing, encoded as PNG, SVG or PDF."""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import png
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bnexplorer.formats.files import write_atomically
from bnexplorer.layout.text import printable
from bnexplorer.model import BNExplorerError
from bnexplorer.model.progress import checkpoint

KINDS = {"PNG image": ".png", "SVG drawing": ".svg", "PDF document": ".pdf"}
MOST_PIXELS = 120_000_000
_USUAL_PIXELS = 30_000_000
_USUAL_SCALE = 2.0
_QUICKLY_COMPRESSED = 4_000_000
"""Pixels. A larger PNG is compressed for speed, and a smaller one for size."""
_BAND = 64
_LONGEST_SIDE = 32_000
_LONGEST_PAGE = 14_400
"""In points. PDF readers refuse more."""
DPI = 96
"""Drawings measure in units of this many to the inch."""


class ExportError(BNExplorerError):
    """A picture cannot be made as asked."""


class Drawing(NamedTuple):
    """Something of a known size that can paint itself on any Qt paint device."""

    size: QSize
    paint: Callable[[QPainter], None]
    title: str = ""
    legible_scale: float = 0
    """The fewest pixels a unit at which its text can be read."""
    opaque: bool = False
    """Whether it paints its whole background, so that a PNG needs no alpha channel."""


def checked_suffix(
    path: str | Path, noun: str = "picture", kinds: Mapping[str, str] = KINDS
) -> str:
    """The suffix in lower case, if it is that of one of the `kinds`."""
    if (suffix := Path(path).suffix.lower()) not in kinds.values():
        *others, last = kinds.values()
        choices = f"{', '.join(others)} or {last}"
        raise ExportError(f"The name of a {noun} must end in {choices}: {str(path)!r}.")
    return suffix


def write_unless_cancelled(path: str | Path, data: bytes) -> None:
    checkpoint()
    write_atomically(path, data)


def encode(drawing: Drawing, suffix: str, scale: float | None = None) -> bytes:
    if suffix == ".pdf":
        return encode_pdf([drawing])
    if suffix == ".png":
        image = rasterise(drawing, scale)
        if drawing.opaque:
            image.reinterpretAsFormat(QImage.Format.Format_RGB32)
        return encode_png(image)
    _write_svg(drawing, buffer := _open_buffer())
    return _tidied(bytes(buffer.data().data()))


def encode_png(image: QImage) -> bytes:
    """Qt and Pillow try every filter on every row, which on a drawing only triples the time."""
    alpha, width, height = image.hasAlphaChannel(), image.width(), image.height()
    pixels = QImage.Format.Format_RGBA8888 if alpha else QImage.Format.Format_RGB888

    def rows() -> Iterator[bytes]:
        for top in range(0, height, _BAND):
            checkpoint()
            band = image.copy(0, top, width, min(_BAND, height - top)).convertToFormat(pixels)
            data = bytes(band.constBits())
            for start in range(0, len(data), band.bytesPerLine()):
                yield data[start : start + width * (4 if alpha else 3)]

    writer = png.Writer(
        width,
        height,
        greyscale=False,
        alpha=alpha,
        compression=6 if width * height <= _QUICKLY_COMPRESSED else 1,
        x_pixels_per_unit=image.dotsPerMeterX(),
        y_pixels_per_unit=image.dotsPerMeterY(),
        unit_is_meter=True,
    )
    writer.write_packed(file := io.BytesIO(), rows())
    return file.getvalue()


def encode_pdf(drawings: Iterable[Drawing]) -> bytes:
    """A page for each drawing, at the drawing's size. The first gives the document its title."""
    buffer, painter = _open_buffer(), QPainter()
    writer = QPdfWriter(buffer)
    writer.setCreator("BN Explorer")
    writer.setResolution(DPI)
    try:
        for drawing in drawings:
            checkpoint()
            points = QSizeF(drawing.size) * (72 / DPI)
            shrink = min(1, _LONGEST_PAGE / max(points.width(), points.height()))
            # Qt rounds a page to whole points. Rounding down leaves no unpainted strip.
            page = QSizeF(
                max(1, int(points.width() * shrink)), max(1, int(points.height() * shrink))
            )
            exact = QPageSize.SizeMatchPolicy.ExactMatch
            writer.setPageSize(QPageSize(page, QPageSize.Unit.Point, "", exact))
            writer.setPageMargins(QMarginsF())
            if painter.isActive():
                writer.newPage()
            else:
                writer.setTitle(drawing.title)
                painter.begin(writer)
            painter.save()
            painter.scale(shrink, shrink)
            drawing.paint(painter)
            painter.restore()
    finally:
        if painter.isActive():
            painter.end()
    return bytes(buffer.data().data())


def bitmap_size(drawing: Drawing, scale: float | None = None) -> QSize:
    """Without a `scale`, two pixels a unit, or fewer if it is very large and stays legible."""
    width, height = drawing.size.width(), drawing.size.height()

    def scale_for(pixels: int) -> float:
        return min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))

    if scale is None:
        scale = min(_USUAL_SCALE, scale_for(_USUAL_PIXELS))
        if scale < drawing.legible_scale <= scale_for(MOST_PIXELS):
            scale = drawing.legible_scale
    elif not scale > 0:
        raise ExportError("The resolution of a bitmap must be above 0.")
    elif scale > (most := scale_for(MOST_PIXELS)):
        raise ExportError(
            f"A bitmap at {scale * DPI:g} dpi is too large for memory. "
            f"{math.floor(most * DPI)} dpi would fit, and so would SVG or PDF."
        )
    return QSize(math.ceil(width * scale), math.ceil(height * scale))


def rasterise(drawing: Drawing, scale: float | None = None) -> QImage:
    return paint_on(blank_bitmap(drawing, scale), drawing, scale)


def blank_bitmap(drawing: Drawing, scale: float | None = None) -> QImage:
    image = QImage(bitmap_size(drawing, scale), QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise ExportError("There is not enough memory for this bitmap. SVG or PDF needs less.")
    image.fill(0)
    return image


def paint_on(image: QImage, drawing: Drawing, scale: float | None = None) -> QImage:
    """Fill the bitmap with the drawing, and only then give it its resolution, which fonts heed."""
    width, height = drawing.size.width(), drawing.size.height()
    with QPainter(image) as painter:
        # Under unequal scales, Qt would draw thin lines as filled shapes, ten times as slowly.
        zoom = max(image.width() / width, image.height() / height)
        painter.scale(zoom, zoom)
        drawing.paint(painter)
    dots_per_metre = round((scale or image.width() / width) * DPI / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def _write_svg(drawing: Drawing, buffer: QBuffer) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    generator.setSize(drawing.size)
    generator.setViewBox(QRectF(0, 0, drawing.size.width(), drawing.size.height()))
    generator.setTitle(printable(drawing.title))
    with QPainter(generator) as painter:
        drawing.paint(painter)


def _tidied(svg: bytes) -> bytes:
    """The SVG without the empty groups that Qt opens at every change of pen."""
    svg = re.sub(rb"<g [^>]*>\s*</g>\s*", b"", svg)
    # A viewer that lacks a font would fall back to a serif one.
    return re.sub(rb'(<(?:g|text) [^>]*font-family="[^"]*)', rb"\1, sans-serif", svg)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
