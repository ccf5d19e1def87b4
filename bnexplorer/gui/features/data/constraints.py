"""Typing the arcs that a learned graph must and must not have."""

from msgspec import structs
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from bnexplorer.formats.sheets import Sheet
from bnexplorer.gui.widgets.basic import column, label
from bnexplorer.learning.constraints import Constraints, parse_arc, parse_tier
from bnexplorer.model import BNExplorerError, Network
from bnexplorer.model.data_source import StructureSettings


class ConstraintsDialog(QDialog):
    def __init__(self, parent: QWidget, variables: Network, settings: StructureSettings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Constraints on the Arcs")
        self.settings, self._variables = settings, variables
        first, last = variables.variables[0], variables.variables[-1]
        self.required, self.forbidden = (
            QPlainTextEdit(
                "\n".join(f"{a} -> {b}" for a, b in arcs), placeholderText=f"{first} -> {last}"
            )
            for arcs in (settings.required, settings.forbidden)
        )
        tiers = "".join(Sheet(tier, []).csv() for tier in settings.tiers).replace("\r", "")
        self.tiers = QPlainTextEdit(tiers, placeholderText=f"{first}, …\n{last}, …")
        self.problem = label(role="error", wrap=True)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self._check)
        buttons.rejected.connect(self.reject)
        layout = column(margin=16)
        for title, field in (
            ("Required arcs, one to a line", self.required),
            ("Forbidden arcs, one to a line", self.forbidden),
            ("Tiers, one to a line. No arc goes to a variable in an earlier line.", self.tiers),
        ):
            field.setTabChangesFocus(True)
            field.setAccessibleName(title)
            layout.addWidget(label(title))
            layout.addWidget(field)
        layout.addWidget(self.problem)
        layout.addWidget(buttons)
        self.setLayout(layout)
        self.resize(520, 460)

    def _check(self) -> None:
        def lines(field: QPlainTextEdit) -> list[str]:
            return [line for line in field.toPlainText().splitlines() if line.strip()]

        try:
            self.settings = structs.replace(
                self.settings,
                required=tuple(map(parse_arc, lines(self.required))),
                forbidden=tuple(map(parse_arc, lines(self.forbidden))),
                tiers=tuple(map(parse_tier, lines(self.tiers))),
                max_parents=None,
            )
            Constraints.of(self._variables, self.settings)
        except BNExplorerError as error:
            self.problem.setText(str(error))
        else:
            self.accept()
