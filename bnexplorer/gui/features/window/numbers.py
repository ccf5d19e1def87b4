"""The choice of how to write a probability."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import add_checked
from bnexplorer.model.display import NumberStyle, number_style, set_number_style
from bnexplorer.workspace.preferences import save_number_style

CHOICES = {
    NumberStyle.PERCENT: "Per &Cent\t0.12 %",
    NumberStyle.PROBABILITY: "&Probabilities\t0.0012",
    NumberStyle.ONE_IN: "&One in N\t1 in 830",
}


def install(shell: Shell) -> None:
    shell.add_menu("View/window", "Numbers", partial(_fill_menu, shell))


def choose(shell: Shell, style: NumberStyle) -> None:
    set_number_style(style)
    shell.theme_changed.emit(shell.theme)
    try:
        save_number_style(style)
    except OSError as error:
        shell.notify(f"The choice lasts until the window closes: {error.strerror}.")


def _fill_menu(shell: Shell, menu: QMenu) -> None:
    group, chosen = QActionGroup(menu), number_style() or NumberStyle.PERCENT
    for style, text in CHOICES.items():
        group.addAction(add_checked(menu, text, partial(choose, shell, style), style is chosen))
