"""The paper's figures, and a map of who wins where. Each draws whatever has come in so far."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bnexplorer.experiments import summary
from bnexplorer.experiments.results import COMPARED, Engine, Experiment, Measure, Results
from bnexplorer.gui.plots import Plot
from bnexplorer.gui.theme import mix

_SYMBOLS = ("o", "s", "t1", "d", "t", "p")
_BINS = 30
_DEEPEST_FACTOR = 10


@dataclass(frozen=True)
class Showing:
    results: Results
    measure: Measure = Measure.TIME
    situation: tuple[int, int] | None = None
    """The observations and queries whose spread is shown. On the paper's grid, its (10, 5)."""


class ResultsPlot(Plot):
    def __init__(self, experiment: Experiment, *labels: str, **options: Any) -> None:
        super().__init__(*labels, title=experiment.label, **options)
        self.experiment = experiment
        self._showing: Showing | None = None

    def present(self, showing: Showing) -> None:
        self._showing = showing
        self.redraw()

    def draw(self) -> None:
        if self._showing:
            self.draw_results(self._showing)

    def draw_results(self, showing: Showing) -> None:
        """Add the marks for a run."""

    def colour(self, engine: Engine) -> str:
        return self.theme.ve if engine is Engine.VE else self.theme.ctp


class Curves(ResultsPlot):
    """The mean cost against the number of queries: ve5 to ctp20."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment, "Queries", log_y=True)

    def draw_results(self, showing: Showing) -> None:
        results, measure = showing.results, showing.measure
        settings = results.setup.settings
        curves = {
            (experiment, engine, n): [
                summary.mean(results.cell(experiment, n, m), engine, measure)
                for m in settings.queries
            ]
            for experiment in COMPARED
            for engine in Engine
            for n in settings.observations
        }
        for (experiment, engine, n), means in curves.items():
            if experiment is self.experiment and np.greater(means, 0).any():
                self.line(
                    settings.queries,
                    means,
                    self.colour(engine),
                    f"{engine.lower()}{n}",
                    dashed=engine is Engine.CTP,
                    symbol=_SYMBOLS[settings.observations.index(n)],
                )
        self.mark(self.x_axis, settings.queries, list(map(str, settings.queries)))
        self.y_axis.describe(f"Mean {measure}", summary.FORMATS[measure])
        # Both experiments on one scale, so that they can be read side by side.
        self.span(settings.queries, list(curves.values()))


class Spread(ResultsPlot):
    """The cost of each set, in one situation."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment, log_y=True, whole_x=True)

    def draw_results(self, showing: Showing) -> None:
        results, measure = showing.results, showing.measure
        settings = results.setup.settings
        n, m = showing.situation or settings.typical_situation
        costs = {
            (experiment, engine): summary.totals(results.cell(experiment, n, m), engine, measure)
            for experiment in COMPARED
            for engine in Engine
        }
        for engine in Engine:
            ys = costs[self.experiment, engine]
            if (ys > 0).any():
                xs = np.arange(len(ys)) + 1
                self.line(xs, ys, self.colour(engine), engine, dashed=engine is Engine.CTP)
        self.x_axis.describe(f"Set of {summary.describe_situation(n, m)}")
        self.y_axis.describe(measure.title(), summary.FORMATS[measure])
        self.span((1, max(2, *map(len, costs.values()))), np.concatenate(list(costs.values())))


class Distribution(ResultsPlot):
    """How the cost of one query to VE is distributed."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment, "", "Queries", log_x=True, whole_y=True, legend=False)

    def draw_results(self, showing: Showing) -> None:
        text = summary.FORMATS[showing.measure]
        costs = summary.totals(summary.ve_alone(showing.results), Engine.VE, showing.measure)
        answered, shown = costs[~np.isnan(costs)], costs[costs > 0]
        caption = f"{showing.measure.title()} per query"
        if left_out := len(costs) - len(shown):
            caption += f" (not shown: {left_out:,} that cost nothing or did not fit)"
        self.x_axis.describe(caption, text)
        if not shown.size:
            return
        counts, edges = np.histogram(np.log10(shown), _BINS)
        width = edges[1] - edges[0]
        self.bars(10 ** (edges[:-1] + width / 2), counts, self.theme.ve, width=0.9 * width)
        mean, top = answered.mean(), 1.2 * counts.max()
        self.rule(self.theme.text, x=mean)
        leftwards = math.log10(mean) > edges.mean()
        self.label(mean, top, f"mean {text(mean)}", self.theme.text, anchor=(int(leftwards), 0))
        self.span([*10**edges, mean], (0, top), padding=0.01)


class Winners(ResultsPlot):
    """The cheaper engine in each situation, and the break-even number of queries."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment, "", "Observations", legend=False)
        self.y_axis.setGrid(False)

    def draw_results(self, showing: Showing) -> None:
        results, measure = showing.results, showing.measure
        settings = results.setup.settings
        columns, rows = len(settings.queries), len(settings.observations)
        for y, n in enumerate(settings.observations):
            for x, m in enumerate(settings.queries):
                if trials := results.cell(self.experiment, n, m):
                    verdict = summary.verdict(trials, measure)
                    self._tile(x, y, str(verdict), self._shade(verdict))
            queries = summary.describe_break_even(results, self.experiment, n, measure)
            self.label(columns, y, queries, self.theme.text)
        self.mark(self.x_axis, range(columns + 1), [*map(str, settings.queries), "break-even"])
        self.mark(self.y_axis, range(rows), list(map(str, settings.observations)))
        self.x_axis.describe(f"Queries (the winner by {measure})")
        self.span((-0.5, columns + 0.5), (-0.5, rows - 0.5), padding=0.005)

    def _tile(self, x: int, y: int, text: str, colour: str) -> None:
        self.bars([x], [0.95], colour, width=0.96, base=y - 0.475)
        self.label(x, y, text, self.theme.text)

    def _shade(self, verdict: summary.Verdict) -> str:
        if verdict.winner is None:
            return self.theme.window
        depth = math.log(min(verdict.factor or math.inf, _DEEPEST_FACTOR), _DEEPEST_FACTOR)
        return mix(self.theme.surface, self.colour(verdict.winner), 0.14 + 0.36 * depth)
