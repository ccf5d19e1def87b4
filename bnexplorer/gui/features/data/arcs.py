"""The learned arcs: which are settled, how sure the bootstrap is, and how they compare."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bnexplorer.gui.canvas.display import Emphasis
from bnexplorer.gui.features.data.parts import say, show_sheet
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.widgets.basic import button, column, label, row, spin_box
from bnexplorer.gui.widgets.grid import Cell, Grid
from bnexplorer.learning.arcs import ArcConfidence, GraphComparison, arc_sheet
from bnexplorer.model.data_source import Arc
from bnexplorer.model.display import plural
from bnexplorer.workers.learning import bootstrap_source
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.state import Change

BOOTSTRAP = Activity("bootstrap", "Resampling")
_TIP = "Learn again from resamples of the cases, to see how often each arc is found"


class ArcsView(QWidget):
    def __init__(self, session: DataSession) -> None:
        super().__init__()
        self._session, self._shell = session, session.shell
        self._confidence: ArcConfidence | None = None
        self._comparison: GraphComparison | None = None
        self._arcs: list[Arc] = []
        self._chosen: Arc | None = None
        self.note, self._done = label(wrap=True), label(role="muted")
        self.grid = Grid("Arcs")
        self.grid.placeholder = "The data shows no dependence that is worth an arc."
        self.resamples = spin_box(2, 1000, 50)
        self.resamples.setSuffix(" resamples")
        self.bootstrap = button("Bootstrap", self._run_bootstrap, tip=_TIP)
        self.setLayout(
            column(self.note, self.grid, row(self.bootstrap, self.resamples, self._done, None))
        )
        self.grid.chosen.connect(lambda at, _: self._choose(self._arcs[at]))
        self._shell.workspace.changed.connect(self._on_change)
        session.cases_changed.connect(self._forget)
        session.unsettled.changed.connect(self._refresh)

    def show_comparison(self, comparison: GraphComparison | None) -> None:
        self._comparison = comparison
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._shell.picture.release(self)

    def _on_change(self, change: Change) -> None:
        before, after = (
            (s.structure, s.data and (s.data.path, s.data.matches, s.data.structure))
            for s in (change.before, change.after)
        )
        if before != after:
            self._forget()

    def _forget(self) -> None:
        self._shell.computations.worker(BOOTSTRAP).cancel()
        self._confidence = self._chosen = None
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        unsettled = self._session.unsettled.result
        theme, confidence, comparison = self._shell.theme, self._confidence, self._comparison
        self._arcs, sheet = arc_sheet(self._shell.state.network, unsettled, confidence, comparison)
        colours = {
            "unsettled": theme.observed,
            **dict.fromkeys(("added", "missing", "reversed"), theme.danger),
            **dict.fromkeys(("same", "equivalent", "settled"), theme.muted),
        }
        show_sheet(
            self.grid, sheet, lambda _, at, text: Cell(text, colours.get(text, "") * (at > 1))
        )
        self.grid.set_widths(None, None, *(f"{title} " for title in sheet.headers[2:]))
        sentences = [f"Beside the earlier network: {comparison.describe()}."] if comparison else []
        if unsettled:
            arcs = plural(len(unsettled), "dashed arc")
            sentences.append(f"The data cannot settle the direction of {arcs}.")
        say(self.note, [*sentences, "No arc proves a cause."])
        self._done.setText(f"{confidence.resamples} done" if confidence else "")
        self.bootstrap.setEnabled(bool(self._session.usable))
        self._mark_graph()

    def _mark_graph(self) -> None:
        marks: dict[str, object] = {}
        if confidence := self._confidence:
            marks["strengths"] = {arc: confidence.strength(*arc) / 2 for arc in self._arcs}
            marks["strengths_name"] = "Bootstrap confidence"
        if arc := self._chosen:
            marks["emphasis"] = Emphasis(lit=frozenset(arc), lit_edges=frozenset([arc]))
        self._shell.picture.take(self, **marks)

    def _choose(self, arc: Arc) -> None:
        self._chosen = arc
        self._shell.canvas.centre_on(arc[1])
        self._mark_graph()

    def _run_bootstrap(self) -> None:
        def arrived(confidence: ArcConfidence) -> None:
            self._confidence = confidence
            self._refresh()

        arguments = self._shell.state.network, self._session.source, self.resamples.value()
        self._shell.run(BOOTSTRAP, bootstrap_source, *arguments, then=arrived)
