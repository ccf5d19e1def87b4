"""The one place where plans become numbers."""

import numpy as np

from bnexplorer.inference.arithmetic import SUM_PRODUCT, Arithmetic
from bnexplorer.inference.factor import Factor, Source
from bnexplorer.inference.layout import Form, View
from bnexplorer.inference.plan import Plan
from bnexplorer.model import Table
from bnexplorer.model.progress import checkpoint

_OPERATIONS_WORTH_A_CHECKPOINT = 1 << 20

# glibc returns freed tables to the system, and each new one is then faulted in page by page. It
# stops doing that for sizes up to the largest block that it has seen freed, so show it one.
np.empty(31 << 20, dtype=np.uint8)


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
        entrywise, left_first = Form.ENTRYWISE, Form.LEFT_FIRST
        self._load([factor for factor in plan.given if factor not in tables], plan)
        for c in plan.contractions:
            if c in tables:
                continue
            left, right, form, _, _, _, operations, _ = c.layout
            if operations > _OPERATIONS_WORTH_A_CHECKPOINT:
                checkpoint()
            a, b = _read(tables[c.left], left), _read(tables[c.right], right)
            if form is entrywise:
                tables[c] = multiply(a, b)
            else:
                tables[c] = matmul(a, b) if form is left_first else matmul(b, a)
            if c in releases:
                for factor in releases[c]:
                    del tables[factor]

    def _load(self, given: list[Factor], plan: Plan) -> None:
        encode, ones = self.arithmetic.encode, None
        for factor in given:
            if isinstance(factor, Source):
                self.tables[factor] = encode(self.bindings.get(factor, factor.table))
            else:
                ones = encode(np.ones(plan.ones)) if ones is None else ones
                self.tables[factor] = ones[: factor.cells]


def _read(table: Table, view: View) -> Table:
    axes, permutation, shape, gather = view
    if gather is not None:
        return table.take(gather)
    if permutation:
        table = table.reshape(axes).transpose(permutation)
    return table.reshape(shape)
