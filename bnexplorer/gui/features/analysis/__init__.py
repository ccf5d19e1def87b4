"""The Analysis panel: the questions about a target that go beyond its posterior."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QMenu

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import menu_text
from bnexplorer.model import Kind
from bnexplorer.workspace.state import State

if TYPE_CHECKING:
    from bnexplorer.gui.features.analysis.panel import AnalysisPanel


class Tab(NamedTuple):
    title: str
    menu_text: str
    letter: str
    """Of its shortcut."""
    tip: str


TABS = {
    "why": Tab("Why", "&Why?", "Y", "How much each finding moves the target"),
    "value_of_information": Tab(
        "What next",
        "Value of I&nformation",
        "X",
        "What to observe next: which variable would tell most about the target",
    ),
    "sensitivity": Tab(
        "Sensitivity",
        "Sens&itivity Analysis",
        "I",
        "What if a number is wrong: the parameters that the target depends on most",
    ),
    "seeing_and_doing": Tab(
        "See and do",
        "Seeing and &Doing",
        "U",
        "Observing a cause beside intervening on it, with the back-door paths",
    ),
    "most_probable_explanation": Tab(
        "MPE", "&Most Probable Explanation", "M", "The likeliest state of all the rest (MPE)"
    ),
    "joint_posterior": Tab(
        "Joint", "&Joint Posterior", "J", "The selected variables' states, taken together"
    ),
}
"""By the id of each tab's action."""


def _is_about_utility(state: State) -> bool:
    """Whether there is a decision to make, and no target whose states could be learned about."""
    network = state.network
    has_target = any(network.node(target).has_states for target in state.targets)
    return bool(network.of_kind(Kind.DECISION)) and not has_target


def install(shell: Shell) -> None:
    def build() -> "AnalysisPanel":
        from bnexplorer.gui.features.analysis.panel import AnalysisPanel

        return AnalysisPanel(shell, dock)

    def ask(tab: str, variable: str = "") -> None:
        if variable:
            shell.ask_about(variable, centre=False)
        if tab == "value_of_information" and _is_about_utility(shell.state):
            shell.docks["decisions"].reveal().show_information()
        else:
            dock.reveal().turn_to(tab)

    def fill_node_menu(menu: QMenu, variable: str) -> None:
        network, target = shell.state.network, shell.state.target
        if not network.node(variable).has_states:
            return
        questions = menu.addMenu("&Analyse")
        for tab in ("why", "value_of_information", "sensitivity"):
            questions.addAction(TABS[tab].menu_text, partial(ask, tab, variable))
        if target and target != variable:
            text = f"Its &Effect on {menu_text(network.node(target).label)}"
            questions.addAction(text, lambda: dock.reveal().show_effect_of(variable))
        if len(shell.workspace.selection) > 1:
            questions.addAction(shell.actions["joint_posterior"])

    dock = shell.add_panel("analysis", "Analysis", build, "right", width=520, height=450)
    for action_id, tab in TABS.items():
        shortcut = f"Ctrl+Shift+{tab.letter}"
        ask_it = partial(ask, action_id)
        shell.add_action(action_id, "Analyse/questions", tab.menu_text, ask_it, shortcut, tab.tip)
    shell.node_menu_opening.connect(fill_node_menu)
