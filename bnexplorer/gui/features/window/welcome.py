"""The bar above the first screen's sample, with the ways to start on one's own work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import OneLine, button, flat_button, row
from bnexplorer.workspace.state import Change


class Welcome(QFrame):
    """Shown in Explore, until it is dismissed or other work is opened."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self._shell = shell
        self._offered = False
        ways: dict[str, Callable[[], object]] = {
            "Open a File…": lambda: shell.actions["open"].trigger(),
            "Start from Data": partial(shell.set_mode, Mode.DATA),
            "Draw a Network": lambda: shell.actions["new"].trigger(),
            "Take a Lesson": partial(shell.set_mode, Mode.TEACH),
        }
        self.buttons = {text: button(text, start) for text, start in ways.items()}
        self._words = OneLine()
        layout = row(
            *self.buttons.values(), flat_button("✕", "Dismiss", partial(self.offer, False))
        )
        layout.insertWidget(0, self._words, stretch=1)
        layout.setContentsMargins(13, 5, 8, 5)
        self.setLayout(layout)
        shell.window.centre.insertWidget(0, self)
        shell.workspace.changed.connect(self._on_change)
        shell.watch(self._refresh, shell.mode_changed)

    def offer(self, offered: bool = True, words: str = "") -> None:
        self._offered = offered
        self._words.setText(words)
        self._refresh()

    def _on_change(self, change: Change) -> None:
        if change.opened and (change.before.network.nodes or self._shell.workspace.path):
            self.offer(False)

    def _refresh(self) -> None:
        self.setVisible(self._offered and self._shell.mode is Mode.EXPLORE)


def install(shell: Shell) -> None:
    welcome = Welcome(shell)

    def offer() -> None:
        shell.set_mode(Mode.EXPLORE)
        welcome.offer(words="Click a state to observe it, or a title to ask about it.")

    tip = "Open a file, start from data, draw a network or take a lesson"
    shell.add_action("welcome", "Help/help", "&Ways to Start", offer, tip=tip)
