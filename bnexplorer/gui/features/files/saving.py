"""Saving, the mark of unsaved work, and the question before such work is closed or replaced."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QMessageBox

from bnexplorer.formats import FORMATS
from bnexplorer.formats.api import is_whole, names_workspace
from bnexplorer.gui.features.editing.edits import CHOOSING_INTERVALS, EDITING
from bnexplorer.gui.features.files.opening import remember_file
from bnexplorer.gui.features.graph.saved_view import current_view
from bnexplorer.gui.shell.dialogs import ask_where_to_save, confirm
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.model import BNExplorerError
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.documents import ChangedOnDisk, losses_on_saving, write_file

ACTIVITY = Activity("saving", "Saving")
ADJUSTED = "adjusted"
"""The banner's topic for names that a file had to change, though it loses nothing."""

_Button = QMessageBox.StandardButton


def install(shell: Shell) -> None:
    workspace, window = shell.workspace, shell.window
    for action_id, text, trigger, shortcut, tip in (
        (
            "save",
            "&Save",
            save,
            "Ctrl+S",
            "Keep the network and all your work on it in a workspace file",
        ),
        (
            "save_as",
            "Save &As…",
            _choose_file,
            "Ctrl+Shift+S",
            "Under another name, or for another tool",
        ),
    ):
        shell.add_action(
            action_id,
            "File/save",
            text,
            partial(trigger, shell),
            shortcut,
            tip,
            lambda: workspace.title,
        )

    def show_title() -> None:
        # The placeholder is where Qt marks unsaved work; doubled, it is plain text.
        window.setWindowTitle(workspace.title.replace("[*]", "[*][*]") + "[*]")
        window.setWindowModified(workspace.modified)

    shell.watch(show_title, workspace.changed, workspace.saved)
    workspace.opened.connect(partial(shell.banner.dismiss, ACTIVITY))
    shell.guards.append(lambda: _finish_saving(shell) and _settle_unsaved_work(shell))


def save(shell: Shell) -> None:
    """To the workspace file that is open. An imported file is never written to unasked."""
    _finish_saving(shell)
    workspace = shell.workspace
    if workspace.path and workspace.fingerprint:
        _write(shell, workspace.path, expected=workspace.fingerprint)
    else:
        _choose_file(shell)


def save_as(shell: Shell, path: Path) -> None:
    """In another tool's format, only after saying what that cannot hold."""
    _finish_saving(shell)
    if names_workspace(path):
        _write(shell, path)
        return
    work = shell.workspace.work

    def go_on(lost: list[str]) -> None:
        question = f"{path.name} cannot hold everything. Save it all the same?"
        if shell.workspace.work != work:
            save_as(shell, path)  # What would be lost may have changed meanwhile.
        elif is_whole(lost):
            _write(shell, path, adjustments=" ".join(lost))
        elif confirm(shell, question, lost, "Save"):
            _write(shell, path, whole=False)

    job = shell.run(ACTIVITY, losses_on_saving, work, shell.laid_out, path, then=go_on)
    job.failed.connect(partial(_explain_failure, shell, path))


def _write(
    shell: Shell,
    path: Path,
    *,
    expected: str | None = None,
    whole: bool = True,
    adjustments: str = "",
) -> None:
    state, workspace = shell.state, shell.workspace
    work = workspace.title, workspace.path
    shell.banner.dismiss(ADJUSTED)

    def written(fingerprint: str | None) -> None:
        remember_file(shell, path)
        if adjustments:
            shell.banner.say(ADJUSTED, f"Saved {path.name}. {adjustments}")
        if whole:
            if work == (workspace.title, workspace.path):  # Undo can bring other work back.
                workspace.mark_saved(state, path, fingerprint)
            shell.notify(f"Saved {path.name}.")
        else:
            shell.notify(f"Wrote {path.name}, which holds only part of the work.")

    arguments = state, shell.laid_out, path, current_view(shell), expected
    job = shell.run(ACTIVITY, write_file, *arguments, then=written)
    job.failed.connect(partial(_explain_failure, shell, path))


def _explain_failure(shell: Shell, path: Path, error: BNExplorerError) -> None:
    buttons = {"Save As…": partial(_choose_file, shell)}
    if isinstance(error, ChangedOnDisk):
        buttons["Overwrite It"] = partial(save_as, shell, path)
    shell.banner.say(ACTIVITY, f"Not saved. {error}", buttons, error=True)


def _choose_file(shell: Shell) -> None:
    own, *others = ((each.name, each.extensions[0]) for each in FORMATS if each.write)
    if path := ask_where_to_save(shell, "Save As", dict([own, *sorted(others)])):
        save_as(shell, path)


def _settle_unsaved_work(shell: Shell) -> bool:
    """True once the work is safe in a file, or the user has given it up."""
    if not shell.workspace.modified:
        return True
    box = QMessageBox(shell.window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"Save the changes to {shell.workspace.title}?")
    box.setInformativeText("They will be lost if you do not.")
    box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
    box.button(_Button.Discard).setText("&Don't Save")
    box.setDefaultButton(_Button.Save)
    answer = box.exec()
    box.deleteLater()
    if answer == _Button.Save:
        save(shell)
        _finish_saving(shell)
    return answer == _Button.Discard or not shell.workspace.modified


def _finish_saving(shell: Shell) -> bool:
    """Wait for an edit or a save under way. False if one fails, so that its message is read."""
    workers = shell.computations.workers
    awaited = EDITING, CHOOSING_INTERVALS, ACTIVITY
    busy = [name for name in awaited if name in workers and workers[name].busy]
    while any(workers[name].busy for name in busy):
        turn = QEventLoop()
        shell.loop.post(turn.quit, 0.02)
        turn.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return shell.banner.messages.keys().isdisjoint(busy)
