"""The default engine."""

from collections.abc import Sequence

from bnexplorer.graphs.moral import interaction_graph
from bnexplorer.graphs.ordering import find_ordering
from bnexplorer.graphs.relevance import ancestral_set
from bnexplorer.inference.engine import Engine
from bnexplorer.inference.join_tree import Branch, JoinTree, grow
from bnexplorer.inference.plan import Plan
from bnexplorer.inference.solver import Solver
from bnexplorer.model import Table


class Auto(Engine):
    def posteriors(self, targets: Sequence[int]) -> list[Table]:
        return self._solve(targets)[0]

    def log_evidence(self) -> float:
        return self._solve([])[1]

    def _solve(self, targets: Sequence[int]) -> tuple[list[Table], float]:
        findings, sizes = self.findings, self.network.sizes
        free = [v for v in targets if findings.certain(v) is None]
        relevant = ancestral_set(self.network, findings.informed.union(free))
        leaves = [Branch.leaf(f) for v in relevant for f in findings.factors(v)]
        ordering = find_ordering(interaction_graph(leaf.variables for leaf in leaves), sizes)
        tree = JoinTree(grow(leaves, {v: i for i, v in enumerate(ordering.variables)}, sizes, {}))
        tables, logs = Solver(self.budget).solve(Plan([*tree.marginals(free), *tree.totals]))
        found = dict(zip(free, tables, strict=False))
        log = float(logs[len(free) :].sum()) + findings.log_scale
        return [found[v] if (c := findings.certain(v)) is None else c for v in targets], log
