"""The Timeline panel: the targets plotted over time, above the table of findings."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from bnexplorer.data.reading import SUFFIXES
from bnexplorer.gui.features.time.grid import TimelineGrid
from bnexplorer.gui.features.time.one_slice import SliceChooser
from bnexplorer.gui.features.time.plot import TimePlot
from bnexplorer.gui.shell.dialogs import ask_what_to_open
from bnexplorer.gui.shell.dock import Page
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import OneLine, button, column, label, row, spin_box
from bnexplorer.model import Evidence
from bnexplorer.model.unrolling import MAX_UNROLLED_NODES, in_slice
from bnexplorer.temporal.series import read_series
from bnexplorer.temporal.timeline import Estimate, Timeline, estimate_timeline, timeline_nodes
from bnexplorer.workers.live_query import LiveQuery, Question
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.commands import time_slices
from bnexplorer.workspace.state import State

READING = Activity("series", "Reading the series")

_MEANINGS = {
    Estimate.SMOOTHED: "Each slice given all the findings",
    Estimate.FILTERED: "Each slice given the findings up to it",
    Estimate.SEQUENCE: "The likeliest history as a whole (Viterbi)",
}


class TimelinePanel(QWidget):
    def __init__(self, shell: Shell, page: Page[Any]) -> None:
        super().__init__()
        self._shell = shell
        self.chooser, self.grid = SliceChooser(shell), TimelineGrid(shell)
        self.plots = TimePlot(numeric=False), TimePlot(numeric=True)
        self.slices = spin_box(1, MAX_UNROLLED_NODES, 1)
        self.slices.setKeyboardTracking(False)
        self.slices.setAccessibleName("Slices")
        self.slices.setToolTip("How many time slices to unroll. Add some for a longer forecast.")
        self.estimate = QComboBox()
        self.estimate.setAccessibleName("Estimate")
        self.estimate.setToolTip("What the timeline shows")
        self.estimate.addItems(list(Estimate))
        self.meaning = OneLine()
        tip = "A spreadsheet with a column for each variable and a row for each slice"
        self.load = button("Load Series…", self._load_series, tip=tip)
        controls = row(self.estimate, None, label("Slices"), self.slices, self.load)
        table = QWidget()
        names = column(self.grid.names)
        names.setContentsMargins(0, 0, 0, self.grid.horizontalScrollBar().sizeHint().height())
        table.setLayout(row(names, self.grid, spacing=0))
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for part in (*self.plots, table):
            parts.addWidget(part)
        parts.setSizes([3000, 3000, 2000])
        self.setLayout(layout := column(controls, self.meaning, parts, self.chooser, margin=10))
        layout.setStretch(2, 1)

        self.query: LiveQuery[Timeline] = shell.computations.live_query(
            Activity("timeline", "Computing the timeline"),
            estimate_timeline,
            self._ask,
            enabled=False,
        )
        self.estimate.currentIndexChanged.connect(lambda _: self.query.refresh())
        self.slices.valueChanged.connect(self._set_slices)
        self.grid.slice_chosen.connect(self.chooser.slider.setValue)
        self.chooser.slider.valueChanged.connect(self.grid.show_slice)
        self.grid.variable_chosen.connect(self._plot)
        shell.watch(self._refresh, self.query.changed, shell.theme_changed)
        shell.watch(lambda: self._set_in_view(page.in_view), page.in_view_changed)

    def _set_in_view(self, in_view: bool) -> None:
        self.query.set_enabled(in_view)
        self.chooser.set_in_view(in_view)

    def _ask(self, state: State) -> Question | None:
        if not state.template or state.unfinished:
            return None
        return state.model, state.evidence, Estimate(self.estimate.currentText()), _plotted(state)

    def _refresh(self) -> None:
        state, query = self._shell.state, self.query
        if not state.template:
            return
        with QSignalBlocker(self.slices):
            self.slices.setValue(state.model.slices)
        meaning = _MEANINGS[Estimate(self.estimate.currentText())]
        self.meaning.setText(str(query.error or ("Computing…" if query.pending else meaning)))
        self.grid.show_timeline(query.result)
        for plot in self.plots:
            plot.theme = self._shell.theme
            nodes = list(map(state.model.node, _plotted(state)))
            plot.show_timeline(query.result, nodes, state.model.slices)

    def _set_slices(self, slices: int) -> None:
        self._shell.do(time_slices.set_slices, slices)
        self._refresh()  # If that was refused, the box goes back.

    def _plot(self, variable: str) -> None:
        self._shell.ask_about(in_slice(variable, self.chooser.slider.value()), centre=False)

    def _load_series(self) -> None:
        shell, model = self._shell, self._shell.state.model

        def enter(read: tuple[list[Evidence], Sequence[str]]) -> None:
            series, notes = read
            if shell.state.model.structure != model.structure:
                shell.banner.say(
                    READING, "The network changed while the series was read.", error=True
                )
                return
            shell.do(time_slices.load_series, series)
            if notes:
                shell.banner.say(READING, " ".join(notes))

        if path := ask_what_to_open(shell, "Load a Series", "Spreadsheets", SUFFIXES):
            shell.run(READING, read_series, model, path, then=enter)


def _plotted(state: State) -> tuple[str, ...]:
    """The temporal variables among the targets; or else the first that depends on the past."""
    nodes, targets = timeline_nodes(state.model), set(map(state.model.rolled_name, state.targets))
    chosen = [node.name for node in nodes if node.name in targets]
    return tuple(
        chosen or [node.name for node in sorted(nodes, key=lambda n: not n.transitions)][:1]
    )
