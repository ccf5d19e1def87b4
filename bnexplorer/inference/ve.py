"""Variable elimination with pruning, as in section 3 of Zhang (1998)."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from bnexplorer.graphs.elimination import Heuristic, Ordering, find_ordering
from bnexplorer.graphs.moral import interaction_graph
from bnexplorer.graphs.relevance import requisite_tables
from bnexplorer.inference.core.factor import Factor, Source, sum_product
from bnexplorer.inference.core.findings import Findings, TableTooLarge
from bnexplorer.inference.core.plan import Plan, refuse_if_hopeless
from bnexplorer.inference.core.solver import Solver
from bnexplorer.inference.core.steps import Step, describe_steps
from bnexplorer.inference.engine import Engine, QueryResult
from bnexplorer.model import Network, Table
from bnexplorer.model.ancestry import ancestral_set
from bnexplorer.model.progress import checkpoint


@dataclass(frozen=True)
class Elimination:
    """One query, planned. Print it to see its steps and their costs."""

    factors: tuple[Source, ...]
    """What pruning left, instantiated."""
    ordering: Ordering
    steps: tuple[Step, ...]
    """A sum-out for each variable of the ordering, then the product of what remains."""
    names: Sequence[str] = field(repr=False)

    @property
    def result(self) -> Factor:
        return self.steps[-1].result

    def __str__(self) -> str:
        return describe_steps(self.steps, self.names)


def sum_out_in_turn(
    factors: Iterable[Factor], variables: Sequence[int], sizes: Sequence[int]
) -> list[Step]:
    """The paper's sum-out for each variable in turn, then the product of what remains."""
    last = len(variables)
    rank = defaultdict(lambda: last, zip(variables, range(last), strict=True)).__getitem__
    buckets: list[list[Factor]] = [[] for _ in range(last + 1)]

    def put_in_bucket(factor: Factor) -> None:
        buckets[min(map(rank, factor.scope)) if factor.scope else last].append(factor)

    for factor in factors:
        put_in_bucket(factor)
    steps = []
    for v, bucket in zip([*variables, None], buckets, strict=True):
        keep = frozenset([u for factor in bucket for u in factor.scope if u != v])
        result = sum_product(bucket, keep, sizes)
        steps.append(Step(tuple(bucket), result))
        put_in_bucket(result)
    return steps


class VariableElimination(Engine):
    """Prunes, orders and eliminates afresh for each target. No numbers are shared."""

    def __init__(
        self, network: Network, budget: int, heuristic: Heuristic = Heuristic.WEIGHTED_MIN_FILL
    ) -> None:
        super().__init__(network, budget)
        self.heuristic = heuristic
        self._log_evidence: float | None = None

    def plan(self, target: int, ordering: Sequence[int] = (), *, prune: bool = True) -> Elimination:
        """Plan P(target | e).

        Args:
            ordering: Variables to eliminate in this order; the heuristic orders any others after
                them. The target, and those that are observed or pruned, are passed over.
            prune: Whether to leave out the barren and the m-separated variables.
        """
        tables: Iterable[int] = range(len(self.network.nodes))
        if prune:
            ancestral = ancestral_set(self.network, self.findings.informed | {target})
            tables = requisite_tables(self.network, [target], self.findings.observed, ancestral)
        return self._eliminate(self.findings, tables, [target], ordering)

    def run(self, elimination: Elimination) -> QueryResult:
        checkpoint()
        plan = Plan([elimination.result])
        [distribution], [log_total] = Solver(self.budget).solve(plan)
        return QueryResult(distribution, float(log_total), elimination.steps, plan)

    def query(self, target: int) -> QueryResult:
        """The paper's VE. It cannot notice impossible evidence in a part that it pruned."""
        if (certain := self.findings.certain(target)) is not None:
            return QueryResult(certain, 0, (), Plan([]))
        return self.run(self.plan(target))

    def posterior(self, target: int) -> Table:
        return self.query(target).distribution

    def posteriors(self, targets: Sequence[int]) -> list[Table]:
        self.log_evidence()
        return [self.posterior(target) for target in targets]

    def log_evidence(self) -> float:
        if self._log_evidence is None:
            try:
                self._log_evidence = self._sum_out_everything(self.findings)
            except TableTooLarge:  # A gate that the queries prune must not stand in their way.
                self._log_evidence = self._sum_out_everything(self._with_gates_factorised())
        return self._log_evidence

    def _invalidate(self, variable: int) -> None:
        self._log_evidence = None

    def _sum_out_everything(self, findings: Findings) -> float:
        # M-separation preserves posteriors but not P(e), so only barren nodes go.
        tables = ancestral_set(findings.network, findings.informed)
        return self.run(self._eliminate(findings, tables)).log_total + findings.log_scale

    def _with_gates_factorised(self) -> Findings:
        from bnexplorer.inference.compile import WIDE_GATE, compile_model  # It uses the engines.

        findings = self.findings.copy()
        findings.network = compile_model(self.network, {}, WIDE_GATE).network
        return findings

    def _eliminate(
        self,
        findings: Findings,
        tables: Iterable[int],
        keep: Collection[int] = (),
        first: Sequence[int] = (),
    ) -> Elimination:
        network = findings.network
        factors = [factor for v in sorted(tables) for factor in findings.factors(v)]
        graph = interaction_graph([factor.scope for factor in factors])
        ordering = find_ordering(graph, network.sizes, self.heuristic, keep=keep, first=first)
        refuse_if_hopeless(ordering, self.budget)
        steps = sum_out_in_turn(factors, ordering.variables, network.sizes)
        return Elimination(tuple(factors), ordering, tuple(steps), network.variables)
