"""The one place where plans become numbers."""

import numpy as np

from bnexplorer.inference.arithmetic import SUM_PRODUCT, Arithmetic
from bnexplorer.inference.factor import Factor, Source
from bnexplorer.inference.plan import Plan
from bnexplorer.model import Table
from bnexplorer.model.progress import checkpoint

_OPERATIONS_WORTH_A_CHECKPOINT = 1 << 20


class Executor:
    """Runs plans, and keeps their tables for later plans to reuse."""

    def __init__(
        self, arithmetic: Arithmetic = SUM_PRODUCT, bindings: dict[Factor, Table] | None = None
    ) -> None:
        self.arithmetic = arithmetic
        self.bindings = {} if bindings is None else bindings
        """Tables to use in place of some sources' own."""
        self.tables: dict[Factor, Table] = {}

    def table(self, factor: Factor) -> Table:
        """The factor's table, with an axis per variable. It is computed if it is not at hand."""
        if factor not in self.tables:
            self.run(Plan([factor], known=self.tables))
        return self.tables[factor].reshape(factor.shape)

    def run(self, plan: Plan) -> None:
        """Compute whatever in the plan is not at hand."""
        tables, releases = self.tables, plan.releases
        multiply, matmul = self.arithmetic.multiply, self.arithmetic.matmul
        for factor in plan.given:
            if factor not in tables:
                given = factor.table if isinstance(factor, Source) else np.ones(factor.cells)
                tables[factor] = self.arithmetic.encode(self.bindings.get(factor, given))
        for c in plan.contractions:
            if c in tables:
                continue
            left, right, sums, _, _, _, operations, _ = c.layout
            if operations > _OPERATIONS_WORTH_A_CHECKPOINT:
                checkpoint()
            # Written out twice, since a call would cost as much as most of these products.
            a = tables[c.left]
            axes, permutation, shape = left
            a = (a.reshape(axes).transpose(permutation) if permutation else a).reshape(shape)
            b = tables[c.right]
            axes, permutation, shape = right
            b = (b.reshape(axes).transpose(permutation) if permutation else b).reshape(shape)
            tables[c] = matmul(b, a) if sums else multiply(a, b)
            if c in releases:
                for factor in releases[c]:
                    del tables[factor]
