"""The menu entries that enter and clear findings, in the menu bar and on a node."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import add_checked, menu_text
from bnexplorer.model import Finding, Intervened, Kind, Node, Observed, RuledOut
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.state import State

PLACE = "Evidence/findings"


@dataclass(frozen=True)
class StateSubmenu:
    """A kind of finding that is entered by choosing a state."""

    title: str
    tip: str
    toggle: Callable[[State, str, str], Edit]
    is_on: Callable[[Finding | None, str], bool]

    def fill(self, shell: Shell, menu: QMenu, node: Node) -> None:
        finding = shell.state.evidence.get(node.name)
        for state, label in zip(node.states, node.state_labels, strict=True):
            toggle = partial(shell.do, self.toggle, node.name, state)
            add_checked(menu, menu_text(label), toggle, self.is_on(finding, state))


OBSERVE = StateSubmenu(
    "&Observe",
    "The variable is seen to be in this state",
    exploring.toggle_observation,
    lambda finding, state: finding == Observed(state),
)
RULE_OUT = StateSubmenu(
    "Rule O&ut",
    "The variable is not in this state",
    exploring.toggle_ruled_out,
    lambda finding, state: isinstance(finding, RuledOut) and state in finding.states,
)
INTERVENE = StateSubmenu(
    "Inter&vene",
    "do(X = x): set the variable by force. Its arcs are cut, so this says nothing about its causes",
    exploring.toggle_intervention,
    lambda finding, state: finding == Intervened(state),
)


def install(shell: Shell) -> None:
    workspace = shell.workspace

    def selected(*kinds: Kind) -> Node | None:
        """The selected node, if it is alone and of one of these kinds."""
        nodes = [shell.state.network.node(name) for name in workspace.selection[:2]]
        return nodes[0] if len(nodes) == 1 and nodes[0].kind in kinds else None

    def add_submenu(submenu: StateSubmenu, *kinds: Kind) -> None:
        def fill(menu: QMenu) -> None:
            if node := selected(*kinds):
                submenu.fill(shell, menu, node)

        menu = shell.add_menu(PLACE, submenu.title, fill)
        menu.menuAction().setToolTip(submenu.tip)
        changes = workspace.changed, workspace.selection_changed
        shell.watch(lambda: menu.setEnabled(selected(*kinds) is not None), *changes)

    add_submenu(OBSERVE, Kind.CHANCE, Kind.DECISION)
    add_submenu(RULE_OUT, Kind.CHANCE, Kind.DECISION)
    add_submenu(INTERVENE, Kind.CHANCE)
    shell.add_action(
        "enter_a_number",
        PLACE,
        "Enter a Num&ber or Range…",
        lambda: enter_number(shell, workspace.selection[0]),
        "Ctrl+Shift+R",
        "A finding on the selected variable, if its states are numbers or intervals",
        enabled=lambda: (node := selected(Kind.CHANCE)) and node.quantity,
    )
    shell.add_action(
        "enter_a_likelihood",
        PLACE,
        "Enter a &Likelihood…",
        lambda: enter_likelihood(shell, workspace.selection[0]),
        "Ctrl+Shift+L",
        "Virtual evidence: a finding that favours some states without settling the matter",
        enabled=lambda: selected(Kind.CHANCE),
    )
    shell.add_action(
        "clear_selected_findings",
        PLACE,
        "Clear &Selected Findings",
        lambda: shell.do(
            exploring.set_evidence,
            shell.state.evidence.without(*workspace.selection),
            "clear the selected findings",
        ),
        tip="Retract the findings on the selected variables",
        enabled=lambda: any(name in shell.state.evidence for name in workspace.selection),
    )
    clear_all = shell.add_action(
        "clear_all_findings",
        PLACE,
        "&Clear All Findings",
        lambda: shell.do(exploring.clear_evidence),
        "Ctrl+Shift+Backspace",
        "Go back to the priors",
        enabled=lambda: shell.state.evidence,
    )
    shell.node_menu_opening.connect(partial(_fill_node_menu, shell))
    shell.background_menu_opening.connect(lambda menu: menu.addAction(clear_all))


def enter_likelihood(shell: Shell, variable: str) -> None:
    from bnexplorer.gui.features.explore.likelihood_dialog import LikelihoodDialog

    dialog = LikelihoodDialog(shell, variable)
    if dialog.exec():
        step = f"weigh the states of {shell.state.network.node(variable).label}"
        shell.do(exploring.set_evidence, dialog.evidence, step)
    dialog.deleteLater()


def enter_number(shell: Shell, variable: str) -> None:
    from bnexplorer.gui.features.explore.number_dialog import NumberDialog

    dialog = NumberDialog(shell, variable)
    if dialog.exec() and dialog.finding:
        shell.do(exploring.enter_finding, variable, dialog.finding)
    dialog.deleteLater()


def _fill_node_menu(shell: Shell, menu: QMenu, variable: str) -> None:
    node = shell.state.network.node(variable)
    if node.kind is Kind.DECISION:
        OBSERVE.fill(shell, menu.addMenu("Fix the Ch&oice"), node)
        RULE_OUT.fill(shell, menu.addMenu(RULE_OUT.title), node)
    elif node.kind is Kind.CHANCE:
        for submenu in (OBSERVE, RULE_OUT, INTERVENE):
            states = menu.addMenu(submenu.title)
            states.menuAction().setToolTip(submenu.tip)
            submenu.fill(shell, states, node)
        if node.quantity:
            menu.addAction("Enter a Num&ber or Range…", partial(enter_number, shell, variable))
        menu.addAction("Enter a &Likelihood…", partial(enter_likelihood, shell, variable))
    if variable in shell.state.evidence:
        menu.addAction("&Clear Finding", lambda: shell.do(exploring.clear_finding, variable))
