"""The strokes that every picture is made of. All are vectors, so screen and export share them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from bnexplorer.gui.canvas.display import Role
from bnexplorer.gui.theme import Theme, mix
from bnexplorer.layout.footprint import FULL_ZOOM
from bnexplorer.layout.text import LEADING, fitted, printable

RADIUS = 8
SOLID: tuple[float, ...] = ()
DASHED = (4.0, 3.0)
DOTTED = (0.1, 2.4)
_MOST_CONDENSED = 0.78
# Every platform has Arial or a twin with its widths, so a saved SVG fits anywhere.
_ARIAL = "Arial", "Liberation Sans", "Helvetica", "Nimbus Sans"
_family: ContextVar[str] = ContextVar("family", default="")


class Detail(IntEnum):
    BLOCKS = 0
    SUMMARY = 1
    FULL = 2

    @classmethod
    def at(cls, zoom: float) -> "Detail":
        return cls.FULL if zoom >= FULL_ZOOM else cls.SUMMARY if zoom >= 0.2 else cls.BLOCKS


class Tone(NamedTuple):
    """How a role is coloured."""

    fill: str
    outline: str
    text: str
    bar: str
    dashes: tuple[float, ...] = SOLID


@cache
def tone(theme: Theme, role: Role) -> Tone:
    def tint(colour: str, amount: float) -> str:
        return mix(theme.surface, colour, amount)

    quiet = mix(theme.muted, theme.text, 0.55)
    match role:
        case Role.KEPT:
            outline = tint(theme.edge, 0.75)
            return Tone(tint(theme.accent, 0.16), outline, theme.text, tint(theme.accent, 0.75))
        case Role.TARGET:
            return Tone(theme.accent, theme.accent, theme.on_accent, theme.accent)
        case Role.OBSERVED:
            fill = tint(theme.observed, 0.36 if theme.hueless else 0.9 if theme.dark else 0.7)
            text = theme.on_accent if theme.dark else theme.text
            return Tone(fill, theme.observed, text, theme.observed)
        case Role.BARREN:
            return Tone(theme.surface, theme.barren, quiet, tint(theme.barren, 0.6), DASHED)
        case Role.SEPARATED:
            colour = theme.separated
            fill = theme.surface if theme.hueless else tint(colour, 0.1)  # Grey means kept.
            return Tone(fill, colour, quiet, tint(colour, 0.55), DOTTED)


class Painter:
    """A QPainter, with the theme and the zoom that it paints for."""

    def __init__(
        self, qt: QPainter, theme: Theme, zoom: float = 1, *, controls: bool = True
    ) -> None:
        """Without `controls`, what exists only to be clicked is left out."""
        self.controls = controls
        self.qt = qt
        self.theme = theme
        self.zoom = zoom
        self.detail = Detail.at(zoom)
        qt.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)

    @property
    def fineness(self) -> float:
        """How many hairlines make a pixel: 2 on a screen of doubled density."""
        return max(self.qt.deviceTransform().m11() / self.zoom, 1)

    def use(
        self,
        fill: str | None = None,
        outline: str | None = None,
        width: float = 1,
        dashes: tuple[float, ...] = SOLID,
    ) -> QPainter:
        """The QPainter, loaded with this brush and pen."""
        # Qt draws a line of one pixel many times faster than a wider or a scaled one.
        hairline = width * self.zoom < 0.95 and self.zoom < 1
        self.qt.setPen(_pen(outline, 0 if hairline else width, dashes))
        self.qt.setBrush(_brush(fill))
        return self.qt

    def box(
        self,
        rect: QRectF,
        fill: str | None = None,
        outline: str | None = None,
        width: float = 1,
        dashes: tuple[float, ...] = SOLID,
        radius: float = RADIUS,
    ) -> None:
        self.use(fill, outline, width, dashes).drawRoundedRect(rect, radius, radius)

    def bar(self, rect: QRectF, fill: str) -> None:
        self.qt.fillRect(rect, _brush(fill))

    def ring(self, rect: QRectF, colour: str) -> None:
        """A halo that stays visible however far the view zooms out."""
        gap = max(3.5, 2.5 / self.zoom)
        around = rect.adjusted(-gap, -gap, gap, gap)
        self.box(around, None, colour, max(2, 1.6 / self.zoom), radius=RADIUS + gap)

    def badge(self, rect: QRectF, role: Role, radius: float = RADIUS) -> None:
        """A box in the colour, pattern and outline of a role."""
        self.box(rect, tone(self.theme, role).fill, radius=radius)
        self.pattern(rect, role)
        self.outline(rect, role, radius)

    def outline(self, rect: QRectF, role: Role, radius: float = RADIUS) -> None:
        self.use_outline(role).drawRoundedRect(rect, radius, radius)

    def use_outline(self, role: Role, weight: float = 1) -> QPainter:
        """The QPainter, loaded with the pen for a role's outline."""
        look = tone(self.theme, role)
        if role.pruned and self.zoom < 0.45:
            # From afar a broken outline is only noise, and the pattern tells the roles apart.
            return self.use(None, mix(self.theme.surface, look.outline, 0.7))
        width = {Role.KEPT: 1, Role.BARREN: 1, Role.SEPARATED: 1.6}.get(role, 1.8)
        return self.use(None, look.outline, weight * width, look.dashes)

    def pattern(self, rect: QRectF, role: Role) -> None:
        """Hatch what is barren and stipple what is separated. Qt's own patterns are bitmaps."""
        if not role.pruned:
            return
        step, strength = (7, 0.24) if self.detail is Detail.FULL else (11, 0.24)
        strength += 0.12 * self.theme.hueless
        colour = mix(self.theme.surface, tone(self.theme, role).outline, strength)
        width, height = rect.width() - 4, rect.height() - 4
        self.qt.translate(corner := rect.topLeft() + QPointF(2, 2))
        if role is Role.BARREN:
            self.use(None, colour, 0.9).drawLines(_hatching(width, height, step))
        else:
            self.use(colour).drawRects(_stipple(width, height, step))
        self.qt.translate(-corner)

    def text(
        self,
        rect: QRectF,
        text: str,
        colour: str,
        size: int = 12,
        *,
        bold: bool = False,
        align: float = 0,
    ) -> None:
        """One line: condensed if it is a little too wide, and past that elided.

        `align` runs from 0 for left to 1 for right.
        """
        room = max(rect.width(), 1) / _MOST_CONDENSED
        if not self.controls and room < (width := text_width(text, size, bold)):
            # No tooltip can give the rest of a name on paper, so it shrinks before it is cut.
            size = max(int(size * room / width), 2 * size // 3)
        self._line(
            rect, _elided(text, size, bold, int(room), _family.get()), colour, size, bold, align
        )

    def number(
        self,
        rect: QRectF,
        text: str,
        colour: str,
        size: int,
        *,
        bold: bool = False,
        align: float = 1,
    ) -> float:
        """One line that is never cut, however long. Returns the width that it took."""
        return self._line(rect, text, colour, size, bold, align)

    def wrapped(
        self,
        rect: QRectF,
        text: str,
        colour: str,
        size: int = 12,
        *,
        bold: bool = False,
        align: float = 0.5,
    ) -> None:
        """A whole name, on as many lines as make it largest, up to `size`."""
        size, lines = fitted(text, rect.width(), rect.height(), size, 0.8 * size, bold)
        self.lines(rect, lines, colour, size, bold=bold, align=align)

    def lines(
        self,
        rect: QRectF,
        lines: Sequence[str],
        colour: str,
        size: int,
        *,
        bold: bool = False,
        align: float = 0.5,
    ) -> None:
        for row, line in enumerate(lines):
            shift = (row - (len(lines) - 1) / 2) * LEADING * size
            self._line(
                rect.translated(0, shift), printable(line), colour, max(size, 1), bold, align
            )

    def _line(
        self, rect: QRectF, text: str, colour: str, size: int, bold: bool, align: float
    ) -> float:
        qt, width = self.qt, text_width(text, size, bold)
        qt.setFont(font(size, bold))
        qt.setPen(_pen(colour, 1, SOLID))
        baseline, room = rect.center().y() + 0.35 * size, max(rect.width(), 1)
        if width <= room + 1:
            qt.drawText(QPointF(rect.left() + align * (room - width), baseline), text)
            return width
        before = qt.transform()
        qt.translate(rect.left(), baseline)
        qt.scale(room / width, 1)
        qt.drawText(QPointF(), text)
        qt.setTransform(before)
        return room

    @contextmanager
    def faded(self, faded: bool) -> Iterator[None]:
        before = self.qt.opacity()
        if faded:
            self.qt.setOpacity(0.22)
        yield
        self.qt.setOpacity(before)


@contextmanager
def font_family(family: str) -> Iterator[None]:
    """Measure and draw all text in this family, or for "" in the usual one."""
    token = _family.set(family)
    try:
        yield
    finally:
        _family.reset(token)


def font(size: int, bold: bool = False) -> QFont:
    return _font(size, bold, _family.get())


def text_width(text: str, size: int, bold: bool = False) -> float:
    return _text_width(text, size, bold, _family.get())


@cache
def _font(size: int, bold: bool, family: str) -> QFont:
    result = QFont(family or _ARIAL[0])
    result.setFamilies([family, *_ARIAL] if family else list(_ARIAL))
    result.setStyleHint(QFont.StyleHint.SansSerif)
    result.setPixelSize(size)
    result.setBold(bold)
    result.setFeature(QFont.Tag("liga"), 0)  # A ligature hides its word from a search of the PDF.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@lru_cache(maxsize=16384)
def _text_width(text: str, size: int, bold: bool, family: str) -> float:
    return QFontMetricsF(_font(size, bold, family)).horizontalAdvance(text)


@lru_cache(maxsize=16384)
def _elided(text: str, size: int, bold: bool, room: int, family: str) -> str:
    text = printable(text)
    if _text_width(text, size, bold, family) <= room + 1:
        return text
    # Names in one network tend to share their start, so the end is kept too.
    metrics = QFontMetricsF(_font(size, bold, family))
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, 0.85 * room)


@lru_cache(maxsize=512)
def _pen(colour: str | None, width: float, dashes: tuple[float, ...]) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap if dashes == DASHED else Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes:
        pen.setDashPattern([max(length, 1) for length in dashes] if width == 0 else dashes)
    return pen


@cache
def _brush(colour: str | None) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


@lru_cache(maxsize=512)
def _hatching(width: float, height: float, step: int) -> list[QLineF]:
    return [
        QLineF(max(d - height, 0), min(d, height), min(d, width), max(d - width, 0))
        for d in range(step, int(width + height), step)
    ]


@lru_cache(maxsize=512)
def _stipple(width: float, height: float, step: int) -> list[QRectF]:
    rows, dot = max(1, round(height / step * 1.2)), step / 4.2
    return [
        QRectF(x, (row + 0.5) * height / rows - dot / 2, dot, dot)
        for row in range(rows)
        for x in range(1 + row % 2 * step // 2, int(width - dot), step)
    ]
