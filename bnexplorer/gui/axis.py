"""A plot's axis, with ticks at round values."""

import math
from collections.abc import Callable
from html import escape

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike

from bnexplorer.gui.theme import Theme, mix
from bnexplorer.model import Table

Format = Callable[[float], str]
Ticks = list[tuple[float, list[float]]]

_PIXELS_PER_TICK = {"bottom": 70, "left": 34}


def round_values(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    """The multiples within a range of a step of 1, 2 or 5 times a power of ten."""
    rough = max((high - low) / most, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def round_exponents(low: float, high: float, most: int) -> list[float]:
    """The logarithms of round values, for a range of logarithms."""
    if high - low < 0.7:
        return [math.log10(value) for value in round_values(10**low, 10**high, most)]
    for mantissas in ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3)):
        decades = range(math.floor(low), math.ceil(high))
        exponents = [decade + math.log10(m) for decade in decades for m in mantissas]
        if len(within := [e for e in exponents if low <= e <= high]) <= most:
            return within
    return round_values(low, high, most, least_step=1)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """One level of ticks at round values, labelled in real units even when logarithmic."""

    def __init__(self, side: str, label: str, text: Format, log: bool, whole: bool) -> None:
        self.caption, self.text, self.log, self.whole = label, text, log, whole
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=6, tickAlpha=255, hideOverlappingLabels=False)

    def place(self, values: ArrayLike) -> Table:
        """Where values lie along the axis. What a logarithm cannot show becomes a gap."""
        places = np.asarray(values, dtype=np.float64)
        return np.log10(np.where(places > 0, places, np.nan)) if self.log else places

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = sorted((low, high))
        most = max(3, int(pixels / _PIXELS_PER_TICK[self.orientation]))
        if self.log:
            return [(1, round_exponents(low, high, most))]
        return [(1, round_values(low, high, most, least_step=int(self.whole)))]

    def tickStrings(self, places: list[float], scale: float, spacing: float) -> list[str]:
        return [self.text(10**place if self.log else place) for place in places]

    def describe(self, caption: str, text: Format | None = None) -> None:
        """Change the caption, and with `text` how the values read."""
        self.caption, self.text = caption, text or self.text
        self.setLabel(escape(caption), **self.labelStyle)

    def set_theme(self, theme: Theme, weight: float = 1) -> None:
        self.setPen(theme.border, width=weight)
        self.setTickPen(mix(theme.surface, theme.border, 0.55), width=weight)
        self.setTextPen(theme.muted)
        self.setLabel(escape(self.caption), color=theme.muted)
