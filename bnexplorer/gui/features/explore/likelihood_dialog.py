"""The dialog that weighs a variable's states, and shows what that would do before it is done."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QScrollArea,
    QSlider,
    QWidget,
)

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, tooltip
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.query_page import TRYING
from bnexplorer.gui.widgets.ranking import PERCENT, Bar, Column, Ranking, chance_cell
from bnexplorer.model import (
    BNExplorerError,
    Evidence,
    InvalidFinding,
    Kind,
    Likelihood,
    RuledOut,
    Table,
)
from bnexplorer.model.answer import distributions
from bnexplorer.workers.analyses import preview
from bnexplorer.workspace.state import Change

_Button = QDialogButtonBox.StandardButton
_STEPS = 100
_MOST_ROWS = 7

Row = tuple[str, int]
"""A variable and the number of one of its states."""


class LikelihoodDialog(QDialog):
    def __init__(self, shell: Shell, variable: str) -> None:
        super().__init__(shell.window)
        self._shell, self._node = shell, shell.state.network.node(variable)
        self._worker = shell.computations.worker(TRYING)
        network = shell.state.network
        targets = [name for name in shell.state.targets if network.node(name).kind is Kind.CHANCE]
        self._variables = list(dict.fromkeys([variable, *targets]))
        self.evidence = shell.state.evidence
        """With the finding as it stands in the dialog."""
        self.fields: list[QLineEdit] = []
        self.grid: Ranking[Row] = Ranking("Preview")
        self.problem = label(role="error", wrap=True)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        advice = (
            "How probable is what you saw, if the variable were in each state? "
            "Only the ratios matter, and 0 rules a state out."
        )
        layout = column(margin=14, spacing=10)
        layout.addWidget(label(self._node.label, "heading", wrap=True))
        layout.addWidget(label(advice, "muted", wrap=True))
        layout.addWidget(self._make_form())
        layout.addWidget(self.grid)
        layout.addWidget(self.problem, stretch=1)
        layout.addWidget(self.buttons)
        self.setLayout(layout)
        self.setWindowTitle("Likelihood (Virtual Evidence)")

        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(lambda _: self._let_go())
        shell.workspace.changed.connect(self._on_change)
        self.fields[0].setFocus()
        self.fields[0].selectAll()
        self._try()
        self.grid.fit_height(_MOST_ROWS)
        self.setMinimumWidth(580)

    def _on_change(self, change: Change) -> None:
        # Work that ends behind the dialog can change the network that its fields were made for.
        if change.touches("network"):
            self.reject()

    def _let_go(self) -> None:
        self._worker.cancel()
        self._shell.workspace.changed.disconnect(self._on_change)

    def _make_form(self) -> QWidget:
        finding, form = self.evidence.get(self._node.name), QGridLayout()
        weights = finding.vector(self._node).tolist() if finding else [1] * len(self._node.states)
        for at, (state, weight) in enumerate(zip(self._node.state_labels, weights, strict=True)):
            name, field = label(state), QLineEdit(f"{weight:.15g}")
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setMaximum(_STEPS)
            name.setMaximumWidth(200)
            name.setToolTip(tooltip(state))
            field.setFixedWidth(80)
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            slider.valueChanged.connect(lambda step, f=field: f.setText(f"{step / _STEPS:g}"))
            field.textChanged.connect(partial(_follow, slider))
            field.textChanged.connect(lambda _: self._try())
            _follow(slider, field.text())
            for place, widget in enumerate((name, slider, field)):
                widget.setAccessibleName(f"Likelihood of {state}")
                form.addWidget(widget, at, place)
            self.fields.append(field)
        form.setContentsMargins(0, 0, 4, 0)
        form.setHorizontalSpacing(12)
        content, area = QWidget(), QScrollArea(widgetResizable=True)
        content.setLayout(form)
        area.setWidget(content)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setFixedHeight(round(content.sizeHint().height() * min(1, _MOST_ROWS / len(weights))))
        return area

    def _entered(self) -> Evidence:
        """The evidence, with the plainest finding that says what the fields do."""
        node, evidence = self._node, self._shell.state.evidence
        likelihood = Likelihood(tuple(_number(field.text()) for field in self.fields))
        weights = likelihood.vector(node)
        if weights.min() == weights.max():
            return evidence.without(node.name)
        if (current := evidence.get(node.name)) and (current.vector(node) == weights).all():
            return evidence
        if set(weights) == {0, 1}:
            excluded = (s for s, weight in zip(node.states, weights, strict=True) if not weight)
            return evidence.with_finding(node.name, RuledOut(tuple(excluded)))
        return evidence.with_finding(node.name, likelihood)

    def _try(self) -> None:
        state = self._shell.state
        self._worker.cancel()
        self._show({})
        self._complain(None)
        try:
            self.evidence = self._entered()
            state.check_finished()
        except BNExplorerError as error:
            self._complain(error)
            return
        job = self._worker.submit(
            preview, state.network, state.ordering, self.evidence, self._variables
        )
        job.result.connect(self._show)
        job.failed.connect(self._complain)

    def _complain(self, error: BNExplorerError | None) -> None:
        self.problem.setText(str(error or ""))
        self.buttons.button(_Button.Ok).setEnabled(not isinstance(error, InvalidFinding))

    def _show(self, after: dict[str, Table]) -> None:
        network, theme = self._shell.state.network, self._shell.theme
        now = distributions(self._shell.answers.posteriors)

        def share(posteriors: Mapping[str, Table], row: Row) -> float | None:
            return posteriors[row[0]][row[1]] if row[0] in posteriors else None

        columns: list[Column[Row]] = [
            Column(
                "Preview",
                lambda r: Cell("" if r[1] else network.node(r[0]).label, bold=True, value=r[0]),
            ),
            Column("", lambda r: Cell(network.node(r[0]).state_labels[r[1]])),
            Column("Now", lambda r: chance_cell(share(now, r), theme.muted), width=PERCENT),
            Column(
                "With this finding",
                lambda r: chance_cell(share(after, r)),
                width=3 * PERCENT,
                bars=lambda r: [Bar(0, share(after, r) or 0, theme.accent)],
            ),
        ]
        rows = [(name, at) for name in self._variables for at in range(len(network.states(name)))]
        self.grid.show_items(columns, rows, text_columns=2)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise InvalidFinding("Each state needs a number, such as 0.8.") from None


def _follow(slider: QSlider, text: str) -> None:
    with suppress(InvalidFinding), QSignalBlocker(slider):
        slider.setValue(round(_STEPS * max(0, min(1, _number(text)))))
