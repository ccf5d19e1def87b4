"""The best strategy: one decision's options and policy, the risk, and the value of information."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from bnexplorer.analysis import SolvedDecision
from bnexplorer.gui.features.decisions.tables import show_sheet
from bnexplorer.gui.shell.dock import Dock
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.theme import mix
from bnexplorer.gui.widgets.basic import column, label, narrow_combo_box, row, set_items
from bnexplorer.gui.widgets.query_page import QueryPage
from bnexplorer.gui.widgets.ranking import Ranking
from bnexplorer.inference.decisions.diagram import implied_arcs
from bnexplorer.model import Kind
from bnexplorer.model.display import format_number, plural
from bnexplorer.model.value import remember_last
from bnexplorer.reports import decisions
from bnexplorer.workers.analyses import DecisionAnswers, solve_diagram
from bnexplorer.workers.live_query import Question
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.state import Change

DECIDING = Activity("decisions", "Finding the best strategy")

_MOST_ARCS_AT_ONCE = 12
_MOST_OPTIONS_IN_VIEW = 6

_implied_arcs = remember_last(implied_arcs)


class _Tab(QWidget):
    """A table under a sentence."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.text = label(role="muted", wrap=True)
        self.grid: Ranking[int] = Ranking(name)
        self.grid.captions = lambda: [name, self.text.text()]
        layout = column(self.text, self.grid)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.text.show()

    def show_nothing(self, reason: str | None) -> None:
        self.text.hide()
        self.grid.show_nothing(reason or "Computing…")


class DecisionsPanel(QueryPage[DecisionAnswers]):
    """Its own grid holds the options."""

    def __init__(self, shell: Shell, dock: Dock[Any]) -> None:
        super().__init__(shell, "Options")
        self._chosen = ""
        self._informative: list[str] = []
        self.total = label(role="heading")
        self.arcs = QCheckBox()
        self.arcs.setChecked(True)
        self.arcs.setToolTip(
            "Draw the informational arcs that follow from forgetting nothing. Where they are many, "
            "only those into the decision on show."
        )
        self.decisions = narrow_combo_box("The decisions, in the order in which they are made")
        self.advice = label(wrap=True)
        self.policy, self.risk = _Tab("Policy"), _Tab("Risk profile")
        self.information = _Tab("Value of information")
        self.tabs = QTabWidget(usesScrollButtons=False)
        for tab in (self.policy, self.risk, self.information):
            self.tabs.addTab(tab, tab.grid.accessibleName())
        self.body.insertLayout(0, row(self.total, None, self.arcs))
        self.body.insertWidget(2, self.decisions)
        self.body.insertWidget(3, self.advice)
        self.body.insertWidget(5, self.tabs, stretch=1000)
        self.grid.setSelectionMode(self.grid.SelectionMode.NoSelection)

        self.decisions.activated.connect(self._choose)
        self.tabs.tabBarClicked.connect(lambda _: self._take_height())
        self.arcs.toggled.connect(lambda _: self._draw_arcs())
        self.grid.picked.connect(lambda option, _: self._fix(option))
        self.information.grid.picked.connect(lambda at, _: self.locate(self._informative[at]))
        self.start(cast("Callable[..., DecisionAnswers]", solve_diagram), DECIDING)  # It yields.
        shell.workspace.changed.connect(self._on_change)
        shell.watch(self._follow_selection, shell.workspace.selection_changed)
        shell.watch(lambda: self.set_in_view(dock.in_view), dock.in_view_changed)

    def ask(self) -> Question | str:
        network = self.shell.state.network
        if not network.of_kind(Kind.UTILITY):
            return "Add a utility node in Edit, to say what each outcome is worth."
        decision = self._chosen if self._is_decision(self._chosen) else ""
        return network, self.shell.state.evidence, decision

    def set_in_view(self, in_view: bool) -> None:
        super().set_in_view(in_view)
        self._draw_arcs()

    def show_information(self) -> None:
        self.tabs.setCurrentWidget(self.information)
        self._take_height()

    def _take_height(self) -> None:
        """The Inspector gives way to this panel while a decision is selected."""
        result = self.query.result
        if result and result.decision and self.shell.docks["inspector"].in_view:
            self.shell.workspace.select([result.decision])

    def refresh(self) -> None:
        super().refresh()
        result = self.query.result
        deciding = bool(result and result.decision)
        self.total.setVisible(bool(result))
        self.tabs.setVisible(bool(result))
        self.decisions.setVisible(deciding and self.decisions.count() > 1)
        self.advice.setVisible(deciding)
        self.grid.setVisible(deciding or not result)
        if deciding:
            self.grid.fit_height(_MOST_OPTIONS_IN_VIEW)
        else:
            self.grid.setMaximumHeight(self.maximumHeight())
        self._draw_arcs()

    def present(self, result: DecisionAnswers) -> None:
        network, solved = self.shell.state.network, result.solved
        self.total.setText(f"Expected utility {format_number(solved.expected_utility, digits=6)}")
        order = " The arcs leave the order of the decisions open, so it follows that of the nodes."
        self.summary.setText(decisions.UNDER_BEST_STRATEGY + order * solved.order_is_chosen)
        titles = (network.node(choice.decision).label for choice in solved.choices)
        set_items(
            self.decisions, tuple(f"{place}. {title}" for place, title in enumerate(titles, 1))
        )
        self.policy.show_nothing("There is no decision to make.")
        for place, choice in enumerate(solved.choices):
            if choice.decision == result.decision:
                self.decisions.setCurrentIndex(place)
                self._show_choice(choice)
        self._show_risk(result)
        self._show_values(result)

    def _show_choice(self, choice: SolvedDecision) -> None:
        network, theme = self.shell.state.network, self.shell.theme
        hint = "Click it to leave it open." if choice.fixed else "Click an option to fix it."
        self.advice.setText(f"{decisions.choice_text(network, choice)} {hint}")
        taken = int(choice.probabilities.argmax())
        best = None if choice.given or choice.made else taken
        if choice.fixed and choice.utilities is not None:
            best = int(np.nanargmax(choice.utilities))
        fixed = taken, mix(theme.surface, theme.observed, 0.2)
        sheet = decisions.options_sheet(network, choice)
        show_sheet(self.grid, sheet, bold=best, marked=fixed if choice.fixed else None)
        if choice.fixed:
            self.policy.show_nothing("The choice is fixed, whatever is seen.")
            return
        self.policy.say(
            "What to choose, and its lead over the next best." + decisions.rules_left_out(choice)
        )
        show_sheet(self.policy.grid, decisions.policy_sheet(network, choice))

    def _show_risk(self, result: DecisionAnswers) -> None:
        if (profile := result.profile) is None or isinstance(profile, str):
            self.risk.show_nothing(profile)
            return
        self.risk.say(decisions.risk_text(profile))
        lengths = (profile.probabilities / profile.probabilities.max()).tolist()
        bars = 1, lengths, self.shell.theme.accent
        show_sheet(self.risk.grid, decisions.risk_sheet(profile), bars=bars)

    def _show_values(self, result: DecisionAnswers) -> None:
        network = self.shell.state.network
        if result.values is None or isinstance(result.values, str):
            self.information.show_nothing(result.values)
        elif values := {name: value for name, value in result.values.items() if value}:
            self._informative = list(values)
            self.information.say(decisions.information_text(network, result.decision))
            worth = np.nan_to_num(list(values.values()))
            bars = 1, (worth / (worth.max() or 1)).tolist(), self.shell.theme.accent
            show_sheet(
                self.information.grid, decisions.information_sheet(network, values), bars=bars
            )
        else:
            self.information.show_nothing("No other variable would be worth knowing first.")

    def _is_decision(self, name: str) -> bool:
        network = self.shell.state.network
        return name in network and network.node(name).kind is Kind.DECISION

    def _choose(self, place: int) -> None:
        if result := self.query.result:
            self.shell.workspace.select([result.solved.choices[place].decision])

    def _follow_selection(self) -> None:
        if len(selection := self.shell.workspace.selection) == 1 and self._is_decision(*selection):
            [self._chosen] = selection
            self.reconsider()

    def _on_change(self, change: Change) -> None:
        if change.opened:
            self._chosen = ""
            self._follow_selection()
            self.query.refresh()
        self._draw_arcs()

    def _fix(self, option: int) -> None:
        if result := self.query.result:
            state = self.shell.state.network.states(result.decision)[option]
            self.shell.workspace.select([result.decision])
            self.shell.do(exploring.toggle_observation, result.decision, state)

    def _draw_arcs(self) -> None:
        arcs = _implied_arcs(self.shell.state.network) if self.in_view else []
        self.arcs.setVisible(bool(arcs))
        self.arcs.setText(plural(len(arcs), "implied arc"))
        if len(arcs) > _MOST_ARCS_AT_ONCE:
            on_show = self.query.result.decision if self.query.result else self._chosen
            arcs = [arc for arc in arcs if arc[1] == on_show]
        if not (arcs and self.arcs.isChecked()):
            self.shell.picture.release(self)
        elif frozenset(arcs) != self.shell.display.implied_arcs:
            self.shell.picture.take(self, implied_arcs=frozenset(arcs))
