"""Keeps a backup of unsaved work, and offers those that a crash has left behind.

A window holds a lock on its own backup for as long as it lives, so a backup that can be locked
has been abandoned. A window that is made only for a picture has no `Recovery`.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile
from PySide6.QtWidgets import QMenu

from bnexplorer.gui.features.graph.saved_view import current_view
from bnexplorer.gui.shell.dialogs import confirm
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import menu_text
from bnexplorer.workspace.backup import Backup, BackupLabel, backups_in
from bnexplorer.workspace.documents import Opened, open_document
from bnexplorer.workspace.state import Change

TOPIC = "recovery"
FAILURE_TOPIC = "backup"


class Recovery:
    def __init__(self, shell: Shell, folder: Path) -> None:
        self._shell, self._folder = shell, folder
        self._disk = ThreadPoolExecutor(1)  # One thread, so that writes and removals keep order.
        self._latest: Future[None] | None = None
        self._failing = False
        with suppress(OSError):  # The first backup then fails, and says why.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for lock in folder.glob("*.lock"):
            _claim(Backup(lock))  # Dropping it clears away the lock of a window that crashed.
        self._backup = Backup(folder / f"{uuid4().hex}.bnx")
        self._lock = _claim(self._backup)
        shell.add_menu("File/open", "Recover &Unsaved Work", self._fill_menu)
        shell.workspace.changed.connect(self._on_change)
        shell.workspace.saved.connect(self._keep_up)
        shell.window.closing.connect(self._close)
        self._offer()

    def _on_change(self, change: Change) -> None:
        self._keep_up()
        if change.opened:
            self._offer()

    def _keep_up(self) -> None:
        shell, workspace = self._shell, self._shell.workspace
        if self._latest:
            self._latest.cancel()  # If it has not begun, it is out of date.
        if workspace.modified:
            path = str(workspace.path) if workspace.path else None
            label = BackupLabel(workspace.title, path, workspace.fingerprint)
            work = label, shell.state, shell.laid_out, current_view(shell)
            self._latest = self._disk.submit(self._backup.write, *work)
            self._latest.add_done_callback(lambda done: shell.loop.post(partial(self._tell, done)))
        else:
            self._disk.submit(self._backup.remove)

    def _tell(self, writing: Future[None]) -> None:
        if writing.cancelled():
            return
        error = writing.exception()
        if not error:
            self._shell.banner.dismiss(FAILURE_TOPIC)
        elif not self._failing:
            text = f"Unsaved work would not survive a crash, so save often. {error}"
            self._shell.banner.say(FAILURE_TOPIC, text, error=True)
        self._failing = bool(error)

    def _close(self) -> None:
        """The user has by now saved the work or given it up."""
        self._disk.shutdown(cancel_futures=True)
        self._backup.remove()
        if self._lock:
            self._lock.unlock()

    def _abandoned(self) -> dict[Backup, str]:
        return {
            backup: f"{backup.label.title} ({time.day} {time:%b %Y, %H:%M})"
            for backup, time in backups_in(self._folder).items()
            if backup != self._backup and _claim(backup)
        }

    def _offer(self) -> None:
        self._shell.banner.dismiss(TOPIC)
        if abandoned := self._abandoned():
            backup, name = next(iter(abandoned.items()))
            text = f"BN Explorer stopped with unsaved work on {name}."
            if len(abandoned) > 1:
                text += f" File > Recover Unsaved Work lists all {len(abandoned)}."
            buttons = {
                "Recover": partial(self._recover, backup),
                "Discard…": partial(self._discard, backup, name),
            }
            self._shell.banner.say(TOPIC, text, buttons)

    def _fill_menu(self, menu: QMenu) -> None:
        for backup, name in self._abandoned().items():
            menu.addAction(menu_text(name), partial(self._recover, backup))
        if menu.isEmpty():
            menu.addAction("Nothing to recover").setEnabled(False)

    def _recover(self, backup: Backup) -> None:
        self._shell.load(open_document, backup.path, then=partial(self._adopt, backup))

    def _adopt(self, backup: Backup, opened: Opened) -> None:
        """The backup becomes this window's own, so there is no moment without one."""
        shell, label, lock = self._shell, backup.label, _claim(backup)
        if not lock:
            shell.banner.say(TOPIC, "Another window has recovered that work.")
        elif shell.may_discard():
            self._disk.submit(self._backup.remove).result()
            self._backup, self._lock = backup, lock
            shell.banner.clear()
            shell.workspace.open(
                opened.state,
                label.title,
                Path(label.path) if label.path else None,
                view=opened.view,
                fingerprint=label.fingerprint,
                unsaved=True,
            )

    def _discard(self, backup: Backup, name: str) -> None:
        question = f"Discard the unsaved work on {name} for good?"
        if confirm(self._shell, question, [], "Discard") and _claim(backup):
            backup.remove()
        self._offer()


def _claim(backup: Backup) -> QLockFile | None:
    """The backup's lock, held until it is dropped, unless a living window has it."""
    lock = QLockFile(str(backup.path.with_suffix(".lock")))
    return lock if lock.tryLock(0) else None
