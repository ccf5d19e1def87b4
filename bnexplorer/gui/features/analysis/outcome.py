"""The state of the target that the questions are about, and the pages that ask about it."""

from typing import TypeVar

from bnexplorer.analysis.roles import state_of_interest
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import label, narrow_combo_box, row, set_items
from bnexplorer.gui.widgets.query_page import QueryPage
from bnexplorer.gui.widgets.wrapping import WrappingColumn, fit_rows
from bnexplorer.model import Intervened, Node, Observed, Table
from bnexplorer.workers.live_query import Question
from bnexplorer.workspace.events import Event

R = TypeVar("R")


class Outcome:
    """The latest target, with the state that the user has chosen for it, if any."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._states: dict[str, str] = {}
        self.chosen: Event[[]] = Event()

    @property
    def target(self) -> str:
        state = self._shell.state
        return state.target or (state.pinned[-1] if state.pinned else "")

    @property
    def node(self) -> Node:
        return self._shell.state.network.node(self.target)

    @property
    def state(self) -> str | None:
        chosen = self._states.get(self.target)
        return chosen if chosen in self.node.states else None

    def choose(self, index: int) -> None:
        self._states[self.target] = self.node.states[index]
        self.chosen.emit()


class OutcomePage(QueryPage[R]):
    """A page headed by the target and a choice among its states."""

    def __init__(self, shell: Shell, outcome: Outcome, name: str, *, tall: bool = False) -> None:
        super().__init__(shell, name, tall=tall)
        self.outcome = outcome
        self.heading = label(role="heading", wrap=True)
        self.states = narrow_combo_box("State of the target")
        self.controls = row()
        self.controls.addWidget(self.heading, stretch=3)
        self.controls.addWidget(self.states, stretch=2)
        self.body.insertLayout(0, self.controls)
        WrappingColumn(self.grid)
        self.states.activated.connect(outcome.choose)
        outcome.chosen.connect(self.reconsider)

    def ask(self) -> Question | str:
        state, target = self.shell.state, self.outcome.target
        if not target:
            return "Click a node's title to make it the target."
        node = self.outcome.node
        if not node.has_states:
            return f"{node.label} is a utility, which has no states. Choose another target."
        if isinstance(finding := state.evidence.get(target), Observed | Intervened):
            how = "observed" if isinstance(finding, Observed) else "set"
            return f"{node.label} is {how}. Clear its finding, or choose another target."
        return state.network, state.evidence, target

    def state_for(self, posterior: Table) -> int:
        """Show and return the chosen state: at first, the faulty or the leading one."""
        node, chosen = self.outcome.node, self.outcome.state
        at = node.state_index(chosen) if chosen else state_of_interest(node, posterior)
        self.states.setCurrentIndex(at)
        return at

    def captions(self) -> list[str]:
        name, *notes = super().captions()
        return [f"{name}: {self.heading.text()} = {self.states.currentText()}", *notes]

    def refresh(self) -> None:
        node = self.outcome.node if self.outcome.target else None
        self.heading.setText(node.label if node else "")
        set_items(self.states, node.state_labels if node else ())
        self.states.setVisible(bool(node))
        super().refresh()
        fit_rows(self.grid)
