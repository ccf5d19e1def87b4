"""The most probable explanation, listed and drawn on the graph."""

from bnexplorer.analysis import MostProbable, explanation
from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.query_page import QueryPage
from bnexplorer.gui.widgets.ranking import PERCENT, Bar, Column, chance_cell
from bnexplorer.gui.widgets.wrapping import WrappingColumn, fit_rows
from bnexplorer.model.answer import distributions
from bnexplorer.model.display import format_log10
from bnexplorer.workers.live_query import Question

LEAST_ZOOM = 0.4
"""States can still be read after the panel has opened and narrowed the graph."""


class ExplanationPage(QueryPage[MostProbable]):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Most probable explanation")
        self.grid.picked.connect(lambda variable, _: self.locate(variable))
        WrappingColumn(self.grid)
        self.start(explanation)
        shell.answers.changed.connect(self._refresh_if_seen)
        shell.workspace.changed.connect(lambda _: self._draw())

    def ask(self) -> Question | str:
        state = self.shell.state
        if len(state.evidence.observed) == len(state.network.nodes):
            return "There is no unobserved variable to explain the findings."
        return state.network, state.evidence

    def set_in_view(self, in_view: bool) -> None:
        if in_view and not self.in_view:
            self._come_close()
        super().set_in_view(in_view)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        fit_rows(self.grid)
        self._draw()

    def _come_close(self) -> None:
        """From afar the nodes show no states, so there would be nothing to outline."""
        canvas, state = self.shell.canvas, self.shell.state
        if state.network.nodes and canvas.panes[canvas.view].zoom < LEAST_ZOOM:
            canvas.centre_on(
                next(iter((*state.targets, *state.evidence, *state.network.variables)))
            )

    def _draw(self) -> None:
        if self.in_view and self.query.result:
            self.shell.picture.take(self, explanation=self.query.result.assignment)
        else:
            self.shell.picture.release(self)

    def present(self, result: MostProbable) -> None:
        network, accent, states = (
            self.shell.state.network,
            self.shell.theme.accent,
            result.assignment,
        )
        alone = {
            name: float(belief[network.node(name).state_index(states[name])])
            for name, belief in distributions(self.shell.answers.posteriors).items()
            if name in states
        }
        self.summary.setText(
            "The likeliest state of all these together, outlined in the graph. Its probability is "
            f"{format_log10(result.log10_posterior)} given the findings, and "
            f"{format_log10(result.log10_joint)} jointly with them."
        )
        columns: list[Column[str]] = [
            Column(
                "Variable",
                lambda name: Cell(network.node(name).label, value=name),
                lambda name: network.node(name).label.casefold(),
            ),
            Column(
                "State",
                lambda name: Cell(network.node(name).state_label(states[name]), value=states[name]),
                lambda name: states[name].casefold(),
                "a state's long name",
            ),
            Column(
                "On its own",
                lambda name: chance_cell(alone.get(name)),
                lambda name: alone.get(name, -1),
                2 * PERCENT,
                lambda name: [Bar(0, alone.get(name, 0), accent)],
            ),
        ]
        self.grid.show_items(columns, list(states), text_columns=2)

    def _refresh_if_seen(self) -> None:
        if self.in_view:
            self.refresh()
