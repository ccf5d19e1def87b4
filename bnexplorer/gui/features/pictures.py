"""Saving and copying pictures of the graph and of the whole window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from bnexplorer.gui.dialogs import ask_where_to_save
from bnexplorer.gui.export import figure_image, save_figure, save_widget
from bnexplorer.gui.shell import Shell
from bnexplorer.model import BNExplorerError

KINDS = {"PNG image": ".png", "SVG drawing": ".svg", "PDF document": ".pdf"}


def install(shell: Shell) -> None:
    def save_graph() -> None:
        if path := ask_where_to_save(shell, "Save Picture", KINDS, f"-{shell.canvas.view}"):
            attempt(shell, lambda: save_figure(shell.canvas.figure(), path), _saved(path))

    def save_window() -> None:
        if path := ask_where_to_save(shell, "Save Window Picture", KINDS, "-window"):
            attempt(shell, lambda: save_widget(shell.window, path), _saved(path))

    def copy_graph() -> None:
        QGuiApplication.clipboard().setImage(figure_image(shell.canvas.figure()))

    add = partial(shell.add_action, enabled=lambda: shell.state.network.nodes)
    add("File/export", "Save &Picture…", save_graph, "Ctrl+E", "The graph as PNG, SVG or PDF")
    add("File/export", "Save &Window Picture…", save_window, tip="The graph with the panels")
    copy = partial(attempt, shell, copy_graph, "Copied the picture.")
    add("Edit/clipboard", "Copy &Picture", copy, "Ctrl+Shift+C")


def _saved(path: Path) -> str:
    return f"Saved {path.name}."


def attempt(shell: Shell, work: Callable[[], object], confirmation: str) -> None:
    """Do something quick, and either confirm it or say why it failed."""
    shell.banner.dismiss("picture")
    try:
        work()
    except BNExplorerError as error:
        shell.banner.say("picture", str(error), error=True)
    else:
        shell.notify(confirmation)
