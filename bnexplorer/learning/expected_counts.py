"""The E step of EM, for many cases in one run of the executor.

A stand-in variable numbers the cases, and is in every evidence factor. With one more factor that
weighs each case by 1 / P(e), the product of everything else with a table, summed down to that
table's variables, is its expected counts. The sum over cases happens inside the matrix products.
"""

import math
from collections import deque
from collections.abc import Collection, Mapping
from itertools import islice

import numpy as np

from bnexplorer.data.coded import CodedCases
from bnexplorer.inference.budget import default_budget
from bnexplorer.inference.core.arithmetic import Arithmetic
from bnexplorer.inference.core.executor import Executor
from bnexplorer.inference.core.factor import Factor, Source, product
from bnexplorer.inference.core.findings import Findings
from bnexplorer.inference.core.join_tree import Branch, JoinTree
from bnexplorer.inference.core.plan import Plan, refuse_if_hopeless
from bnexplorer.inference.core.refinement import refined_tree
from bnexplorer.inference.core.solver import Cases, run_without_underflow
from bnexplorer.model import ImpossibleEvidence, Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.progress import checkpoint
from bnexplorer.ordering.search import OrderingSearch

_CELLS_PER_RUN = 1 << 21
_MOST_CASES_PER_RUN = 2048
_CELLS_WORTH_ANOTHER_ORDERING = 10**7
_MOST_ORDERINGS = 40


class ExpectedCounts:
    """For a compiled network, whose tables may change from call to call.

    Raises:
        TooLarge: The network is out of reach of exact inference.
    """

    def __init__(self, network: Network, cases: CodedCases, learned: Collection[int]) -> None:
        self._cases, budget = cases, default_budget()
        self._columns = {
            network.index(name): column
            for name, column in cases.columns.items()
            if column.missing > 1
        }
        needed = ancestral_set(network, network.evidence_carriers.union(self._columns))
        findings = Findings(network)
        self._tables = {v: findings.table(v) for v in sorted(needed)}
        scopes = [table.scope for table in self._tables.values()]
        search = OrderingSearch(scopes, network.sizes)
        refuse_if_hopeless(search.best, budget)
        # The search is bounded by a count, since a clock would let the rounding differ by run.
        tries = 1 + search.best.cells * len(cases) // _CELLS_WORTH_ANOTHER_ORDERING
        deque(islice(search, min(tries, _MOST_ORDERINGS)), 0)
        ordering = search.best

        room = min(_CELLS_PER_RUN // (ordering.cells + 1), _MOST_CASES_PER_RUN)
        runs = math.ceil(len(cases) / max(2, room))
        self._width = width = max(2, math.ceil(len(cases) / runs))
        case, sizes = len(network.nodes), (*network.sizes, width)
        self._evidence = {
            v: Source((v, case), np.ones((sizes[v], width)), v) for v in self._columns
        }
        self._shares = Source((case,), np.ones(width), case)
        factors = [*self._tables.values(), *self._evidence.values(), self._shares]
        leaves = {factor: Branch.leaf(factor) for factor in factors}
        tree = JoinTree(refined_tree(list(leaves.values()), [*ordering.variables, case], sizes, 0))

        self._totals = tree.downward(leaves[self._shares])
        self._counts: dict[int, Factor] = {
            v: product(table, tree.downward(leaves[table]), table.variables)
            for v, table in self._tables.items()
            if v in learned
        }
        self._upward = Plan([self._totals], retain=math.inf)
        self._downward = Plan([self._totals, *self._counts.values()], retain=math.inf)
        self._downward.require(budget)

    def __call__(self, tables: Mapping[int, Table]) -> tuple[dict[int, Table], float]:
        """Each learned variable's expected counts, and the log-likelihood of the cases."""
        cases, sources = self._cases, self._tables
        bindings: dict[Factor, Table] = {
            sources[v]: tables[v].reshape(sources[v].shape) for v in self._counts
        }
        sums, log_likelihood = {v: np.zeros(f.cells) for v, f in self._counts.items()}, 0.0
        for start in range(0, len(cases), self._width):
            checkpoint()
            places = np.arange(start, start + self._width)
            rows = np.minimum(places, len(cases) - 1)  # The last run is filled with copies.
            weights = (places == rows) * (1.0 if cases.counts is None else cases.counts[rows])
            for v, column in self._columns.items():
                bindings[self._evidence[v]] = column.weights(rows)
            executor, totals = self._up(bindings)
            if in_logarithms := executor.arithmetic.logarithmic:
                if totals.min() == -math.inf:
                    line = cases.lines[rows[totals.argmin()]]
                    raise ImpossibleEvidence(f"Row {line} is impossible by the tables that stay.")
                shares = executor.arithmetic.encode(weights) - totals
            else:
                shares, totals = weights / totals, np.log(totals)
            executor.tables[self._shares] = shares
            executor.run(self._downward)
            log_likelihood += float(weights @ totals)
            for v, factor in self._counts.items():
                found = executor.tables[factor].ravel()
                sums[v] += np.exp(found) if in_logarithms else found
        counts = {
            v: sums[v]
            .reshape(factor.shape)
            .transpose([factor.scope.index(u) for u in sources[v].scope])
            .reshape(tables[v].shape)
            for v, factor in self._counts.items()
        }
        return counts, log_likelihood

    def _up(self, bindings: dict[Factor, Table]) -> tuple[Executor, Table]:
        """Each case's P(e). The way down sums over the cases, so they share one arithmetic."""
        executors = []

        def run(arithmetic: Arithmetic, _: Cases) -> Table:
            executors.append(executor := Executor(arithmetic))
            executor.tables.update({f: arithmetic.encode(table) for f, table in bindings.items()})
            executor.run(self._upward)
            return executor.tables[self._totals].reshape(-1, 1)

        totals, _ = run_without_underflow(run, lambda column: column.min(axis=0))
        return executors[-1], totals.ravel()
