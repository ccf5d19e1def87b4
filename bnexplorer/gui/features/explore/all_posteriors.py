"""Every posterior in one table, to filter and to sort."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from bnexplorer.gui.features.explore.find import matching
from bnexplorer.gui.features.explore.overview import Line, Overview
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import column, row
from bnexplorer.gui.widgets.query_page import WIDTH
from bnexplorer.gui.widgets.ranking import Ranking
from bnexplorer.model.network import Network

TITLE = "All posteriors"
KEY = "Before and after the last change of findings. The change is in percentage points."


class AllPosteriorsPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._dock = shell, shell.docks["all_posteriors"]
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the posteriors by variable")
        self.every_state = QCheckBox("Every state")
        self.every_state.setToolTip("Otherwise, the faulty state or the one that rose most")
        self.grid: Ranking[Line] = Ranking(TITLE)
        self.grid.captions = lambda: [TITLE, KEY]
        self.setMinimumWidth(WIDTH)
        self.setLayout(column(row(self.filter, self.every_state, spacing=10), self.grid, margin=8))

        self.filter.textChanged.connect(lambda _: self._refresh())
        self.every_state.toggled.connect(lambda _: self._refresh())
        self.grid.picked.connect(lambda line, _: shell.locate(line.variable))
        self.grid.offer_node_menu(lambda at: self.grid.items[at].variable)
        shell.workspace.opened.connect(self.filter.clear)
        seen = self._dock.in_view_changed
        shell.watch(self._refresh, shell.answers.changed, shell.theme_changed, seen)

    def _refresh(self) -> None:
        if not self._dock.in_view:
            return
        lines = _lines(self._shell.state.network, self.filter.text(), self.every_state.isChecked())
        self.grid.placeholder = "No variable matches." if self.filter.text() else "Open a network."
        self.grid.show_items(Overview.of(self._shell).wide_columns(), lines, text_columns=2)


def _lines(network: Network, text: str, every_state: bool) -> list[Line]:
    names = matching(network, text)
    if not every_state:
        return list(map(Line, names))
    return [Line(name, at) for name in names for at in range(len(network.states(name)))]


def install(shell: Shell) -> None:
    dock = shell.add_panel(
        "all_posteriors", TITLE, lambda: AllPosteriorsPanel(shell), "right", width=560, height=700
    )
    tip = "Every variable in one table, before and after the last change of findings"
    shell.add_action(
        "all_posteriors", "Analyse/questions", "&All Posteriors", dock.reveal, "Ctrl+Shift+A", tip
    )
