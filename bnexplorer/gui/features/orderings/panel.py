"""The search as it goes: settings, what the rule says, the plots, and the trees to choose from."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from bnexplorer.gui.features.orderings.form import SearchForm
from bnexplorer.gui.features.orderings.plots import CostPlot, OutcomePlot
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.basic import button, column, label, row
from bnexplorer.gui.widgets.grid import Cell, Grid
from bnexplorer.ordering import summary
from bnexplorer.ordering.trace import RatedOrdering, StopReason
from bnexplorer.workers.ordering_search import MOST_SECONDS

HEADERS = (*summary.COLUMNS, "")
USE_COLUMN = len(summary.COLUMNS)


class OrderingsPanel(QScrollArea):
    """It scrolls when low, so that the panels that share its place can be."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(widgetResizable=True)
        self._shell, self._search = shell, shell.computations.search
        self._trees: list[RatedOrdering] = []
        self.form = SearchForm(self._search.settings)
        self.run = button("Search", self._run_or_stop, "primary")
        tip = "Let the search swap a better tree in again"
        self.automatic = button("Choose Automatically", lambda: self._search.choose(None), tip=tip)
        self.policy = label(role="muted", wrap=True)
        self.headline = label(role="heading", wrap=True)
        self.reason = label(role="muted", wrap=True)
        self.plots = CostPlot(), OutcomePlot()
        self.grid = Grid("Clique trees")
        self.grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        self._arrange()

        self.form.changed.connect(lambda: self._search.start(self.form.settings()))
        self.grid.chosen.connect(self._on_chosen)
        shell.watch(self._apply_theme, shell.theme_changed)
        self._search.changed.connect(self._refresh_if_visible)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _arrange(self) -> None:
        controls = QWidget()
        controls.setLayout(column(self.form, self.run, None, self.policy, self.automatic))
        controls.setFixedWidth(self.form.minimumSizeHint().width())
        plots = row(spacing=0)
        for plot, stretch in zip(self.plots, (3, 2), strict=True):
            plot.setMinimumSize(180, 180)
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            plots.addWidget(plot, stretch)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.grid.setMinimumHeight(5 * self.grid.verticalHeader().defaultSectionSize())
        self.grid.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        right = column(self.headline, self.reason, spacing=2)
        right.addLayout(plots, 2)
        top, page = row(controls, spacing=14), QWidget()
        top.addLayout(right, 1)
        page.setLayout(body := column(margin=8))
        body.addLayout(top, 2)
        body.addWidget(self.grid, 1)
        self.setWidget(page)
        page.setAutoFillBackground(False)
        self.viewport().setBackgroundRole(self.palette().ColorRole.Base)
        self.setFrameShape(QFrame.Shape.NoFrame)

    def _run_or_stop(self) -> None:
        if self._search.pending:
            self._search.stop()
        else:
            self._search.resume()

    def _on_chosen(self, at: int, column: int) -> None:
        if column == USE_COLUMN:
            self._search.choose(self._trees[at])

    def _apply_theme(self) -> None:
        for plot in self.plots:
            plot.set_theme(self._shell.theme)
        self._refresh()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        search, trace = self._search, self._search.trace
        chordal = trace is not None and trace.ending is StopReason.CHORDAL
        self.run.setText("Stop" if search.pending else "Go On Searching" if trace else "Search")
        self.run.setToolTip("" if search.pending else f"For up to {MOST_SECONDS} s at a time")
        self.run.setEnabled(bool(self._shell.state.network.nodes) and not chordal)
        self.automatic.setVisible(not search.automatic)
        self.policy.setText(
            "A tree that is clearly quicker is swapped in by itself."
            if search.automatic
            else "This ordering was chosen or saved, so it stays."
        )
        self.headline.setText(self._headline())
        self.reason.setText(f"{summary.reason(trace)} {summary.hindsight(trace)}" if trace else "")
        for plot in self.plots:
            plot.trace = trace
            plot.setVisible(trace is not None)
            plot.redraw()
        self._trees, in_use = search.trees, search.in_use
        rows = [self._row(tree, tree is in_use) for tree in self._trees]
        self.grid.fill(HEADERS, len(rows), lambda r, c: rows[r][c])
        self.grid.set_widths(None, *(f"{name}  " for name in summary.COLUMNS[1:]), "  in use  ")

    def _headline(self) -> str:
        search = self._search
        if search.error:
            return str(search.error)
        if search.trace:
            return summary.headline(search.trace)
        if search.pending:
            return "The search starts once the window's other work is done."
        return "No search has run on this network."

    def _row(self, tree: RatedOrdering, in_use: bool) -> list[Cell]:
        theme, size = self._shell.theme, tree.size
        background = theme.accent_soft if in_use else ""
        seconds = None if tree.out_of_reach else tree.seconds
        values = None, size.width, tree.clique_cells, size.cells, size.operations, seconds
        cells = [
            Cell(text, background=background, value=value)
            for text, value in zip(summary.columns(tree), values, strict=True)
        ]
        if in_use:
            return [*cells, Cell("in use", background=background, bold=True)]
        return [*cells, Cell("use", theme.accent, tip="Compile the clique tree from this ordering")]
