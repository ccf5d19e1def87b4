"""The list of findings, with P(e) and their conflict."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bnexplorer.gui.features.explore.conflicts import SURPRISING, Agreement
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, label, row, set_role, tooltip
from bnexplorer.gui.widgets.grid import Cell, Grid
from bnexplorer.model.display import format_log10
from bnexplorer.model.evidence import describe_finding
from bnexplorer.workspace.commands import exploring

CLEAR_COLUMN = 1
CONFLICT_TIP = (
    "The conflict measure: log₁₀ of P(e₁)…P(eₙ) / P(e). Below 0 the findings support one another. "
    "Above 0 they are rarer together than apart: check for a mistake, or a case beyond the model."
)


class EvidencePanel(QWidget):
    def __init__(self, shell: Shell, agreement: Agreement) -> None:
        super().__init__()
        self._shell, self._agreement = shell, agreement
        self._variables: list[str] = []
        self.grid = Grid("Findings", header=False)
        self.grid.placeholder = "Click a state in the graph to observe it."
        self.grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.grid.setMinimumHeight(self.grid.verticalHeader().defaultSectionSize())
        self.grid.offer_node_menu(lambda at: self._variables[at])
        self.probability = label(wrap=True)
        self.conflict = label(wrap=True)
        self.clear_all = button("Clear All", lambda: shell.do(exploring.clear_evidence), "quiet")
        footer = row()
        footer.setContentsMargins(4, 0, 0, 0)
        footer.addLayout(column(self.probability, self.conflict, spacing=0), stretch=1)
        footer.addWidget(self.clear_all)
        self.setLayout(column(self.grid, footer, margin=6))

        self.grid.chosen.connect(self._on_chosen)
        shell.watch(self._refresh, shell.answers.changed, agreement.changed, shell.theme_changed)

    def _refresh(self) -> None:
        state, theme, clash = self._shell.state, self._shell.theme, self._agreement.clash
        listed = len(self._variables)
        self._variables = sorted(state.evidence, key=lambda name: name not in clash)
        findings = list(map(self._describe, self._variables))
        clear = Cell("✕", theme.muted, tip="Clear this finding")
        self.grid.fill(
            ("Finding", "Clear"),
            len(findings),
            lambda r, c: clear if c == CLEAR_COLUMN else findings[r],
        )
        self.grid.set_widths(None, "✕")
        self.clear_all.setEnabled(bool(findings))
        self._show_probability()
        self._show_conflict()
        self._shell.docks["evidence"].fit_height(self.grid.height_with(self))
        if clash:
            self.grid.scrollToTop()
        elif len(findings) == listed + 1:
            self.grid.scrollToBottom()

    def _describe(self, variable: str) -> Cell:
        state, theme, conflict = self._shell.state, self._shell.theme, self._agreement.conflict
        text = self._text(variable)
        if variable in self._agreement.clash:
            return Cell(text, theme.danger, bold=True, tip=f"{text}\nThis finding is in the clash.")
        notes = [text]
        if conflict and (surprise := conflict.surprises[variable]) >= SURPRISING:
            notes.append(f"The other findings make it {format_log10(surprise)} times rarer.")
        if idle := state.relevance and variable in state.relevance.idle_findings:
            notes.append("This finding cannot affect the targets.")
        return Cell(text, theme.muted if idle else "", tip="\n".join(notes))

    def _text(self, variable: str) -> str:
        state = self._shell.state
        return describe_finding(state.network, variable, state.evidence[variable])

    def _show_conflict(self) -> None:
        conflict, evidence = self._agreement.conflict, self._shell.state.evidence
        # The line keeps its room while the measure is computed, so that the list stays still.
        self.conflict.setVisible(len(evidence) > 1 and not self._shell.answers.impossible)
        text, tip, surprising = " ", "", False
        if conflict:
            surprising = conflict.measure >= SURPRISING
            text = f"{'Surprising' if surprising else 'Conflict'}: {conflict.measure:+z.2f}"
            tip = CONFLICT_TIP
            if surprising:
                oddest = next(iter(conflict.surprises))
                tip += f"\nThe most surprising is {self._text(oddest)}."
        self.conflict.setText(text.replace("-", "\N{MINUS SIGN}"))
        self.conflict.setToolTip(tooltip(tip))
        set_role(self.conflict, "error" if surprising else "muted")

    def _show_probability(self) -> None:
        answers, tip = self._shell.answers, "The probability of all the findings together"
        if answers.impossible:
            text = "P(e) = 0"
        elif answers.log10_evidence is None and answers.posteriors:
            text, tip = "P(e) is too costly", "It needs more memory than there is"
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
            self._shell.do(exploring.clear_finding, variable)
        else:
            self._shell.locate(variable)


def install(shell: Shell) -> None:
    shell.add_panel(
        "evidence",
        "Evidence",
        partial(EvidencePanel, shell, Agreement(shell)),
        "right",
        modes=(Mode.EXPLORE, Mode.DIAGNOSE, Mode.TEACH),
        shown=(Mode.EXPLORE, Mode.DIAGNOSE),
        height=240,
        empty=lambda: not shell.state.evidence,
    )
