"""Saving and copying pictures of the graph and of the whole window."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from bnexplorer.gui.dialogs import ask_where_to_save
from bnexplorer.gui.export import figure_image, save_figure, save_widget
from bnexplorer.gui.shell import Shell

KINDS = {"PNG image": ".png", "SVG drawing": ".svg", "PDF document": ".pdf"}


def install(shell: Shell) -> None:
    def save_graph() -> None:
        if path := ask_where_to_save(shell, "Save Picture", KINDS, f"-{shell.canvas.view}"):
            shell.attempt(lambda: save_figure(shell.canvas.figure(), path), _saved(path))

    def save_window() -> None:
        if path := ask_where_to_save(shell, "Save Window Picture", KINDS, "-window"):
            shell.attempt(lambda: save_widget(shell.window, path), _saved(path))

    def copy_graph() -> None:
        QGuiApplication.clipboard().setImage(figure_image(shell.canvas.figure()))

    add = partial(shell.add_action, enabled=lambda: shell.state.network.nodes)
    add("File/export", "Save &Picture…", save_graph, "Ctrl+E", "The graph as PNG, SVG or PDF")
    add("File/export", "Save &Window Picture…", save_window, tip="The graph with the panels")
    copy = partial(shell.attempt, copy_graph, "Copied the picture.")
    add("Edit/clipboard", "Copy &Picture", copy, "Ctrl+Shift+C")


def _saved(path: Path) -> str:
    return f"Saved {path.name}."
