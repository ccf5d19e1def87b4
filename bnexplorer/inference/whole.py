"""One plan for the whole network, made once. It suits networks whose tables are all small."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bnexplorer.graphs.ordering import Ordering
from bnexplorer.inference.cost import cost_models
from bnexplorer.inference.engine import Answer
from bnexplorer.inference.factor import ONE, Factor, Source, product
from bnexplorer.inference.findings import Findings
from bnexplorer.inference.join_tree import Branch, JoinTree
from bnexplorer.inference.plan import BYTES_PER_CELL, Plan
from bnexplorer.inference.refinement import refined_tree
from bnexplorer.inference.solver import Solver

_REFINING_QUERIES = 10
_UNNOTICED_SECONDS = 0.005


class WholeTree:
    """Every variable has an evidence factor, so a finding changes numbers but never the plan."""

    @classmethod
    def within(cls, budget: int, findings: Findings, ordering: Ordering) -> "WholeTree | None":
        """The tree, if it fits the budget with every table kept."""
        if BYTES_PER_CELL * ordering.cells > budget / 4:
            return None
        tree = cls(findings, ordering, budget)
        return tree if tree.plan.fits(budget / 2) else None

    def __init__(self, findings: Findings, ordering: Ordering, budget: int) -> None:
        self._findings = findings
        sizes = findings.network.sizes
        self._evidence_factors = {
            v: Source((v,), np.ones(size), v, is_finding=True)
            for v, size in enumerate(sizes)
            if size > 1
        }
        tables = [findings.table(v, instantiated=()) for v in range(len(sizes))]
        leaves = [
            Branch.leaf(product(table, self._evidence_factors.get(v, ONE), table.variables))
            for v, table in enumerate(tables)
        ]
        uncertain = [v for v in ordering.variables if sizes[v] > 1]
        seconds = cost_models().by_operations.arithmetic_seconds(ordering.cells)
        effort = min(_REFINING_QUERIES * seconds, _UNNOTICED_SECONDS + seconds)
        tree = JoinTree(refined_tree(leaves, uncertain, sizes, effort))
        self._marginals = [tree.marginal(v) if size > 1 else ONE for v, size in enumerate(sizes)]
        self._totals = tree.totals
        self.plan = Plan([*self._marginals, *self._totals], retain=math.inf)
        self._users: dict[Factor, list[Factor]] = defaultdict(list)
        for c in self.plan.contractions:
            self._users[c.left].append(c)
            self._users[c.right].append(c)
        self._last_plan = self.plan
        self._solver = Solver(budget)
        for v in findings.weights:
            self.update(v)

    def update(self, variable: int) -> None:
        """Take up the variable's finding, and forget the tables that depended on the old one."""
        if source := self._evidence_factors.get(variable):
            self._solver.bindings[source] = self._findings.weights.get(variable, source.table)
            self._solver.forget_downstream(source, self._users)

    def solve(self, targets: Sequence[int]) -> Answer:
        wanted = (*map(self._marginals.__getitem__, targets), *self._totals)
        if 2 * len(targets) > len(self._marginals):
            self._last_plan = self.plan
        elif wanted != self._last_plan.outputs:
            self._last_plan = Plan(wanted, retain=math.inf)
        tables, logs = self._solver.solve(self._last_plan, wanted)
        return Answer(tables[: len(targets)], sum(logs[len(targets) :].tolist()))
