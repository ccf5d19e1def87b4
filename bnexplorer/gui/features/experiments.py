"""The paper's experiments, and synthetic networks to run them on."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from bnexplorer.gui.experiment.generator import GeneratorDialog
from bnexplorer.gui.shell import Shell

if TYPE_CHECKING:
    from bnexplorer.gui.experiment.panel import ExperimentPanel

_LEAST_HEIGHT = 420


def install(shell: Shell) -> None:
    def build() -> "ExperimentPanel":
        from bnexplorer.gui.experiment.panel import ExperimentPanel  # Loads pyqtgraph.

        return ExperimentPanel(shell)

    def reveal() -> None:
        dock.reveal()
        shell.window.resizeDocks(
            [dock], [max(dock.height(), _LEAST_HEIGHT)], Qt.Orientation.Vertical
        )

    def generate() -> None:
        dialog = GeneratorDialog(shell)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    dock = shell.add_panel("Experiments", build, "bottom")
    shell.add_action(
        "Analyse/engines", "E&xperiments", reveal, tip="Which engine suits this network, and when"
    )
    shell.add_action("File/open", "Genera&te…", generate, tip="A synthetic network of any size")
