"""Named cases: keeping, switching and comparing them, and their way to and from spreadsheets."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bnexplorer.gui.features.cases import naming, spreadsheets
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import add_checked, menu_text, tooltip
from bnexplorer.model.display import plural
from bnexplorer.workspace.commands import cases, exploring
from bnexplorer.workspace.state import Change

if TYPE_CHECKING:
    from bnexplorer.gui.features.cases.panel import CasesPanel

MOST_IN_MENU = 30


def install(shell: Shell) -> None:
    def build() -> "CasesPanel":
        from bnexplorer.gui.features.cases.panel import CasesPanel

        return CasesPanel(shell, dock)

    dock = shell.add_panel(
        "cases", "Cases", build, "right", modes=(Mode.EXPLORE, Mode.DIAGNOSE), width=500, height=900
    )
    shell.add_action(
        "keep_as_a_case",
        "Evidence/cases",
        "&Keep as a Case…",
        partial(naming.keep, shell),
        "Ctrl+K",
        "Keep the current findings under a name",
        enabled=lambda: shell.state.network.nodes,
    )
    menu = shell.add_menu("Evidence/cases", "&Apply a Case", partial(_fill_menu, shell))
    shell.watch(lambda: menu.setEnabled(bool(shell.state.cases)), shell.workspace.changed)
    shell.add_action(
        "compare_cases",
        "Evidence/cases",
        "Co&mpare Cases",
        dock.reveal,
        "Ctrl+Shift+K",
        "Where the cases' posteriors differ",
    )
    shell.add_action(
        "delete_all_cases",
        "Evidence/cases",
        "&Delete All Cases",
        partial(shell.do, cases.delete_cases),
        tip="The current findings stay",
        enabled=lambda: shell.state.cases,
    )
    spreadsheets.add_actions(shell)
    at_hand = [shell.actions["keep_as_a_case"], shell.actions["paste_findings"]]
    shell.background_menu_opening.connect(lambda menu: menu.addActions(at_hand))
    shell.workspace.changed.connect(partial(_offer_stored_cases, shell))


def _fill_menu(shell: Shell, menu: QMenu) -> None:
    for case in shell.state.cases[:MOST_IN_MENU]:
        apply = partial(shell.do, exploring.apply_case, case)
        applied = case.evidence == shell.state.evidence
        action = add_checked(menu, menu_text(case.name), apply, applied)
        action.setToolTip(tooltip(naming.contents(shell.state.network, case)))
    if len(shell.state.cases) > MOST_IN_MENU:
        menu.addAction("More…", shell.docks["cases"].reveal)


def _offer_stored_cases(shell: Shell, change: Change) -> None:
    """Only until work begins, when the user needs the legend that the offer covers."""
    if change.unasked:
        return
    stored = change.after.cases
    if not (change.opened and stored) or change.after.evidence:
        shell.banner.dismiss("cases")
    elif len(stored) == 1:
        text = f"This file stores a case with {plural(len(stored[0].evidence), 'finding')}."
        shell.banner.say(
            "cases", text, {"Apply": partial(shell.do, exploring.apply_case, stored[0])}
        )
    else:
        text = f"This file stores {plural(len(stored), 'case')}."
        shell.banner.say("cases", text, {"Show": shell.docks["cases"].reveal})
