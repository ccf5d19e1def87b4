"""From plans to numbers, a product at a time."""

from collections.abc import Iterable
from functools import cache
from itertools import filterfalse

import numpy as np

from bnexplorer.inference.core.arithmetic import SUM_PRODUCT, Arithmetic
from bnexplorer.inference.core.factor import Factor, Source
from bnexplorer.inference.core.plan import Plan
from bnexplorer.model import Table
from bnexplorer.model.progress import checkpoint

_LARGE_PRODUCT = 1 << 18


@cache
def _keep_freed_tables_mapped() -> None:
    """Stop glibc from returning each large table to the system, to fault the next one in again.

    It keeps freed blocks up to the size of the largest that it has seen freed, to at most 32 MB.
    The block is never touched, and so takes no memory. On cpcs360b this spares most page faults.
    """
    np.empty(31 << 20, dtype=np.uint8)


class Executor:
    """Runs plans, and keeps their tables for later plans to reuse."""

    def __init__(self, arithmetic: Arithmetic = SUM_PRODUCT) -> None:
        self.arithmetic = arithmetic
        self.tables: dict[Factor, Table] = {}
        """In this arithmetic. One that is put here for a source is used in place of its own."""

    def table(self, factor: Factor) -> Table:
        """The factor's table, with an axis per variable. It is computed if it is not at hand."""
        if factor not in self.tables:
            self.run(Plan([factor], known=self.tables))
        return self.tables[factor].reshape(factor.shape)

    def run(self, plan: Plan) -> None:
        """Compute whatever in the plan is not at hand."""
        tables, releases, kernels = self.tables, plan.releases, self.arithmetic.kernels
        self._load(filterfalse(tables.__contains__, plan.given), plan)
        for c in filterfalse(tables.__contains__, plan.contractions):
            layout = c.layout
            if layout.operations > _LARGE_PRODUCT:
                _keep_freed_tables_mapped()
                checkpoint()
            a, b = layout.left.read(tables[c.left]), layout.right.read(tables[c.right])
            kernel = kernels[layout.form]
            tables[c] = kernel(b, a) if layout.right_first else kernel(a, b)
            if c in releases:
                for factor in releases[c]:
                    del tables[factor]

    def _load(self, given: Iterable[Factor], plan: Plan) -> None:
        ones = None
        for factor in given:
            if isinstance(factor, Source):
                self.tables[factor] = self.arithmetic.table_of(factor)
            else:
                ones = self.arithmetic.encode(np.ones(plan.ones)) if ones is None else ones
                self.tables[factor] = ones[: factor.cells]
