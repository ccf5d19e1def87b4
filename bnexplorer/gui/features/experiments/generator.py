"""The dialog that generates a synthetic network."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout

from bnexplorer.experiments import generator
from bnexplorer.experiments.limits import LARGEST_SEED
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, label, spin_box
from bnexplorer.model import BNExplorerError, Network
from bnexplorer.workspace.state import State


class GeneratorDialog(QDialog):
    """Stays open, with what was typed, if no network can be made of it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell
        self.setWindowTitle("Generate a Network")
        defaults = generator.Recipe()
        self.variables = spin_box(
            generator.FEWEST_VARIABLES, generator.MOST_VARIABLES, defaults.variables
        )
        self.mean_parents = _mean_box(0, generator.MOST_MEAN_PARENTS, defaults.mean_parents)
        self.mean_states = _mean_box(2, generator.MOST_MEAN_STATES, defaults.mean_states)
        self.seed = spin_box(0, LARGEST_SEED, defaults.seed)
        self.problem = label(role="error", wrap=True)
        self.problem.hide()

        form = QFormLayout()
        form.addRow("&Variables", self.variables)
        form.addRow("Mean &parents", self.mean_parents)
        form.addRow("Mean &states", self.mean_states)
        form.addRow("See&d", self.seed)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.generate = buttons.addButton("Generate", QDialogButtonBox.ButtonRole.AcceptRole)
        self.generate.setProperty("role", "primary")
        buttons.accepted.connect(self._generate)
        buttons.rejected.connect(self.reject)
        about = "A synthetic diagnostic network in four levels: risks, diseases, conditions and "
        about += "findings. The same numbers give the same network."
        self.setLayout(
            column(label(about, "muted", True), form, self.problem, buttons, margin=16, spacing=12)
        )
        self.setMinimumWidth(360)

    def _generate(self) -> None:
        try:
            recipe = generator.Recipe(
                self.variables.value(),
                self.mean_parents.value(),
                self.mean_states.value(),
                self.seed.value(),
            )
        except BNExplorerError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.adjustSize()
            return
        self.accept()
        self._shell.load(generator.generate, recipe, then=self._open)

    def _open(self, network: Network) -> None:
        self._shell.start_work(State.of(network), network.name)


def _mean_box(least: float, most: float, value: float) -> QDoubleSpinBox:
    return QDoubleSpinBox(minimum=least, maximum=most, value=value, singleStep=0.05)
