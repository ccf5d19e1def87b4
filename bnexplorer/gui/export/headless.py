"""Qt with no window or display."""

import os
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def ensure_application() -> QApplication:
    """The running application, or a new one that needs no display."""
    if isinstance(app := QApplication.instance(), QApplication):
        return app
    qInstallMessageHandler(_report)
    # On Windows there is always a desktop, and Qt's offscreen platform finds no fonts.
    return QApplication(["bnexplorer", "-platform", "windows" if os.name == "nt" else "offscreen"])


def _report(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Pass on Qt's messages, except its remarks that there is no screen."""
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)
