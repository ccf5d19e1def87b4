"""The choice of theme."""

from functools import partial

from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu

from bnexplorer.gui import theme as themes
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import add_checked

CHOICES = {
    "system": "Follow the &System",
    "light": "&Light",
    "dark": "&Dark",
    "high-contrast": "&High Contrast",
}


def install(shell: Shell) -> None:
    shell.add_menu("View/window", "T&heme", partial(_fill_menu, shell))
    shell.theme_changed.connect(shell.canvas.set_theme)
    shell.theme_changed.connect(shell.banner.set_theme)
    follow_system = QGuiApplication.styleHints().colorSchemeChanged
    connection = follow_system.connect(lambda: use_chosen_theme(shell))
    shell.window.closing.connect(lambda: follow_system.disconnect(connection))
    use_chosen_theme(shell)


def use_theme(shell: Shell, theme: themes.Theme, rules: str = "") -> None:
    """Change the theme without remembering it."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    shell.theme = theme
    themes.apply(app, theme, rules)
    shell.theme_changed.emit(theme)


def use_chosen_theme(shell: Shell) -> None:
    use_theme(shell, themes.THEMES.get(_chosen(shell)) or themes.system_theme())


def choose(shell: Shell, name: str) -> None:
    shell.settings.setValue("theme", name)
    use_chosen_theme(shell)


def _chosen(shell: Shell) -> str:
    return str(shell.settings.value("theme", "system"))


def _fill_menu(shell: Shell, menu: QMenu) -> None:
    group, chosen = QActionGroup(menu), _chosen(shell)
    for name, text in CHOICES.items():
        group.addAction(add_checked(menu, text, partial(choose, shell, name), name == chosen))
