"""From plans to probabilities: within the memory budget, and safe from underflow."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bnexplorer.inference.core.arithmetic import LOG_SUM_PRODUCT, SUM_PRODUCT, Arithmetic
from bnexplorer.inference.core.executor import Executor
from bnexplorer.inference.core.factor import Factor
from bnexplorer.inference.core.plan import Plan
from bnexplorer.model import ImpossibleEvidence, Table

# No entry of any table exceeds 1, so all that underflow can lose adds up to about 1e-300.
# Beside a total above this floor that is nothing. Below it, the plan is run again in logarithms.
TRUSTED_TOTAL = 1e-150
BELOW_ONE = math.nextafter(1, 0)

Cases = slice | NDArray[np.bool_]


def run_without_underflow(
    run: Callable[[Arithmetic, Cases], Table], totals: Callable[[Table], Table]
) -> tuple[Table, NDArray[np.bool_]]:
    """Run in probabilities, then again in logarithms for the cases that may have underflowed.

    Args:
        run: Computes a column of results for each of the cases chosen.
        totals: From those results, the probability that each case will be divided by.

    Returns:
        The results, and for each case whether its column holds logarithms.
    """
    results = run(SUM_PRODUCT, slice(None))
    in_logarithms = totals(results) < TRUSTED_TOTAL
    if np.count_nonzero(in_logarithms):
        results[:, in_logarithms] = run(LOG_SUM_PRODUCT, in_logarithms)
    return results, in_logarithms


class OutputLayout:
    """Which outputs to read, and where each distribution lies once they are laid end to end."""

    def __init__(self, factors: Sequence[Factor], lengths: Sequence[int] | None = None) -> None:
        self.factors = factors
        lengths = [factor.cells for factor in factors] if lengths is None else lengths
        bounds = [0, *accumulate(lengths)]
        self.lengths, self.starts = np.array(lengths), np.array(bounds[:-1])
        self.slices = list(map(slice, bounds, bounds[1:]))

    def normalised(
        self, run: Callable[[Arithmetic], Table], arithmetic: Arithmetic = SUM_PRODUCT
    ) -> tuple[Table, Table]:
        """The distributions end to end, and the natural logarithm of each one's total.

        All are handled as one array, since there may be thousands, each tiny.

        Args:
            run: Computes the outputs, end to end in a new array.
            arithmetic: The first to try. Logarithms save a run where underflow is expected.

        Raises:
            ImpossibleEvidence: A total is 0.
        """
        if not self.factors:
            return np.zeros(0), np.zeros(0)
        starts, lengths, entries = self.starts, self.lengths, run(arithmetic)
        if arithmetic.logarithmic:
            scale = np.maximum.reduceat(entries, starts)
            if scale.min() == -math.inf:
                raise ImpossibleEvidence
            entries = np.exp(entries - scale.repeat(lengths))
        totals = np.add.reduceat(entries, starts)
        if arithmetic.logarithmic:
            logs = np.log(totals) + scale
        elif totals[totals.argmin()] >= TRUSTED_TOTAL:
            logs = np.log(totals)
        else:
            return self.normalised(run, LOG_SUM_PRODUCT)
        entries /= totals.repeat(lengths)
        if entries[entries.argmax()] == 1:
            # Rounding must not make a state certain while another is still possible.
            uncertain = np.add.reduceat(np.sign(entries), starts) > 1
            np.minimum(entries, np.where(uncertain, BELOW_ONE, 1).repeat(lengths), out=entries)
        return entries, logs


class Solver:
    """Turns the outputs of a plan into distributions."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._linear = Executor(SUM_PRODUCT)
        self._logarithmic = Executor(LOG_SUM_PRODUCT)
        self.tables = self._linear.tables

    def solve(
        self, plan: Plan, layout: OutputLayout | None = None, held_bytes: int = 0
    ) -> tuple[list[Table], Table]:
        """Each output normalised and flat, and the natural logarithm of each one's total.

        A total of zero raises `ImpossibleEvidence`.
        """
        plan.require(self.budget, held_bytes)
        layout = layout or OutputLayout(plan.outputs)
        entries, logs = layout.normalised(partial(self._run, plan, layout.factors))
        return [entries[place] for place in layout.slices], logs

    def forget(self, factors: Iterable[Factor]) -> None:
        for factor in factors:
            self.tables.pop(factor, None)
            self._logarithmic.tables.pop(factor, None)

    def copy(self) -> "Solver":
        twin = Solver(self.budget)
        twin.tables.update(self.tables)
        twin._logarithmic.tables.update(self._logarithmic.tables)
        return twin

    def _run(self, plan: Plan, outputs: Sequence[Factor], arithmetic: Arithmetic) -> Table:
        """The outputs end to end."""
        executor = self._linear
        if arithmetic.logarithmic:
            # It may lack tables that the plan counts on. It keeps those that the other one keeps.
            executor = self._logarithmic
            plan = Plan(plan.outputs, executor.tables, plan.retain)
            kept = filter(self.tables.__contains__, plan.contractions)
            plan = Plan([*plan.outputs, *kept], executor.tables, plan.retain)
        executor.run(plan)
        return np.concatenate([executor.tables[factor] for factor in outputs], axis=None)
