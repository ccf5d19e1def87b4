"""The base of every plot: themed, calm, and spoken to in real units."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QMenu, QSizePolicy, QVBoxLayout, QWidget
from shiboken6 import isValid

from bnexplorer.formats.files import write_atomically
from bnexplorer.gui.axis import Axis, Format
from bnexplorer.gui.export.devices import DPI, KINDS, Drawing, checked_suffix, encode, rasterise
from bnexplorer.gui.export.widgets import draw_widget
from bnexplorer.gui.sharing import ask_for_dpi, passing_menu, save_from
from bnexplorer.gui.theme import LIGHT, Theme

_LEGEND_SAMPLE = 36
_AXIS_ROOM = 100
_DASHES = (3, 3)
_ON_PAPER = QSize(640, 380)
_PRINT_DPI = 300
_waiting: deque["Plot"] = deque()
"""The plots that are on show and wait for their turn to be drawn."""


class Plot(QWidget):
    """Subclasses override `draw`, and call `redraw` when their data changes.

    pyqtgraph's widget takes a frame to build or to fill, so that waits until it is seen, and
    plots take turns.
    """

    def __init__(
        self,
        x_label: str = "",
        y_label: str = "",
        *,
        title: str = "",
        log_x: bool = False,
        log_y: bool = False,
        whole_x: bool = False,
        whole_y: bool = False,
        x_format: Format = "{:g}".format,
        y_format: Format = "{:g}".format,
        legend: bool = True,
    ) -> None:
        super().__init__()
        self.theme = LIGHT
        self.title = title
        self.weight = 1.0
        """Multiplies the width of pens, which pyqtgraph measures in the pixels of the output."""
        self.x_axis = Axis("bottom", x_label, x_format, log_x, whole_x)
        self.y_axis = Axis("left", y_label, y_format, log_y, whole_y)
        self.y_axis.setGrid(255)
        self._wants_legend, self._has_legend, self._built = legend, False, False
        self._outdated = True
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setAccessibleName(title or y_label)

    @property
    def view(self) -> Any:
        self.build()
        return self._view

    @property
    def item(self) -> Any:
        return self.view.getPlotItem()

    @property
    def legend(self) -> Any:
        self.build()
        return self._legend

    def build(self) -> None:
        """Make the widget, and bring it up to date."""
        if not self._built:
            self._make_view()
        if self._outdated:
            self._outdated = False
            self._dress()
            self._draw_afresh()

    def _make_view(self) -> None:
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        self._outdated = False
        self._view, self._built = pg.PlotWidget(axisItems=axes, enableMenu=False), True
        # A cached background would be a bitmap in SVG and PDF.
        self.view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        self.item.layout.setContentsMargins(6, 8, 14, 4)
        self.y_axis.setZValue(self.item.vb.zValue() - 1)
        self._legend = pg.LegendItem(frame=False, horSpacing=6)
        self.legend.setEnabled(False)
        self.legend.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        self._set_legend(self._wants_legend)
        self._layout.addWidget(self.view)
        if self.isVisible():
            self.view.show()
            self._layout.activate()
        self._outdated = True

    def showEvent(self, event: QShowEvent) -> None:
        self._ask_for_a_turn()

    def _ask_for_a_turn(self) -> None:
        if self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            self.build()  # It is about to be saved.
        elif self._outdated and self not in _waiting:
            if not _waiting:
                QTimer.singleShot(1, _build_next)
            _waiting.append(self)

    def draw(self) -> None:
        """Add the marks to an empty plot, in the colours of `self.theme`."""

    def redraw(self) -> None:
        """In a moment if it is on show, or else when it next is."""
        self._outdated = True
        if self.isVisible():
            self._ask_for_a_turn()

    def _draw_afresh(self) -> None:
        self.item.clear()
        self.legend.clear()
        self.draw()
        self._wrap_legend()
        self.item.setTitle(escape(self.title) or None, color=self.theme.text, bold=True)
        self.item.layout.invalidate()  # A legend that has changed size is adrift till then.
        self.item.layout.activate()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.redraw()

    def line(
        self,
        xs: ArrayLike,
        ys: ArrayLike,
        colour: str,
        name: str = "",
        *,
        dashed: bool = False,
        marks: bool = True,
        symbol: str = "o",
        joined: bool = True,
    ) -> None:
        """A series. NaN leaves a gap. `symbol` is one of pyqtgraph's: "o", "s", "t1", "d"."""
        series = pg.PlotDataItem(
            self.x_axis.place(xs),
            self.y_axis.place(ys),
            pen=pg.mkPen(colour, width=1.8 * self.weight, dash=_DASHES if dashed else None)
            if joined
            else None,
            symbol=symbol if marks else None,
            symbolSize=7 if joined else 5,
            symbolPen=pg.mkPen(colour, width=self.weight),
            symbolBrush=self.theme.surface if dashed else colour,
            connect="finite",
            antialias=True,
            useCache=False,  # Cached symbols would be bitmaps in SVG and PDF.
        )
        self._add(series, name)

    def bars(
        self,
        xs: ArrayLike,
        heights: ArrayLike,
        colour: str,
        name: str = "",
        *,
        width: float = 0.8,
        base: float = 0,
    ) -> None:
        """Bars from `base` up a linear y axis. `width` is in decades if x is logarithmic."""
        places = self.x_axis.place(xs)
        pen = pg.mkPen(None)
        self._add(
            pg.BarGraphItem(x=places, y0=base, height=heights, width=width, brush=colour, pen=pen),
            name,
        )

    def rule(self, colour: str, *, x: float | None = None, y: float | None = None) -> None:
        """A dashed line across the plot, at an `x` or at a `y`."""
        pen = pg.mkPen(colour, width=1.2 * self.weight, dash=_DASHES)
        for value, axis, angle in ((x, self.x_axis, 90), (y, self.y_axis, 0)):
            if value is not None:
                self._add(pg.InfiniteLine(float(axis.place(value)), angle, pen))

    def label(
        self, x: float, y: float, text: str, colour: str, anchor: tuple[float, float] = (0.5, 0.5)
    ) -> None:
        """Plain text. `anchor` is the point of its box that lies at (x, y); (0, 0) is top left."""
        item = pg.TextItem(text, QColor(colour), anchor=anchor)
        item.setPos(float(self.x_axis.place(x)), float(self.y_axis.place(y)))
        self._add(item)

    def mark(self, axis: Axis, values: Sequence[float], texts: Sequence[str]) -> None:
        """Put an axis's ticks at these values alone."""
        axis.setTicks([list(zip(axis.place(values).tolist(), texts, strict=True))])

    def span(self, xs: ArrayLike, ys: ArrayLike, padding: float = 0.05) -> None:
        """Show the range of these values, rather than that of the marks."""
        for axis, values, show in (
            (self.x_axis, xs, self.item.setXRange),
            (self.y_axis, ys, self.item.setYRange),
        ):
            places = axis.place(values)
            if (finite := places[np.isfinite(places)]).size:
                show(finite.min(), finite.max(), padding=padding)

    def settle(self) -> None:
        """Lay out a plot that is not on screen. Axes learn their width only by being painted."""
        for _ in range(2):
            self.view.grab()
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)

    def save(self, path: Path, dpi: float = _PRINT_DPI) -> None:
        """Write PNG, SVG or PDF, by the suffix."""
        suffix = checked_suffix(path)
        scale = dpi / DPI if suffix == ".png" else 1
        with self._on_paper(scale) as drawing:
            write_atomically(path, encode(drawing, suffix, scale))

    def copy(self) -> None:
        with self._on_paper(scale := _PRINT_DPI / DPI) as drawing:
            QGuiApplication.clipboard().setImage(rasterise(drawing, scale))

    def offer_export(self, menu: QMenu) -> None:
        def write(path: Path) -> None:
            if checked_suffix(path) != ".png":
                self.save(path)
            elif dpi := ask_for_dpi(self, _PRINT_DPI):
                self.save(path, dpi)

        menu.addAction("Copy Picture", self.copy)
        menu.addAction("Save Picture…", lambda: save_from(self, "Save Picture", KINDS, write))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.offer_export(menu := passing_menu(self))
        menu.popup(event.globalPos())

    @contextmanager
    def _on_paper(self, scale: float) -> Iterator[Drawing]:
        """Light, named and as wide as a page, however it is shown. The screen never sees this."""
        self.build()
        size, theme, title, had_legend = self.size(), self.theme, self.title, self._has_legend
        self.title = title if self.y_axis.caption else title or self.accessibleName()
        self._set_legend(True)
        self._restyle(_ON_PAPER, LIGHT, scale)
        try:
            yield draw_widget(self)
        finally:
            self.title = title
            self._set_legend(had_legend)
            self._restyle(size, theme, 1)

    def _set_legend(self, wanted: bool) -> None:
        if wanted and not self._has_legend:
            # Under the axis, where it covers no data.
            self.item.layout.addItem(self.legend, 4, 1, Qt.AlignmentFlag.AlignHCenter)
        elif self._has_legend and not wanted:
            self.item.layout.removeItem(self.legend)
        self._has_legend = wanted

    def _restyle(self, size: QSize, theme: Theme, weight: float) -> None:
        self.weight = weight
        self.set_theme(theme)
        self.resize(size)
        self.view.resize(size)
        self.settle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._built:
            self._wrap_legend()

    def _wrap_legend(self) -> None:
        """Break the legend into even rows, or it would push the plot out of the widget."""
        widths = [label.itemRect().width() + _LEGEND_SAMPLE for _, label in self.legend.items]
        if widths:
            across = max(1, (self.width() - _AXIS_ROOM) // max(widths))
            self.legend.setColumnCount(math.ceil(len(widths) / math.ceil(len(widths) / across)))
            self.legend.updateGeometry()
            self.item.resize(self.width(), self.height())

    def _add(self, item: Any, name: str = "") -> None:
        self.item.addItem(item)
        if name and self._has_legend:
            self.legend.addItem(item, escape(name))

    def _dress(self) -> None:
        self.view.setBackground(self.theme.surface)
        self.legend.setLabelTextColor(self.theme.text)
        self.x_axis.set_theme(self.theme, self.weight)
        self.y_axis.set_theme(self.theme, self.weight)


def _build_next() -> None:
    plot = _waiting.popleft()
    if _waiting:
        QTimer.singleShot(1, _build_next)
    if isValid(plot):
        plot.build()
