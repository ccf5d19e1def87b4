"""Qt's event loop, as the workspace sees it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QApplication


class QtLoop(QObject):
    _posted = Signal(object, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stopped = False
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def post(self, callback: Callable[[], None], delay: float = 0) -> None:
        self._posted.emit(callback, delay)

    def after_dialogs(self, callback: Callable[[], object]) -> None:
        """Call back now, or else once every modal dialog has closed and been acted on."""
        if QApplication.activeModalWidget():
            self.post(lambda: self.after_dialogs(callback), 0.02)
        else:
            callback()

    def stop(self) -> None:
        """Drop whatever has been posted, and will be."""
        self._stopped = True

    @Slot(object, float)
    def _run(self, callback: Callable[[], None], delay: float) -> None:
        if delay:
            QTimer.singleShot(round(1000 * delay), self, lambda: self._run(callback, 0))
        elif not self._stopped:
            callback()
