"""Asking what a case is to be called."""

from collections.abc import Callable

from PySide6.QtWidgets import QInputDialog

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.model import Case, Network
from bnexplorer.workspace.commands import cases
from bnexplorer.workspace.commands.exploring import Edit
from bnexplorer.workspace.state import State

FINDINGS_LISTED = 20


def keep(shell: Shell) -> None:
    if _ask(shell, "Keep as a Case", cases.suggest_name(shell.state), cases.keep_case):
        shell.notify(f"Kept {shell.state.cases[-1].name}.")


def rename(shell: Shell, at: int) -> None:
    name = shell.state.cases[at].name
    _ask(shell, "Rename the Case", name, lambda state, name: cases.rename_case(state, at, name))


def contents(network: Network, case: Case) -> str:
    findings = case.evidence.describe(network) or ["No findings"]
    more = ["…"] if len(findings) > FINDINGS_LISTED else []
    return "\n".join([case.name, *findings[:FINDINGS_LISTED], *more])


def _ask(shell: Shell, title: str, name: str, command: Callable[[State, str], Edit]) -> bool:
    name, accepted = QInputDialog.getText(shell.window, title, "Name", text=name)
    return accepted and shell.do(command, name)
