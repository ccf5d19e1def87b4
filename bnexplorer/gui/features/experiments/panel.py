"""The experiment panel: settings on the left, figures that fill in on the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from bnexplorer.experiments import summary
from bnexplorer.experiments.results import CostMeasure, Results, Setup, Trial
from bnexplorer.experiments.runner import stream
from bnexplorer.experiments.table import means_sheet, save_csv
from bnexplorer.gui.export import KINDS
from bnexplorer.gui.features.experiments import plots
from bnexplorer.gui.features.experiments.figures import (
    ACROSS_NETWORKS,
    FIGURES,
    ExperimentFigure,
    describe,
    exportable,
)
from bnexplorer.gui.features.experiments.form import SettingsForm
from bnexplorer.gui.shell.dialogs import ask_where_to_save
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.shell.writing import SAVING_PICTURE, SAVING_TABLE, write_in_turn
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.model import BNExplorerError, Network
from bnexplorer.workers.worker import Activity, Job
from bnexplorer.workspace.state import Change

ACTIVITY = Activity("experiments", "Running the experiments")
_REDRAW_MILLISECONDS = 500
_TABS = (*FIGURES, ACROSS_NETWORKS)
_MOST_OTHER_RUNS = 5
_INVITATION = (
    "Run asks both engines the same random questions about this network, as Zhang's paper does, "
    "and shows which is faster for how many observations and queries."
)


class ExperimentPanel(QWidget):
    """A run outlives its network, so that opening another loses nothing; the caption says so."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._job: Job | None = None
        self._measured: Network | None = None
        self._situations: list[tuple[int, int]] = []
        self.results: Results | None = None
        self._other_runs: tuple[Results, ...] = ()
        """The last run on each of the networks before this one."""

        self.form = SettingsForm()
        self.run = button("Run", self._run_or_stop, "primary")
        self.progress = QProgressBar(textVisible=False)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.situation = QComboBox()
        self.situation.setToolTip("The observations × queries whose sets are shown")
        self.situation.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.measure = QComboBox()
        self.measure.setToolTip(
            "CPU time is the paper's measure. Operations leave out Python's overhead"
        )
        self.measure.addItems([measure.label for measure in CostMeasure])
        self.export = QPushButton("Export")
        menu = QMenu(self)
        self.save_figure = menu.addAction("This &Figure…", self._save_figure)
        self.save_table = menu.addAction("Results as &CSV…", self._save_table)
        menu.addAction("&Means as CSV…", self._save_means)
        self.export.setMenu(menu)
        self.caption = label(role="muted", wrap=True)
        self.figures: dict[int, ExperimentFigure] = {}
        """By tab, each made when it is first shown."""
        self.conclusions = QPlainTextEdit(readOnly=True)
        self._invitation = label(_INVITATION, "muted", wrap=True)
        self._pages = QStackedWidget()
        self._arrange()

        self._redraw_soon = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._redraw_soon.timeout.connect(self._refresh)
        self.tabs.currentChanged.connect(self._refresh)
        self.measure.activated.connect(self._refresh)
        self.situation.activated.connect(self._refresh)
        shell.workspace.changed.connect(self._on_change)
        shell.watch(self._apply_theme, shell.theme_changed)
        self._refresh()

    def _arrange(self) -> None:
        for widget, name in (
            (self.tabs, "Figures"),
            (self.progress, "Progress of the run"),
            (self.situation, "Situation"),
            (self.measure, "Measure"),
            (self.conclusions, "Summary"),
        ):
            widget.setAccessibleName(name)
        for kind in _TABS:
            self.tabs.addTab(kind.title)
        self.tabs.addTab("Summary")
        self._pages.addWidget(self.conclusions)
        self._pages.addWidget(self._invitation)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.conclusions.document().setDocumentMargin(12)
        # The figures and fields may shrink, so that the panel's neighbours can stay low.
        self._pages.setMinimumHeight(40)
        fields = QScrollArea(widgetResizable=True)
        fields.setFrameShape(QFrame.Shape.NoFrame)
        fields.setWidget(self.form)
        fields.setFixedWidth(self.form.minimumSizeHint().width() + 16)
        fields.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        right = column(row(self.tabs, None, self.situation, self.measure, self.export), spacing=2)
        right.addWidget(self._pages, 1)
        right.addWidget(self.caption)
        body = row(column(fields, self.progress, self.run), margin=8, spacing=10)
        body.addLayout(right, 1)
        self.setLayout(body)

    @property
    def running(self) -> bool:
        return self._job is not None and self._job.active

    def _run_or_stop(self) -> None:
        if self.running:
            self._shell.computations.worker(ACTIVITY).cancel()
            return
        shell, network = self._shell, self._shell.state.network
        try:
            settings = self.form.settings()
        except BNExplorerError as error:
            shell.banner.say(ACTIVITY, str(error), error=True)
            return
        receive = partial(self._receive, network, shell.workspace.title)
        self._job = shell.run(ACTIVITY, stream, network, settings, then=receive)
        self._job.ended.connect(self._refresh)
        self.progress.setRange(0, 0)
        self._refresh()

    def _receive(self, network: Network, title: str, item: Setup | Trial) -> None:
        if isinstance(item, Setup):
            self._begin(network, replace(item, network=title))
        elif self.results:
            self.results.add(item)
            self.progress.setValue(len(self.results.trials))
            if not self._redraw_soon.isActive():
                self._redraw_soon.start()

    def _begin(self, network: Network, setup: Setup) -> None:
        settings = setup.settings
        runs = (*self._other_runs, self.results) if self.results else ()
        others = [run for run in runs if run.setup.network != setup.network]
        self._other_runs = tuple(others[-_MOST_OTHER_RUNS:])
        self._measured, self.results = network, Results(setup)
        self._situations = list(product(settings.observations, settings.queries))
        self.situation.clear()
        self.situation.addItems([f"{n} × {m}" for n, m in self._situations])
        self.situation.setCurrentIndex(self._situations.index(settings.typical_situation))
        self.progress.setRange(0, settings.trials)
        self._refresh()

    @property
    def _figure(self) -> ExperimentFigure | None:
        page = self._pages.currentWidget()
        return page if isinstance(page, ExperimentFigure) else None

    def _page(self, tab: int) -> QWidget:
        if tab == len(_TABS):
            return self.conclusions
        if tab not in self.figures:
            self.figures[tab] = ExperimentFigure(_TABS[tab])
            self.figures[tab].set_theme(self._shell.theme)
            self._pages.addWidget(self.figures[tab])
        return self.figures[tab]

    def _results_view(self, results: Results) -> plots.ResultsView:
        measure = list(CostMeasure)[self.measure.currentIndex()]
        situation = self._situations[self.situation.currentIndex()]
        return plots.ResultsView(results, measure, situation, self._other_runs)

    def _refresh(self) -> None:
        results, running = self.results, self.running
        self.run.setText("Stop" if running else "Run")
        self.form.setEnabled(not running)
        self.progress.setVisible(running)
        for control in (self.tabs, self.measure, self.export):
            control.setEnabled(results is not None)
        self._pages.setCurrentWidget(
            self._page(self.tabs.currentIndex()) if results else self._invitation
        )
        figure = self._figure
        self.save_figure.setEnabled(figure is not None)
        self.situation.setVisible(figure is not None and figure.kind.has_situation)
        self._follow_network()
        if results is None:
            return
        view = self._results_view(results)
        if figure:
            figure.present(view)
        else:
            sentences = summary.conclusions(results, view.measure)
            self.conclusions.setPlainText("\n\n".join(sentences))

    def _follow_network(self) -> None:
        network = self._shell.state.network
        self.run.setEnabled(self.running or bool(network.nodes))
        if self.results:
            other = "" if network == self._measured else "Not the network that is open now. "
            view, figure = self._results_view(self.results), self._figure
            caption = describe(figure.kind, view) if figure else summary.caption(self.results)
            self.caption.setText(other + caption)

    def _on_change(self, change: Change) -> None:
        if change.touches("network"):
            self._follow_network()

    def _apply_theme(self) -> None:
        for figure in self.figures.values():
            figure.set_theme(self._shell.theme)

    def _save_figure(self) -> None:
        if self.results and self._figure:
            kind, view = self._figure.kind, self._results_view(_so_far(self.results))
            self._save(SAVING_PICTURE, KINDS, kind.key, exportable(kind, view).save)

    def _save_table(self) -> None:
        if self.results:
            write = partial(save_csv, _so_far(self.results))
            self._save(SAVING_TABLE, {"CSV table": ".csv"}, "results", write)

    def _save_means(self) -> None:
        if self.results:
            sheet = means_sheet([*self._other_runs, self.results])
            self._save(SAVING_TABLE, {"CSV table": ".csv"}, "means", sheet.save)

    def _save(
        self, activity: Activity, kinds: dict[str, str], name: str, write: Callable[[Path], None]
    ) -> None:
        if path := ask_where_to_save(self._shell, "Export", kinds, f"-{name}"):
            write_in_turn(self._shell, activity, path, partial(write, path))


def _so_far(results: Results) -> Results:
    """A copy that the rest of the run leaves alone."""
    copy = Results(results.setup)
    for trial in results.trials:
        copy.add(trial)
    return copy
