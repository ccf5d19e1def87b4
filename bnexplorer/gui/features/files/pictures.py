"""Saving and copying pictures of the graph and of the whole window, and writing a report."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from bnexplorer.gui.export import KINDS, ExportError, save_picture
from bnexplorer.gui.export.picture_dialog import PictureDialog, request_for, stored_style
from bnexplorer.gui.export.saving import encode_for_clipboard
from bnexplorer.gui.export.subject import FigureRequest
from bnexplorer.gui.export.widgets import grab_widget
from bnexplorer.gui.shell.dialogs import ask_where_to_save
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.shell.writing import SAVING_PICTURE, copy_when_ready, write_in_turn
from bnexplorer.gui.widgets.deferred import after_paint
from bnexplorer.reports.style import Style
from bnexplorer.workers.worker import Activity

_DIALOG_GONE = 0.03

WRITING_REPORT = Activity("report", "Writing the report")


def install(shell: Shell) -> None:
    def copy_graph() -> None:
        view = shell.canvas.view
        request = request_for(shell, view, whole=not shell.canvas.shows_part(view))
        _copy(shell, request, stored_style(shell.settings))

    def export(name: str) -> None:
        if _is_finished(shell):
            shell.exports.values[name]()

    shell.exports.set(save=partial(_choose_picture, shell), copy=copy_graph)
    add = partial(shell.add_action, enabled=lambda: shell.state.network.nodes)
    tip = "The graph as PNG, SVG, PDF, TikZ or DOT, with a preview"
    save = add(
        "save_picture", "File/export", "Save &Picture…", partial(export, "save"), "Ctrl+E", tip
    )
    tip = "The graph with the panels"
    add(
        "save_window_picture",
        "File/export",
        "Save &Window Picture…",
        partial(_save_window, shell),
        tip=tip,
    )
    tip = "The question and its answers, as HTML or PDF"
    add(
        "write_report",
        "File/export",
        "Write &Report…",
        partial(_choose_report, shell),
        "Ctrl+R",
        tip,
    )
    tip = "The graph in this tab, in the style of the last picture"
    copy = add(
        "copy_picture",
        "Edit/clipboard",
        "Copy &Picture",
        partial(export, "copy"),
        "Ctrl+Shift+C",
        tip,
    )

    def fill_menu(menu: QMenu) -> None:
        menu.addActions([copy, save])
        menu.addSeparator()

    shell.background_menu_opening.connect(fill_menu)


def _is_finished(shell: Shell) -> bool:
    """If not, the numbers would be those of the tables before their edit."""
    if unfinished := shell.state.unfinished:
        shell.refuse(unfinished)
    return not unfinished


def _choose_picture(shell: Shell) -> None:
    dialog = PictureDialog(shell)
    if dialog.exec():
        if dialog.path:
            work = partial(save_picture, dialog.subject(), dialog.chosen_style(), dialog.path)
            write_in_turn(shell, SAVING_PICTURE, dialog.path, work)
        else:
            _copy(shell, dialog.subject(), dialog.chosen_style())
    dialog.deleteLater()


def _save_window(shell: Shell) -> None:
    """Only this thread can paint the live window, so each stage of that takes a turn of its own."""

    def prepare(path: Path) -> None:
        try:
            paint = grab_widget(shell.window, path)
        except ExportError as error:
            shell.banner.say(SAVING_PICTURE, str(error), error=True)
        else:
            after_paint(shell.window, lambda: write_in_turn(shell, SAVING_PICTURE, path, paint()))

    if path := ask_where_to_save(shell, "Save Window Picture", KINDS, "-window"):
        shell.loop.post(partial(prepare, path), _DIALOG_GONE)


def _choose_report(shell: Shell) -> None:
    from bnexplorer.gui.export import report
    from bnexplorer.gui.export.report_dialog import ReportDialog
    from bnexplorer.reports.context import ReportRequest

    if not _is_finished(shell):
        return
    dialog, workspace = ReportDialog(shell), shell.workspace
    if dialog.exec() and (
        path := ask_where_to_save(shell, "Write Report", report.KINDS, "-report")
    ):
        request = ReportRequest(
            shell.state, workspace.title, workspace.path, path, dialog.sections()
        )
        work = partial(report.save_report, request)
        write_in_turn(shell, WRITING_REPORT, path, work, partial(_announce, shell, path))
    dialog.deleteLater()


def _announce(shell: Shell, path: Path, warning: str) -> None:
    shell.notify(f"Saved {path.name}.")
    if warning:
        shell.banner.say("report_font", warning)


def _copy(shell: Shell, subject: FigureRequest, style: Style) -> None:
    copy_when_ready(shell, "picture", partial(encode_for_clipboard, subject, style))
