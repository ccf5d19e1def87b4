"""A plot's axis, with ticks at round values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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


@dataclass
class Scale:
    """How an axis reads. A worker is sent its `text`, which therefore cannot be a lambda."""

    caption: str = ""
    text: Format = "{:g}".format
    log: bool = False
    whole: bool = False
    grid: bool = False
    ticks: list[tuple[float, str]] | None = None
    ends: tuple[float, float] | None = None
    padding: float = 0

    def place(self, values: ArrayLike) -> Table:
        """Where values lie along the axis. What a logarithm cannot show becomes a gap."""
        places = np.asarray(values, dtype=np.float64)
        return np.log10(np.where(places > 0, places, np.nan)) if self.log else places

    def mark(self, values: Sequence[float], texts: Sequence[str]) -> None:
        """Put ticks at these values alone."""
        self.ticks = list(zip(self.place(values).tolist(), texts, strict=True))

    def span(self, values: ArrayLike, padding: float) -> None:
        places = self.place(values)
        if (finite := places[np.isfinite(places)]).size:
            self.ends, self.padding = (finite.min(), finite.max()), padding


class Axis(pg.AxisItem):  # type: ignore[misc]
    """One level of ticks at round values, labelled in real units even when logarithmic."""

    def __init__(self, side: str) -> None:
        self._scale = Scale()
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=6, tickAlpha=255, hideOverlappingLabels=False)

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = sorted((low, high))
        most = max(3, int(pixels / _PIXELS_PER_TICK[self.orientation]))
        if self._scale.log:
            return [(1, round_exponents(low, high, most))]
        return [(1, round_values(low, high, most, least_step=int(self._scale.whole)))]

    def tickStrings(self, places: list[float], scale: float, spacing: float) -> list[str]:
        return [self._scale.text(10**place if self._scale.log else place) for place in places]

    def present(self, scale: Scale, theme: Theme, weight: float) -> None:
        self._scale = scale
        self.setGrid(255 if scale.grid else False)
        self.setTicks([scale.ticks] if scale.ticks else None)
        self.setPen(theme.border, width=weight)
        self.setTickPen(mix(theme.surface, theme.border, 0.55), width=weight)
        self.setTextPen(theme.muted)
        self.setLabel(escape(scale.caption), color=theme.muted)
