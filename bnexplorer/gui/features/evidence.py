"""The findings: their list with P(e), their menu entries, and what to do when they clash."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from bnexplorer.gui.shell import Shell
from bnexplorer.gui.widgets import Cell, Grid, column, label, menu_text, row, set_role, tooltip
from bnexplorer.model import Observed, TooLarge
from bnexplorer.model.display import format_log10
from bnexplorer.workspace import commands

CLEAR_COLUMN = 1


class EvidencePanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._variables: list[str] = []
        self.grid = Grid("Findings", header=False)
        self.grid.placeholder = "Click a state in the graph to observe it."
        self.probability = label(wrap=True)
        self.clear_all = QPushButton("Clear all")
        footer = row()
        footer.addWidget(self.probability, stretch=1)
        footer.addWidget(self.clear_all)
        self.setLayout(column(self.grid, footer, margin=6))

        self.grid.chosen.connect(self._on_chosen)
        self.clear_all.clicked.connect(lambda: shell.do(commands.clear_evidence))
        shell.watch(self._refresh, shell.answers.changed, shell.theme_changed)

    def _refresh(self) -> None:
        state, theme = self._shell.state, self._shell.theme
        idle = state.relevance.idle_findings if state.relevance else frozenset()
        self._variables = list(state.evidence)
        findings = [
            Cell(text, theme.muted, tip=f"{text}\nThis finding cannot affect the targets.")
            if variable in idle
            else Cell(text)
            for variable, text in zip(state.evidence, state.evidence.describe(), strict=True)
        ]
        clear = Cell("✕", theme.muted, tip="Clear this finding")
        self.grid.fill(
            ("Finding", "Clear"),
            len(findings),
            lambda r, c: clear if c == CLEAR_COLUMN else findings[r],
        )
        self.grid.set_widths(None, "✕")
        self.clear_all.setEnabled(bool(findings))
        self._show_probability()

    def _show_probability(self) -> None:
        answers, tip = self._shell.answers, "The probability of all the findings together"
        if answers.impossible:
            text = "P(e) = 0"
        elif isinstance(answers.log10_evidence, TooLarge):
            text, tip = "P(e) is too costly", str(answers.log10_evidence)
        elif answers.log10_evidence is None:
            text = "P(e) = …" if answers.pending else ""
        else:
            text = f"P(e) = {format_log10(answers.log10_evidence)}"
        self.probability.setText(text)
        self.probability.setToolTip(tooltip(tip))
        set_role(self.probability, "error" if answers.impossible else "")

    def _on_chosen(self, row: int, column: int) -> None:
        variable = self._variables[row]
        if column == CLEAR_COLUMN:
            self._shell.do(commands.clear_finding, variable)
        elif variable in self._shell.state.network:
            self._shell.workspace.select([variable])
            self._shell.canvas.centre_on(variable)


def install(shell: Shell) -> None:
    workspace = shell.workspace
    shell.add_panel("Evidence", lambda: EvidencePanel(shell), "left", shown=True, height=130)
    observe = shell.add_menu(
        "Evidence/findings",
        "&Observe",
        lambda menu: _add_states(shell, menu, workspace.selection[0]),
    )
    shell.watch(
        lambda: observe.setEnabled(len(workspace.selection) == 1), workspace.selection_changed
    )
    shell.add_action(
        "Evidence/findings",
        "Clear &Selected Findings",
        lambda: shell.do(
            commands.set_evidence,
            shell.state.evidence.without(*workspace.selection),
            "clear the selected findings",
        ),
        enabled=lambda: any(name in shell.state.evidence for name in workspace.selection),
    )
    clear_all = shell.add_action(
        "Evidence/findings",
        "&Clear All Findings",
        lambda: shell.do(commands.clear_evidence),
        "Ctrl+Shift+Backspace",
        enabled=lambda: shell.state.evidence,
    )
    shell.node_menu_opening.connect(partial(_fill_node_menu, shell))
    shell.background_menu_opening.connect(lambda menu: menu.addAction(clear_all))
    shell.answers.changed.connect(partial(_warn_if_impossible, shell))


def _fill_node_menu(shell: Shell, menu: QMenu, variable: str) -> None:
    _add_states(shell, menu.addMenu("&Observe"), variable)
    if variable in shell.state.evidence:
        menu.addAction("&Clear Finding", lambda: shell.do(commands.clear_finding, variable))


def _add_states(shell: Shell, menu: QMenu, variable: str) -> None:
    for value in shell.state.network.states(variable):
        toggle = partial(shell.do, commands.toggle_observation, variable, value)
        action = menu.addAction(menu_text(value), toggle)
        action.setCheckable(True)
        action.setChecked(shell.state.evidence.get(variable) == Observed(value))


def _warn_if_impossible(shell: Shell) -> None:
    if shell.answers.impossible:
        buttons = {"Undo": shell.workspace.undo} if shell.workspace.undo_label else {}
        buttons["Clear all"] = lambda: shell.do(commands.clear_evidence)
        text = "These findings cannot all hold: P(e) is 0, so there are no posteriors."
        shell.banner.say("impossible", text, buttons, error=True)
    else:
        shell.banner.dismiss("impossible")
