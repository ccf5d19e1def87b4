"""Undo and redo."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QWidget,
)

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import menu_text


class _UndoInBoxes(QObject):
    """Qt gives the keys to a text box even when it has no typing to undo. This takes them back."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _old: QWidget | None, box: QWidget | None) -> None:
        if isinstance(box, QLineEdit | QAbstractSpinBox) and box.window() is self.parent():
            holder = box.parent()
            # The editor of a cell or a title must close before what it edits is changed.
            if holder and not isinstance(holder.parent(), QAbstractScrollArea):
                box.installEventFilter(self)

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride):
            return False
        typed = isinstance(box, QLineEdit) and (box.isUndoAvailable() or box.isRedoAvailable())
        keys = QKeySequence.StandardKey
        return not typed and (event.matches(keys.Undo) or event.matches(keys.Redo))


def install(shell: Shell) -> None:
    workspace, keys = shell.workspace, QKeySequence.StandardKey
    undo = shell.add_action("undo", "Edit/history", "&Undo", workspace.undo, keys.Undo)
    redo = shell.add_action("redo", "Edit/history", "&Redo", workspace.redo, keys.Redo)

    def refresh() -> None:
        for action, verb, step in (
            (undo, "&Undo", workspace.undo_label),
            (redo, "&Redo", workspace.redo_label),
        ):
            action.setEnabled(step is not None)
            action.setText(f"{verb} {menu_text(step)}" if step else verb)

    for action in (undo, redo):
        action.triggered.connect(lambda: shell.banner.dismiss("refused"))
    shell.watch(refresh, workspace.changed)
    _UndoInBoxes(shell.window)
