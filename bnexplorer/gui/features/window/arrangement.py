"""The Panels menu, the panels' tabs, and keeping their layout from one run to the next."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QMenu, QTabBar

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import add_checked, flat_button


def install(shell: Shell) -> None:
    window, settings, panels = shell.window, shell.settings, shell.panels

    def fill_menu(menu: QMenu) -> None:
        for dock in panels.available():
            toggle = dock.close if dock.in_view else dock.reveal
            add_checked(menu, dock.windowTitle(), toggle, dock.in_view)

    def remember() -> None:
        settings.setValue("geometry", window.saveGeometry())
        panels.save(settings)

    shell.add_menu("View/panels", "&Panels", fill_menu)
    tip = "Put every mode's panels back as they first were"
    shell.add_action("reset_panels", "View/panels", "&Reset Panels", panels.reset, tip=tip)
    if isinstance(geometry := settings.value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    for dock in shell.docks.values():
        for signal in (dock.visibilityChanged, dock.dockLocationChanged):
            signal.connect(lambda _: shell.loop.post(partial(_style_tabs, shell)))
    panels.load(settings)
    window.closing.connect(remember)


def _style_tabs(shell: Shell) -> None:
    """A panel's tab takes the place of its title bar, close button and all."""
    window, side = shell.window, QTabBar.ButtonPosition.RightSide
    for dock in shell.docks.values():
        dock.set_titled(all(other.isHidden() for other in window.tabifiedDockWidgets(dock)))
    by_title = {dock.windowTitle(): dock for dock in shell.docks.values()}
    for bar in window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
        bar.setElideMode(Qt.TextElideMode.ElideNone)  # The side widens to hold whole titles.
        bar.setUsesScrollButtons(False)
        for tab in range(bar.count()):
            title = bar.tabText(tab)
            button = bar.tabButton(tab, side)
            if title in by_title and not (button and button.objectName() == title):
                if button:
                    button.deleteLater()
                button = flat_button("✕", f"Close {title}", by_title[title].close)
                button.setObjectName(title)
                bar.setTabButton(tab, side, button)
