"""Running the learning, and taking its result as one step of undo."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bnexplorer.formats.writing import listing
from bnexplorer.gui.features.data.arcs import ArcsView
from bnexplorer.gui.features.data.growth import GrowingGraph
from bnexplorer.gui.features.data.learn_form import TABLES, LearnForm
from bnexplorer.gui.features.data.parts import say
from bnexplorer.gui.features.data.plots import EMCurve
from bnexplorer.gui.features.data.session import DataSession
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.model.data_source import DataSource
from bnexplorer.workers.learning import Growth, Learned, fit_graph, learn_graph, learn_tables
from bnexplorer.workers.worker import Activity, Job
from bnexplorer.workspace.commands.learning import adopt_structure, adopt_tables
from bnexplorer.workspace.state import Change, State

LEARNING = Activity("learning", "Learning")
_UNRELATED = "The open network is about something else. The learned one will take its place."


class LearnTab(QWidget):
    def __init__(self, session: DataSession, growth: GrowingGraph) -> None:
        super().__init__()
        self._session, self._shell, self._growth = session, session.shell, growth
        self._job: Job | None = None
        self._running: DataSource | None = None
        """The source with the settings that are being learned with."""
        self._latest: Growth | Learned | None = None
        self._only_tables = self._unfitted = False
        self._result: Learned | None = None
        self.form = LearnForm(session)
        self.start = button("Learn", self._learn, "primary")
        self.stop = button("Stop", self._stop, tip="Keep what has been learned so far")
        self.problem = label(role="error", wrap=True)
        self.summary, self.notes = label(wrap=True), label(role="muted", wrap=True)
        self.curve, self.arcs = EMCurve(), ArcsView(session)
        buttons = row(self.start, self.stop, None)
        layout = column(
            self.form, self.problem, buttons, self.summary, self.notes, margin=12, spacing=8
        )
        layout.addWidget(self.curve, 100)
        layout.addWidget(self.arcs, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self._shell.workspace.changed.connect(self._on_change)
        session.cases_changed.connect(self._forget_result)
        self._shell.computations.layout.changed.connect(self._fit_new_graph)
        self._shell.watch(self._refresh, session.changed, self._shell.theme_changed)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def _refresh(self) -> None:
        session, state = self._session, self._shell.state
        if session.preview and session.source and session.current:
            self.form.refresh(session.preview, session.source)
        problem = session.preview.problem if session.preview else ""
        say(self.problem, [problem, "Put that right under Columns."] * bool(problem))
        self.stop.setVisible(self.busy)
        if self.busy and self.start.hasFocus():
            self.setFocus()  # Or Qt would pass it on to the switch of modes.
        self.start.setEnabled(bool(session.usable) and not self.busy)
        self.form.setEnabled(not self.busy)
        result = (
            self._result
            if self._result and self._result.network.nodes == state.network.nodes
            else None
        )
        if self.busy:
            result = self._latest if isinstance(self._latest, Learned) else None
        say(self.summary, [result.summary] if result and not self.busy else [])
        say(self.notes, result.notes if result and not self.busy else [])
        if unrelated := not (result or self.busy) and self._is_unrelated():
            say(self.notes, [_UNRELATED])
        curve = result.curve if result else ()
        self.curve.setVisible(bool(curve))
        self.curve.show_curve(curve, self._shell.theme)
        has_arcs = bool(state.data and state.data.structure)
        self.arcs.setVisible(has_arcs and not (self.busy or curve or unrelated))
        self.arcs.show_comparison(result.comparison if result else None)

    def _is_unrelated(self) -> bool:
        preview, nodes = self._session.preview, self._shell.state.network.nodes
        if not (preview and nodes):
            return False
        columns = sum(shown.node is not None for shown in preview.columns)
        return not _is_about_the_same(len(preview.matched), len(nodes), columns)

    def _forget_result(self) -> None:
        self._result = None

    def _learn(self) -> None:
        shell, source = self._shell, self._session.source
        assert source is not None
        self._running = source = self.form.applied(source)
        self._latest, self._only_tables = None, self.form.method.currentData() == TABLES
        if self._only_tables:
            self._follow(
                shell.run(LEARNING, learn_tables, shell.state.model, source, then=self._arrived)
            )
        else:
            space = 0.6 * shell.window.width(), 0.8 * shell.window.height()
            network = shell.state.network
            self._follow(
                shell.run(LEARNING, learn_graph, network, source, space, then=self._arrived)
            )

    def _follow(self, job: Job) -> None:
        def ended() -> None:
            finished = isinstance(self._latest, Learned) and self._latest.finished
            if job is self._job and not finished:
                self._end()

        self._job = job
        job.ended.connect(ended)
        self._refresh()

    def _arrived(self, step: Growth | Learned) -> None:
        self._latest = step
        if isinstance(step, Growth):
            self._growth.grow(step)
        elif step.finished:
            adopt = partial(self._adopt_if_latest, step)
            self._growth.when_grown(partial(self._shell.loop.after_dialogs, adopt))
        self._refresh()

    def _adopt_if_latest(self, learned: Learned) -> None:
        if learned is self._latest:
            self._adopt(learned)

    def _stop(self) -> None:
        latest, shell = self._latest, self._shell
        if isinstance(latest, Growth):
            self._job = None
            arguments = shell.state.network, self._running, latest.graph
            self._follow(shell.run(LEARNING, fit_graph, *arguments, then=self._arrived))
        elif latest:
            self._adopt(latest)
        else:
            self._end()

    def _end(self) -> None:
        self._job = self._running = self._latest = None
        self._shell.computations.worker(LEARNING).cancel()
        self._growth.put_away()
        self._refresh()

    def _adopt(self, learned: Learned) -> None:
        shell, source, network = self._shell, self._running, learned.network
        assert source is not None
        self._result, old = learned, shell.state.network
        self._end()
        if self._only_tables:
            shell.do(adopt_tables, network, source)
            return
        self._unfitted = True
        shared = sum(variable in old for variable in network.variables)
        if _is_about_the_same(shared, len(old.nodes), len(network.nodes)):
            shell.do(adopt_structure, network, source)
            if gone := [node.label for node in old.nodes if node.name not in network]:
                text = f"The data has no column for {listing(gone)}, so the new graph lacks them."
                shell.banner.say(LEARNING, text, {"Undo": shell.workspace.undo})
        # A network about something else keeps its own file, which Save must not overwrite.
        elif shell.may_discard():
            shell.banner.clear()
            edit = adopt_structure(State(), network, source)
            shell.workspace.do_as_new_work(edit, Path(source.path).stem)

    def _fit_new_graph(self) -> None:
        """The canvas takes it for an edit, and would keep the camera still."""
        if self._unfitted and self._shell.computations.layout.result:
            self._unfitted = False
            self._shell.canvas.fit()

    def _on_change(self, change: Change) -> None:
        if self.busy and change.touches("network", "data"):
            self._end()
            self._shell.notify("Learning was cancelled, since the network or the data has changed.")


def _is_about_the_same(shared: int, old: int, new: int) -> bool:
    """By numbers of variables. An "Age" in common is not enough."""
    return 2 * shared >= min(old, new) and shared > 0
