"""Sensitivity analysis: a tornado of the parameters that the target depends on most."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from bnexplorer.analysis import Entry, Sensitivity
from bnexplorer.gui.features.analysis.outcome import Outcome, OutcomePage
from bnexplorer.gui.features.editing import edit_entry
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import label, row
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.ranking import Bar, Column
from bnexplorer.model import Equation, Kind, Network
from bnexplorer.model.display import format_chance, format_probability
from bnexplorer.reports.sheets import sensitivities
from bnexplorer.workers.analyses import sensitivity_without_zeros
from bnexplorer.workers.live_query import Question

HINT = " Click an entry to edit it."

_UNITS = "% of its value", "percentage points"


class SensitivityPage(OutcomePage[Sensitivity]):
    def __init__(self, shell: Shell, outcome: Outcome) -> None:
        super().__init__(shell, outcome, "Sensitivity analysis", tall=True)
        self.spread = QDoubleSpinBox(prefix="± ", decimals=1, minimum=0.1, maximum=100)
        self.spread.setValue(10)
        self.spread.setKeyboardTracking(False)
        self.spread.setAccessibleName("How far each entry may be wrong")
        self.unit = QComboBox()
        self.unit.setAccessibleName("Whether that is relative or absolute")
        self.unit.addItems(_UNITS)
        self.unit.setToolTip("An entry above one half moves by a share of what it lacks of 1.")
        self.body.insertLayout(1, row(label("Move each entry by"), self.spread, self.unit, None))
        self.spread.valueChanged.connect(lambda _: self.reconsider())
        self.unit.currentIndexChanged.connect(lambda _: self.reconsider())
        self.grid.picked.connect(lambda entry, _: self._go_to(entry))
        self.grid.tabulate = sensitivities
        self.start(sensitivity_without_zeros)

    def ask(self) -> Question | str:
        question = super().ask()
        if isinstance(question, str):
            return question
        return (
            *question,
            self.outcome.state,
            self.spread.value() / 100,
            not self.unit.currentIndex(),
        )

    def present(self, result: Sensitivity) -> None:
        theme, network, now = self.shell.theme, self.shell.state.network, result.probability
        self.states.setCurrentIndex(self.outcome.node.state_index(result.state))
        if not result.entries:
            self.grid.show_nothing(_why_no_entry(network))
            return
        ends = [now, *(end for entry in result.entries for end in (entry.at_low, entry.at_high))]
        least, span = min(ends), (max(ends) - min(ends)) or 1
        axis = (now - least) / span

        def bars(entry: Entry) -> list[Bar]:
            sides = (entry.at_low, theme.ve), (entry.at_high, theme.accent)
            return [Bar(axis, (end - least) / span, colour) for end, colour in sides]

        held = " The strategy is held as it is." if network.of_kind(Kind.DECISION) else ""
        if self.shell.state.template:
            held += " Each slice's entry moves alone here, though an edit moves it in every slice."
        self.summary.setText(
            f"Now {format_chance(now)}. Where it goes if one entry is raised (blue) or lowered "
            f"(orange) by {self.spread.value():g} {self.unit.currentText()}. "
            f"Entries of 0 and 1 are left out.{held}{HINT}"
        )
        columns: list[Column[Entry]] = [
            Column("Entry", partial(_name, network), lambda e: e.describe(network).casefold()),
            Column(
                "Value",
                lambda e: Cell(format_probability(e.value, 3), theme.muted, value=e.value),
                lambda e: e.value,
                "0.0000",
            ),
            Column("Target's range", _reach, lambda e: e.swing, "99.9 % to 99.9 %", bars, axis),
        ]
        self.grid.show_items(columns, result.entries)

    def captions(self) -> list[str]:
        return [caption.removesuffix(HINT) for caption in super().captions()]

    def _go_to(self, entry: Entry) -> None:
        if self.query.result:
            self.locate(entry.variable)
            edit_entry(self.shell, entry.variable, entry.row, entry.column)


def _why_no_entry(network: Network) -> str:
    text = "No single entry of a CPT or a gate, other than a 0 or 1, can change this."
    if any(isinstance(node.local, Equation) for node in network.nodes):
        text += " The numbers in equations are not analysed."
    return text


def _name(network: Network, entry: Entry) -> Cell:
    outcome, condition = entry.halves(network)
    text = outcome + (condition and f"\nif {condition}")
    return Cell(text, tip=entry.describe(network), value=entry.describe())


def _reach(entry: Entry) -> Cell:
    least, most = sorted((entry.at_low, entry.at_high))
    tip = [
        f"At {format_probability(value)} the target is {format_probability(target, 6)}."
        for value, target in ((entry.low, entry.at_low), (entry.high, entry.at_high))
    ]
    text = f"{format_chance(least)} to {format_chance(most)}"
    return Cell(text, tip="\n".join([*tip, f"The derivative is {entry.derivative:.3g}."]))
