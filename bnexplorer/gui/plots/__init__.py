"""Plots. Each draws a `Sketch`, which is plain data, so that a worker can draw it again to save."""

from bnexplorer.gui.plots.axis import Scale
from bnexplorer.gui.plots.plot import Plot
from bnexplorer.gui.plots.sketch import Bars, Label, Line, Rule, Sketch

__all__ = ["Bars", "Label", "Line", "Plot", "Rule", "Scale", "Sketch"]
