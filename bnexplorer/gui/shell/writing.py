"""Files and copies that a worker makes, with progress and Cancel in the status bar.

The `work` is a picklable function of no arguments, such as a `partial`.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from bnexplorer.gui.export.clipboard import ClipboardPicture
from bnexplorer.gui.shell.dialogs import confirm
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.workers.worker import Activity, Job

COPYING = Activity("copying", "Copying")
SAVING_PICTURE = Activity("saving_picture", "Saving the picture")
SAVING_TABLE = Activity("saving_table", "Saving the table")
LONG = 4_000
"""Cells. A worker copies or edits more than this at once."""


def write_in_turn(
    shell: Shell,
    activity: Activity,
    path: Path,
    work: Callable[[], Any],
    then: Callable[[Any], None] | None = None,
) -> None:
    """Run `work` for the file at `path`. Until it ends, closing the window asks first."""

    def may_close() -> bool:
        question = f"{path.name} is not written yet. Close without it?"
        return confirm(shell, question, [], "Close Anyway")

    def start() -> None:
        if shell.computations.worker(activity).busy:  # A new job in a worker would end the last.
            shell.loop.post(start, 0.1)
        else:
            job = shell.run(
                activity, work, then=then or (lambda _: shell.notify(f"Saved {path.name}."))
            )
            job.ends_process = True
            job.ended.connect(partial(shell.closing_guards.remove, may_close))

    shell.closing_guards.append(may_close)
    start()


def copy_cells(shell: Shell, noun: str, text: Callable[[], str], cells: int) -> None:
    """At once, if they are few."""

    def forget() -> None:
        shell.coming_text = None

    if cells <= LONG:
        QGuiApplication.clipboard().setText(text())
    else:
        copy_when_ready(shell, noun, text).ended.connect(forget)
        shell.coming_text = text


def copy_when_ready(shell: Shell, noun: str, work: Callable[[], str | ClipboardPicture]) -> Job:
    """Put the result on the clipboard, unless something else has been copied by then."""
    clipboard, worker = QGuiApplication.clipboard(), shell.computations.worker(COPYING)

    def arrived(result: str | ClipboardPicture) -> None:
        QObject.disconnect(overtaken)
        if isinstance(result, str):
            clipboard.setText(result)
            shell.notify(f"Copied the {noun}.")
        else:
            clipboard.setMimeData(result.mime_data())
            shell.notify(f"Copied the {noun}. {result.warning}".strip())

    job = shell.run(COPYING, work, then=arrived)
    overtaken = clipboard.dataChanged.connect(lambda: worker.cancel() if job.active else None)
    job.ended.connect(lambda: QObject.disconnect(overtaken))
    return job
