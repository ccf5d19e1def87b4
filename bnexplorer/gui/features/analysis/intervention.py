"""Seeing beside doing: what a cause says about the target, and what it does to it."""

import math
from itertools import pairwise

from bnexplorer.analysis import SeeingAndDoing, seeing_and_doing
from bnexplorer.graphs.causal import BackDoorPath
from bnexplorer.gui.canvas.display import Emphasis
from bnexplorer.gui.features.analysis.outcome import Outcome, OutcomePage
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import label, narrow_combo_box, row, set_items
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.ranking import Bar, Column, Ranking, chance_cell, points_cell
from bnexplorer.gui.widgets.wrapping import WrappingColumn, fit_rows
from bnexplorer.model import Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.workers.live_query import Question
from bnexplorer.workspace.commands import exploring

SEEING_COLUMN, DOING_COLUMN = 1, 2


class InterventionPage(OutcomePage[SeeingAndDoing]):
    def __init__(self, shell: Shell, outcome: Outcome) -> None:
        super().__init__(shell, outcome, "Seeing and doing")
        self._chosen = ""
        self._causes: list[str] = []
        self.causes = narrow_combo_box("The cause")
        self._caption = label("Effect of")
        line = row(self._caption)
        line.addWidget(self.causes, stretch=1)
        self.body.insertLayout(1, line)
        self.adjustment = label(wrap=True)
        self.paths: Ranking[BackDoorPath] = Ranking("Back-door paths")
        WrappingColumn(self.paths)
        below = self.body.indexOf(self.grid) + 1
        self.body.insertWidget(below, self.adjustment)
        self.body.insertWidget(below + 1, self.paths, stretch=1000)
        self.causes.activated.connect(lambda at: self.choose_cause(self._causes[at]))
        self.grid.picked.connect(self._enter)
        self.paths.selectionModel().selectionChanged.connect(lambda *_: self._light_path())
        self.start(seeing_and_doing)
        shell.workspace.changed.connect(lambda _: self._light_path())

    def choose_cause(self, variable: str) -> None:
        self._chosen = variable
        self.reconsider()

    @property
    def cause(self) -> str:
        """As chosen; or else the latest intervention, a finding above the target, or a parent."""
        network, evidence, target = (
            self.shell.state.network,
            self.shell.state.evidence,
            self.outcome.target,
        )
        above = ancestral_set(network, [network.index(target)])
        found_above = [name for name in evidence if network.index(name) in above]
        latest = reversed([*found_above, *evidence.intervened, self._chosen])
        candidates = (*latest, *network.node(target).parents, *network.variables)
        return next((name for name in candidates if _can_cause(network, name, target)), "")

    def ask(self) -> Question | str:
        question = super().ask()
        if isinstance(question, str):
            return question
        network, evidence, target = question
        cause = self.cause
        return (network, evidence, cause, target) if cause else "There is no other variable."

    def set_in_view(self, in_view: bool) -> None:
        super().set_in_view(in_view)
        self._light_path()

    def refresh(self) -> None:
        network, target = self.shell.state.network, self.outcome.target
        nodes = [n for n in network.nodes if target and _can_cause(network, n.name, target)]
        nodes.sort(key=lambda node: node.label.casefold())
        self._causes = [node.name for node in nodes]
        set_items(self.causes, tuple(node.label for node in nodes))
        self.causes.setCurrentIndex(self._causes.index(self.cause) if nodes else -1)
        for widget in (self._caption, self.causes):
            widget.setVisible(bool(nodes))
        super().refresh()
        answered = bool(self.grid.items)
        self.adjustment.setVisible(answered)
        self.paths.setVisible(answered and bool(self.paths.items))
        if answered and self.paths.items:
            self.grid.fit_height(6)
        else:
            self.grid.setMaximumHeight(self.maximumHeight())
        self._light_path()

    def present(self, result: SeeingAndDoing) -> None:
        network, theme = self.shell.state.network, self.shell.theme
        cause, at = network.node(result.cause), self.state_for(result.posterior)
        seeing, doing = result.seeing[:, at], result.doing[:, at]

        def chances(title: str, table: Table, colour: str) -> Column[int]:
            def bars(state: int) -> list[Bar]:
                return [Bar(0, table[state], colour)] if table[state] >= 0 else []

            return Column(title, lambda s: chance_cell(table[s]), bars=bars)

        def gap(state: int) -> Cell:
            difference = doing[state] - seeing[state]
            return chance_cell(None) if math.isnan(difference) else points_cell(difference)

        self.summary.setText(
            f"Its probability if {cause.label} is seen in each state, and if it is set to that "
            "state by intervention. Click a number to enter that finding."
        )
        columns: list[Column[int]] = [
            Column("State", lambda state: Cell(cause.state_labels[state])),
            chances("Seeing", seeing, theme.observed),
            chances("Doing, do(x)", doing, theme.accent),
            Column("Gap, in points", gap, width="Gap, in points"),
        ]
        self.grid.show_items(columns, range(len(cause.states)))
        self.adjustment.setText(_adjustment_text(network, result))
        self._show_paths(result)

    def _show_paths(self, result: SeeingAndDoing) -> None:
        network, muted = self.shell.state.network, self.shell.theme.muted

        def cell(path: BackDoorPath) -> Cell:
            if not path.blockers:
                return Cell(path.describe(network))
            blockers = ", ".join(network.node(name).label for name in path.blockers)
            return Cell(f"{path.describe(network)}\nblocked at {blockers}", muted)

        self.paths.show_items([Column("Back-door paths, the shortest first", cell)], result.paths)
        fit_rows(self.paths)
        if result.paths and not self.paths.selectedIndexes():
            self.paths.selectRow(0)

    def _light_path(self) -> None:
        result, selected = self.query.result, self.paths.selectedIndexes()
        path = self.paths.items[selected[0].row()] if selected else None
        if self.in_view and result and path and path in result.paths:
            lit = Emphasis(frozenset(path.variables), lit_edges=frozenset(pairwise(path.variables)))
            self.shell.picture.take(self, emphasis=lit)
        else:
            self.shell.picture.release(self)

    def _enter(self, state: int, column: int) -> None:
        if (result := self.query.result) and column in (SEEING_COLUMN, DOING_COLUMN):
            seeing = column == SEEING_COLUMN
            toggle = exploring.toggle_observation if seeing else exploring.toggle_intervention
            self._chosen = result.cause
            self.shell.do(
                toggle, result.cause, self.shell.state.network.states(result.cause)[state]
            )


def _can_cause(network: Network, name: str, target: str) -> bool:
    return name != target and name in network and network.node(name).has_states


def _adjustment_text(network: Network, result: SeeingAndDoing) -> str:
    if result.adjustment is None:
        return "There is no adjustment set: no other variable can block every back-door path."
    if not result.adjustment:
        return "No back-door path is open, so seeing and doing agree."
    names = ", ".join(network.node(name).label for name in result.adjustment)
    return (
        f"Minimal adjustment set: {names}. Once that is observed, no back-door path is open, and "
        "seeing agrees with doing."
    )
