"""The rows of `window.py`'s table."""

import tempfile
import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from window_driver import Driver

from window_rows import asking, editing, long_table, looking, panels, saving


def measure(path: Path, launched: float, only: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        application = QApplication([])
        driver = Driver(Path(scratch), only)
        driver.note("first window", f"{1e3 * (time.time() - launched):,.0f}")
        asking.opening(driver, path)
        for part in (asking, looking, panels, saving, editing, long_table):
            part.add_rows(driver)
        driver.shell.guards.clear()
        driver.shell.window.close()
        application.clipboard().clear()
        application.quit()
        return driver.rows
