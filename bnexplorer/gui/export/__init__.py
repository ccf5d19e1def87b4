"""Graph views and widgets as PNG, SVG or PDF."""

from bnexplorer.gui.export.devices import SUFFIXES, ExportError
from bnexplorer.gui.export.figures import figure_image, save_figure, save_widget
from bnexplorer.gui.export.headless import ensure_application, export_view, make_figure

__all__ = [
    "SUFFIXES",
    "ExportError",
    "ensure_application",
    "export_view",
    "figure_image",
    "make_figure",
    "save_figure",
    "save_widget",
]
