"""From plans to probabilities: within the memory budget, and safe from underflow."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from bnexplorer.inference.arithmetic import LOG_SUM_PRODUCT, SUM_PRODUCT
from bnexplorer.inference.executor import Executor
from bnexplorer.inference.factor import Factor
from bnexplorer.inference.plan import Plan
from bnexplorer.model import ImpossibleEvidence, Table, TooLarge

# No entry of any table exceeds 1, so all that underflow can lose adds up to about 1e-300.
# Beside a total above this floor that is nothing. Below it, the plan is run again in logarithms.
_TRUSTED_TOTAL = 1e-150


class Solver:
    """Turns the outputs of a plan into distributions."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.bindings: dict[Factor, Table] = {}
        self._linear = Executor(SUM_PRODUCT, self.bindings)
        self._logarithmic = Executor(LOG_SUM_PRODUCT, self.bindings)
        self.tables = self._linear.tables

    def solve(
        self, plan: Plan, wanted: Sequence[Factor] | None = None, held_bytes: int = 0
    ) -> tuple[list[Table], Table]:
        """Each wanted output normalised and flat, and the natural logarithm of each one's total.

        A total of zero raises `ImpossibleEvidence`.
        """
        if not plan.fits(self.budget - held_bytes):
            raise TooLarge(held_bytes + plan.peak_bytes, self.budget)
        wanted = plan.outputs if wanted is None else wanted
        if not wanted:
            return [], np.zeros(0)
        self._linear.run(plan)
        # One pass over all the outputs end to end: there may be thousands, each tiny.
        lengths = [factor.cells for factor in wanted]
        bounds = [0, *accumulate(lengths)]
        starts = np.array(bounds[:-1])
        entries = np.concatenate([self.tables[factor] for factor in wanted], axis=None)
        totals, scale = np.add.reduceat(entries, starts), np.zeros(len(wanted))
        if totals.min() < _TRUSTED_TOTAL:
            entries = self._in_logarithms(plan, wanted)
            scale = np.maximum.reduceat(entries, starts)
            if scale.min() == -math.inf:
                raise ImpossibleEvidence
            entries = np.exp(entries - scale.repeat(lengths))
            totals = np.add.reduceat(entries, starts)
        entries /= totals.repeat(lengths)
        return [entries[start:end] for start, end in pairwise(bounds)], np.log(totals) + scale

    def forget(self, factors: Iterable[Factor]) -> None:
        for factor in factors:
            self.tables.pop(factor, None)
            self._logarithmic.tables.pop(factor, None)

    def forget_downstream(self, source: Factor, users: Mapping[Factor, list[Factor]]) -> None:
        """Forget a source and all that was computed from it, in plans that retain every table."""
        for tables in (self.tables, self._logarithmic.tables):
            stale = [source]
            for factor in stale:
                if tables.pop(factor, None) is not None:
                    stale += users[factor]

    def copy(self) -> "Solver":
        twin = Solver(self.budget)
        twin.tables.update(self.tables)
        twin._logarithmic.tables.update(self._logarithmic.tables)
        return twin

    def _in_logarithms(self, plan: Plan, wanted: Sequence[Factor]) -> Table:
        executor = self._logarithmic
        executor.run(Plan(plan.outputs, executor.tables, plan.retain))
        return np.concatenate([executor.tables[factor] for factor in wanted], axis=None)
