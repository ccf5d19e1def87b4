"""A graph set on its paper, above its legend and caption."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QTransform

from bnexplorer.gui.canvas import Figure, View
from bnexplorer.gui.canvas import legend as key
from bnexplorer.gui.canvas.painter import Painter
from bnexplorer.gui.export.devices import DPI, Drawing
from bnexplorer.gui.export.footer import TEXT, Footer, LabelKey
from bnexplorer.gui.export.headless import ensure_application
from bnexplorer.gui.export.subject import FigureRequest
from bnexplorer.gui.theme import THEMES
from bnexplorer.layout.arrangement import USUAL_SPACE
from bnexplorer.layout.cliques import CHIP_TEXT
from bnexplorer.layout.footprint import NAME_TEXT, STATE_TEXT
from bnexplorer.model.display import plural
from bnexplorer.reports.style import Style, Width

MM = DPI / 25.4
POINT = DPI / 72
_LEAST_TEXT_WIDTH = 340
_NATURAL_PAGE = 1100
"""On a wider figure the legend and caption grow, to stay legible when it is shrunk to a page."""
_MOST_LISTED = 40
LEAST_TEXT_PIXELS = 7


class Paper(NamedTuple):
    """The room that a figure may take, in units of 1/96 inch."""

    width: int
    most_height: float
    margin: float
    most_zoom: float
    text_zoom: float
    """Of the legend and caption."""
    least_points: float


PAPERS = {
    Width.COLUMN: Paper(round(85 * MM), 225 * MM, 3, 0.97, 0.8, 5),
    Width.PAGE: Paper(round(170 * MM), 225 * MM, 3, 0.97, 0.89, 5),
    Width.SLIDE: Paper(1280, 720, 28, 2.2, 1.5, 9),
}


class ComposedFigure(NamedTuple):
    """A figure's drawing, the size of its text, and where its nodes are."""

    drawing: Drawing
    points: float
    """The size of the graph's smallest text."""
    boxes: Mapping[str, QRectF]
    """Where in the drawing each variable is."""


def finish(
    subject: FigureRequest, style: Style, paper: Paper | None = None, reserved: float = 0
) -> Figure:
    """The figure, laid out for some `paper`, by default the one that the style names.

    `reserved` is the height of a key, which the graph must leave free.
    """
    if (paper := paper or PAPERS.get(style.width)) is None:
        # The window's arrangement was spaced for the full names.
        return subject.finish(style.probabilities, USUAL_SPACE if style.short_labels else None)
    footer = paper.text_zoom * (key.LINE + 12) * (style.legend or bool(style.caption))
    footer += min(reserved, paper.most_height / 2)
    width, height = paper.width - 2 * paper.margin, paper.most_height - 2 * paper.margin - footer
    # A slide is read from further off, so its layout is judged at the size of its text.
    scale = max(paper.text_zoom, 1)
    return subject.finish(style.probabilities, (width / scale, height / scale))


def compose(
    figure: Figure, style: Style, paper: Paper | None = None, meanings: Mapping[str, str] = {}
) -> ComposedFigure:
    """Set a finished figure on some `paper`, by default the one that the style names.

    `meanings` is the key to its short labels.
    """
    ensure_application()
    scene, theme = figure.scene(), THEMES[style.colours]
    assert scene is not None
    bounds = scene.bounds(exact=True)
    entries = key.entries(figure.view, scene) if style.legend else []
    words = caption_of(figure, style, scene.all_variables())
    footed = bool(entries or words or meanings)
    paper = paper or PAPERS.get(style.width) or _natural(bounds.width(), footed)

    room = paper.width - 2 * paper.margin
    # The footer shrinks with the graph's labels, and further if it would crowd out the graph.
    graph_zoom = min(room / bounds.width(), paper.most_height / bounds.height())
    least = paper.least_points * POINT / TEXT
    text_zoom = min(max(graph_zoom, 1.2 * least), paper.text_zoom) if least else paper.text_zoom
    footer = Footer(entries, meanings, words, room, text_zoom)
    while footer.height > paper.most_height / 2 - 2 * paper.margin and footer.zoom > least:
        footer = Footer(entries, meanings, words, room, max(0.95 * footer.zoom, least))
    headroom = max(paper.most_height - 2 * paper.margin - footer.height, paper.most_height / 3)
    zoom = min(paper.most_zoom, room / bounds.width(), headroom / bounds.height())
    bottom = paper.margin + zoom * bounds.height()
    size = QSize(paper.width, math.ceil(bottom + footer.height + paper.margin))
    placing = QTransform().translate(paper.width / 2, paper.margin).scale(zoom, zoom)
    placing.translate(-bounds.center().x(), -bounds.top())

    def paint(qt: QPainter) -> None:
        if not style.transparent:
            colour = QColor(theme.canvas if theme.dark else theme.surface)
            qt.fillRect(0, 0, size.width() + 1, size.height() + 1, colour)
        painter = Painter(qt, theme, controls=False)
        qt.save()
        qt.setTransform(placing, combine=True)
        scene.paint(painter, bounds)
        qt.restore()
        qt.translate(paper.margin, bottom)
        footer.paint(painter)

    smallest = STATE_TEXT if style.probabilities else NAME_TEXT
    smallest = CHIP_TEXT if figure.view is View.CLIQUES else smallest
    title = f"{figure.network.name} {figure.view.label}".strip()
    drawing = Drawing(
        size, paint, title, LEAST_TEXT_PIXELS / (smallest * zoom), not style.transparent
    )
    nodes = enumerate(scene.rects) if figure.view is not View.CLIQUES else ()
    boxes = {name: placing.mapRect(rect) for box, rect in nodes for name in scene.variables(box)}
    return ComposedFigure(drawing, smallest * zoom / POINT, boxes)


def key_height(meanings: Mapping[str, str], style: Style) -> float:
    """The most room that a key to short labels takes on the style's paper."""
    if (paper := PAPERS.get(style.width)) is None:
        return 0
    measure = (paper.width - 2 * paper.margin) / paper.text_zoom
    return paper.text_zoom * LabelKey(meanings, measure).height


def _natural(graph_width: float, footed: bool) -> Paper:
    width, margin = math.ceil(max(graph_width, _LEAST_TEXT_WIDTH * footed)), 18
    return Paper(width + 2 * margin, math.inf, margin, 1, max(1, width / _NATURAL_PAGE), 0)


def caption_of(figure: Figure, style: Style, shown: Collection[str]) -> str:
    if style.caption is not True:
        return style.caption or ""
    network, display = figure.network, figure.display
    findings = display.evidence.describe(network)
    if len(findings) > _MOST_LISTED + 1:
        findings[_MOST_LISTED:] = [f"and {len(findings) - _MOST_LISTED:,} more findings"]
    sentences = [f"Evidence: {'; '.join(findings)}." if findings else "No evidence."]
    if targets := [node.label for node in network.nodes if node.name in display.targets]:
        sentences.append(f"Target{'s' * (len(targets) > 1)}: {', '.join(targets)}.")
    if len(shown) < len(network.nodes):
        sentences.append(f"Showing {len(shown):,} of {plural(len(network.nodes), 'variable')}.")
    if style.probabilities and figure.view is not View.CLIQUES and display.explanation:
        sentences.append("The boxed states are the most probable explanation.")
    return " ".join(sentences)
