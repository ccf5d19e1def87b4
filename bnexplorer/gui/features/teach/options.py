"""The row above a walk: the variables that it is about, and the lecturer's ordering."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QStringListModel
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import flat_button, label, row
from bnexplorer.model import Network
from bnexplorer.model.lesson import OwnOrdering, WalkKind
from bnexplorer.teaching.typed import read_variables, write_variables
from bnexplorer.workers.ordering_search import set_ordering
from bnexplorer.workers.playback import Playback
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.lesson_editing import set_own_ordering
from bnexplorer.workspace.state import State

_UNORDERED = WalkKind.SEPARATION, WalkKind.PRUNING
_WITH_VE = WalkKind.ELIMINATION, WalkKind.BOTH


class WalkOptions(QWidget):
    def __init__(self, shell: Shell, playback: Playback, done_typing: Callable[[], object]) -> None:
        super().__init__()
        self._shell, self._playback = shell, playback
        self._listed: Network | None = None
        self._names: list[str] = []
        self._shown: OwnOrdering | None = None
        self._labels = QStringListModel(self)
        self.target = self._chooser("Target", partial(shell.ask_about, centre=False))
        self.subject = self._chooser("Y", playback.set_subject)
        self.ordering = QLineEdit(placeholderText="Click the names in turn, or type a list of them")
        self.ordering.setAccessibleName("Elimination ordering")
        self.ordering.setToolTip("Names, or their first letters. A heuristic orders the rest.")
        self.ordering.returnPressed.connect(self._set_ordering)
        self.ordering.editingFinished.connect(self._set_ordering)
        self.ordering.returnPressed.connect(lambda: self.ordering.isModified() or done_typing())
        self.prune = QCheckBox("Prune")
        self.prune.setToolTip("Leave out the barren and m-separated variables")
        self.prune.clicked.connect(lambda on: shell.do(set_own_ordering, self._own_variables(), on))
        self.reset = flat_button("Reset", "Forget your ordering and empty the ports", self._reset)
        tip = "Build Explore's clique tree, and its CTP, with this ordering, once it is complete"
        self.use = flat_button("Use in Explore", tip, self._use_in_explore)
        fields = self.target, self.subject, self.ordering
        self._captions = {field: label(field.accessibleName(), "muted") for field in fields}
        self._captions[self.ordering].setText("Ordering")
        parts = (widget for field in fields for widget in (self._captions[field], field))
        self.setLayout(layout := row(*parts, self.prune, None, self.use, self.reset, spacing=8))
        layout.setContentsMargins(14, 4, 8, 4)
        layout.setStretchFactor(self.ordering, 100)
        shell.interrupting.connect(self._set_ordering)

    def refresh(self) -> None:
        state, query, slide = self._shell.state, self._playback.query, self._playback.slide
        if query is None:
            return
        if state.network is not self._listed:
            self._listed, self._shown = state.network, None
            nodes = sorted(state.network.nodes, key=lambda node: node.label.casefold())
            self._names = [node.name for node in nodes]
            self._labels.setStringList([node.label for node in nodes])
        for chooser, name in (self.target, state.target), (self.subject, slide and slide.subject):
            with QSignalBlocker(chooser):
                chooser.setCurrentIndex(self._names.index(name) if name in self._names else -1)
        if state.own_ordering != self._shown:
            self._shown = state.own_ordering
            self.ordering.setText(write_variables(state.network, state.own_ordering.first))
        self.prune.setChecked(state.own_ordering.prune)
        self._captions[self.target].setText("X" if query.kind is WalkKind.SEPARATION else "Target")
        ordered = query.kind not in _UNORDERED
        for field, wanted in (
            (self.target, query.kind is not WalkKind.BUILDING),
            (self.subject, query.kind is WalkKind.SEPARATION),
            (self.ordering, ordered),
        ):
            field.setVisible(wanted)
            self._captions[field].setVisible(wanted)
        self.prune.setVisible(query.kind in _WITH_VE)
        complete = state.own_ordering.complete(state.network.variables)
        self.use.setVisible(ordered and bool(state.own_ordering.first))
        self.use.setEnabled(complete not in (None, state.ordering))
        self.reset.setVisible(ordered)
        self.reset.setEnabled(bool(query.earlier or query.ordering != OwnOrdering()))

    def _chooser(self, name: str, choose: Callable[[str], object]) -> QComboBox:
        box = QComboBox(placeholderText="none")
        box.setAccessibleName(name)
        box.setModel(self._labels)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(14)
        box.activated.connect(lambda index: choose(self._names[index]))
        return box

    def _own_variables(self) -> list[str]:
        state = self._shell.state
        return [name for name in state.own_ordering.first if name in state.network]

    def _set_ordering(self) -> None:
        """Text that is not understood stays in the field, and the banner says why."""

        def typed(state: State) -> Edit:
            first = read_variables(state.network, self.ordering.text())
            self.ordering.setText(write_variables(state.network, first))
            return set_own_ordering(state, first, state.own_ordering.prune)

        if self.ordering.isModified() and self.isVisible():
            self._shell.do(typed)

    def _use_in_explore(self) -> None:
        self._set_ordering()
        shell, state = self._shell, self._shell.state
        if complete := state.own_ordering.complete(state.network.variables):
            shell.do(set_ordering, complete)
            shell.notify("Explore's clique tree and CTP now follow your ordering.")

    def _reset(self) -> None:
        self._shell.do(set_own_ordering, (), True)
        if query := self._playback.query:
            self._playback.open(query.kind)
