"""The two plots of a search: what it costs, and what it turns up."""

import math
from collections import Counter

from bnexplorer.gui.plots import Plot
from bnexplorer.gui.theme import mix
from bnexplorer.inference.ordering_search import Measure
from bnexplorer.model.display import format_count, format_seconds
from bnexplorer.workspace.search.course import STEP_RATIO, Course

_LINEAR_RANGE = 8
_FEWEST_STEPS = 8
_MOST_BARS = 30
_LAST_STEP = int(math.log(1e250, STEP_RATIO))  # keeps astronomical counts within floats


class CostPlot(Plot):
    """Search time, predicted compute time and their sum, with the rule's stop."""

    def __init__(self) -> None:
        self.course: Course | None = None
        super().__init__(
            "Orderings tried",
            log_x=True,
            x_format=format_count,
            y_format=lambda seconds: format_seconds(seconds) if seconds else "0",
        )
        self.setAccessibleName("Cost of the search")
        self.setToolTip("Search time, the predicted time of all the queries, and their sum")

    def draw(self) -> None:
        if not self.course:
            return
        points, stop, theme = self.course.points, self.course.rule_stop, self.theme
        numbers, lone = [point.number for point in points], len(points) == 1
        search = [point.seconds for point in points]
        compute = [point.compute_seconds for point in points]
        total = [point.verdict.cost for point in points]
        # The sum's dip shows best on a linear axis, for as long as it stays in sight.
        log = self.y_axis.log = max(total) > _LINEAR_RANGE * min(total)
        self.line(numbers, search, theme.muted, "Search", dashed=True, marks=lone)
        self.line(numbers, compute, theme.observed, "Compute", marks=lone)
        self.line(numbers, total, theme.accent, "Sum", marks=lone)
        top = max(total) * ((max(total) / search[0]) ** 0.12 if log else 1.15)
        right = max(numbers[-1], 10)
        if stop:
            self.rule(theme.text, x=stop.number)
            self.line([stop.number], [stop.verdict.cost], theme.accent, joined=False)
            anchor = (1 if stop.number**2 > right else 0, 0.3)
            self.label(stop.number, top, "rule stops", theme.text, anchor)
        self.span([1, right], [min(search[0], compute[-1]) if log else 0, top])


class OutcomePlot(Plot):
    """How often each width or operation count came up. The best is picked out."""

    def __init__(self) -> None:
        self.course: Course | None = None
        super().__init__(y_label="Orderings", whole_x=True, whole_y=True, legend=False)
        self.y_axis.describe("Orderings", format_count)
        self.setAccessibleName("Outcomes of the search")

    def draw(self) -> None:
        if not self.course:
            return
        by_width = self.course.settings.measure is Measure.WIDTH
        self.x_axis.log = not by_width
        self.x_axis.describe("Width" if by_width else "Operations", format_count)
        outcomes = [(min(step, _LAST_STEP), n) for step, n in self.course.outcomes.items()]
        lowest, highest = min(outcomes)[0], max(outcomes)[0]
        stride = 1 + (highest - lowest) // _MOST_BARS
        counts: Counter[float] = Counter()
        for step, n in outcomes:
            counts[step - (step - lowest) % stride + (stride - 1) / 2] += n

        def value(step: float) -> float:
            return step if by_width else math.pow(STEP_RATIO, step + 0.5)

        steps = sorted(counts)
        width = 0.85 * stride * (1 if by_width else math.log10(STEP_RATIO))
        xs, heights = list(map(value, steps)), [counts[step] for step in steps]
        self.bars(xs, heights, mix(self.theme.surface, self.theme.muted, 0.5), width=width)
        self.bars(xs[:1], heights[:1], self.theme.accent, width=width)
        self.x_axis.setTicks(None)
        if by_width and highest - lowest <= _FEWEST_STEPS:
            self.mark(self.x_axis, xs, list(map(format_count, xs)))
        ends = steps[0] - stride, max(steps[-1] + stride, steps[0] + _FEWEST_STEPS)
        self.span(list(map(value, ends)), [0, 1.05 * max(heights)], padding=0.01)
