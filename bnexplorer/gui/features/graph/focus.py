"""The focus view: only some nodes' neighbourhood, or only what bears on the targets."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu

from bnexplorer.graphs.relevance import neighbourhood
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, label, row
from bnexplorer.layout.arrangement import Layout, layout_part
from bnexplorer.model.display import plural
from bnexplorer.workers.live_query import LiveQuery, Question
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.state import Change, State


class Focus(QFrame):
    """The bar above the graph that says what is in focus. The whole layout stays as it was."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell
        self._on = False
        self._around: tuple[str, ...] = ()
        """With none, the focus is on the relevant part."""
        self._reach = 1
        self._shown: Layout[str] | None = None
        self._query: LiveQuery[Layout[str]] = shell.computations.live_query(
            Activity("focus", "Focusing"),
            layout_part,
            self._ask,
            key=lambda s: (self._on and s.structure, self._part(s)),
        )
        self.text = label(wrap=True)
        self.narrower = button("Narrower", partial(self._widen, -1), tip="One step less")
        self.wider = button("Wider", partial(self._widen, 1), tip="Add the neighbours' neighbours")
        self.whole = button("Show All", self.leave, tip="Leave the focus (Esc)")
        self.setLayout(layout := row(self.text, self.narrower, self.wider, self.whole))
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 3, 6, 3)
        self.hide()
        shell.canvas.add_bar(self)
        self._add_actions()

        self._query.changed.connect(self._refresh)
        shell.workspace.changed.connect(self._on_change)
        shell.canvas.escaped.connect(self.leave)
        shell.gestures.changed.connect(lambda: self.leave() if shell.gestures.top else None)
        shell.node_menu_opening.connect(self._fill_node_menu)
        shell.watch(self._restyle, shell.theme_changed)

    def enter(self, around: Iterable[str] = ()) -> None:
        # Editing and the walks need the whole graph, and end when its gestures are taken.
        self._shell.gestures.take(self)
        self._shell.gestures.release(self)
        self._on, self._around, self._reach = True, tuple(around), 1
        self._reconsider()

    def leave(self) -> None:
        if self._on:
            self._on = False
            self._reconsider()

    def _add_actions(self) -> None:
        shell, workspace = self._shell, self._shell.workspace
        shell.add_action(
            "focus_on_the_neighbourhood",
            "View/focus",
            "Focus on the Neigh&bourhood",
            lambda: self.enter(workspace.selection or shell.state.targets),
            "Ctrl+B",
            "Only the selected variables, their parents, children and children's other parents",
            enabled=lambda: workspace.selection or shell.state.targets,
        )
        relevant = shell.add_action(
            "focus_on_the_relevant_part",
            "View/focus",
            "Focus on the Rele&vant Part",
            self.enter,
            "Ctrl+Shift+B",
            "Only the variables that bear on the targets, given the findings",
            enabled=lambda: shell.state.targets,
        )
        self._leave = shell.add_action(
            "show_all", "View/focus", "Sho&w All", self.leave, tip="Leave the focus (Esc)"
        )
        self._leave.setEnabled(False)
        shell.background_menu_opening.connect(lambda menu: menu.addActions([relevant, self._leave]))

    def _fill_node_menu(self, menu: QMenu, variable: str) -> None:
        menu.addAction("Focus on Its &Neighbourhood", partial(self.enter, [variable]))

    def _widen(self, steps: int) -> None:
        self._reach += steps
        self._reconsider()

    def _part(self, state: State) -> frozenset[str]:
        if not self._on:
            return frozenset()
        if self._around:
            present = [name for name in self._around if name in state.network]
            return neighbourhood(state.network, present, self._reach)
        return state.relevance.kept if state.relevance else frozenset()

    def _ask(self, state: State) -> Question | None:
        return (
            (state.network, part, self._shell.canvas.space())
            if (part := self._part(state))
            else None
        )

    def _on_change(self, change: Change) -> None:
        if not self._on:
            return
        state = change.after
        if change.touches("positions") or not (part := self._part(state)):
            self.leave()
        elif change.touches("target") and state.target and state.target not in part:
            self.enter([state.target])  # It was found by name, and should be seen.
        else:
            self._refresh()

    def _reconsider(self) -> None:
        self._query.refresh()
        self._refresh()

    def _refresh(self) -> None:
        query, canvas = self._query, self._shell.canvas
        self.setVisible(self._on)
        # The last focus stays up until the next is laid out.
        if not query.pending and query.result is not self._shown:
            self._shown = query.result
            canvas.set_focus(query.result)
            if query.result:
                canvas.panes[canvas.view].approach((self._around or self._shell.state.targets)[-1])
        self._leave.setEnabled(self._on)
        if self._on:
            self.text.setText(self._describe())
            self.narrower.setVisible(bool(self._around))
            self.narrower.setEnabled(self._reach > 1)
            self.wider.setVisible(bool(self._around))

    def _describe(self) -> str:
        query, state = self._query, self._shell.state
        names = self._around or state.targets
        labels = [state.network.node(name).label for name in names if name in state.network]
        subject = " and ".join(labels) if len(labels) <= 2 else plural(len(labels), "variable")
        what = f"the neighbourhood of {subject}" if self._around else f"what bears on {subject}"
        if query.pending:
            return f"Focusing on {what}…"
        if query.result is None:
            return f"Not focused: {query.error or 'cancelled. Press F5 to try again.'}"
        count, total = len(query.result.positions), plural(len(state.network.nodes), "variable")
        return f"Focused on {what}: {count:,} of {total}."

    def _restyle(self) -> None:
        theme = self._shell.theme
        self.setStyleSheet(
            f"Focus {{ background: {theme.accent_soft}; border-left: 3px solid {theme.accent}; }}"
        )


def install(shell: Shell) -> None:
    Focus(shell)
