"""One plan for the whole network, made once. It suits networks whose tables are all small."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from bnexplorer.inference.auto.clusters import ClusteredTree
from bnexplorer.inference.auto.global_ordering import GlobalOrdering
from bnexplorer.inference.core.arithmetic import SUM_PRODUCT, Arithmetic
from bnexplorer.inference.core.factor import ONE, Source, product
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.core.incremental import IncrementalExecutor, Schedule
from bnexplorer.inference.core.join_tree import Branch
from bnexplorer.inference.core.plan import BYTES_PER_CELL, Plan
from bnexplorer.inference.core.refinement import refined_tree
from bnexplorer.inference.core.solver import TRUSTED_TOTAL, OutputLayout
from bnexplorer.inference.engine import Solution
from bnexplorer.inference.garbage_collection import collector_paused
from bnexplorer.model import Table
from bnexplorer.ordering.cost import cost_models

_REFINING_QUERIES = 30
_UNNOTICED_SECONDS = 0.005
_MOST_SECONDS = 0.1


class _PartialPlan(NamedTuple):
    """The part of the plan that some groups of variables need, and where each one's answer lies."""

    groups: set[tuple[int, ...]]
    plan: Plan
    layout: OutputLayout
    places: dict[int, slice]


class PrecompiledTree:
    """A join tree of the whole network, in which a finding changes numbers but not the plan."""

    @classmethod
    def within(
        cls, budget: int, findings: Findings, global_ordering: GlobalOrdering
    ) -> "PrecompiledTree | None":
        """The tree, if it fits the budget with every table kept."""
        if BYTES_PER_CELL * global_ordering.ordering.cells > budget / 4:
            return None
        tree = cls(findings, global_ordering)
        return tree if BYTES_PER_CELL * tree._full_plan.plan.cells <= budget / 4 else None

    def __init__(self, findings: Findings, global_ordering: GlobalOrdering) -> None:
        self._findings = findings
        sizes = findings.network.sizes
        self._evidence_factors = {
            v: Source((v,), np.ones(size), v, is_finding=True)
            for v, size in enumerate(sizes)
            if size > 1
        }
        self._nodes = list(findings.network.nodes)
        self._tables = [findings.table(v, instantiated=()) for v in range(len(sizes))]
        leaves = [
            Branch.leaf(product(table, self._evidence_factors.get(v, ONE), table.variables))
            for v, table in enumerate(self._tables)
        ]
        seconds = cost_models().by_operations.arithmetic_seconds(global_ordering.operations)
        effort = min(_REFINING_QUERIES * seconds, _UNNOTICED_SECONDS + seconds / 2, _MOST_SECONDS)
        tree = ClusteredTree(
            refined_tree(leaves, global_ordering.ordering.variables, sizes, effort), sizes
        )
        self._readouts = tree.readouts() | {(v,): ONE for v, size in enumerate(sizes) if size == 1}
        self._group_of = {v: group for group in self._readouts for v in group}
        self._totals = tree.totals
        self._full_plan = self._last = self._prepare(self._readouts)
        self._changing = {*self._evidence_factors.values(), *self._tables}
        self._executor = IncrementalExecutor(SUM_PRODUCT, self._changing)
        self._scheduled: tuple[Plan, Schedule] | None = None
        self._arithmetic = SUM_PRODUCT
        for v in findings.weights:
            self.update(v)

    def update(self, variable: int) -> None:
        """Load the variable's finding and table."""
        findings = self._findings
        if source := self._evidence_factors.get(variable):
            new = findings.finding(variable) if variable in findings.weights else None
            source.table, source.logs = (
                (new.table, new.logs) if new else (np.ones(source.cells), None)
            )
            self._executor.reload(source)
        if (node := findings.network.nodes[variable]) is not self._nodes[variable]:
            self._nodes[variable] = node
            self._tables[variable].table = findings.table(variable, instantiated=()).table
            self._executor.reload(self._tables[variable])

    def solve(self, targets: Sequence[int]) -> Solution:
        if 2 * len(targets) > len(self._group_of):
            self._last = self._full_plan
        elif self._last.groups != (groups := set(map(self._group_of.__getitem__, targets))):
            self._last = self._prepare(groups)
        places = self._last.places
        entries, logs = self._last.layout.normalised(self._run, self._arithmetic)
        log_totals = logs[len(places) :].tolist()
        # Changing the arithmetic is costly, so logarithms are kept until underflow is far off.
        safe = min(log_totals, default=0) > math.log(TRUSTED_TOTAL) / 2
        self._arithmetic = SUM_PRODUCT if safe else self._executor.arithmetic
        return Solution([entries[places[v]] for v in targets], sum(log_totals))

    def _run(self, arithmetic: Arithmetic) -> Table:
        plan = self._last.plan
        if arithmetic is not self._executor.arithmetic:
            self._executor, self._scheduled = IncrementalExecutor(arithmetic, self._changing), None
        if self._scheduled is None or self._scheduled[0] is not plan:
            with collector_paused():
                self._scheduled = plan, self._executor.schedule(plan)
        return self._executor.run(self._scheduled[1])

    def _prepare(self, groups: Collection[tuple[int, ...]]) -> _PartialPlan:
        variables = [v for group in groups for v in group]
        outputs = [*map(self._readouts.__getitem__, groups), *self._totals]
        lengths = [self._findings.network.sizes[v] for v in variables] + [1] * len(self._totals)
        layout = OutputLayout(outputs, lengths)
        places = dict(zip(variables, layout.slices, strict=False))
        return _PartialPlan(set(groups), Plan(outputs, retain=math.inf), layout, places)
