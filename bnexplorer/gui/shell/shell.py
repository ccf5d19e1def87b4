"""What a feature may use: the workspace, its computations, and places in the window."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QPoint, QSettings, QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from bnexplorer.gui.canvas import Display
from bnexplorer.gui.canvas.state_menu import StateMenu
from bnexplorer.gui.shell.dock import SIDES, Dock, Page, Placement, Side
from bnexplorer.gui.shell.loop import QtLoop
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.overrides import Overrides
from bnexplorer.gui.shell.panels import Panels
from bnexplorer.gui.shell.window import MainWindow
from bnexplorer.gui.theme import LIGHT, Theme
from bnexplorer.gui.widgets.basic import close_popups, passing_menu
from bnexplorer.model import BNExplorerError
from bnexplorer.workers.computations import Computations
from bnexplorer.workers.worker import Activity, Job
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.events import Event
from bnexplorer.workspace.state import State
from bnexplorer.workspace.workspace import Workspace

P = ParamSpec("P")
W = TypeVar("W", bound=QWidget)

Shortcut = str | QKeySequence.StandardKey

OPENING = Activity("opening", "Opening")
"""Shared by all that opens a document, so that the newest request wins."""


class Shell:
    """The window with its workspace and computations. Each feature installs itself in it."""

    def __init__(self, settings: QSettings) -> None:
        self.settings = settings
        self.window = _Window(self)
        self.canvas = self.window.canvas
        self.banner = self.window.banner
        self.loop = QtLoop(self.window)
        self.workspace = Workspace()
        self.computations = Computations(self.workspace, self.loop)
        self.answers = self.computations.answers

        self.theme = LIGHT
        self.theme_changed: Event[[Theme]] = Event()
        """Also fires when the style of numbers changes: either way, everything is drawn again."""
        self.actions: dict[str, QAction] = {}
        self.panels = Panels(self.window)
        self.mode_changed = self.panels.mode_changed
        self.docks = self.panels.docks
        """Actions and panels are found by id, so that their text is free to change."""
        self.node_menu_opening: Event[[QMenu, str]] = Event()
        """Listeners add their entries to a variable's context menu."""
        self.background_menu_opening: Event[[QMenu]] = Event()
        self.guards: list[Callable[[], bool]] = []
        """Asked before the work is closed or replaced. Any of them may refuse."""
        self.closing_guards: list[Callable[[], bool]] = []
        """Asked before those, when it is the window that closes."""
        self.data_chosen: Event[[Path]] = Event()
        """A file of cases is to be opened in Data mode."""
        self.interrupting: Event[[]] = Event()
        """Before a menu action or the guards, so that a half-typed field can hand in its text."""
        self.picture = Overrides()
        """The fields of the `Display` that the graph views show."""
        self.gestures = Overrides()
        """The function that each of the canvas's signals calls, by the signal's name."""
        self.exports = Overrides()
        """The functions that `save` and `copy` a picture of what is on show."""
        self.coming_text: Callable[[], str] | None = None
        """While a worker makes the clipboard's next text: the function that gives it."""
        self._loading: Job | None = None

        self.workspace.opened.connect(close_popups)
        self.picture.changed.connect(lambda: self.canvas.set_display(self.display))
        self.window.may_close = self._may_close
        self.window.closing.connect(self.loop.stop)
        self.window.closing.connect(self.computations.close)

    @staticmethod
    def of(widget: QWidget) -> "Shell":
        """The shell of a widget in the window."""
        if isinstance(widget, _Window):
            return widget.shell
        parent = widget.parentWidget()
        assert parent is not None
        return Shell.of(parent)

    @property
    def state(self) -> State:
        return self.workspace.state

    @property
    def display(self) -> Display:
        return Display(**self.picture.values)

    @property
    def laid_out(self) -> exploring.Positions:
        """Where the nodes stand that the user has not moved."""
        layout = self.computations.layout.result
        return layout.positions if layout else {}

    @property
    def mode(self) -> Mode:
        return self.panels.mode

    def set_mode(self, mode: Mode) -> None:
        self.panels.set_mode(mode)

    def do(
        self, command: Callable[Concatenate[State, P], Edit], *args: P.args, **kwargs: P.kwargs
    ) -> bool:
        """Apply an undoable command; or say why it is refused, and return False."""
        self.banner.dismiss("refused")
        try:
            self.workspace.do(command, *args, **kwargs)
        except BNExplorerError as error:
            self.refuse(str(error))
            return False
        return True

    def refuse(self, reason: str) -> None:
        """Say why something cannot be done. The next command takes the message away."""
        self.banner.say("refused", reason, error=True)

    def ask_about(self, variable: str, centre: bool = True) -> None:
        """Select a variable and make it the target."""
        self.workspace.select([variable])
        if centre and variable in self.state.network:
            self.canvas.centre_on(variable)  # First, so that its neighbours are answered first.
        self.do(exploring.set_target, variable)

    def locate(self, variable: str) -> None:
        """Show a variable in the graph, leaving the target as it is."""
        if variable in self.state.network:
            self.workspace.select([variable])
            self.canvas.centre_on(variable)

    def may_discard(self) -> bool:
        self.interrupting.emit()
        return all(guard() for guard in self.guards)

    def _may_close(self) -> bool:
        return all(guard() for guard in tuple(self.closing_guards)) and self.may_discard()

    def start_work(self, state: State, title: str) -> bool:
        """Replace the work by some that has no file. False if a guard refuses."""
        if agreed := self.may_discard():
            self.banner.clear()
            self.workspace.open(state, title)
        return agreed

    def run(
        self,
        activity: Activity,
        function: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], object],
    ) -> Job:
        """Compute in the background, in place of the last job of the same activity.

        `then` gets the result, or each one that a generator yields. A failure goes to the banner.
        """
        self.banner.dismiss(activity)
        job = self.computations.worker(activity).submit(function, *arguments)
        job.result.connect(then)
        job.failed.connect(lambda error: self.banner.say(activity, str(error), error=True))
        return job

    def load(
        self, function: Callable[..., Any], *arguments: Any, then: Callable[[Any], object]
    ) -> Job:
        """As `run`, for other work to open. `then` waits for any dialog about the present work."""

        def arrived(result: Any) -> None:
            self.loop.after_dialogs(lambda: job is self._loading and then(result))

        job = self._loading = self.run(OPENING, function, *arguments, then=arrived)
        return job

    def notify(self, text: str) -> None:
        """Confirm something in passing, in the status bar."""
        self.window.statusBar().showMessage(text, 5000)

    def add_action(
        self,
        action_id: str,
        place: str,
        text: str,
        trigger: Callable[[], object],
        shortcut: Shortcut = "",
        tip: str = "",
        enabled: Callable[[], object] | None = None,
    ) -> QAction:
        """A menu entry. `enabled` is asked again whenever the state or the selection changes."""
        action = QAction(text, self.window, toolTip=tip)
        if isinstance(shortcut, str):
            action.setShortcut(QKeySequence(shortcut))
        else:
            action.setShortcuts(shortcut)
        action.triggered.connect(lambda: self.interrupting.emit())
        action.triggered.connect(lambda: trigger())
        if enabled:
            self.watch(
                lambda: action.setEnabled(bool(enabled())),
                self.workspace.changed,
                self.workspace.selection_changed,
            )
        self.window.add_to_menu(place, action)
        self.actions[action_id] = action
        return action

    def add_toggle(
        self,
        action_id: str,
        place: str,
        text: str,
        switch: Callable[[bool], object],
        shortcut: Shortcut = "",
        tip: str = "",
        on: bool = False,
    ) -> QAction:
        action = self.add_action(action_id, place, text, lambda: None, shortcut, tip)
        action.setCheckable(True)
        action.setChecked(on)
        action.toggled.connect(switch)
        return action

    def add_menu(self, place: str, title: str, fill: Callable[[QMenu], object]) -> QMenu:
        """A submenu that is filled afresh each time it opens."""
        menu = QMenu(title, self.window, toolTipsVisible=True)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        self.window.add_to_menu(place, menu.menuAction())
        return menu

    def add_panel(
        self,
        panel_id: str,
        title: str,
        build: Callable[[], W],
        side: Side,
        *,
        modes: Collection[Mode] = (Mode.EXPLORE,),
        shown: bool | Collection[Mode] = False,
        width: int | None = None,
        height: int | None = None,
        titled: bool = True,
        tab_of: str = "",
        empty: Callable[[], object] | None = None,
    ) -> Dock[W]:
        """A panel at a side of the window, built when it is first seen.

        It can be opened in `modes`, and starts open in those that are `shown` (True for all).
        It takes no room while `empty` holds, which is asked whenever the state or the
        selection changes. Open panels are stacked, unless one is to be a tab of another.
        """
        area, size = SIDES[side]
        size = QSize(width or size.width(), height or size.height())
        open_in = modes if shown is True else shown or ()
        placement = Placement(area, size, modes, open_in, titled, tab_of)
        dock = Dock(panel_id, title, build, placement, self.loop)
        self.panels.add_dock(dock)
        if empty:
            changes = self.workspace.changed, self.workspace.selection_changed
            self.watch(lambda: dock.set_empty(bool(empty())), *changes)
        return dock

    def add_page(self, mode: Mode, build: Callable[[], W], share: float = 1) -> Page[W]:
        """The mode's own widget, with a `share` of the centre's width. The graph has the rest."""
        page = Page(build, self.loop, mode, share)
        self.panels.add_page(page)
        return page

    def watch(self, refresh: Callable[[], object], *events: Event[...]) -> None:
        """Call `refresh` now, and after each of the events."""
        for event in events:
            event.connect(lambda *_: refresh())
        refresh()

    def open_menu(self, variable: str, at: QPoint) -> None:
        """Pop up a variable's context menu; or the background's, for ""."""
        menu = passing_menu(self.window)
        if variable in self.state.network:
            self.node_menu_opening.emit(menu, variable)
        else:
            self.background_menu_opening.emit(menu)
        menu.popup(at)

    def open_state_menu(self, variable: str, display: Display, at: QPoint) -> QMenu:
        """Pop up a variable's states to observe, with whatever numbers the display has."""
        menu = StateMenu(self.state.network.node(variable), display, self.window)
        menu.state_clicked.connect(lambda *finding: self.do(exploring.toggle_observation, *finding))
        menu.title_clicked.connect(partial(self.ask_about, centre=False))
        menu.finding_cleared.connect(lambda name: self.do(exploring.clear_finding, name))
        menu.popup(at)
        return menu


class _Window(MainWindow):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
