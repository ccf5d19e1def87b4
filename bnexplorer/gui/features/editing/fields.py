"""Text fields that hand in what was typed when the user leaves them, or uses a menu."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.workspace.state import Change

Key = Qt.Key

BOXED = "QPlainTextEdit { border: 1px solid palette(mid); border-radius: 6px; }"
_LEAVING = (Key.Key_Return, Key.Key_Enter, Key.Key_Tab, Key.Key_Backtab, Key.Key_Up, Key.Key_Down)
_PAUSE_MS = 1500


class LineField(QLineEdit):
    """Shows a value of the state. A text that `commit` refuses stays, to be corrected."""

    def __init__(self, shell: Shell, name: str, commit: Callable[[str], bool]) -> None:
        super().__init__()
        self._commit = commit
        self._shown: tuple[object, str] | None = None
        self.setAccessibleName(name)
        self.editingFinished.connect(self._hand_in)
        shell.interrupting.connect(self._hand_in)

    def show_value(self, owner: object, text: str) -> None:
        """What is being typed is left alone until the value, or whose it is, changes."""
        if (owner, text) != self._shown or not self.hasFocus():
            self._shown = owner, text
            self._show(text)

    def _hand_in(self) -> None:
        if self.isModified():
            self.setModified(False)
            accepted = self._commit(self.text().strip())
            if self._shown and (accepted or not self.hasFocus()):
                self._show(self._shown[1])

    def _show(self, text: str) -> None:
        self.setText(text)
        if not self.hasFocus():
            self.setCursorPosition(0)  # Of a long text, the start says more.


class TextField(QPlainTextEdit):
    """Several lines, which are also handed in when typing pauses."""

    def __init__(
        self, shell: Shell, name: str, commit: Callable[[str], object], pause_ms: int = _PAUSE_MS
    ) -> None:
        super().__init__(placeholderText=name, tabChangesFocus=True)
        self._commit = commit
        self._shown: tuple[object, str] | None = None
        self.setStyleSheet(BOXED)
        self.setAccessibleName(name)
        pause = QTimer(self, singleShot=True, interval=pause_ms)
        pause.timeout.connect(self._hand_in)
        self.textChanged.connect(pause.start)
        shell.interrupting.connect(self._hand_in)

    def show_value(self, owner: object, text: str) -> None:
        if (owner, text) != self._shown and self.toPlainText() != text:
            self.setPlainText(text)
        self._shown = owner, text

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._hand_in()

    def _hand_in(self) -> None:
        if self._shown and self.document().isModified():
            self.document().setModified(False)
            self._commit(self.toPlainText())


class InlineField(QLineEdit):
    """A field that opens over what it edits. Leaving it commits, and Escape does not."""

    left_by = Signal(int)
    """The key that committed it."""

    def __init__(self, shell: Shell, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self._commit: Callable[[str], bool] | None = None
        self._owner, self._start = parent, ""
        self.setAccessibleName(name)
        self.setStyleSheet("QLineEdit { padding: 0 4px; border-radius: 3px; }")
        self.hide()
        shell.interrupting.connect(self.finish)
        shell.workspace.changed.connect(self._on_change)

    def open(self, rect: QRect, text: str, commit: Callable[[str], bool]) -> None:
        """`commit` returns whether it accepts the text."""
        self.finish()
        self._commit, self._start = commit, text
        self.setGeometry(rect)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        self._offer()
        self._close()

    def event(self, event: QEvent) -> bool:
        # Tab never gets as far as keyPressEvent.
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress:
            if event.key() == Key.Key_Escape:
                self._close()
            elif event.key() not in _LEAVING:
                super().event(event)
            elif self._offer():
                self._close()
                self.left_by.emit(event.key())
            event.accept()  # Or the view behind would act on the key as well.
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self.finish()

    def _offer(self) -> bool:
        commit, self._commit = self._commit, None
        typed = self.isModified() or self.text() != self._start  # Completing is not modifying.
        if commit and typed and not commit(self.text()):
            self._commit = commit
            self.selectAll()
        return self._commit is None

    def _close(self) -> None:
        self._commit = None
        if self.hasFocus():
            self._owner.setFocus()
        self.hide()

    def _on_change(self, change: Change) -> None:
        if self._commit and change.touches("structure") and not change.unasked:
            self._close()
