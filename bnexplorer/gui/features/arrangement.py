"""Which panels are shown and where, remembered from one run to the next."""

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QMenu

from bnexplorer.gui.shell import Shell


def install(shell: Shell) -> None:
    window, settings = shell.window, shell.settings
    default = window.saveState()

    def fill_menu(menu: QMenu) -> None:
        for dock in shell.docks.values():
            action = menu.addAction(dock.windowTitle(), dock.hide if dock.in_view else dock.reveal)
            action.setCheckable(True)
            action.setChecked(dock.in_view)

    def remember() -> None:
        settings.setValue("geometry", window.saveGeometry())
        settings.setValue("panels", window.saveState())

    shell.add_menu("View/panels", "&Panels", fill_menu)
    shell.add_action(
        "View/panels",
        "&Reset Panels",
        lambda: window.restoreState(default),
        tip="Put the panels back as they first were",
    )
    for key, restore in (("geometry", window.restoreGeometry), ("panels", window.restoreState)):
        if isinstance(saved := settings.value(key), QByteArray):
            restore(saved)
    window.closing.connect(remember)
