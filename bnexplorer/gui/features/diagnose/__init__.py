"""The Diagnose mode: faults and tests on one screen, and the roles that say which is which."""

from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import add_checked
from bnexplorer.model import DiagnosticRole, Kind
from bnexplorer.workspace.commands.diagnosis import Assignment, set_roles

if TYPE_CHECKING:
    from bnexplorer.gui.features.diagnose.page import DiagnosePage
    from bnexplorer.gui.features.diagnose.reasons import ReasonsPanel
    from bnexplorer.gui.features.diagnose.session import DiagnosisSession

ROLE_NAMES = {
    DiagnosticRole.FAULT: "Fault",
    DiagnosticRole.TEST: "Test",
    DiagnosticRole.AUXILIARY: "Neither",
}


def install(shell: Shell) -> None:
    @cache
    def session() -> "DiagnosisSession":
        from bnexplorer.gui.features.diagnose.session import DiagnosisSession

        return DiagnosisSession(shell)

    def build_page() -> "DiagnosePage":
        from bnexplorer.gui.features.diagnose.page import DiagnosePage

        return DiagnosePage(shell, session(), page)

    def build_reasons() -> "ReasonsPanel":
        from bnexplorer.gui.features.diagnose.reasons import ReasonsPanel

        return ReasonsPanel(shell, session(), reasons)

    def fill_node_menu(menu: QMenu, variable: str) -> None:
        node = shell.state.network.node(variable)
        if node.kind is Kind.CHANCE and shell.mode in (Mode.DIAGNOSE, Mode.EDIT):
            roles = menu.addMenu("Diagnostic Ro&le")
            for role, name in ROLE_NAMES.items():
                assign = partial(shell.do, set_roles, {variable: Assignment(role)})
                add_checked(roles, f"&{name}", assign, role is node.annotation.role)

    page = shell.add_page(Mode.DIAGNOSE, build_page)
    reasons = shell.add_panel(
        "reasons",
        "Why",
        build_reasons,
        "right",
        modes=(Mode.DIAGNOSE,),
        shown=True,
        width=320,
    )
    reasons.set_empty(True)  # until the page has rankings on show
    shell.add_action(
        "set_roles",
        "Analyse/diagnosis",
        "&Faults and Tests…",
        lambda: page.reveal().show_roles(),
        tip="Say which variables are faults and which are tests, for diagnosis",
    )
    shell.node_menu_opening.connect(fill_node_menu)
