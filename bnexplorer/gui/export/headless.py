"""From a network and a question to a figure, with no window or display."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from bnexplorer.graphs.clique_tree import compile_tree
from bnexplorer.graphs.layout import layout_network, layout_tree
from bnexplorer.graphs.relevance import relevance
from bnexplorer.gui.canvas import Display, Figure, View
from bnexplorer.gui.export.devices import checked_suffix
from bnexplorer.gui.export.figures import save_figure
from bnexplorer.gui.theme import LIGHT, Theme
from bnexplorer.inference.api import Inference
from bnexplorer.model import Evidence, Network, UnknownName


def ensure_application() -> QApplication:
    """The running application, or a new one that needs no display."""
    if isinstance(app := QApplication.instance(), QApplication):
        return app
    qInstallMessageHandler(_report)
    # On Windows there is always a desktop, and Qt's offscreen platform finds no fonts.
    return QApplication(["bnexplorer", "-platform", "windows" if os.name == "nt" else "offscreen"])


def _report(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Pass on Qt's messages, except its remarks that there is no screen."""
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def make_figure(
    network: Network, evidence: Evidence, targets: Iterable[str], view: View | str
) -> Figure:
    """Answer the question and lay out one view of it. Raises if the evidence is impossible."""
    if view not in tuple(View):
        raise UnknownName.among(f"There is no view {view!r}", view, map(str, View))
    view, targets = View(view), list(targets)
    found = relevance(network, targets, evidence) if targets else None
    inference = Inference(network)
    inference.set_evidence(evidence)
    # A clique tree shows no posteriors, but asking for one still tests the evidence.
    wanted = list(evidence)[:1] if view is View.CLIQUES else network.variables
    display = Display(
        evidence=evidence,
        posteriors=dict(inference.posteriors_within_budget(wanted)),
        targets=frozenset(targets),
        relevance=found,
    )
    if view is View.CLIQUES:
        tree = compile_tree(network)
        return Figure(network, view, display, tree=tree, tree_layout=layout_tree(network, tree))
    return Figure(network, view, display, layout_network(network))


def export_view(
    network: Network,
    evidence: Evidence,
    targets: Iterable[str],
    view: View | str,
    path: str | Path,
    *,
    theme: Theme = LIGHT,
    legend: bool = True,
    caption: str = "",
    transparent: bool = False,
    scale: float | None = None,
) -> None:
    checked_suffix(path)
    figure = make_figure(network, evidence, targets, view)
    ensure_application()
    save_figure(
        figure,
        path,
        theme=theme,
        legend=legend,
        caption=caption,
        transparent=transparent,
        scale=scale,
    )
