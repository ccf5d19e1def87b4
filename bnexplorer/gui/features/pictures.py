"""Saving and copying pictures of the graph and of the whole window, and writing a report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from bnexplorer.gui.dialogs import ask_where_to_save
from bnexplorer.gui.export import KINDS, save_picture, save_widget
from bnexplorer.gui.export.figures import encode_for_clipboard
from bnexplorer.gui.export.picture_dialog import PictureDialog, stored_style, whole_subject
from bnexplorer.gui.export.report_dialog import ReportDialog
from bnexplorer.gui.export.subject import Subject
from bnexplorer.gui.sharing import copy_png
from bnexplorer.gui.shell import Shell
from bnexplorer.gui.writing import write_in_turn
from bnexplorer.workspace.style import Style

SAVING = "Saving the picture"


def install(shell: Shell) -> None:
    def save_window() -> None:
        if path := ask_where_to_save(shell, "Save Window Picture", KINDS, "-window"):
            shell.attempt(lambda: save_widget(shell.window, path), f"Saved {path.name}.")

    def copy_graph() -> None:
        _copy(shell, whole_subject(shell), stored_style(shell.settings))

    def export(name: str) -> None:
        if _is_finished(shell):
            shell.exports.values[name]()

    shell.exports.set(save=partial(_choose_picture, shell), copy=copy_graph)
    add = partial(shell.add_action, enabled=lambda: shell.state.network.nodes)
    tip = "The graph as PNG, SVG or PDF, with a preview"
    save = add("File/export", "Save &Picture…", partial(export, "save"), "Ctrl+E", tip)
    add("File/export", "Save &Window Picture…", save_window, tip="The graph with the panels")
    tip = "The question and its answers, as HTML or PDF"
    add("File/export", "Write &Report…", partial(_choose_report, shell), "Ctrl+R", tip)
    tip = "The whole graph, in the style of the last picture"
    copy = add("Edit/clipboard", "Copy &Picture", partial(export, "copy"), "Ctrl+Shift+C", tip)

    def fill_menu(menu: QMenu) -> None:
        menu.addActions([copy, save])
        menu.addSeparator()

    shell.background_menu_opening.connect(fill_menu)


def _is_finished(shell: Shell) -> bool:
    """If not, the numbers would be those of the tables before their edit."""
    if unfinished := shell.state.unfinished:
        shell.banner.say("refused", unfinished, error=True)
    return not unfinished


def _choose_picture(shell: Shell) -> None:
    dialog = PictureDialog(shell)
    if dialog.exec():
        if dialog.path:
            work = partial(save_picture, dialog.subject(), dialog.chosen_style(), dialog.path)
            _write(shell, SAVING, work, dialog.path)
        else:
            _copy(shell, dialog.subject(), dialog.chosen_style())
    dialog.deleteLater()


def _choose_report(shell: Shell) -> None:
    from bnexplorer.gui.export import report
    from bnexplorer.workspace.report.sections import Brief

    if not _is_finished(shell):
        return
    dialog, workspace = ReportDialog(shell), shell.workspace
    if dialog.exec() and (
        path := ask_where_to_save(shell, "Write Report", report.KINDS, "-report")
    ):
        brief = Brief(shell.state, workspace.title, workspace.path, path, dialog.sections())
        _write(shell, "Writing the report", partial(report.save_report, brief), path)
    dialog.deleteLater()


def _copy(shell: Shell, subject: Subject, style: Style) -> None:
    def copied(result: tuple[bytes, str]) -> None:
        png, warning = result
        copy_png(png)
        shell.notify(f"Copied the picture. {warning}".strip())

    shell.run("Copying the picture", encode_for_clipboard, subject, style, then=copied)


def _write(shell: Shell, activity: str, work: Callable[[], object], path: Path) -> None:
    write_in_turn(shell, activity, path, work, lambda _: shell.notify(f"Saved {path.name}."))
