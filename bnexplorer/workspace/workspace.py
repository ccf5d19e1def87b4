"""What is open: the current state, its history, its file and the selection."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Concatenate, ParamSpec

from bnexplorer.workspace.commands import Edit
from bnexplorer.workspace.events import Event
from bnexplorer.workspace.state import Change, State

P = ParamSpec("P")

UNDO_LIMIT = 1000


class Workspace:
    """The state changes only through `do`, `undo`, `redo`, `adopt_ordering` and `open`."""

    def __init__(self) -> None:
        self._state = State()
        self._selection: tuple[str, ...] = ()
        self._done: deque[Edit] = deque(maxlen=UNDO_LIMIT)
        self._undone: deque[Edit] = deque()
        self.path: Path | None = None
        """The file that was opened, if it is one of the user's."""
        self.title = ""
        self.changed: Event[[Change]] = Event()
        self.selection_changed: Event[[]] = Event()

    @property
    def state(self) -> State:
        return self._state

    def open(self, state: State, title: str, path: Path | None = None) -> None:
        self.title, self.path = title, path
        self._done.clear()
        self._undone.clear()
        self._become(state, opened=True)
        self.select([state.target] if state.target else [])

    def do(
        self, command: Callable[Concatenate[State, P], Edit], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Apply a command. One that raises, or changes nothing, leaves no trace."""
        edit = command(self._state, *args, **kwargs)
        if edit.state != self._state:
            self._done.append(Edit(edit.label, self._state))
            self._undone.clear()
            self._become(edit.state)

    def adopt_ordering(self, ordering: tuple[str, ...], structure: tuple[object, ...]) -> None:
        """Take an ordering that was found unasked, unless the structure has changed since.

        This is no step to undo and no unsaved work. It also replaces the current ordering
        throughout the history, so that undoing a finding does not bring a worse tree back.
        """
        now = self._state
        if structure != now.structure or ordering == now.ordering:
            return
        for history in (self._done, self._undone):
            for _ in range(len(history)):
                edit = history.popleft()
                then = edit.state
                alike = then.network is now.network or then.structure == structure
                if alike and then.ordering == now.ordering:
                    edit = replace(edit, state=replace(then, ordering=ordering))
                history.append(edit)
        self._become(replace(now, ordering=ordering))

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def undo(self) -> None:
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._done)

    @property
    def selection(self) -> tuple[str, ...]:
        """The selected variables. Selecting is not a step to undo."""
        return self._selection

    def select(self, variables: Iterable[str]) -> None:
        selection = tuple(name for name in variables if name in self._state.network)
        if selection != self._selection:
            self._selection = selection
            self.selection_changed.emit()

    def _travel(self, source: deque[Edit], sink: deque[Edit]) -> None:
        if source:
            edit = source.pop()
            sink.append(Edit(edit.label, self._state))
            self._become(edit.state)

    def _become(self, state: State, opened: bool = False) -> None:
        change, selected = Change(self._state, state, opened), self._selection
        self._state = state
        # Listeners must never see a selected variable that the network lacks.
        self._selection = () if opened else tuple(v for v in selected if v in state.network)
        self.changed.emit(change)
        if self._selection != selected:
            self.selection_changed.emit()
